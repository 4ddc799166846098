// Naming some of a report's results in few words. The text is raw.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "verdict/result.h"

namespace gfxcheck {

using Results = std::vector<const Result*>;

/// "6.0, 6.2 to 6.4"
std::string releases_of(const Results& results);

class Scopes {
 public:
  explicit Scopes(const CheckReport& report);

  const Results& all() const { return all_; }

  /// Whether there are several machines that have names.
  bool is_fleet() const { return is_fleet_; }
  /// "mi250-[01-08]", for indexes into the report's machines. Empty for GPUs that were merely named.
  std::string machines(const std::set<size_t>& indexes) const;
  /// Those in which HIP finds no GPU.
  std::set<size_t> machines_without_results() const;

  /// Just what tells `some` from the rest of `among`: "gfx1031, gfx1032", "ROCm 6.0", "gfx90a in node[1-2]".
  /// Empty if there is no rest.
  std::string telling(const Results& some, const Results& among) const;
  /// With the machines and releases, whether they tell anything or not: "gfx90a, gfx1100 with ROCm 6.2, 6.4".
  std::string whole(const Results& some) const;

 private:
  std::string by_gpu(const Results& some, const Results& among, bool is_whole) const;

  Results all_;
  bool is_fleet_ = false;
  /// For each machine, those of the machines that it stands for.
  std::vector<std::vector<std::string>> names_;
};

}  // namespace gfxcheck
