#include <fmt/core.h>
#include <llvm/Support/xxhash.h>

#include <bit>
#include <utility>

#include "codeobject/code_object.h"

namespace gfxcheck {
namespace {

/// Never 0, which marks a free slot.
uint64_t name_hash(std::string_view name) { return llvm::xxh3_64bits(llvm::StringRef(name)) | uint64_t{1} << 63U; }

}  // namespace

NameSet::NameSet(size_t most) : slots_(most == 0 ? 0 : std::bit_ceil(most + most / 2 + 1)) {}

size_t NameSet::slot_for(uint64_t hash) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = hash & mask;
  while (slots_[slot] != 0 && slots_[slot] != hash) slot = (slot + 1) & mask;
  return slot;
}

bool NameSet::insert(std::string_view name) {
  const uint64_t hash = name_hash(name);
  return std::exchange(slots_[slot_for(hash)], hash) == 0;
}

bool NameSet::contains(std::string_view name) const {
  return !slots_.empty() && slots_[slot_for(name_hash(name))] != 0;
}

std::string relocation_name(uint32_t type) {
  switch (type) {
#define ELF_RELOC(name, value) \
  case value: return #name;
#include <llvm/BinaryFormat/ELFRelocs/AMDGPU.def>
#undef ELF_RELOC
    default: return fmt::format("type {}", type);
  }
}

std::optional<RocmVersion> release_in_signature(std::string_view comment) {
  const size_t at = comment.find(" roc-");
  return at == std::string_view::npos ? std::nullopt : parse_rocm_version(comment.substr(at + 5));
}

}  // namespace gfxcheck
