#include "probe/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "probe/probe_error.h"

namespace gfxcheck {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr size_t kMostOutput = 256 * 1024;
// A process that is stuck inside a GPU driver can't be killed; we don't hang with it.
constexpr auto kTimeToDie = 5s;

pid_t spawn(Launch launch) {
  // Moved clear of the child's numbers first, so that placing one can't overwrite another.
  std::vector<Descriptor> copies;
  for (auto& [number, descriptor] : launch.descriptors) {
    descriptor = copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, kLeaseDescriptor + 1)).get();
    if (descriptor < 0) throw_system_failure("start the probe");
  }
  std::vector<std::string> variables = assignments_of(launch.environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const auto& [number, descriptor] : launch.descriptors) {
    posix_spawn_file_actions_adddup2(&actions, descriptor, number);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t id = -1;
  const int error = posix_spawn(&id, launch.words.front().c_str(), &actions, &attributes,
                                pointers_to(launch.words).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw_system_failure("start " + launch.words.front(), error);
  return id;
}

}  // namespace

Descriptor memory_file(std::string_view content) {
  Descriptor file(memfd_create("gfxcheck", MFD_CLOEXEC));
  if (!file) throw_system_failure("make a file in memory");
  write_all(file.get(), content, "a file in memory");
  return file;
}

std::pair<Descriptor, Descriptor> make_channel() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_system_failure("make a socket pair");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<std::string> assignments_of(const Environment& environment) {
  std::vector<std::string> assignments;
  assignments.reserve(environment.size());
  for (const auto& [name, value] : environment) assignments.push_back(name + "=" + value);
  return assignments;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

bool is_memory_limited() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

int milliseconds_until(Deadline deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  return static_cast<int>(std::clamp<int64_t>(left.count(), 0, INT32_MAX));
}

ChildProcess::ChildProcess(const Launch& launch) {
  auto [our_channel, their_channel] = make_channel();
  channel_ = std::move(our_channel);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_failure("make a pipe");
  output_pipe_ = Descriptor(ends[0]);
  const Descriptor their_output(ends[1]);
  fcntl(output_pipe_.get(), F_SETFL, O_NONBLOCK);

  Launch wired = launch;
  wired.descriptors[STDOUT_FILENO] = wired.descriptors[STDERR_FILENO] = their_output.get();
  wired.descriptors[kChannelDescriptor] = their_channel.get();
  id_ = spawn(std::move(wired));
}

void ChildProcess::send(const ProbeRequest& request, int image, int names) {
  const std::array files{image, names};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof files)> control{};
  ProbeRequest record = request;
  iovec data{&record, sizeof record};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
  cmsghdr* rights = CMSG_FIRSTHDR(&message);
  *rights = {.cmsg_len = CMSG_LEN(sizeof files), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(rights), files.data(), sizeof files);
  if (TEMP_FAILURE_RETRY(sendmsg(channel_.get(), &message, MSG_NOSIGNAL)) < 0 && errno != EPIPE &&
      errno != ECONNRESET) {
    throw_system_failure("write to the probe");
  }
}

std::optional<ProbeReply> ChildProcess::receive(Deadline deadline) {
  for (;;) {
    std::array<pollfd, 2> watched{{{channel_.get(), POLLIN}, {output_pipe_.get(), POLLIN}}};
    if (poll(watched.data(), watched.size(), milliseconds_until(deadline)) < 0 && errno != EINTR) {
      throw_system_failure("wait for the probe");
    }
    if (watched[1].revents != 0) drain_output();
    if (watched[0].revents != 0) break;
    timed_out_ = Clock::now() >= deadline;
    if (timed_out_) return std::nullopt;
  }
  ProbeReply reply{};
  if (recv(channel_.get(), &reply, sizeof reply, 0) != sizeof reply) return std::nullopt;
  reply.name[sizeof reply.name - 1] = reply.text[sizeof reply.text - 1] = '\0';
  return reply;
}

// One pipeful at a time, so that a child that prints without end still meets its deadline.
void ChildProcess::drain_output() {
  if (!output_pipe_) return;
  std::array<char, 64 * 1024> chunk;
  const ssize_t got = read(output_pipe_.get(), chunk.data(), chunk.size());
  if (got == 0) output_pipe_ = Descriptor();
  if (got > 0) output_.append(chunk.data(), static_cast<size_t>(got));
  if (output_.size() > 2 * kMostOutput) output_.erase(0, output_.size() - kMostOutput);
}

std::string ChildProcess::take_output() {
  drain_output();
  return std::exchange(output_, {});
}

// Leaves it unreaped, which keeps its number from passing to another process group.
bool ChildProcess::has_ended_by(Deadline deadline) const {
  for (auto pause = 100us;; pause = std::min<std::chrono::microseconds>(pause * 2, 10ms)) {
    siginfo_t ending{};
    if (waitid(P_PID, id_, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid != 0) return true;
    if (Clock::now() >= deadline) return false;
    std::this_thread::sleep_for(pause);
  }
}

int ChildProcess::finish(Deadline deadline) {
  channel_ = Descriptor();
  if (id_ > 0) has_ended_by(deadline);
  kill();
  return status_;
}

void ChildProcess::kill() {
  if (id_ <= 0) return;
  ::kill(-id_, SIGKILL);
  if (has_ended_by(Clock::now() + kTimeToDie)) waitpid(id_, &status_, WNOHANG);
  id_ = -1;
}

}  // namespace gfxcheck
