// A helper process, the channel to it and what it prints. Failures of the system throw ProbeError.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/file.h"
#include "probe/protocol.h"
#include "support/environment.h"

namespace gfxcheck {

using Deadline = std::chrono::steady_clock::time_point;

struct Launch {
  /// The program's path, then its arguments.
  std::vector<std::string> words;
  Environment environment;
  /// Our descriptors, by the numbers that they get in the child.
  std::map<int, int> descriptors;
};

/// A file that has no name, and so can't be left behind.
Descriptor memory_file(std::string_view content = {});

/// The two ends of a socket pair that keeps messages whole.
std::pair<Descriptor, Descriptor> make_channel();

/// "NAME=value" for each.
std::vector<std::string> assignments_of(const Environment& environment);
/// As exec takes them.
std::vector<char*> pointers_to(std::vector<std::string>& words);
/// Whether a child inherits a limit on its address space, of which HIP reserves gigabytes.
bool is_memory_limited();
/// As poll takes it.
int milliseconds_until(Deadline deadline);

class ChildProcess {
 public:
  /// It gets a process group of its own, so that whatever it starts can be ended with it.
  explicit ChildProcess(const Launch& launch);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { kill(); }

  int channel() const { return channel_.get(); }
  /// Does nothing if the child has gone, which receive() then tells.
  void send(const ProbeRequest& request, int image, int names);
  /// Nothing if the child has gone or the deadline has passed; timed_out() tells which.
  std::optional<ProbeReply> receive(Deadline deadline);
  bool timed_out() const { return timed_out_; }
  /// The end of what it has printed since the last call.
  std::string take_output();

  /// Closes the channel, and gives the child until `deadline` to end by itself. Returns its wait status.
  int finish(Deadline deadline);
  void kill();

 private:
  void drain_output();
  bool has_ended_by(Deadline deadline) const;

  pid_t id_ = -1;
  int status_ = 0;
  bool timed_out_ = false;
  Descriptor channel_;
  Descriptor output_pipe_;
  std::string output_;
};

}  // namespace gfxcheck
