#include "probe/watched_command.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "probe/answer.h"
#include "probe/helpers.h"
#include "probe/probe_error.h"
#include "probe/virtual_machine.h"
#include "support/paths.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

/// Passes the signals that would end us on to the supervisor, for as long as it exists.
class SignalRelay {
 public:
  explicit SignalRelay(int channel) {
    channel_ = channel;
    interrupted_ = false;
    struct sigaction relay{};
    relay.sa_sigaction = on_signal;
    relay.sa_flags = SA_SIGINFO;
    for (size_t at = 0; at < kSignals.size(); ++at) {
      sigaction(kSignals.at(at), nullptr, &earlier_.at(at));
      // As under nohup, which the command is to inherit.
      if (earlier_.at(at).sa_handler != SIG_IGN) sigaction(kSignals.at(at), &relay, nullptr);
    }
  }
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;
  ~SignalRelay() {
    for (size_t at = 0; at < kSignals.size(); ++at) sigaction(kSignals.at(at), &earlier_.at(at), nullptr);
  }

  static bool interrupted() { return interrupted_; }
  static void end_command(int number) {
    const auto byte = static_cast<unsigned char>(number);
    send(channel_, &byte, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
  }

 private:
  static void on_signal(int number, siginfo_t* origin, void* /*context*/) {
    const int saved = errno;
    // Ctrl-C has reached the command already, and many programs take a second one as an order to skip their clean-up.
    if (!interrupted_.exchange(true)) end_command(number == SIGINT && origin->si_code == SI_KERNEL ? 0 : number);
    errno = saved;
  }

  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
  static inline std::atomic<int> channel_;
  static inline std::atomic<bool> interrupted_;
  std::array<struct sigaction, kSignals.size()> earlier_{};
};

std::string make_record_folder(const ScratchFolder& scratch) {
  std::string folder = scratch.new_folder("record");
  for (const char* name : {GFXCHECK_EVENTS_FILE, GFXCHECK_INTACT_FILE}) {
    const Descriptor file(open(join_path(folder, name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!file) throw_system_failure("write in " + folder);
  }
  return folder;
}

Environment watcher_variables(const WatchSetup& setup, const ScratchFolder& scratch, const std::string& record) {
  const auto before_users = [&](const char* name, const std::string& ours) {
    const std::string users = variable(setup.environment, name).value_or("");
    return std::pair<const std::string, std::string>(name, users.empty() ? ours : ours + ":" + users);
  };
  // With an audit library the loader sets thread-local memory aside before it knows the program's libraries, and one
  // such as jemalloc then finds too little.
  Environment variables{before_users("GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=8192"),
                        before_users("LD_AUDIT", scratch.link_to(watcher_path())),
                        {GFXCHECK_RECORD_VARIABLE, record}};
  if (!setup.virtual_machine) return variables;
  variables.merge(virtual_driver_variables(*setup.virtual_machine, setup.environment, scratch));
  for (const auto& [name, value] : virtual_variables(*setup.virtual_machine)) {
    if (!setup.environment.contains(name)) variables.emplace(name, value);
  }
  return variables;
}

// Unlike the probe's child it keeps our descriptors, signal settings and process group, for the command to inherit.
pid_t start_supervisor(const WatchSetup& setup, const Environment& variables, int channel, int lease) {
  const Descriptor their_channel(fcntl(channel, F_DUPFD, STDERR_FILENO + 1));
  const Descriptor their_lease(fcntl(lease, F_DUPFD, STDERR_FILENO + 1));
  if (!their_channel || !their_lease) throw_system_failure("start the command");
  std::vector<std::string> words{probe_program_path(), "supervise", std::to_string(their_channel.get()),
                                 std::to_string(their_lease.get())};
  append(words, assignments_of(variables));
  words.emplace_back("--");
  append(words, setup.words);
  std::vector<std::string> environment = assignments_of(setup.environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (setup.output_to_standard_error) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t id = -1;
  const int error = posix_spawn(&id, words.front().c_str(), &actions, nullptr, pointers_to(words).data(),
                                pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw_system_failure("start " + words.front(), error);
  return id;
}

bool is_readable_by(int channel, Deadline deadline) {
  pollfd watched{channel, POLLIN};
  while (poll(&watched, 1, milliseconds_until(deadline)) <= 0) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
  }
  return true;
}

Ending await_ending(pid_t supervisor, int channel, std::optional<std::chrono::seconds> time_limit) {
  const bool timed_out = time_limit && !is_readable_by(channel, std::chrono::steady_clock::now() + *time_limit);
  if (timed_out) SignalRelay::end_command(SIGTERM);
  CommandEnding told{};
  ssize_t size = 0;
  // A supervisor that ends without having read our byte resets the channel, and its answer comes after that error.
  while ((size = recv(channel, &told, sizeof told, 0)) < 0 && (errno == EINTR || errno == ECONNRESET)) continue;
  TEMP_FAILURE_RETRY(waitpid(supervisor, nullptr, 0));
  if (size != sizeof told) throw ProbeError("the process that was to look after the command has been killed");

  Ending ending{
      .start_error = told.start_error, .leftovers = told.leftovers, .under_memory_limit = is_memory_limited()};
  if (WIFSIGNALED(told.status)) ending.signal = WTERMSIG(told.status);
  if (WIFEXITED(told.status)) ending.exit_status = WEXITSTATUS(told.status);
  if (timed_out) ending.stop = Ending::Stop::TimedOut;
  if (SignalRelay::interrupted()) ending.stop = Ending::Stop::Interrupted;
  return ending;
}

}  // namespace

int Ending::crash_signal() const {
  constexpr int kShellsSignalBase = 128;
  const int number = signal != 0 ? signal : exit_status - kShellsSignalBase;
  return crash_signal_name(number).empty() ? 0 : number;
}

WatchedCommand watch_command(const WatchSetup& setup, const ScratchFolder& scratch) {
  const std::string folder = make_record_folder(scratch);
  const Environment variables = watcher_variables(setup, scratch, folder);
  auto [channel, their_channel] = make_channel();
  Ending ending;
  {
    const SignalRelay relay(channel.get());
    const pid_t supervisor = start_supervisor(setup, variables, their_channel.get(), scratch.lease());
    their_channel = Descriptor();
    ending = await_ending(supervisor, channel.get(), setup.time_limit);
  }
  return {ending, read_record(folder)};
}

}  // namespace gfxcheck
