#include "helpers/host_library.h"

#include <nlohmann/json.hpp>

#include "io/elf_file.h"

namespace gfxcheck::test {
namespace {

constexpr size_t kSegmentCount = 3;
constexpr size_t kHeadersSize = sizeof(elf::Elf64_Ehdr) + kSegmentCount * sizeof(elf::Elf64_Phdr);

/// The tables that share `.dynstr`.
class DynamicTables {
 public:
  explicit DynamicTables(const HostLibrary& library) {
    for (const std::string& name : library.needed) add_entry(elf::DT_NEEDED, name);
    add_entry(elf::DT_SONAME, library.soname);
    add_entry(elf::DT_RUNPATH, library.runpath);
    add_entry(elf::DT_RPATH, library.rpath);
    dynamic += bytes_of<int64_t>(elf::DT_STRTAB) + bytes_of<uint64_t>(kHeadersSize) + std::string(16, '\0');
    for (const std::string& name : library.imported) add_symbol(name, elf::SHN_UNDEF);
    for (const std::string& name : library.exported) add_symbol(name, elf::SHN_ABS);
    for (const auto& need : library.needed_versions) {
      const uint32_t next = &need == &library.needed_versions.back() ? 0 : 32;
      needs += words({0x10001, add_string(need.first), 16, next, 0, 0, add_string(need.second), 0});
    }
    for (const std::string& name : library.defined_versions) {
      const uint32_t next = &name == &library.defined_versions.back() ? 0 : 28;
      definitions += words({1, 0x10002, 0, 20, next, add_string(name), 0});
    }
  }

  std::string strings = std::string(1, '\0');
  std::string dynamic;
  std::string symbols;
  std::string needs;
  std::string definitions;

 private:
  static std::string words(std::initializer_list<uint32_t> values) {
    std::string data;
    for (const uint32_t value : values) data += bytes_of(value);
    return data;
  }

  uint32_t add_string(const std::string& text) {
    strings += text + '\0';
    return strings.size() - text.size() - 1;
  }

  void add_entry(int64_t tag, const std::string& text) {
    if (!text.empty()) dynamic += bytes_of(tag) + bytes_of<uint64_t>(add_string(text));
  }

  void add_symbol(const std::string& name, uint16_t section) {
    if (symbols.empty()) symbols = bytes_of(elf::Elf64_Sym{});
    symbols += bytes_of(elf::Elf64_Sym{add_string(name), elf::STB_GLOBAL << 4U | elf::STT_FUNC, 0, section, 0, 0});
  }
};

elf::Elf64_Shdr section_header(const std::string& name) {
  constexpr uint32_t kStrings = 1;
  if (name == ".dynstr" || name == ".shstrtab") return {.sh_type = elf::SHT_STRTAB};
  if (name == ".dynsym") return {.sh_type = elf::SHT_DYNSYM, .sh_link = kStrings, .sh_entsize = sizeof(elf::Elf64_Sym)};
  if (name == ".gnu.version_r") return {.sh_type = elf::SHT_GNU_verneed, .sh_link = kStrings};
  if (name == ".gnu.version_d") return {.sh_type = elf::SHT_GNU_verdef, .sh_link = kStrings};
  return {.sh_type = elf::SHT_PROGBITS};
}

}  // namespace

std::string host_library(const HostLibrary& library) {
  const DynamicTables tables(library);
  Entries sections{{".dynstr", tables.strings}, {".dynamic", tables.dynamic}, {".text", "\xc3"}};
  if (!tables.symbols.empty()) sections.emplace_back(".dynsym", tables.symbols);
  if (!tables.needs.empty()) sections.emplace_back(".gnu.version_r", tables.needs);
  if (!tables.definitions.empty()) sections.emplace_back(".gnu.version_d", tables.definitions);
  if (!library.fatbin.empty()) sections.emplace_back(".hip_fatbin", library.fatbin);
  sections.insert(sections.end(), library.sections.begin(), library.sections.end());
  sections.emplace_back(".shstrtab", std::string(1, '\0'));
  std::vector<elf::Elf64_Shdr> headers(1);
  for (const auto& section : sections) {
    headers.emplace_back(section_header(section.first)).sh_name = sections.back().second.size();
    sections.back().second += section.first + '\0';
  }
  std::string data(kHeadersSize, '\0');
  for (size_t index = 0; index < sections.size(); ++index) {
    headers[index + 1].sh_addr = headers[index + 1].sh_offset = data.size();
    headers[index + 1].sh_size = sections[index].second.size();
    data = padded(std::move(data) + sections[index].second, 8);
  }

  const elf::Elf64_Ehdr header{.e_ident = {0x7f, 'E', 'L', 'F', elf::ELFCLASS64, elf::ELFDATA2LSB, elf::EV_CURRENT},
                               .e_type = static_cast<uint16_t>(library.is_program ? elf::ET_EXEC : elf::ET_DYN),
                               .e_machine = static_cast<uint16_t>(library.machine),
                               .e_version = elf::EV_CURRENT,
                               .e_phoff = sizeof(elf::Elf64_Ehdr),
                               .e_shoff = data.size(),
                               .e_ehsize = sizeof(elf::Elf64_Ehdr),
                               .e_phentsize = sizeof(elf::Elf64_Phdr),
                               .e_phnum = kSegmentCount,
                               .e_shentsize = sizeof(elf::Elf64_Shdr),
                               .e_shnum = static_cast<uint16_t>(headers.size()),
                               .e_shstrndx = static_cast<uint16_t>(headers.size() - 1)};
  const elf::Elf64_Phdr load{.p_type = elf::PT_LOAD, .p_filesz = data.size()};
  const elf::Elf64_Phdr needs{
      .p_type = elf::PT_DYNAMIC, .p_offset = headers[2].sh_offset, .p_filesz = tables.dynamic.size()};
  const elf::Elf64_Phdr stack{.p_type = elf::PT_GNU_STACK,
                              .p_flags = library.executable_stack ? elf::PF_W | elf::PF_X : unsigned{elf::PF_W}};
  data.replace(0, kHeadersSize, bytes_of(header) + bytes_of(load) + bytes_of(needs) + bytes_of(stack));
  for (const auto& section : headers) data += bytes_of(section);
  return data;
}

std::string kpack_library(const std::string& kernel_name, const std::vector<std::string>& search_paths,
                          size_t bundles) {
  std::string reference;
  nlohmann::json::to_msgpack({{"kernel_name", kernel_name}, {"kpack_search_paths", search_paths}}, reference);
  std::string wrappers;
  for (uint64_t index = 0; index < bundles; ++index)
    wrappers += "HIPK" + bytes_of<uint32_t>(1) + bytes_of<uint64_t>(0) + bytes_of(index);
  return host_library(
      {.fatbin = std::string(64, '\0'), .sections = {{".rocm_kpack_ref", reference}, {".hipFatBinSegment", wrappers}}});
}

}  // namespace gfxcheck::test
