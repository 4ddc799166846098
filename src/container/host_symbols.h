// What a host ELF file asks of the dynamic loader, and offers it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "container/file_contents.h"
#include "io/elf_file.h"

namespace gfxcheck {

HostBinary read_dynamic_section(const ElfFile& file);

/// Nothing if the tables are damaged, or can't be found since the file has no section headers.
std::optional<HostSymbols> read_host_symbols(const ElfFile& file);

/// The symbol versions that it defines.
std::vector<std::string> versions_defined_in(const ElfFile& file);

}  // namespace gfxcheck
