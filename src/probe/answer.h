#pragma once

#include <string>
#include <vector>

namespace gfxcheck {

/// What the runtime said to being started, or to one image.
struct HipAnswer {
  enum class Kind {
    Success,
    /// A call returned `number`.
    Error,
    /// The process died of signal `number`, or exited if that is 0.
    Crash,
    Timeout,
    /// The question could not be put; `text` says why.
    Trouble,
  };

  Kind kind = Kind::Success;
  /// The last function called.
  std::string call;
  int number = 0;
  /// HIP's own for an error; the signal's for a crash.
  std::string name;
  std::string text;
  /// The kernel or variable that could not be looked up or launched, if it came to that.
  std::string symbol;
  /// The lines of the runtime's log that bear on a failure.
  std::vector<std::string> log;
  /// The process had a limit on its address space, under which the runtime fails in many ways.
  bool under_memory_limit = false;

  bool succeeded() const { return kind == Kind::Success; }
};

/// "SIGSEGV"; empty for a signal that comes from outside a process.
std::string crash_signal_name(int number);

}  // namespace gfxcheck
