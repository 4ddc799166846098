#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/bytes.h"
#include "io/reused_memory.h"

namespace gfxcheck {

/// The parts of a file that are asked for, one after another in memory. It lets a library that wants a whole file in
/// memory work on one of gigabytes. In a file that is small, or in memory already, they stay where they are.
class PackedCopy {
 public:
  /// One read of this much costs less than several of a few bytes.
  static constexpr uint64_t kLargestReadWhole = 16 * 1024;

  /// `room` is the most that all parts will take together.
  PackedCopy(const Bytes& bytes, uint64_t room);

  /// What was not added must not be read.
  std::string_view whole() const { return whole_; }
  /// Returns where the part lies in `whole()`. Throws InputError, which names `what`, if it is not all there.
  uint64_t add(uint64_t offset, uint64_t size, std::string_view what);

 private:
  Bytes bytes_;
  /// One or the other.
  Buffer all_;
  std::optional<ReusedMemory> memory_;
  std::string_view whole_;
  uint64_t used_ = 0;
};

}  // namespace gfxcheck
