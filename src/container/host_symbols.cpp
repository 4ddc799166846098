// Symbol versions are lists of records, each of which gives the distance to the next. They are walked here rather than
// by LLVM, which follows a list for as many steps as the file claims, and copies a name of any length at each.
#include "container/host_symbols.h"

#include "rocm/rocm_library.h"

namespace gfxcheck {
namespace {

using Elf = llvm::object::ELF64LE;

constexpr size_t kMostRecords = 4096;
constexpr std::string_view kVersions = "the symbol versions";

/// One by one, since the strings of a large C++ library run to many megabytes.
std::string dynamic_string(const Bytes& strings, uint64_t offset) {
  constexpr size_t kLongestPath = 16 * 1024;
  std::string text = strings.peek(offset, 256);
  if (text.find('\0') == std::string::npos) text = strings.peek(offset, kLongestPath);
  return text.substr(0, text.find('\0'));
}

std::vector<NeededVersion> rocm_versions_needed_by(const ElfFile& file) {
  const auto* section = file.section_of_type(elf::SHT_GNU_verneed);
  if (section == nullptr) return {};
  const Bytes records = file.content(*section);
  const Bytes strings = file.content(file.linked_to(*section));
  std::vector<NeededVersion> versions;
  size_t steps = 0;
  for (uint64_t at = 0; ++steps < kMostRecords;) {
    const auto need = records.get<Elf::Verneed>(at, kVersions);
    const std::string library = dynamic_string(strings, need.vn_file);
    for (uint64_t next = at + need.vn_aux; is_rocm_library(library) && ++steps < kMostRecords;) {
      const auto version = records.get<Elf::Vernaux>(next, kVersions);
      const bool weak = (version.vna_flags & elf::VER_FLG_WEAK) != 0;
      if (!weak) versions.push_back({library, dynamic_string(strings, version.vna_name)});
      if (version.vna_next == 0) break;
      next += version.vna_next;
    }
    if (need.vn_next == 0) break;
    at += need.vn_next;
  }
  return versions;
}

HostBinary::Kind kind_of_host(const ElfFile& file, const HostBinary& host) {
  if (file.header().e_type == elf::ET_REL) return HostBinary::Kind::Object;
  // Some libraries, such as the C library, can be run too.
  const bool interpreted = file.segment_of_type(elf::PT_INTERP) != nullptr && host.soname.empty();
  return interpreted || file.header().e_type == elf::ET_EXEC ? HostBinary::Kind::Program : HostBinary::Kind::Library;
}

}  // namespace

HostBinary read_dynamic_section(const ElfFile& file) {
  std::span<const ElfDynamicEntry> entries = file.dynamic_entries();
  entries = entries.first(std::min(entries.size(), kMostRecords));
  Bytes strings;
  for (const ElfDynamicEntry& entry : entries) {
    if (entry.getTag() == elf::DT_STRTAB) strings = file.at_address(entry.getPtr());
  }
  HostBinary host{.machine = file.header().e_machine};
  for (const ElfDynamicEntry& entry : entries) {
    if (entry.getTag() == elf::DT_NEEDED) host.needed.push_back(dynamic_string(strings, entry.getVal()));
    if (entry.getTag() == elf::DT_SONAME) host.soname = dynamic_string(strings, entry.getVal());
    if (entry.getTag() == elf::DT_RPATH) host.rpath = dynamic_string(strings, entry.getVal());
    if (entry.getTag() == elf::DT_RUNPATH) host.runpath = dynamic_string(strings, entry.getVal());
  }
  host.kind = kind_of_host(file, host);
  const auto* stack = file.segment_of_type(elf::PT_GNU_STACK);
  host.executable_stack = stack != nullptr && (stack->p_flags & elf::PF_X) != 0;
  return host;
}

std::optional<HostSymbols> read_host_symbols(const ElfFile& file) try {
  if (file.sections().empty()) return std::nullopt;
  HostSymbols result{.needed_versions = rocm_versions_needed_by(file), .defined_versions = versions_defined_in(file)};
  const auto* table = file.section_of_type(elf::SHT_DYNSYM);
  if (table == nullptr) return result;
  const Buffer names = file.symbol_names(*table);
  for (const ElfSymbol& symbol : file.symbols(*table)) {
    constexpr size_t kLongestName = 256;
    const bool optional = symbol.isUndefined() && symbol.getBinding() == elf::STB_WEAK;
    if (optional || symbol.getBinding() == elf::STB_LOCAL) continue;
    const std::string_view name = names.string_at(symbol.st_name, kLongestName);
    if (is_rocm_symbol(name)) (symbol.isUndefined() ? result.imported : result.exported).emplace_back(name);
  }
  return result;
} catch (const InputError& error) {
  if (error.kind() == Problem::Kind::Unreadable) throw;
  return std::nullopt;
}

std::vector<std::string> versions_defined_in(const ElfFile& file) {
  const auto* section = file.section_of_type(elf::SHT_GNU_verdef);
  if (section == nullptr) return {};
  const Bytes records = file.content(*section);
  const Bytes strings = file.content(file.linked_to(*section));
  std::vector<std::string> names;
  for (uint64_t at = 0; names.size() < kMostRecords;) {
    const auto definition = records.get<Elf::Verdef>(at, kVersions);
    names.push_back(dynamic_string(strings, records.get<Elf::Verdaux>(at + definition.vd_aux, kVersions).vda_name));
    if (definition.vd_next == 0) break;
    at += definition.vd_next;
  }
  return names;
}

}  // namespace gfxcheck
