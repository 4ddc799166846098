#include "probe/session.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "probe/child/hip_api.h"
#include "probe/probe_error.h"
#include "probe/runtime_log.h"

namespace gfxcheck {
namespace {

using Kind = HipAnswer::Kind;

HipAnswer trouble(std::string text, std::vector<std::string> log = {}) {
  return {.kind = Kind::Trouble, .text = std::move(text), .log = std::move(log)};
}

}  // namespace

ProbeSession::ProbeSession(ProbeSetup setup, const ScratchFolder& scratch)
    : setup_(std::move(setup)), scratch_(scratch), start_(start_child(Logging::On)) {}

HipAnswer ProbeSession::start_child(Logging logging) try {
  if (!launch_) launch_ = hip_launch(setup_, scratch_);
  Launch launch = *launch_;
  if (logging == Logging::Off) launch.environment["AMD_LOG_LEVEL"] = "0";
  devices_.clear();
  child_ = std::make_unique<ChildProcess>(launch);
  child_is_fresh_ = true;
  HipAnswer answer = await_answer();
  if (!answer.succeeded()) child_.reset();
  return answer;
} catch (const ProbeError& error) {
  child_.reset();
  return trouble(error.what());
}

HipAnswer ProbeSession::load(int device, const ProbeImage& image, const ProbeNames& names) try {
  Symbols symbols;
  for (const std::string& name : names.kernels) {
    symbols.push_back(static_cast<char>(name == names.launched ? kLaunchedKernelName : kKernelName) + name);
  }
  for (const std::string& name : names.variables) symbols.push_back(char{kVariableName} + name);
  ProbeRequest request{.offset = image.offset, .size = image.size, .device = device, .mapped = image.mapped};
  HipAnswer answer = load_as_module(request, image.file, symbols);

  // Registering every bundle would load each twice, and both ways search the same table.
  const bool lacks_name =
      answer.kind == Kind::Error && !answer.symbol.empty() && answer.call != "hipModuleLaunchKernel";
  if (!names.registered || !lacks_name) return answer;
  request.registers = 1;
  const char kind = answer.call == "hipModuleGetGlobal" ? kVariableName : kKernelName;
  HipAnswer resolved = ask(request, image.file, {kind + answer.symbol}, Logging::On);
  child_.reset();
  resolved.symbol = answer.symbol;
  return resolved.kind == Kind::Error || resolved.kind == Kind::Crash ? resolved : answer;
} catch (const ProbeError& error) {
  child_.reset();
  return trouble(error.what());
}

HipAnswer ProbeSession::load_as_module(ProbeRequest& request, int image, const Symbols& symbols) {
  const bool after_others = child_ && !child_is_fresh_;
  HipAnswer answer = ask(request, image, symbols, Logging::On);
  if (request.mapped != 0 && answer.kind == Kind::Error && answer.number == kHipFileNotFound) {
    request.mapped = 0;
    answer = ask(request, image, symbols, Logging::On);
  }
  // An earlier image may have damaged the process or used up its memory; and some of HIP's log calls crash, where an
  // application, which has the log off, would go on. So these get a second hearing, alone and without the log.
  const bool exhausted = answer.kind == Kind::Error && answer.number == kHipOutOfMemory;
  const bool faulted = answer.kind == Kind::Crash && answer.number == SIGSEGV;
  if (faulted || (after_others && (exhausted || answer.kind == Kind::Crash))) {
    child_.reset();
    std::vector<std::string> log = std::move(answer.log);
    answer = ask(request, image, symbols, Logging::Off);
    if (!answer.succeeded() && !log.empty()) answer.log = std::move(log);
    child_.reset();
  }
  return answer;
}

HipAnswer ProbeSession::ask(ProbeRequest request, int image, const Symbols& symbols, Logging logging) {
  if (!start_.succeeded()) return trouble("HIP did not start");
  if (!child_) {
    HipAnswer restart = start_child(logging);
    if (!restart.succeeded()) return trouble("HIP did not start again after a crash or a hang", std::move(restart.log));
  }
  child_is_fresh_ = false;
  std::string names;
  for (const std::string& symbol : symbols) names.append(symbol, 0, symbol.find('\0')).push_back('\0');
  request.names_size = names.size();
  child_->send(request, image, memory_file(names).get());
  return await_answer(symbols);
}

HipAnswer ProbeSession::await_answer(const Symbols& symbols) {
  const Deadline deadline = std::chrono::steady_clock::now() + setup_.time_limit;
  HipAnswer answer{.under_memory_limit = is_memory_limited()};
  std::optional<ProbeReply> reply;
  while ((reply = child_->receive(deadline)) && (reply->kind == kReplyCalling || reply->kind == kReplyDevice)) {
    if (reply->kind == kReplyCalling) answer.call = reply->name;
    if (reply->kind == kReplyDevice) devices_.emplace_back(reply->text);
  }
  if (reply) {
    answer.kind = reply->kind != kReplyDone ? Kind::Trouble : reply->error != 0 ? Kind::Error : Kind::Success;
    answer.number = reply->error;
    answer.name = reply->name;
    answer.text = reply->text;
    if (answer.kind == Kind::Error && reply->names_found < symbols.size()) {
      answer.symbol = symbols[reply->names_found].substr(1);
    }
  } else {
    describe_ending(answer);
  }
  const std::string output = child_->take_output();
  if (!answer.succeeded()) answer.log = relevant_log_lines(output);
  if (answer.kind != Kind::Success && answer.kind != Kind::Error) child_.reset();
  return answer;
}

void ProbeSession::describe_ending(HipAnswer& answer) {
  if (child_->timed_out()) {
    answer.kind = Kind::Timeout;
    answer.text = fmt::format("no answer in {:g} s", std::chrono::duration<double>(setup_.time_limit).count());
    return;
  }
  const int status = child_->finish(std::chrono::steady_clock::now() + setup_.time_limit);
  if (WIFSIGNALED(status)) {
    answer.number = WTERMSIG(status);
    answer.name = crash_signal_name(answer.number);
    answer.text = strsignal(answer.number);
  } else {
    answer.text = fmt::format("exit status {}", WEXITSTATUS(status));
  }
  // Any other signal came from outside, such as the kernel's when memory runs out.
  const bool own_doing = !answer.call.empty() && (!WIFSIGNALED(status) || !answer.name.empty());
  answer.kind = own_doing ? Kind::Crash : Kind::Trouble;
  if (!own_doing) answer.text = fmt::format("the probe's process ended: {}", answer.text);
}

}  // namespace gfxcheck
