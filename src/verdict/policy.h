// What a project has decided about its findings.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "findings/fault.h"

namespace gfxcheck {

/// Excuses the findings that match all of its conditions. An empty list is no condition.
struct Exemption {
  /// Patterns for `path_matches`.
  std::vector<std::string> paths;
  std::vector<Code> codes;
  /// Features that are `Any` match either setting.
  std::vector<TargetId> gpus;
  /// Shell patterns, of which each kernel affected must match one, mangled or demangled.
  std::vector<std::string> kernels;
  std::string reason;
  /// Where it is written: "gfxcheck.toml", 12.
  std::string file;
  size_t line = 0;
};

struct Policy {
  std::vector<Exemption> exemptions;
  bool self_contained = false;
  bool warnings_fail = false;
};

/// A shell pattern whose `*` also matches `/`. It may match any run of whole parts of the path, which `/` and `!`
/// separate: "tests", "torch/lib/*.so" and "*.whl!x/*" all work as one would guess.
bool path_matches(const std::string& pattern, const ShownPath& path);

/// Applies a policy, and remembers which exemptions were of use.
class Exempter {
 public:
  explicit Exempter(const Policy& policy) : policy_(policy) {}

  /// `gpu` is nothing for faults that concern no particular one.
  void apply(std::vector<Fault>& faults, const std::optional<TargetId>& gpu);
  /// Indexes into the policy's exemptions.
  std::vector<size_t> unused() const;

 private:
  const Policy& policy_;
  std::set<const Exemption*> used_;
};

}  // namespace gfxcheck
