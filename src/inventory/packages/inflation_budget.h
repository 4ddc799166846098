#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "io/bytes.h"
#include "io/limits.h"
#include "io/stream.h"

namespace gfxcheck {

/// Stops a decompression bomb, at every depth of one archive. So that the refusal is quick however large the file, a
/// stated size is weighed against the file's before anything is inflated, and what has come out against what has been
/// read so far. Each budget is for one thread. All throw InputError.
class InflationBudget {
 public:
  InflationBudget(const Limits& limits, const Bytes& file);

  /// A budget for what is nested in a member of this size, which another thread reads. Only sums are shared with it,
  /// and whether a sum passes its limit doesn't depend on which thread comes first.
  InflationBudget for_member(uint64_t size) const;

  /// The file, to be read through this.
  Bytes file() const;
  /// The size of the file or of the member.
  uint64_t size() const { return size_; }

  /// Counts a member, and the size that is stated for it.
  void admit(uint64_t stated_size);
  /// The same bytes as `source`, counted.
  std::unique_ptr<Stream> meter(Stream& source, uint64_t admitted_size);
  /// From now on a decoder's threads read ahead, each run differently far, so the ratio can only be bounded. If the
  /// bound is past the limit, ReadAgainPlainly is thrown.
  void expect_reading_ahead() { reads_ahead_ = file_ != nullptr; }

 private:
  class CountedFile;
  class Metered;
  struct Sums;
  struct Milestone {
    uint64_t inflated = 0;
    uint64_t read = 0;
  };

  InflationBudget(const Limits& limits, std::shared_ptr<Sums> sums, uint64_t size);
  void promise(uint64_t size);
  uint64_t read_so_far();
  void enforce_ratios(uint64_t unstated_size);
  void enforce_total(uint64_t inflated, uint64_t compressed) const;

  const Limits& limits_;
  std::shared_ptr<Sums> sums_;
  uint64_t size_;
  /// Null in a member's budget.
  std::shared_ptr<CountedFile> file_;
  /// With the stated sizes of members that have yet to be inflated.
  uint64_t promised_ = 0;
  uint64_t inflated_ = 0;
  uint64_t largest_ = 0;
  bool reads_ahead_ = false;
  /// Those that are too recent to be relied on, and what had been read at the one before them.
  std::deque<Milestone> milestones_;
  uint64_t surely_used_ = 0;
};

}  // namespace gfxcheck
