#include "io/elf_file.h"

#include <llvm/Object/ELF.h>

#include <algorithm>

#include "io/packed_copy.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

using llvm::object::ELF64LEFile;

void require_success(llvm::Error error, const Bytes& file, uint64_t offset) {
  if (error) throw file.corrupt(offset, "its ELF structure is damaged: " + llvm::toString(std::move(error)));
}

template <class Value>
Value value_of(llvm::Expected<Value> expected, const Bytes& file, uint64_t offset) {
  require_success(expected.takeError(), file, offset);
  return std::move(*expected);
}

/// LLVM's records wrap each field for byte order. Ours is little-endian, so the plain structures have the same layout.
template <class Plain, class Wrapped>
std::vector<Plain> plain_records(llvm::ArrayRef<Wrapped> records) {
  static_assert(sizeof(Plain) == sizeof(Wrapped));
  std::vector<Plain> plain(records.size());
  if (!plain.empty()) std::memcpy(static_cast<void*>(plain.data()), records.data(), plain.size() * sizeof(Plain));
  return plain;
}

/// Headers that name the same bytes over and over would otherwise multiply the work.
uint64_t most_table_bytes(const Bytes& file) { return 2 * file.size(); }

}  // namespace

struct ElfFile::Parser {
  Parser(const Bytes& bytes, uint64_t room) : copy(bytes, room) {}

  PackedCopy copy;
  std::optional<ELF64LEFile> file;
  llvm::ArrayRef<ELF64LEFile::Elf_Shdr> sections;
  llvm::ArrayRef<ELF64LEFile::Elf_Phdr> segments;
  std::vector<bool> section_is_filled;
  uint64_t filled_size = 0;
};

bool is_elf64(std::string_view head) {
  return head.starts_with(kElfMagic) && head.size() > elf::EI_DATA && head[elf::EI_CLASS] == elf::ELFCLASS64 &&
         head[elf::EI_DATA] == elf::ELFDATA2LSB;
}

bool is_plausible_elf64(std::string_view head) {
  if (!is_elf64(head) || head.size() < sizeof(elf::Elf64_Ehdr)) return false;
  const auto header = number_at<elf::Elf64_Ehdr>(head, 0);
  return header.e_version == elf::EV_CURRENT && header.e_ehsize == sizeof header && header.e_shoff >= sizeof header &&
         header.e_shentsize == sizeof(elf::Elf64_Shdr);
}

bool takes_room(const elf::Elf64_Shdr& section) {
  return section.sh_type != elf::SHT_NOBITS && section.sh_type != elf::SHT_NULL && section.sh_size != 0;
}

ElfFile::ElfFile(Bytes bytes, const Limits& limits)
    : bytes_(std::move(bytes)),
      limits_(limits),
      parser_(std::make_unique<Parser>(bytes_, sizeof header_ + std::min(most_table_bytes(bytes_), limits.table))) {
  parser_->copy.add(0, sizeof header_, "the ELF header");
  header_ = number_at<elf::Elf64_Ehdr>(parser_->copy.whole(), 0);
  read_header_tables();
  for (const auto& section : sections_) {
    if (takes_room(section)) cover(section.sh_offset, section.sh_size, "a section");
  }
  uint64_t names = header_.e_shstrndx;
  if (names == elf::SHN_XINDEX && !sections_.empty()) names = sections_[0].sh_link;
  if (names < sections_.size()) filled(sections_[names]);
  if (!sections_.empty()) {
    const auto whatever_its_type = [](const llvm::Twine&) { return llvm::Error::success(); };
    names_ = {nullptr, value_of(parser_->file->getSectionStringTable(parser_->sections, whatever_its_type), bytes_, 0)};
  }

  // Only notes keep their contents, and the program headers still describe what is gone.
  const auto emptied = [](const elf::Elf64_Shdr& section) {
    return section.sh_type == elf::SHT_NOBITS && (section.sh_flags & elf::SHF_EXECINSTR) != 0;
  };
  const auto loaded = [](const elf::Elf64_Shdr& section) {
    return takes_room(section) && (section.sh_flags & elf::SHF_ALLOC) != 0 && section.sh_type != elf::SHT_NOTE;
  };
  is_debug_info_ = std::ranges::any_of(sections_, emptied) && std::ranges::none_of(sections_, loaded);
  if (is_debug_info_) segments_.clear();
  for (const auto& segment : segments_) {
    if (segment.p_type != elf::PT_NULL && segment.p_filesz != 0) cover(segment.p_offset, segment.p_filesz, "a segment");
  }
}

ElfFile::~ElfFile() = default;

void ElfFile::read_header_tables() {
  constexpr std::string_view kSections = "the section headers";
  constexpr std::string_view kSegments = "the program headers";
  Parser& parser = *parser_;
  const auto& copied_header = *reinterpret_cast<const ELF64LEFile::Elf_Ehdr*>(parser.copy.whole().data());
  if (header_.e_shoff != 0) {
    uint64_t count = header_.e_shnum;
    // The first section's header holds the counts that are too large for the ELF header.
    if (count == 0) count = bytes_.get<elf::Elf64_Shdr>(header_.e_shoff, kSections).sh_size;
    const uint64_t size = std::clamp<uint64_t>(count, 1, UINT32_MAX) * sizeof(elf::Elf64_Shdr);
    fill(copied_header.e_shoff, header_.e_shoff, size, kSections);
    if (count != 0) cover(header_.e_shoff, size, kSections);
  }
  parser.file.emplace(value_of(ELF64LEFile::create(parser.copy.whole()), bytes_, 0));
  parser.sections = value_of(parser.file->sections(), bytes_, 0);
  sections_ = plain_records<elf::Elf64_Shdr>(parser.sections);
  parser.section_is_filled.resize(sections_.size());

  if (header_.e_phnum == 0) return;
  const uint64_t size = uint64_t{header_.e_phnum} * sizeof(elf::Elf64_Phdr);
  cover(header_.e_phoff, size, kSegments);
  fill(copied_header.e_phoff, header_.e_phoff, size, kSegments);
  parser.segments = value_of(parser.file->program_headers(), bytes_, 0).take_front(header_.e_phnum);
  segments_ = plain_records<elf::Elf64_Phdr>(parser.segments);
}

void ElfFile::cover(uint64_t offset, uint64_t size, std::string_view what) {
  if (!bytes_.holds(offset, size)) bytes_.slice(offset, size, what);
  extent_ = std::max(extent_, offset + size);
}

void ElfFile::fill(const llvm::object::ELF64LE::Off& field, uint64_t offset, uint64_t size,
                   std::string_view what) const {
  if (!bytes_.holds(offset, size)) bytes_.slice(offset, size, what);
  parser_->filled_size += size;
  if (parser_->filled_size > most_table_bytes(bytes_)) throw bytes_.corrupt(offset, "the ELF file's tables overlap");
  enforce(limits_, &Limits::table, parser_->filled_size, "the size of an ELF file's tables");
  const uint64_t place = parser_->copy.add(offset, size, what);
  // It differs only where the copy is our own memory.
  if (field != place) const_cast<llvm::object::ELF64LE::Off&>(field) = place;
}

const llvm::object::ELF64LE::Shdr& ElfFile::filled(const elf::Elf64_Shdr& section) const {
  const size_t index = &section - sections_.data();
  // LLVM reads a table's bytes whatever type its section claims.
  if (!parser_->section_is_filled[index]) {
    fill(parser_->sections[index].sh_offset, section.sh_offset, section.sh_size, "a section");
  }
  parser_->section_is_filled[index] = true;
  return parser_->sections[index];
}

const elf::Elf64_Shdr* ElfFile::section_named(std::string_view name) const {
  return find_where(sections_, [&](const elf::Elf64_Shdr& section) { return name_of(section) == name; });
}

const elf::Elf64_Shdr* ElfFile::section_of_type(uint32_t type) const {
  return find_where(sections_, [&](const elf::Elf64_Shdr& section) { return section.sh_type == type; });
}

const elf::Elf64_Phdr* ElfFile::segment_of_type(uint32_t type) const {
  return find_where(segments_, [&](const elf::Elf64_Phdr& segment) { return segment.p_type == type; });
}

const elf::Elf64_Shdr& ElfFile::linked_to(const elf::Elf64_Shdr& section) const {
  value_of(parser_->file->getSection(section.sh_link), bytes_, header_.e_shoff);
  return sections_.at(section.sh_link);
}

std::span<const ElfSymbol> ElfFile::symbols(const elf::Elf64_Shdr& section) const {
  const auto records = value_of(parser_->file->symbols(&filled(section)), bytes_, section.sh_offset);
  return {records.data(), records.size()};
}

Buffer ElfFile::symbol_names(const elf::Elf64_Shdr& symbol_section) const {
  const elf::Elf64_Shdr& strings = linked_to(symbol_section);
  return {nullptr, value_of(parser_->file->getStringTable(filled(strings)), bytes_, strings.sh_offset)};
}

std::span<const ElfRelocation> ElfFile::relocations(const elf::Elf64_Shdr& section) const {
  const auto records = value_of(parser_->file->relas(filled(section)), bytes_, section.sh_offset);
  return {records.data(), records.size()};
}

std::span<const ElfDynamicEntry> ElfFile::dynamic_entries() const {
  const elf::Elf64_Phdr* segment = segment_of_type(elf::PT_DYNAMIC);
  if (segment == nullptr || segment->p_filesz < sizeof(ElfDynamicEntry)) return {};
  fill(parser_->segments[segment - segments_.data()].p_offset, segment->p_offset, segment->p_filesz,
       "the dynamic segment");
  const auto records = value_of(parser_->file->dynamicEntries(), bytes_, segment->p_offset);
  return {records.begin(), std::ranges::find(records, elf::DT_NULL, &ElfDynamicEntry::getTag)};
}

std::vector<ElfNote> ElfFile::notes() const {
  constexpr size_t kMostNotes = 100'000;
  std::vector<ElfNote> notes;
  const auto add_notes = [&](const auto& holder, uint64_t place, uint64_t offset, uint64_t alignment) {
    llvm::Error error = llvm::Error::success();
    for (const auto& note : parser_->file->notes(holder, error)) {
      const std::string_view owner = note.getName();
      if (owner.empty()) continue;
      const std::string_view data = note.getDescAsStringRef(std::max<uint64_t>(alignment, 4));
      const uint64_t start = offset + (data.empty() ? 0 : data.data() - parser_->copy.whole().data() - place);
      notes.push_back({owner.substr(0, owner.find('\0')), note.getType(), data, bytes_.file_offset(start)});
      if (notes.size() > kMostNotes) throw bytes_.corrupt(offset, "it has an impossible number of ELF notes");
    }
    require_success(std::move(error), bytes_, offset);
  };
  for (size_t index = 0; index < segments_.size(); ++index) {
    const elf::Elf64_Phdr& segment = segments_[index];
    if (segment.p_type != elf::PT_NOTE) continue;
    fill(parser_->segments[index].p_offset, segment.p_offset, segment.p_filesz, "the notes");
    add_notes(parser_->segments[index], parser_->segments[index].p_offset, segment.p_offset, segment.p_align);
  }
  if (segment_of_type(elf::PT_NOTE) != nullptr) return notes;
  // AMD's first compiler aligned the section to 8 and padded its notes to 4. The HSA runtime still holds such objects.
  const bool pads_to_four = header().e_machine == elf::EM_AMDGPU && header().e_ident[elf::EI_ABIVERSION] == 0;
  for (const auto& section : sections_) {
    if (section.sh_type != elf::SHT_NOTE) continue;
    auto holder = filled(section);
    if (pads_to_four) holder.sh_addralign = 4;
    add_notes(holder, holder.sh_offset, section.sh_offset, holder.sh_addralign);
  }
  return notes;
}

Bytes ElfFile::content(const elf::Elf64_Shdr& section) const {
  return takes_room(section) ? bytes_.slice(section.sh_offset, section.sh_size, "a section") : bytes_.first(0);
}

Bytes ElfFile::at_address(uint64_t address) const {
  const auto* segment = find_where(segments_, [&](const elf::Elf64_Phdr& candidate) {
    return candidate.p_type == elf::PT_LOAD && address - candidate.p_vaddr < candidate.p_filesz;
  });
  if (segment == nullptr) return bytes_.first(0);
  return bytes_.slice(segment->p_offset, segment->p_filesz, "a segment").from(address - segment->p_vaddr);
}

Buffer ElfFile::table(const elf::Elf64_Shdr& section) const {
  const Bytes part = content(section);
  enforce(limits_, &Limits::table, part.size(), "the size of an ELF table");
  return part.load();
}

}  // namespace gfxcheck
