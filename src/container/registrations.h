// What a host tells HIP when it is loaded. For each source file, clang writes a wrapper that points to the file's
// bundle, and a constructor that passes the wrapper to __hipRegisterFatBinary and then names each kernel and variable
// to __hipRegisterFunction and its like. No table lists those names, so the constructor's code is followed.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "io/elf_file.h"

namespace gfxcheck {

/// One record of `.hipFatBinSegment`, which tells HIP where a bundle is.
struct FatbinWrapper {
  static constexpr uint32_t kBundleMagic = 0x48495046;
  static constexpr uint32_t kKpackMagic = 0x4b504948;

  uint32_t magic;
  uint32_t version;
  uint64_t address;
  uint64_t bundle_index;
};

std::vector<FatbinWrapper> read_wrappers(const Bytes& section, const Limits& limits);

/// Where each of the section's wrappers points once the file is loaded; 0 if that can't be told.
std::vector<uint64_t> wrapper_targets(const ElfFile& file, const elf::Elf64_Shdr& section, const Limits& limits);

struct RegisteredName {
  /// Of its text.
  uint64_t address = 0;
  bool is_kernel = true;
};

/// For each of the section's wrappers. Nothing for one whose constructor was not found or can't be followed: in a file
/// that is not for x86-64, is instrumented, or registers in a loop.
using Registrations = std::vector<std::optional<std::vector<RegisteredName>>>;

Registrations read_registrations(const ElfFile& file, const elf::Elf64_Shdr& section, const Limits& limits);

}  // namespace gfxcheck
