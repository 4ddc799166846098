#include "io/packed_copy.h"

#include <utility>

namespace gfxcheck {

PackedCopy::PackedCopy(const Bytes& bytes, uint64_t room) : bytes_(bytes) {
  if (bytes.in_memory() != nullptr || bytes.size() <= kLargestReadWhole) {
    all_ = bytes.load();
    whole_ = all_.text();
  } else {
    whole_ = {memory_.emplace(room).get(), room};
  }
}

uint64_t PackedCopy::add(uint64_t offset, uint64_t size, std::string_view what) {
  const Bytes part = bytes_.slice(offset, size, what);
  if (!memory_) return offset;
  part.read(0, {memory_->get() + used_, size}, what);
  return std::exchange(used_, used_ + size);
}

}  // namespace gfxcheck
