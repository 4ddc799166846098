#include "container/registrations.h"

#include <map>

#include "container/x86_calls.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

enum class Callee { Local, OtherImport, FatBinary, Kernel, Variable };

Callee callee_named(std::string_view name) {
  constexpr std::string_view kVariables[] = {"__hipRegisterVar", "__hipRegisterManagedVar", "__hipRegisterSurface",
                                             "__hipRegisterTexture"};
  if (name == "__hipRegisterFatBinary") return Callee::FatBinary;
  if (name == "__hipRegisterFunction") return Callee::Kernel;
  return has(kVariables, name) ? Callee::Variable : Callee::OtherImport;
}

template <class Visit>
void for_each_dynamic_relocation(const ElfFile& file, Visit visit) {
  for (const auto& section : file.sections()) {
    if (section.sh_type != elf::SHT_RELA || (section.sh_flags & elf::SHF_ALLOC) == 0) continue;
    for (const ElfRelocation& relocation : file.relocations(section)) visit(relocation);
  }
}

/// A section's 64-bit words as they are once loaded. In position-independent files a pointer is a relocation's addend.
std::vector<uint64_t> loaded_words(const ElfFile& file, const elf::Elf64_Shdr& section, const Limits& limits) {
  constexpr size_t kWordsInWrapper = sizeof(FatbinWrapper) / sizeof(uint64_t);
  const Buffer content = file.table(section);
  enforce(limits, &Limits::entries, content.size() / sizeof(uint64_t) / kWordsInWrapper, "the number of fat binaries");
  std::vector<uint64_t> words(content.size() / sizeof(uint64_t));
  for (size_t index = 0; index < words.size(); ++index) words[index] = content.record<uint64_t>(index);
  for_each_dynamic_relocation(file, [&](const ElfRelocation& relocation) {
    const uint64_t index = (relocation.r_offset - section.sh_addr) / sizeof(uint64_t);
    if (index < words.size() && relocation.getSymbol(false) == 0) words[index] = relocation.r_addend;
  });
  return words;
}

class ConstructorReader {
 public:
  explicit ConstructorReader(const ElfFile& file) : file_(file), budget_(file.bytes().size()) {
    const auto* table = file.section_of_type(elf::SHT_DYNSYM);
    if (table == nullptr) return;
    const std::span<const ElfSymbol> symbols = file.symbols(*table);
    const Buffer names = file.symbol_names(*table);
    for_each_dynamic_relocation(file, [&](const ElfRelocation& relocation) {
      constexpr size_t kLongEnough = 32;
      const uint32_t index = relocation.getSymbol(false);
      if (index == 0 || index >= symbols.size() || !symbols[index].isUndefined()) return;
      const Callee callee = callee_named(names.string_at(symbols[index].st_name, kLongEnough));
      if (callee != Callee::OtherImport) slots_[relocation.r_offset] = callee;
    });
  }

  struct Registration {
    uint64_t wrapper = 0;
    std::vector<RegisteredName> names;
  };

  /// Nothing for a constructor of another kind, too.
  std::optional<Registration> read(uint64_t constructor) {
    const auto calls = slots_.empty() ? std::nullopt : calls_at(constructor);
    if (!calls) return std::nullopt;
    const X86Call* opening =
        find_where(*calls, [&](const X86Call& call) { return callee_of(call) == Callee::FatBinary; });
    if (opening == nullptr) return std::nullopt;
    Registration registration{opening->first};
    if (!add_names(*calls, registration.names)) return std::nullopt;
    // Without optimisation the names are in a function of their own.
    for (const X86Call& call : *calls) {
      if (callee_of(call) != Callee::Local) continue;
      const auto inner = calls_at(call.target);
      if (!inner || !add_names(*inner, registration.names)) return std::nullopt;
    }
    return registration;
  }

 private:
  std::optional<std::vector<X86Call>> calls_at(uint64_t address) {
    return calls_in_function(file_.at_address(address), address, budget_);
  }

  Callee callee_of(const X86Call& call) {
    if (call.indirect) {
      const auto slot = slots_.find(call.target);
      return slot == slots_.end() ? Callee::OtherImport : slot->second;
    }
    const auto [known, is_new] = functions_.try_emplace(call.target, Callee::Local);
    if (!is_new) return known->second;
    // An import is called through a stub that only jumps through its slot.
    const auto stub = calls_at(call.target);
    if (stub && stub->size() == 1 && stub->front().indirect) known->second = callee_of(stub->front());
    return known->second;
  }

  bool add_names(const std::vector<X86Call>& calls, std::vector<RegisteredName>& names) {
    for (const X86Call& call : calls) {
      const Callee callee = callee_of(call);
      if (callee != Callee::Kernel && callee != Callee::Variable) continue;
      // Each of these functions takes the name on the GPU as its fourth argument.
      if (call.fourth == 0) return false;
      names.push_back({call.fourth, callee == Callee::Kernel});
    }
    return true;
  }

  const ElfFile& file_;
  uint64_t budget_;
  /// By the address of the pointer that the dynamic loader fills in.
  std::map<uint64_t, Callee> slots_;
  std::map<uint64_t, Callee> functions_;
};

}  // namespace

std::vector<FatbinWrapper> read_wrappers(const Bytes& section, const Limits& limits) {
  const uint64_t count = section.size() / sizeof(FatbinWrapper);
  enforce(limits, &Limits::entries, count, "the number of fat binaries");
  const Buffer records = section.load();
  std::vector<FatbinWrapper> wrappers;
  wrappers.reserve(count);
  for (size_t index = 0; index < count; ++index) wrappers.push_back(records.record<FatbinWrapper>(index));
  return wrappers;
}

std::vector<uint64_t> wrapper_targets(const ElfFile& file, const elf::Elf64_Shdr& section, const Limits& limits) {
  const std::vector<uint64_t> words = loaded_words(file, section, limits);
  std::vector<uint64_t> targets;
  for (size_t at = 0; at + sizeof(FatbinWrapper) <= words.size() * sizeof(uint64_t); at += sizeof(FatbinWrapper)) {
    targets.push_back(words[(at + offsetof(FatbinWrapper, address)) / sizeof(uint64_t)]);
  }
  return targets;
}

Registrations read_registrations(const ElfFile& file, const elf::Elf64_Shdr& section, const Limits& limits) {
  Registrations names(file.content(section).size() / sizeof(FatbinWrapper));
  const auto* constructors = file.section_of_type(elf::SHT_INIT_ARRAY);
  if (constructors == nullptr || file.header().e_machine != elf::EM_X86_64) return names;
  ConstructorReader reader(file);
  for (const uint64_t constructor : loaded_words(file, *constructors, limits)) {
    auto registration = reader.read(constructor);
    if (!registration) continue;
    const uint64_t index = (registration->wrapper - section.sh_addr) / sizeof(FatbinWrapper);
    if (index < names.size()) names[index] = std::move(registration->names);
  }
  return names;
}

}  // namespace gfxcheck
