#pragma once

#include "codeobject/code_object.h"
#include "codeobject/metadata.h"
#include "io/elf_file.h"

namespace gfxcheck {

/// Matches each kernel with its descriptor in `.symtab`, which is the table that the loader reads, and with its
/// function in `.dynsym`, which is the one that HIP lists a module's kernels from.
void read_symbols(const ElfFile& file, const Metadata& metadata, ObjectContents& contents);

/// Only dynamic relocations count: an undefined symbol that none uses is harmless, and common.
void read_relocations(const ElfFile& file, const Metadata& metadata, ObjectContents& contents);

/// Adds to one of the lists of ObjectContents, which hold the first few names only.
void add_name(std::vector<std::string>& names, std::string_view name);

}  // namespace gfxcheck
