// The main job, from a request in the user's words to a report.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "commands/check/readings.h"
#include "commands/inputs.h"
#include "verdict/question.h"
#include "verdict/result.h"

namespace gfxcheck {

struct ProbeOptions {
  bool enabled = false;
  bool is_virtual = false;
  uint64_t timeout_seconds = 60;
};

struct CheckRequest {
  InputOptions inputs;
  /// Lists as `--gpu`, `--machine` and `--rocm` take them.
  std::vector<std::string> gpus;
  std::vector<std::string> machine_paths;
  std::vector<std::string> releases;
  /// Machines that the caller has made itself. With none of these, no GPUs and no paths, this machine is judged.
  std::vector<Machine> machines;
  /// Nothing for the default: only when judging this machine.
  std::optional<bool> follow_into_system;
  /// A path, "bundled", or empty.
  std::string hip_library;
  ProbeOptions probe;
  Policy policy;
  Environment environment;
  /// With no GPU found and none named, the answer is unknown. So it is, too, where the environment is a CI job's.
  bool gpu_required = false;
};

/// The question that a request asks, and the inputs as read for it. Refers to the request. Throws UsageError.
class PreparedCheck {
 public:
  explicit PreparedCheck(const CheckRequest& request);

  const Inventory& inventory() const { return *inventory_; }
  Question& question() { return question_; }

 private:
  Inventory read(const std::vector<TargetId>& gpus) const;
  bool judges_this_machine() const;
  bool uses_environment() const;

  const CheckRequest& request_;
  Question question_;
  Readings readings_;
  const Inventory* inventory_ = nullptr;
};

/// Throws UsageError if the request makes no sense. Trouble with the inputs is in the report.
CheckReport run_check(const CheckRequest& request);

/// Each item is a list as `--rocm` takes it. Throws UsageError.
std::vector<ReleaseChoice> parse_release_lists(const std::vector<std::string>& lists);
/// Each GPU alone in a machine of its own. Throws UsageError.
std::vector<Machine> named_machines(const std::vector<std::string>& lists);

}  // namespace gfxcheck
