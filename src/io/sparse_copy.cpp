#include "io/sparse_copy.h"

#include <sys/mman.h>

namespace gfxcheck {
namespace {

std::shared_ptr<char[]> untouched_memory(uint64_t size) {
  // The heap hands the same pages to one code object after another, where a new mapping would fault each in again.
  constexpr uint64_t kLargestFromHeap = 24U << 20U;
  if (size <= kLargestFromHeap) return std::shared_ptr<char[]>(new char[size]);
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw system_error("cannot reserve address space for it");
  // Else each small table would cost 2 MiB.
  madvise(memory, size, MADV_NOHUGEPAGE);
  return {static_cast<char*>(memory), [size](char* start) { munmap(start, size); }};
}

}  // namespace

SparseCopy::SparseCopy(const Bytes& bytes) : bytes_(bytes), data_(bytes.in_memory()) {
  if (data_ != nullptr) return;
  memory_ = untouched_memory(bytes.size());
  data_ = memory_.get();
}

std::string_view SparseCopy::fill(uint64_t offset, uint64_t size, std::string_view what) const {
  const Bytes part = bytes_.slice(offset, size, what);
  if (memory_) part.read(0, {memory_.get() + offset, size}, what);
  return {data_ + offset, size};
}

}  // namespace gfxcheck
