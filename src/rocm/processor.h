// The table of AMDGPU processors. A new GPU is one row in processor.cpp.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "rocm/rocm_version.h"

namespace gfxcheck {

enum ProcessorTrait : uint8_t {
  kXnack = 1,
  kSramecc = 2,
  kIntegrated = 4,
  /// A compiler target that covers several processors, not a chip.
  kGeneric = 8,
  /// It is known to be no earlier than `since`, but which release first has it is not confirmed.
  kSinceUnconfirmed = 16,
  /// The kernel gives it one of the two older kinds of doorbell, by which a process tells a GPU of new work.
  kDoorbellType0 = 32,
  kDoorbellType1 = 64,
  /// It has half again as many vector registers as others of its generation, and code for it may use them.
  kMoreRegisters = 128,
};

/// Every processor has this much local data share or more.
inline constexpr uint32_t kLeastLdsBytes = 64 * 1024;

struct Processor {
  std::string_view name;
  /// The low byte of an ELF header's `e_flags`.
  uint8_t elf_machine = 0;
  /// As `--gpu` takes it: "rdna3", "cdna2", "gcn5".
  std::string_view family;
  /// The generic target whose code runs here, if any.
  std::string_view generic;
  unsigned traits = 0;
  /// The first release whose HIP runtime knows it, and the first that no longer does.
  RocmVersion since = kNever;
  RocmVersion dropped = kNever;
  /// A processor with the same instruction set or a subset of it, which is safe to pose as.
  std::string_view safe_stand_in;
  /// The most local data share (LDS, or shared memory) that one workgroup can have.
  uint32_t lds_bytes = kLeastLdsBytes;
  /// Set if ROCr lists it in releases whose HIP doesn't.
  RocmVersion rocr_since = kNever;
  /// Set if HIP learnt of its generic target later than of the processor itself.
  RocmVersion mapped_to_generic_since;

  bool has(ProcessorTrait trait) const { return (traits & trait) != 0; }
  /// As bits 12 and 13 of the kernel's `capability` have it.
  unsigned doorbell_type() const {
    if (has(kDoorbellType0)) return 0;
    return has(kDoorbellType1) ? 1 : 2;
  }
};

/// The three numbers of `HSA_OVERRIDE_GFX_VERSION` and of the kernel driver: gfx90a is 9.0.10.
struct GfxVersion {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned stepping = 0;

  friend bool operator==(const GfxVersion&, const GfxVersion&) = default;
};

/// Oldest first, then the generic targets.
std::span<const Processor> all_processors();

const Processor* find_processor(std::string_view name);
const Processor* processor_for_elf_machine(unsigned elf_machine);

/// All zero for a generic target.
GfxVersion gfx_version(const Processor& processor);
/// "gfx90a", whether or not the table has it.
std::string processor_name(GfxVersion version);
std::string to_string(GfxVersion version);

}  // namespace gfxcheck
