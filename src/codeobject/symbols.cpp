#include "codeobject/symbols.h"

#include "codeobject/structure.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kDescriptorSuffix = ".kd";

/// Gives names whole, and throws if they overlap so much that reading them would multiply the work.
class SymbolNames {
 public:
  SymbolNames(const ElfFile& file, const elf::Elf64_Shdr& table)
      : file_(file), table_(table), strings_(file.symbol_names(table)) {}

  const Buffer& strings() const { return strings_; }

  std::string_view of(const ElfSymbol& symbol) {
    const std::string_view name = strings_.string_at(symbol.st_name, SIZE_MAX);
    bytes_read_ += name.size();
    if (bytes_read_ / 16 > file_.bytes().size()) throw file_.content(table_).corrupt(0, "its symbols' names overlap");
    return name;
  }

 private:
  const ElfFile& file_;
  const elf::Elf64_Shdr& table_;
  Buffer strings_;
  uint64_t bytes_read_ = 0;
};

bool lies_in_a_section(const ElfSymbol& symbol) {
  return symbol.st_shndx != elf::SHN_UNDEF && symbol.st_shndx != elf::SHN_ABS && symbol.st_shndx != elf::SHN_COMMON;
}

/// Version 2 has a type of symbol for kernels. Later, a kernel is known by its descriptor, which is an object.
bool is_global_object(const ElfSymbol& symbol) {
  return symbol.getBinding() != elf::STB_LOCAL &&
         (symbol.getType() == elf::STT_OBJECT || symbol.getType() == elf::STT_AMDGPU_HSA_KERNEL);
}

void match_descriptors(const ElfFile& file, const elf::Elf64_Shdr& table, const Metadata& metadata,
                       ObjectContents& contents) {
  SymbolNames names(file, table);
  if (file.header().e_type != elf::ET_REL) require_sound_symbols(file, table, names.strings());
  const std::span<const ElfSymbol> symbols = file.symbols(table);
  NameSet objects(std::ranges::count_if(symbols, is_global_object));
  std::vector<std::string_view> variables;
  for (const ElfSymbol& symbol : symbols) {
    if (symbol.getBinding() != elf::STB_LOCAL && symbol.getType() == elf::STT_COMMON) {
      add_name(contents.common_symbols, names.of(symbol));
    }
    if (!is_global_object(symbol)) continue;
    const std::string_view name = names.of(symbol);
    if (lies_in_a_section(symbol)) {
      if (!objects.insert(name))
        throw file.content(table).corrupt(0, "a code object is damaged: it defines a name twice");
      if (!name.ends_with(kDescriptorSuffix)) variables.push_back(name);
    } else if (symbol.getType() == elf::STT_OBJECT) {
      add_name(contents.sectionless_variables, name);
    } else {
      contents.has_sectionless_kernel = true;
    }
  }
  contents.variable_names = NameSet(variables.size());
  for (const std::string_view name : variables) contents.variable_names.insert(name);
  for (const KernelRecord& kernel : metadata.kernels) {
    if (!kernel.merged) {
      add_name(contents.unmerged_kernels, kernel.name);
    } else if (!objects.contains(kernel.symbol)) {
      add_name(contents.kernels_without_descriptor, kernel.name);
    }
  }
}

void match_functions(const ElfFile& file, const Metadata& metadata, ObjectContents& contents) {
  const auto is_function = [](const ElfSymbol& symbol) { return symbol.getType() == elf::STT_FUNC; };
  NameSet functions;
  bool exports_something = false;
  if (const auto* table = file.section_of_type(elf::SHT_DYNSYM)) {
    SymbolNames names(file, *table);
    require_sound_symbols(file, *table, names.strings());
    const std::span<const ElfSymbol> symbols = file.symbols(*table);
    functions = NameSet(std::ranges::count_if(symbols, is_function));
    for (const ElfSymbol& symbol : symbols) {
      exports_something = exports_something || !symbol.isUndefined();
      if (is_function(symbol)) functions.insert(names.of(symbol));
    }
  }
  for (const KernelRecord& kernel : metadata.kernels) {
    if (kernel.symbol.ends_with(kDescriptorSuffix) && !functions.contains(kernel.name)) {
      add_name(contents.kernels_without_function, kernel.name);
    }
  }
  contents.exports_nothing = !exports_something && !contents.kernels_without_function.empty();
}

}  // namespace

void add_name(std::vector<std::string>& names, std::string_view name) {
  constexpr size_t kMostNames = 64;
  if (names.size() < kMostNames) add_unique(names, name);
}

void read_symbols(const ElfFile& file, const Metadata& metadata, ObjectContents& contents) {
  const auto* table = file.section_of_type(elf::SHT_SYMTAB);
  contents.has_symbol_table = table != nullptr;
  contents.has_string_table = file.section_named(".strtab") != nullptr;
  if (table == nullptr) return;
  match_descriptors(file, *table, metadata, contents);
  match_functions(file, metadata, contents);
}

std::vector<std::string> read_kernel_names(const Bytes& bytes, const Limits& limits) {
  const ElfFile file(bytes, limits);
  const auto* table = file.section_of_type(elf::SHT_SYMTAB);
  if (table == nullptr) return {};
  SymbolNames names(file, *table);
  std::vector<std::string> kernels;
  for (const ElfSymbol& symbol : file.symbols(*table)) {
    if (!is_global_object(symbol)) continue;
    const std::string_view name = names.of(symbol);
    if (name.ends_with(kDescriptorSuffix)) kernels.emplace_back(name.substr(0, name.size() - kDescriptorSuffix.size()));
  }
  return kernels;
}

}  // namespace gfxcheck
