#include "io/reused_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "io/bytes.h"

namespace gfxcheck {
namespace {

constexpr size_t kHugePage = 2U << 20U;
/// Up to here small pages are cheaper than clearing a huge one.
constexpr size_t kInSmallPages = 256U << 10U;
constexpr size_t kSmallestBlock = 32U << 20U;

}  // namespace

class ReusedMemory::Block {
 public:
  explicit Block(size_t size)
      : size_(size),
        mapping_(
            mmap(nullptr, mapped_size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    if (mapping_ == MAP_FAILED) throw std::bad_alloc();
    madvise(start() + kInSmallPages, size_, MADV_HUGEPAGE);
  }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { munmap(mapping_, mapped_size()); }

  size_t size() const { return size_; }

  char* start() const {
    const uintptr_t first_huge = reinterpret_cast<uintptr_t>(mapping_) + kInSmallPages;
    return static_cast<char*>(mapping_) + (align_up(first_huge, kHugePage) - first_huge);
  }

 private:
  size_t mapped_size() const { return size_ + kInSmallPages + kHugePage; }

  size_t size_;
  void* mapping_;
};

std::unique_ptr<ReusedMemory::Block>& ReusedMemory::spare() {
  thread_local std::unique_ptr<Block> block;
  return block;
}

ReusedMemory::ReusedMemory(size_t size) {
  if (size <= kInSmallPages) {
    small_.reset(new char[size]);
    start_ = small_.get();
    return;
  }
  block_ = std::move(spare());
  if (!block_ || block_->size() < size) {
    block_.reset();
    block_ = std::make_unique<Block>(align_up(size, kSmallestBlock));
  }
  start_ = block_->start();
}

ReusedMemory::~ReusedMemory() {
  if (block_) spare() = std::move(block_);
}

}  // namespace gfxcheck
