#include "rocm/processor.h"

#include <fmt/core.h>

#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr Processor with_lds_kib(uint32_t kibibytes, Processor processor) {
  processor.lds_bytes = kibibytes * 1024;
  return processor;
}

constexpr Processor in_rocr_from(RocmVersion version, Processor processor) {
  processor.rocr_since = version;
  return processor;
}

constexpr Processor mapped_to_generic_from(RocmVersion version, Processor processor) {
  processor.mapped_to_generic_since = version;
  return processor;
}

// Numbers, features and LDS sizes are LLVM 23's. `since` is the first release in which both ROCr and ROCclr know the
// processor; 5.0 stands for "5.0 or earlier".
// clang-format off
constexpr Processor kProcessors[] = {
    in_rocr_from({5, 0}, {"gfx700", 0x22, "gcn2", "", kIntegrated | kDoorbellType0, {5, 0}, {6, 3}}),
    in_rocr_from({5, 0}, {"gfx701", 0x23, "gcn2", "", kDoorbellType0, {5, 0}, {6, 3}}),
    in_rocr_from({5, 0}, {"gfx702", 0x24, "gcn2", "", kDoorbellType0, {5, 0}, {6, 3}}),
    {"gfx703", 0x25, "gcn2", "", kIntegrated | kDoorbellType0, kNever},
    {"gfx704", 0x26, "gcn2", "", kDoorbellType0, kNever},
    {"gfx705", 0x3b, "gcn2", "", kIntegrated | kDoorbellType0, kNever},
    {"gfx801", 0x28, "gcn3", "", kXnack | kIntegrated | kDoorbellType1, {5, 0}},
    {"gfx802", 0x29, "gcn3", "", kDoorbellType0, {5, 0}},
    {"gfx803", 0x2a, "gcn4", "", kDoorbellType1, {5, 0}},
    {"gfx805", 0x3c, "gcn3", "", kDoorbellType0, {5, 0}},
    {"gfx810", 0x2b, "gcn3", "", kXnack | kIntegrated | kDoorbellType1, {5, 0}},
    {"gfx900", 0x2c, "gcn5", "gfx9-generic", kXnack, {5, 0}},
    {"gfx902", 0x2d, "gcn5", "gfx9-generic", kXnack | kIntegrated, {5, 0}, kNever, "gfx900"},
    {"gfx904", 0x2e, "gcn5", "gfx9-generic", kXnack, {5, 0}},
    {"gfx906", 0x2f, "gcn5", "gfx9-generic", kXnack | kSramecc, {5, 0}},
    {"gfx908", 0x30, "cdna1", "", kXnack | kSramecc, {5, 0}},
    in_rocr_from({5, 0}, {"gfx909", 0x31, "gcn5", "gfx9-generic", kXnack | kIntegrated, kNever}),
    {"gfx90a", 0x3f, "cdna2", "", kXnack | kSramecc, {5, 0}},
    {"gfx90c", 0x32, "gcn5", "gfx9-generic", kXnack | kIntegrated, {5, 0}, kNever, "gfx900"},
    {"gfx940", 0x40, "cdna3", "", kXnack | kSramecc, {5, 7}, {7, 0}},
    {"gfx941", 0x4b, "cdna3", "", kXnack | kSramecc, {5, 7}, {7, 0}},
    {"gfx942", 0x4c, "cdna3", "gfx9-4-generic", kXnack | kSramecc, {5, 7}},
    with_lds_kib(160, in_rocr_from({6, 4}, {"gfx950", 0x4f, "cdna4", "gfx9-4-generic", kXnack | kSramecc, {7, 0}})),
    {"gfx1010", 0x33, "rdna1", "gfx10-1-generic", kXnack, {5, 0}},
    {"gfx1011", 0x34, "rdna1", "gfx10-1-generic", kXnack, {5, 0}, kNever, "gfx1010"},
    {"gfx1012", 0x35, "rdna1", "gfx10-1-generic", kXnack, {5, 0}, kNever, "gfx1010"},
    {"gfx1013", 0x42, "rdna1", "gfx10-1-generic", kXnack | kIntegrated, {5, 0}, kNever, "gfx1010"},
    {"gfx1030", 0x36, "rdna2", "gfx10-3-generic", 0, {5, 0}},
    {"gfx1031", 0x37, "rdna2", "gfx10-3-generic", 0, {5, 0}, kNever, "gfx1030"},
    {"gfx1032", 0x38, "rdna2", "gfx10-3-generic", 0, {5, 0}, kNever, "gfx1030"},
    {"gfx1033", 0x39, "rdna2", "gfx10-3-generic", kIntegrated, {5, 0}, kNever, "gfx1030"},
    {"gfx1034", 0x3e, "rdna2", "gfx10-3-generic", 0, {5, 0}, kNever, "gfx1030"},
    {"gfx1035", 0x3d, "rdna2", "gfx10-3-generic", kIntegrated, {5, 0}, kNever, "gfx1030"},
    {"gfx1036", 0x45, "rdna2", "gfx10-3-generic", kIntegrated, {5, 3}, kNever, "gfx1030"},
    {"gfx1100", 0x41, "rdna3", "gfx11-generic", kMoreRegisters, {5, 3}},
    {"gfx1101", 0x46, "rdna3", "gfx11-generic", kMoreRegisters, {5, 5}},
    {"gfx1102", 0x47, "rdna3", "gfx11-generic", 0, {5, 3}},
    {"gfx1103", 0x44, "rdna3", "gfx11-generic", kIntegrated, {5, 3}},
    in_rocr_from({6, 1}, {"gfx1150", 0x43, "rdna3.5", "gfx11-generic", kIntegrated, {6, 1}}),
    in_rocr_from({6, 1}, {"gfx1151", 0x4a, "rdna3.5", "gfx11-generic", kIntegrated | kMoreRegisters, {6, 1}}),
    mapped_to_generic_from({7, 1}, in_rocr_from({6, 3}, {"gfx1152", 0x55, "rdna3.5", "gfx11-generic", kIntegrated, {6, 4}})),
    mapped_to_generic_from({7, 1}, {"gfx1153", 0x58, "rdna3.5", "gfx11-generic", kIntegrated, {6, 4}}),
    {"gfx1154", 0x57, "rdna3.5", "gfx11-generic", kIntegrated | kSinceUnconfirmed, {7, 14}},
    {"gfx1170", 0x5d, "gfx11.7", "gfx11-7-generic", kIntegrated | kSinceUnconfirmed, {10, 1}},
    {"gfx1171", 0x5e, "gfx11.7", "gfx11-7-generic", kIntegrated | kSinceUnconfirmed, {10, 1}},
    {"gfx1172", 0x5c, "gfx11.7", "gfx11-7-generic", kIntegrated | kSinceUnconfirmed, {10, 1}},
    {"gfx1200", 0x48, "rdna4", "gfx12-generic", 0, {6, 2}, kNever, "gfx1201"},
    {"gfx1201", 0x4e, "rdna4", "gfx12-generic", 0, {6, 2}, kNever, "gfx1200"},
    with_lds_kib(320, {"gfx1250", 0x49, "gfx12.5", "gfx12-5-generic", kSramecc, {7, 13}}),
    with_lds_kib(320, {"gfx1251", 0x5a, "gfx12.5", "gfx12-5-generic", kSramecc | kSinceUnconfirmed, {10, 1}}),
    {"gfx1310", 0x50, "gfx13", "gfx13-generic", kSinceUnconfirmed, {10, 0}},
    {"gfx9-generic", 0x51, "gcn5", "", kXnack | kGeneric, {6, 4}},
    {"gfx9-4-generic", 0x5f, "cdna3", "", kXnack | kSramecc | kGeneric, {6, 4}},
    {"gfx10-1-generic", 0x52, "rdna1", "", kXnack | kGeneric, {6, 4}},
    {"gfx10-3-generic", 0x53, "rdna2", "", kGeneric, {6, 4}},
    {"gfx11-generic", 0x54, "rdna3", "", kGeneric, {6, 4}},
    {"gfx11-7-generic", 0x62, "gfx11.7", "", kGeneric | kSinceUnconfirmed, {10, 1}},
    {"gfx12-generic", 0x59, "rdna4", "", kGeneric, {6, 4}},
    with_lds_kib(320, {"gfx12-5-generic", 0x5b, "gfx12.5", "", kGeneric | kSinceUnconfirmed, {10, 0}}),
    {"gfx13-generic", 0x63, "gfx13", "", kGeneric | kSinceUnconfirmed, {10, 0}},
};
// clang-format on

}  // namespace

std::span<const Processor> all_processors() { return kProcessors; }

const Processor* find_processor(std::string_view name) {
  // Names begin alike, so the last letter rules most out.
  return find_where(kProcessors, [&](const Processor& processor) {
    return name.ends_with(processor.name.back()) && processor.name == name;
  });
}

const Processor* processor_for_elf_machine(unsigned elf_machine) {
  return find_where(kProcessors, [&](const Processor& processor) { return processor.elf_machine == elf_machine; });
}

GfxVersion gfx_version(const Processor& processor) {
  if (processor.has(kGeneric)) return {};
  const std::string_view digits = processor.name.substr(3);
  const auto number = [&](size_t at, size_t length, int base) {
    return static_cast<unsigned>(parse_unsigned(digits.substr(at, length), base).value_or(0));
  };
  return {number(0, digits.size() - 2, 10), number(digits.size() - 2, 1, 16), number(digits.size() - 1, 1, 16)};
}

std::string processor_name(GfxVersion version) {
  // Without separators 1.0.48 would spell gfx1030.
  if (version.minor > 0xf || version.stepping > 0xf) return "gfx" + to_string(version);
  return fmt::format("gfx{}{:x}{:x}", version.major, version.minor, version.stepping);
}

std::string to_string(GfxVersion version) {
  return fmt::format("{}.{}.{}", version.major, version.minor, version.stepping);
}

}  // namespace gfxcheck
