// The tables of a 64-bit little-endian ELF file, host or GPU. LLVM's ELFFile parses and checks them. It wants the whole
// file in memory, so it is given a copy to which each table is added just before LLVM is asked for it. The offsets in
// that copy's headers are changed to match; those that this class gives out are the file's own.
#pragma once

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Object/ELFTypes.h>

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "io/bytes.h"
#include "io/limits.h"

namespace gfxcheck {

namespace elf = llvm::ELF;

inline constexpr std::string_view kElfMagic =
    "\x7f"
    "ELF";

/// Whether `head` begins a 64-bit little-endian ELF file.
bool is_elf64(std::string_view head);
/// The stricter test for bytes found in the middle of other data, where a magic number may be chance.
bool is_plausible_elf64(std::string_view head);

using ElfSymbol = llvm::object::ELF64LE::Sym;
using ElfRelocation = llvm::object::ELF64LE::Rela;
using ElfDynamicEntry = llvm::object::ELF64LE::Dyn;

struct ElfNote {
  std::string_view owner;
  uint32_t type = 0;
  std::string_view data;
  uint64_t file_offset = 0;
};

/// Whether the section has bytes in the file.
bool takes_room(const elf::Elf64_Shdr& section);

/// Every method throws InputError for damage. Views last as long as the file, and a `section` must be one of
/// `sections()`. Those that give a table are for one thread at a time.
class ElfFile {
 public:
  /// Reads the header tables, and throws if they or anything that they describe lies outside `bytes`.
  ElfFile(Bytes bytes, const Limits& limits);
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile();

  const Bytes& bytes() const { return bytes_; }
  const elf::Elf64_Ehdr& header() const { return header_; }
  const std::vector<elf::Elf64_Shdr>& sections() const { return sections_; }
  const std::vector<elf::Elf64_Phdr>& segments() const { return segments_; }
  /// Where the last thing that the headers describe ends.
  uint64_t extent() const { return extent_; }
  /// It keeps the headers of a file whose code and data were taken out, as `objcopy --only-keep-debug` leaves it.
  bool is_debug_info() const { return is_debug_info_; }

  std::string_view name_of(const elf::Elf64_Shdr& section) const { return names_.string_at(section.sh_name); }
  const elf::Elf64_Shdr* section_named(std::string_view name) const;
  const elf::Elf64_Shdr* section_of_type(uint32_t type) const;
  const elf::Elf64_Phdr* segment_of_type(uint32_t type) const;
  /// The section that `sh_link` names.
  const elf::Elf64_Shdr& linked_to(const elf::Elf64_Shdr& section) const;

  std::span<const ElfSymbol> symbols(const elf::Elf64_Shdr& section) const;
  Buffer symbol_names(const elf::Elf64_Shdr& symbol_section) const;
  std::span<const ElfRelocation> relocations(const elf::Elf64_Shdr& section) const;
  /// Empty without a dynamic segment.
  std::span<const ElfDynamicEntry> dynamic_entries() const;
  /// Those of the note segments or, if there is none, of the note sections.
  std::vector<ElfNote> notes() const;

  /// Empty for a section that takes no room in the file.
  Bytes content(const elf::Elf64_Shdr& section) const;
  /// From a virtual address to the end of its segment; empty if no segment holds it.
  Bytes at_address(uint64_t address) const;
  /// Reads a section of no particular structure into memory, within the limit on tables.
  Buffer table(const elf::Elf64_Shdr& section) const;

 private:
  struct Parser;

  void read_header_tables();
  void cover(uint64_t offset, uint64_t size, std::string_view what);
  /// Adds a table to the copy, and sets `field`, which lies in the copy, to its place there.
  void fill(const llvm::object::ELF64LE::Off& field, uint64_t offset, uint64_t size, std::string_view what) const;
  const llvm::object::ELF64LE::Shdr& filled(const elf::Elf64_Shdr& section) const;

  Bytes bytes_;
  Limits limits_;
  elf::Elf64_Ehdr header_;
  std::unique_ptr<Parser> parser_;
  std::vector<elf::Elf64_Shdr> sections_;
  std::vector<elf::Elf64_Phdr> segments_;
  Buffer names_;
  uint64_t extent_ = sizeof(elf::Elf64_Ehdr);
  bool is_debug_info_ = false;
};

}  // namespace gfxcheck
