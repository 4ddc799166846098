// Holds the faults that the rules find against what really happened. A fault that the program ran into is an error,
// marked as seen; one that it never reached is a warning.
#pragma once

#include <set>
#include <tuple>
#include <vector>

#include "commands/run/loaded_files.h"
#include "verdict/judge.h"

namespace gfxcheck {

class Witness {
 public:
  /// Refers to its arguments.
  Witness(const LoadedFiles::Contents& seen, const LoadedFiles& files, const Ending& ending)
      : seen_(seen), files_(files), ending_(ending) {}

  /// Serves as the Prober of a judgement.
  ProbeAnswers testify(const GpuCase& which, const CodeVerdict& prediction);

  /// Whether the rules have given a cause for this failure.
  bool is_explained(const WatchedCall* failure) const { return explained_.contains(failure); }

 private:
  using Faults = std::vector<Fault*>;

  Faults causes_of(const WatchedCall& failure, std::vector<Fault>& faults, const Release& release) const;
  Faults side_file_faults(const std::string& library, std::vector<Fault>& faults) const;
  void explain_deaths(const WatchedProcess& process, std::vector<Fault>& faults) const;
  void explain_missed_files(const WatchedProcess& process, std::vector<Fault>& faults) const;
  void explain_fallback(std::vector<Fault>& faults) const;
  std::set<const LoadUnit*> units_used_on(size_t device) const;
  std::vector<Detail> circumstances_of(const WatchedCall& failure) const;

  const LoadedFiles::Contents& seen_;
  const LoadedFiles& files_;
  const Ending& ending_;
  std::set<const WatchedCall*> explained_;
};

/// The lines that say which kernel a failed call was about, and where code from memory came from.
std::vector<Detail> call_details(const WatchedCall& failure);

inline bool is_seen(const Finding& finding) { return finding.symptom && finding.symptom->seen; }

/// Sorts the gravest findings first, and among those the ones that were seen.
inline auto place_in_report(const Finding& finding) {
  return std::tuple(-static_cast<int>(verdict_of(finding)), -static_cast<int>(finding.severity), !is_seen(finding));
}

}  // namespace gfxcheck
