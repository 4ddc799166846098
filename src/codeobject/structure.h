#pragma once

#include "io/elf_file.h"

namespace gfxcheck {

/// Throws InputError if a linked code object's headers contradict each other, in a way that no linker writes.
void require_sound_headers(const ElfFile& file);

/// The same for the symbols of one table, whose names are `names`.
void require_sound_symbols(const ElfFile& file, const elf::Elf64_Shdr& table, const Buffer& names);

/// Whether a loadable segment takes up this address.
bool is_loaded_address(const ElfFile& file, uint64_t address);

}  // namespace gfxcheck
