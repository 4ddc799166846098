#include <algorithm>
#include <set>

#include "codeobject/structure.h"
#include "codeobject/symbols.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

/// The addresses that relocations would fill in with those of undefined symbols.
struct UnfilledSlots {
  std::set<uint64_t> undefined;
  std::set<uint64_t> dangling;
};

void note_symbol(const ElfFile& file, const elf::Elf64_Shdr& table, const ElfSymbol& symbol,
                 const ElfRelocation& relocation, UnfilledSlots& slots, ObjectContents& contents) {
  const unsigned type = symbol.getType();
  if (type != elf::STT_NOTYPE && type != elf::STT_OBJECT && type != elf::STT_FUNC &&
      type != elf::STT_AMDGPU_HSA_KERNEL) {
    contents.has_odd_relocation_symbol = true;
    return;
  }
  if (relocation.getType(false) == elf::R_AMDGPU_RELATIVE64) return;
  // The loader looks a symbol without a type up among the variables, and fails only when the address comes to 0. It
  // doesn't look at whether the symbol is weak, or defined.
  const bool fails = type == elf::STT_NOTYPE && relocation.r_addend == 0;
  const auto name = [&] { return file.symbol_names(table).string_at(symbol.st_name); };
  if (symbol.isUndefined()) {
    add_name(fails ? contents.undefined_symbols : contents.dangling_symbols, name());
    (fails ? slots.undefined : slots.dangling).insert(relocation.r_offset);
  } else if (fails) {
    add_name(contents.untyped_symbols, name());
  }
}

void read_dynamic_relocations(const ElfFile& file, const elf::Elf64_Shdr& section, UnfilledSlots& slots,
                              ObjectContents& contents) {
  constexpr size_t kMostTypes = 64;
  const bool has_image = file.segment_of_type(elf::PT_LOAD) != nullptr;
  for (const ElfRelocation& relocation : file.relocations(section)) {
    if (has_image && !is_loaded_address(file, relocation.r_offset)) {
      throw file.content(section).corrupt(0, "a code object is damaged: a relocation lies outside what is loaded");
    }
    if (contents.relocation_types.size() < kMostTypes) add_unique(contents.relocation_types, relocation.getType(false));
    const uint32_t index = relocation.getSymbol(false);
    if (index == 0) continue;
    const elf::Elf64_Shdr& table = file.linked_to(section);
    const std::span<const ElfSymbol> symbols = file.symbols(table);
    if (index >= symbols.size()) throw file.content(section).corrupt(0, "a relocation names a symbol that isn't there");
    note_symbol(file, table, symbols[index], relocation, slots, contents);
  }
}

/// Relocations tied to a section were applied by the linker, and kept only because of --emit-relocs.
bool is_kept_relative(const ElfFile& file, const elf::Elf64_Shdr& section) {
  if (file.header().e_type == elf::ET_REL || section.sh_info >= file.sections().size()) return false;
  if ((file.sections()[section.sh_info].sh_flags & elf::SHF_ALLOC) == 0) return false;
  return std::ranges::any_of(file.relocations(section), [](const ElfRelocation& relocation) {
    return relocation.getType(false) == elf::R_AMDGPU_REL32 || relocation.getType(false) == elf::R_AMDGPU_REL64;
  });
}

// Code reaches a slot by adding a constant to the program counter: s_getpc_b64, on gfx12 an s_sext_i32_i16, then an
// s_add_u32 that is followed by its 32-bit constant. The counter is the address after the s_getpc_b64.
bool reaches_slot(std::string_view code, uint64_t address, const std::set<uint64_t>& slots) {
  constexpr uint32_t kOpcodeAndSecondSource = 0xff80ff00;
  constexpr uint32_t kAddConstant = 0x8000ff00;
  for (size_t at = 0; at + 8 <= code.size(); at += 4) {
    if ((number_at<uint32_t>(code, at) & kOpcodeAndSecondSource) != kAddConstant) continue;
    const uint64_t sum = address + at + static_cast<uint64_t>(int64_t{number_at<int32_t>(code, at + 4)});
    if (slots.contains(sum) || slots.contains(sum - 4)) return true;
  }
  return false;
}

/// Not those that only call a function which does.
std::vector<std::string> kernels_reaching(const std::set<uint64_t>& slots, const ElfFile& file,
                                          const Metadata& metadata) {
  constexpr size_t kEnough = 8;
  constexpr size_t kLongestName = 16 * 1024;
  constexpr uint64_t kMostCode = 16U << 20U;
  const auto* table = file.section_of_type(elf::SHT_SYMTAB);
  if (slots.empty() || table == nullptr) return {};
  NameSet kernels(metadata.kernels.size());
  for (const KernelRecord& kernel : metadata.kernels) kernels.insert(kernel.name);
  const Buffer names = file.symbol_names(*table);
  std::vector<ElfSymbol> functions;
  std::ranges::copy_if(file.symbols(*table), std::back_inserter(functions),
                       [](const ElfSymbol& symbol) { return symbol.getType() == elf::STT_FUNC; });
  // From front to back, which compressed data needs.
  std::ranges::sort(functions, {}, [](const ElfSymbol& symbol) -> uint64_t { return symbol.st_value; });

  std::vector<std::string> found;
  uint64_t code_read = 0;
  for (const ElfSymbol& function : functions) {
    const Bytes code = file.at_address(function.st_value).first(function.st_size);
    code_read += code.size();
    if (found.size() == kEnough || code_read > kMostCode) break;
    if (!reaches_slot(code.load().text(), function.st_value, slots)) continue;
    const std::string_view name = names.string_at(function.st_name, kLongestName);
    if (kernels.contains(name)) add_name(found, name);
  }
  return found;
}

}  // namespace

void read_relocations(const ElfFile& file, const Metadata& metadata, ObjectContents& contents) {
  UnfilledSlots slots;
  for (const auto& section : file.sections()) {
    if (section.sh_type != elf::SHT_RELA) continue;
    if (section.sh_info == 0) {
      read_dynamic_relocations(file, section, slots, contents);
    } else if (!contents.keeps_relative_relocations) {
      contents.keeps_relative_relocations = is_kept_relative(file, section);
    }
  }
  contents.kernels_using_undefined = kernels_reaching(slots.undefined, file, metadata);
  contents.kernels_using_dangling = kernels_reaching(slots.dangling, file, metadata);
}

}  // namespace gfxcheck
