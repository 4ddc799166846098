// Windows programs and libraries (PE), and object files (COFF). Only LLVM's structures are used: its reader would bring
// the IR library along, and slow every start (docs/architecture.md has the figure).
#include <llvm/Object/COFF.h>

#include "container/formats.h"
#include "container/host_sections.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

namespace coff = llvm::COFF;
using llvm::object::coff_bigobj_file_header;
using llvm::object::coff_file_header;
using llvm::object::coff_section;

constexpr size_t kPePointer = 0x3c;

struct Layout {
  uint64_t sections_offset = 0;
  uint64_t section_count = 0;
  uint64_t strings_offset = 0;
  /// Linked files only.
  std::optional<uint64_t> optional_header;
  HostBinary::Kind kind = HostBinary::Kind::Object;
};

bool is_64_bit_machine(uint16_t machine) {
  return machine == coff::IMAGE_FILE_MACHINE_AMD64 || machine == coff::IMAGE_FILE_MACHINE_ARM64;
}

bool is_big_object(std::string_view head) {
  return head.size() >= 28 && head.substr(12, 16) == std::string_view(coff::BigObjMagic, 16);
}

Layout read_layout(const Bytes& bytes) {
  const std::string head = bytes.peek(0, 64);
  const auto strings_after = [](uint64_t symbols, uint64_t count, uint64_t size) {
    return symbols == 0 ? 0 : symbols + count * size;
  };
  if (is_big_object(head)) {
    const auto header = bytes.get<coff_bigobj_file_header>(0, "the COFF header");
    return {sizeof header, header.NumberOfSections,
            strings_after(header.PointerToSymbolTable, header.NumberOfSymbols, coff::Symbol32Size)};
  }
  const bool linked = head.starts_with("MZ");
  const uint64_t start = linked ? bytes.get<uint32_t>(kPePointer, "the DOS header") + uint64_t{4} : 0;
  const auto header = bytes.get<coff_file_header>(start, "the COFF header");
  Layout layout{start + sizeof header + header.SizeOfOptionalHeader, header.NumberOfSections,
                strings_after(header.PointerToSymbolTable, header.NumberOfSymbols, coff::Symbol16Size)};
  if (!linked) return layout;
  layout.optional_header = start + sizeof header;
  const bool library = (header.Characteristics & coff::IMAGE_FILE_DLL) != 0;
  layout.kind = library ? HostBinary::Kind::Library : HostBinary::Kind::Program;
  return layout;
}

std::string until_nul(const std::string& text) { return text.substr(0, text.find('\0')); }

std::string section_name(const coff_section& section, const Bytes& strings) {
  std::string name = until_nul({section.Name, coff::NameSize});
  const auto offset = name.starts_with('/') ? parse_unsigned(name.substr(1)) : std::nullopt;
  return offset ? until_nul(strings.peek(*offset, 256)) : name;
}

std::vector<std::string> read_imports(const Bytes& bytes, uint64_t optional_header,
                                      const std::vector<coff_section>& sections) {
  using Import = llvm::object::coff_import_directory_table_entry;
  constexpr size_t kMostImports = 4096;
  const auto header = bytes.get<llvm::object::pe32plus_header>(optional_header, "the PE header");
  if (header.Magic != coff::PE32Header::PE32_PLUS || header.NumberOfRvaAndSize <= coff::IMPORT_TABLE) return {};
  const auto at_address = [&](uint32_t address) {
    for (const coff_section& section : sections) {
      const uint32_t offset = address - section.VirtualAddress;
      if (offset < section.SizeOfRawData)
        return bytes.from(section.PointerToRawData).first(section.SizeOfRawData).from(offset);
    }
    return Bytes();
  };
  const auto directory = bytes.get<llvm::object::data_directory>(
      optional_header + sizeof header + coff::IMPORT_TABLE * sizeof(llvm::object::data_directory), "the PE header");
  const Bytes table = at_address(directory.RelativeVirtualAddress);
  std::vector<std::string> names;
  for (uint64_t at = 0; table.holds(at, sizeof(Import)) && names.size() < kMostImports; at += sizeof(Import)) {
    const auto import = table.get<Import>(at, "the import table");
    if (import.NameRVA == 0) break;
    names.push_back(until_nul(at_address(import.NameRVA).peek(0, 256)));
  }
  return names;
}

}  // namespace

bool is_windows_binary(std::string_view head) {
  if (head.size() < sizeof(coff_file_header)) return false;
  if (head.starts_with("MZ") && head.size() >= kPePointer + 4) {
    const auto start = number_at<uint32_t>(head, kPePointer);
    return start < head.size() && head.substr(start).starts_with(std::string_view(coff::PEMagic, 4));
  }
  // An object file has no magic number, so enough of its header must make sense that other data doesn't pass for one.
  const auto header = number_at<coff_file_header>(head, 0);
  const bool named_section = head.size() > sizeof header && (head[sizeof header] == '.' || head[sizeof header] == '/');
  return is_big_object(head) ||
         (is_64_bit_machine(header.Machine) && header.SizeOfOptionalHeader == 0 && named_section);
}

void read_windows_binary(const Bytes& bytes, const ReadPlan& plan, FileContents& contents) {
  contents.host = HostBinary{.windows = true};
  const Layout layout = read_layout(bytes);
  contents.host->kind = layout.kind;
  const Bytes table =
      bytes.slice(layout.sections_offset, layout.section_count * sizeof(coff_section), "the section table");
  enforce(plan.limits, &Limits::table, table.size(), "the size of the section table");
  Bytes strings;
  // Stripping a linked file can leave the pointer to its symbols behind.
  if (layout.strings_offset != 0 && (!layout.optional_header || layout.strings_offset < bytes.size())) {
    strings = bytes.slice(layout.strings_offset, bytes.get<uint32_t>(layout.strings_offset, "the string table"),
                          "the string table");
  }

  const Buffer records = table.load();
  std::vector<coff_section> headers;
  std::vector<HostSection> sections;
  for (size_t index = 0; index < layout.section_count; ++index) {
    const coff_section& header = headers.emplace_back(records.record<coff_section>(index));
    if (header.PointerToRawData == 0) continue;
    Bytes content = bytes.slice(header.PointerToRawData, header.SizeOfRawData, "a section");
    if (layout.optional_header && header.VirtualSize != 0) content = content.first(header.VirtualSize);
    const bool instructions = (header.Characteristics & coff::IMAGE_SCN_CNT_CODE) != 0;
    sections.push_back({section_name(header, strings), content,
                        instructions ? HostSection::Role::Instructions : HostSection::Role::Data});
  }
  if (layout.optional_header) contents.host->needed = read_imports(bytes, *layout.optional_header, headers);
  read_host_sections(bytes, sections, Loader::Hip, plan, contents);
}

}  // namespace gfxcheck
