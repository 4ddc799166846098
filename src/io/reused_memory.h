#pragma once

#include <cstddef>
#include <memory>

namespace gfxcheck {

/// Working memory that a thread passes from one code object to the next, since the kernel takes longer to provide new
/// pages than we take to fill and read them. Pages that are never touched cost nothing.
class ReusedMemory {
 public:
  /// Throws std::bad_alloc.
  explicit ReusedMemory(size_t size);
  ReusedMemory(const ReusedMemory&) = delete;
  ReusedMemory& operator=(const ReusedMemory&) = delete;
  ~ReusedMemory();

  char* get() const { return start_; }

 private:
  class Block;

  static std::unique_ptr<Block>& spare();

  std::unique_ptr<char[]> small_;
  std::unique_ptr<Block> block_;
  char* start_ = nullptr;
};

}  // namespace gfxcheck
