// Runs the check again for one GPU, with variables changed or under another release.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "verdict/gpu_check.h"
#include "verdict/question.h"

namespace gfxcheck {

/// A value to set, or nothing to unset the variable.
using VariableChanges = std::map<std::string, std::optional<std::string>>;

class SecondCheck {
 public:
  SecondCheck(const Inventory& inventory, const Question& question, const GpuCase& first)
      : inventory_(inventory), question_(question), first_(first) {}

  /// Whether this GPU of the machine is then visible and passes, and no override is newly forced on another GPU
  /// that it isn't safe for.
  bool passes(const Gpu& gpu, const VariableChanges& changes) const;

  /// The GPUs that HIP then shows.
  std::vector<VisibleGpu> visible_after(const VariableChanges& changes) const;

  /// The first check's GPU under another release; nothing if that release doesn't show it.
  std::optional<std::vector<Fault>> faults_under(const Release& release) const;

 private:
  Machine machine_after(const VariableChanges& changes) const;
  bool is_harmed(const VisibleGpu& other) const;
  std::vector<Fault> faults_of(const GpuCase& which) const;

  const Inventory& inventory_;
  const Question& question_;
  const GpuCase& first_;
};

}  // namespace gfxcheck
