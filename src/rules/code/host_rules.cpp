#include "rules/code/host_rules.h"

#include <fmt/core.h>

#include <map>

#include "rocm/known_libraries.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr Reason kVersionUndefined{Code::MixedRuntime, "needs the symbol version {0}, which {1} doesn't have"};
constexpr Reason kFunctionUndefined{Code::MixedRuntime, "needs {0}, which {1} doesn't have"};
constexpr Reason kUnderlinked{Code::HostLibraryMissing, "needs {0}, which none of the libraries that it loads has"};
constexpr Reason kExecutableStack{
    Code::HostLibraryMissing, "asks for an executable stack, so glibc 2.41 and later refuse to open it at run time"};

Finding unmet_symbols_finding(const Inventory& inventory, const UnmetSymbol& first,
                              const std::vector<std::string>& names) {
  Finding finding;
  if (first.library) {
    finding = finding_for(first.is_version ? kVersionUndefined : kFunctionUndefined, {},
                          {join_some(names, 6), inventory.files[*first.library].path},
                          {{Action::Install, "use the ROCm release that it was built with"},
                           {Action::Rebuild, "rebuild it with the ROCm release that you use"}});
  } else {
    // The program that opens it may have loaded the library.
    const std::string_view library = library_of_symbol(first.name)->stems.words().front();
    finding = finding_for(kUnderlinked, {}, {join_some(names, 6)},
                          {{Action::Link, fmt::format("link it with lib{}.so", library)},
                           {Action::Workaround, fmt::format("load that first: LD_PRELOAD=lib{}.so", library)}});
    finding.severity = Severity::Warning;
  }
  finding.symptom = Symptom{
      .stage = Stage::Init,
      .text = first.is_version
                  ? fmt::format("\"version `{}' not found\" when it is loaded", first.name)
                  : fmt::format("\"undefined symbol: {}\" when it is loaded, or at the first call", first.name)};
  finding.paths = {inventory.files[first.needer].path};
  return finding;
}

}  // namespace

std::vector<Fault> check_host_symbols(const Inventory& inventory) {
  std::map<std::tuple<FileId, bool, std::string_view>, std::pair<const UnmetSymbol*, std::vector<std::string>>> groups;
  for (const UnmetSymbol& symbol : inventory.unmet_symbols) {
    const std::string_view library =
        symbol.library ? inventory.files[*symbol.library].path.text() : library_of_symbol(symbol.name)->name;
    auto& [first, names] = groups[{symbol.needer, symbol.is_version, library}];
    if (first == nullptr) first = &symbol;
    names.push_back(symbol.name);
  }
  std::vector<Fault> faults;
  for (const auto& [key, group] : groups) {
    const auto& [first, names] = group;
    // A missing version stops the load, and its functions are missing with it.
    if (!first->is_version && groups.contains({first->needer, true, std::get<2>(key)})) continue;
    faults.push_back({unmet_symbols_finding(inventory, *first, names), first->needer});
  }
  return faults;
}

std::vector<Fault> check_executable_stacks(const Inventory& inventory) {
  std::vector<Fault> faults;
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    const InventoryFile& file = inventory.files[id];
    const auto& host = file.contents->host;
    if (!host || !host->executable_stack || host->kind != HostBinary::Kind::Library) continue;
    if (is_test_data(file)) continue;
    Finding finding = finding_for(kExecutableStack, {}, {},
                                  {{Action::Workaround, fmt::format("patchelf --clear-execstack {}", file.path.name())},
                                   {Action::Link, "link it with -Wl,-z,noexecstack"}});
    finding.severity = Severity::Warning;
    finding.paths = {file.path};
    finding.symptom = Symptom{.stage = Stage::Init,
                              .text = "\"cannot enable executable stack as shared object requires\", as at an import"};
    faults.push_back({std::move(finding), id});
  }
  return faults;
}

bool is_of_concern(const Inventory& inventory, FileId file) {
  constexpr int kLongestChain = 64;
  std::optional<FileId> at = file;
  for (int step = 0; at && step < kLongestChain; ++step, at = inventory.files[*at].needed_by) {
    const InventoryFile& link = inventory.files[*at];
    if (link.named || link.contents->has_gpu_code() || link.contents->is_runtime()) return true;
  }
  return false;
}

}  // namespace gfxcheck
