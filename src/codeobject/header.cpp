// The target and version of a code object, which each generation of the format stores differently.
#include <fmt/core.h>

#include "codeobject/code_object.h"
#include "io/elf_file.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr size_t kMachineOffset = 18;

Feature two_bit_feature(uint32_t bits) {
  if (bits == 3) return Feature::On;
  return bits == 2 ? Feature::Off : Feature::Any;
}

Feature fixed_feature(const TargetId& target, ProcessorTrait trait, bool on) {
  if (target.info() == nullptr || !target.info()->has(trait)) return Feature::Any;
  return on ? Feature::On : Feature::Off;
}

TargetId target_from_flags(uint32_t flags, bool can_say_any) {
  const unsigned machine = flags & elf::EF_AMDGPU_MACH;
  const Processor* processor = processor_for_elf_machine(machine);
  TargetId target{processor != nullptr ? std::string(processor->name) : fmt::format("unknown-0x{:02x}", machine)};
  if (machine == elf::EF_AMDGPU_MACH_NONE) target.processor = kNoProcessor;
  if (can_say_any) {
    target.xnack = two_bit_feature(flags >> 8U & 3U);
    target.sramecc = two_bit_feature(flags >> 10U & 3U);
  } else {
    // A bit that is set counts even for a processor without the feature, and then fits no GPU.
    const auto setting = [&](ProcessorTrait trait, uint32_t bit) {
      return (flags & bit) != 0 ? Feature::On : fixed_feature(target, trait, false);
    };
    target.xnack = setting(kXnack, elf::EF_AMDGPU_FEATURE_XNACK_V3);
    target.sramecc = setting(kSramecc, elf::EF_AMDGPU_FEATURE_SRAMECC_V3);
  }
  return target;
}

// Version 2 names the processor in a note, where an odd gfx9 stepping up to 7 means xnack on.
std::optional<TargetId> target_from_note(const Bytes& bytes, const Limits& limits) {
  const ElfFile file(bytes, limits);
  const std::vector<ElfNote> notes = file.notes();
  const ElfNote* isa = find_where(notes, [](const ElfNote& note) {
    return note.owner == "AMD" && note.type == elf::NT_AMD_HSA_ISA_VERSION && note.data.size() >= 16;
  });
  if (isa == nullptr) return std::nullopt;
  GfxVersion version{number_at<uint32_t>(isa->data, 4), number_at<uint32_t>(isa->data, 8),
                     number_at<uint32_t>(isa->data, 12)};
  bool xnack = version.major == 8;
  if (version.major == 9 && version.stepping < 8 && version.stepping % 2 == 1) {
    xnack = true;
    --version.stepping;
  }
  TargetId target{processor_name(version)};
  target.xnack = fixed_feature(target, kXnack, xnack);
  target.sramecc = fixed_feature(target, kSramecc, false);
  return target;
}

ObjectHeader::Abi abi_of(unsigned os_abi) {
  switch (os_abi) {
    case elf::ELFOSABI_AMDGPU_HSA: return ObjectHeader::Abi::Hsa;
    case elf::ELFOSABI_AMDGPU_PAL: return ObjectHeader::Abi::Pal;
    case elf::ELFOSABI_AMDGPU_MESA3D: return ObjectHeader::Abi::Mesa;
    default: return ObjectHeader::Abi::Other;
  }
}

}  // namespace

bool is_code_object(std::string_view head) {
  return is_elf64(head) && head.size() >= kMachineOffset + 2 &&
         number_at<uint16_t>(head, kMachineOffset) == elf::EM_AMDGPU;
}

bool is_plausible_code_object(std::string_view head) { return is_code_object(head) && is_plausible_elf64(head); }

ObjectHeader read_object_header(std::string_view head, const Bytes& bytes, const Limits& limits) {
  bytes.slice(0, kElfHeaderSize, "the ELF header");
  const auto raw = number_at<elf::Elf64_Ehdr>(head, 0);
  bytes.slice(raw.e_shoff, uint64_t{raw.e_shnum} * raw.e_shentsize, "the code object's section headers");

  ObjectHeader header{.version = raw.e_ident[elf::EI_ABIVERSION] + 2, .abi = abi_of(raw.e_ident[elf::EI_OSABI])};
  if (raw.e_type == elf::ET_REL) {
    header.type = ObjectHeader::Type::Relocatable;
  } else if (raw.e_type != elf::ET_DYN && raw.e_type != elf::ET_EXEC) {
    header.type = raw.e_type == elf::ET_NONE ? ObjectHeader::Type::None : ObjectHeader::Type::Other;
  }
  header.is_current_elf = raw.e_version == elf::EV_CURRENT;
  const bool hsa = header.abi == ObjectHeader::Abi::Hsa;
  header.target = target_from_flags(raw.e_flags, hsa && header.version >= 4);
  if (hsa && header.version == 2) {
    const auto noted = target_from_note(bytes, limits);
    header.lacks_target_note = !noted;
    header.target = noted.value_or(header.target);
  }
  if (header.version >= 6) header.generic_version = static_cast<int>(raw.e_flags >> 24U);
  return header;
}

uint64_t object_extent(const Bytes& bytes, const Limits& limits) { return ElfFile(bytes, limits).extent(); }

}  // namespace gfxcheck
