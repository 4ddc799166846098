#pragma once

#include <cstdint>
#include <string_view>

#include "io/bytes.h"

namespace gfxcheck {

/// Memory as long as a range of bytes, into which only the parts that are asked for are read. It lets a library that
/// wants a whole file in memory work on one of gigabytes: pages that are never touched cost nothing.
class SparseCopy {
 public:
  explicit SparseCopy(const Bytes& bytes);

  /// What was not filled must not be read.
  std::string_view whole() const { return {data_, bytes_.size()}; }
  /// Throws InputError, which names `what`, if the part is not all there.
  std::string_view fill(uint64_t offset, uint64_t size, std::string_view what) const;

 private:
  Bytes bytes_;
  /// Null if the bytes were in memory already.
  std::shared_ptr<char[]> memory_;
  const char* data_;
};

}  // namespace gfxcheck
