// HIP reads a code object with three ELF parsers, and trusts what they return: a wrong index or size is as likely to
// crash it as to be refused, and much damage passes unnoticed. So nothing here predicts what HIP will do. These are
// rules of the ELF format that every linker keeps, and an object that breaks one is damaged.
#include "codeobject/structure.h"

#include <algorithm>
#include <bit>

namespace gfxcheck {
namespace {

using elf::Elf64_Phdr;
using elf::Elf64_Shdr;

// Linkers round a segment up to a page at most, and the largest in use has this size.
constexpr uint64_t kLargestPage = 2U << 20U;

class HeaderChecker {
 public:
  explicit HeaderChecker(const ElfFile& file) : file_(file), header_(file.header()) {}

  void check() const {
    require(header_.e_ident[elf::EI_VERSION] == elf::EV_CURRENT && header_.e_ehsize == sizeof header_, 0,
            "the ELF header is malformed");
    if (file_.sections().empty()) return;
    require(header_.e_shstrndx >= file_.sections().size() || section_names().sh_type == elf::SHT_STRTAB, 0,
            "the sections' names are not in a string table");
    const Elf64_Shdr& first = file_.sections().front();
    require(first.sh_type == elf::SHT_NULL && first.sh_name == 0 && first.sh_offset == 0 &&
                (first.sh_size == 0 || header_.e_shnum == 0),
            header_.e_shoff, "the first section header is not empty");
    for (const Elf64_Shdr& section : file_.sections()) {
      check_section(section);
      check_link(section);
    }
    check_symbol_table_names();
    check_sections_apart();
    check_segments();
  }

 private:
  void require(bool sound, uint64_t offset, const char* otherwise) const {
    if (!sound) throw file_.bytes().corrupt(offset, std::string("a code object is damaged: ") + otherwise);
  }

  uint64_t offset_of(const Elf64_Shdr& section) const {
    return header_.e_shoff + (&section - file_.sections().data()) * sizeof section;
  }

  const Elf64_Shdr& section_names() const { return file_.sections()[header_.e_shstrndx]; }

  static bool is_alignment(uint64_t value) { return value == 0 || std::has_single_bit(value); }

  static bool holds(const Elf64_Phdr& segment, const Elf64_Shdr& section) {
    const uint64_t start = section.sh_addr - segment.p_vaddr;
    const uint64_t room = takes_room(section) ? segment.p_filesz : segment.p_memsz;
    if (segment.p_type != elf::PT_LOAD || start > room || section.sh_size > room - start) return false;
    return !takes_room(section) || section.sh_offset == segment.p_offset + start;
  }

  static bool is_loaded(const Elf64_Shdr& section) {
    return (section.sh_flags & elf::SHF_ALLOC) != 0 && (section.sh_flags & elf::SHF_TLS) == 0 && section.sh_size != 0;
  }

  void check_section(const Elf64_Shdr& section) const {
    const uint64_t at = offset_of(section);
    require(header_.e_shstrndx >= file_.sections().size() || section.sh_name < section_names().sh_size, at,
            "a section's name lies outside the string table");
    require(section.sh_offset <= file_.bytes().size() + (section.sh_type == elf::SHT_NOBITS ? kLargestPage : 0), at,
            "a section starts past the end");
    require(section.sh_type != elf::SHT_NULL || section.sh_offset == 0, at, "a section has no type");
    require(is_alignment(section.sh_addralign), at, "a section's alignment is no power of two");
    require((section.sh_flags & elf::SHF_COMPRESSED) == 0 || file_.name_of(section).starts_with(".debug"), at,
            "a section is marked as compressed");
    if (!is_loaded(section) || file_.segment_of_type(elf::PT_LOAD) == nullptr) return;
    require(std::ranges::any_of(file_.segments(), [&](const Elf64_Phdr& segment) { return holds(segment, section); }),
            at, "a section is not where the program headers load it");
  }

  void check_link(const Elf64_Shdr& section) const {
    const uint64_t at = offset_of(section);
    const uint32_t linked = file_.linked_to(section).sh_type;
    switch (section.sh_type) {
      case elf::SHT_SYMTAB:
      case elf::SHT_DYNSYM:
        require(&section == file_.section_of_type(section.sh_type), at, "it has two symbol tables of one kind");
        [[fallthrough]];
      case elf::SHT_DYNAMIC: require(linked == elf::SHT_STRTAB, at, "a table is not linked to its strings"); break;
      case elf::SHT_REL:
      case elf::SHT_RELA:
        require(section.sh_info < file_.sections().size(), at, "relocations are for a section that isn't there");
        require(section.sh_entsize != 0, at, "relocations have no size");
        if (section.sh_link == 0) break;
        [[fallthrough]];
      case elf::SHT_HASH:
      case elf::SHT_GNU_HASH:
      case elf::SHT_GROUP:
      case elf::SHT_SYMTAB_SHNDX:
        require(linked == elf::SHT_DYNSYM || linked == elf::SHT_SYMTAB, at, "a table is not linked to its symbols");
        break;
      default: break;
    }
  }

  // One of HIP's parsers finds these two by name.
  void check_symbol_table_names() const {
    const Elf64_Shdr* table = file_.section_of_type(elf::SHT_SYMTAB);
    if (table == nullptr) return;
    require(file_.name_of(*table) == ".symtab" && file_.section_named(".strtab") != nullptr, offset_of(*table),
            "its .symtab or .strtab goes by another name");
  }

  void check_sections_apart() const {
    std::vector<std::pair<uint64_t, uint64_t>> ranges{{0, sizeof header_}};
    ranges.reserve(file_.sections().size() + 3);
    ranges.emplace_back(header_.e_shoff, file_.sections().size() * sizeof(Elf64_Shdr));
    if (header_.e_phnum != 0) ranges.emplace_back(header_.e_phoff, header_.e_phnum * sizeof(Elf64_Phdr));
    for (const Elf64_Shdr& section : file_.sections()) {
      if (takes_room(section)) ranges.emplace_back(section.sh_offset, section.sh_size);
    }
    std::ranges::sort(ranges);
    uint64_t end = 0;
    for (const auto& [offset, size] : ranges) {
      require(offset >= end, offset, "its sections overlap");
      end = offset + size;
    }
  }

  /// Where the last thing that the segment is there to load ends.
  uint64_t end_of_contents(const Elf64_Phdr& segment) const {
    uint64_t end = segment.p_vaddr + segment.p_filesz;
    for (const Elf64_Shdr& section : file_.sections()) {
      if (is_loaded(section) && holds(segment, section)) end = std::max(end, section.sh_addr + section.sh_size);
    }
    return end;
  }

  void check_segments() const {
    uint64_t end = 0;
    for (const Elf64_Phdr& segment : file_.segments()) {
      if (segment.p_type != elf::PT_LOAD) continue;
      const uint64_t at = header_.e_phoff + (&segment - file_.segments().data()) * sizeof segment;
      require(is_alignment(segment.p_align) && segment.p_align <= kLargestPage * 512, at,
              "a segment's alignment is impossible");
      require(segment.p_filesz <= segment.p_memsz, at, "a segment is smaller than its contents");
      require(segment.p_vaddr >= end && segment.p_vaddr + segment.p_memsz >= segment.p_vaddr, at,
              "its segments overlap or are out of order");
      end = segment.p_vaddr + segment.p_memsz;
      require(end - end_of_contents(segment) <= kLargestPage, at, "a segment is far larger than its sections");
    }
  }

  const ElfFile& file_;
  const elf::Elf64_Ehdr& header_;
};

bool is_in_its_section(const ElfSymbol& symbol, const std::vector<Elf64_Shdr>& sections) {
  if (symbol.isUndefined() || symbol.st_shndx >= elf::SHN_LORESERVE) {
    return symbol.isUndefined() || symbol.st_shndx == elf::SHN_ABS || symbol.st_shndx == elf::SHN_COMMON ||
           symbol.st_shndx == elf::SHN_AMDGPU_LDS || symbol.st_shndx == elf::SHN_XINDEX;
  }
  if (symbol.st_shndx >= sections.size()) return false;
  // A label may be set anywhere.
  if (symbol.getType() != elf::STT_OBJECT && symbol.getType() != elf::STT_FUNC) return true;
  const Elf64_Shdr& section = sections[symbol.st_shndx];
  return symbol.st_value - section.sh_addr <= section.sh_size;
}

}  // namespace

void require_sound_headers(const ElfFile& file) {
  // Each section is held against each segment.
  constexpr size_t kMostPairs = 1U << 22U;
  if (file.sections().size() * file.segments().size() > kMostPairs) {
    throw file.bytes().corrupt(0, "a code object has an impossible number of segments");
  }
  HeaderChecker(file).check();
}

void require_sound_symbols(const ElfFile& file, const elf::Elf64_Shdr& table, const Buffer& names) {
  uint64_t at = table.sh_offset;
  for (const ElfSymbol& symbol : file.symbols(table)) {
    if (symbol.st_name >= names.size()) {
      throw file.bytes().corrupt(at, "a code object is damaged: a symbol's name lies outside the string table");
    }
    if (!is_in_its_section(symbol, file.sections())) {
      throw file.bytes().corrupt(at, "a code object is damaged: a symbol lies outside its section");
    }
    at += sizeof symbol;
  }
}

bool is_loaded_address(const ElfFile& file, uint64_t address) {
  return std::ranges::any_of(file.segments(), [&](const elf::Elf64_Phdr& segment) {
    return segment.p_type == elf::PT_LOAD && address - segment.p_vaddr < segment.p_memsz;
  });
}

}  // namespace gfxcheck
