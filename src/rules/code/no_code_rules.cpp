#include "rules/code/no_code_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "rocm/known_libraries.h"
#include "rocm/rocm_library.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using InputFiles = std::vector<const InventoryFile*>;

/// Marks all that can be reached from the marked files.
void spread(std::vector<bool>& marked, const std::vector<std::vector<FileId>>& edges) {
  std::vector<FileId> pending;
  for (FileId id = 0; id < marked.size(); ++id) {
    if (marked[id]) pending.push_back(id);
  }
  while (!pending.empty()) {
    const FileId id = pending.back();
    pending.pop_back();
    for (const FileId next : edges[id]) {
      if (!marked[next]) pending.push_back(next);
      marked[next] = true;
    }
  }
}

/// Whether each file has GPU code, needs a file that has, or is needed by one.
std::vector<bool> files_serving_gpu_code(const Inventory& inventory) {
  const size_t count = inventory.files.size();
  std::vector<bool> needing(count);
  std::vector<std::vector<FileId>> needs(count);
  std::vector<std::vector<FileId>> needed_by(count);
  for (FileId id = 0; id < count; ++id) {
    needing[id] = inventory.files[id].contents->has_gpu_code() || inventory.files[id].cache;
    needs[id] = inventory.files[id].needs;
    for (const FileId library : needs[id]) needed_by[library].push_back(id);
  }
  for (const KernelLibrary& library : inventory.libraries) {
    if (library.owner && library.kind != KernelLibrary::Kind::Miopen) needing[*library.owner] = true;
  }
  std::vector<bool> needed = needing;
  spread(needing, needed_by);
  spread(needed, needs);
  // CPU builds carry the HSA runtime too, so that another input could use this copy means nothing.
  for (FileId id = 0; id < count; ++id)
    needing[id] = needing[id] || (needed[id] && !inventory.files[id].contents->is_hsa_runtime);
  return needing;
}

bool is_wheel_of_rocm(const Input& input) {
  return input.package && input.package->kind == PackageId::Kind::Wheel && is_rocm_wheel(input.package->name);
}

bool is_runtime_installation(const Input& input, const InputFiles& files) {
  const bool has_runtime =
      std::ranges::any_of(files, [](const InventoryFile* file) { return file->contents->is_runtime(); });
  const bool only_rocm = std::ranges::all_of(files, [](const InventoryFile* file) {
    return !file->contents->host || file->contents->is_runtime() || is_rocm_library(file->path.name());
  });
  if (has_runtime && is_wheel_of_rocm(input)) return true;
  return has_runtime && !input.is_python_package && (input.has_runtime_records || only_rocm);
}

bool is_rocm_component(const InventoryFile& file) {
  const KnownLibrary* known = known_library(file);
  return known != nullptr && known->is_rocm && !file.contents->is_runtime();
}

InputFiles hosts_among(InputFiles files) {
  std::erase_if(files, [](const InventoryFile* file) { return !file->contents->host; });
  return files;
}

/// Debian adds "+b1" where it only compiled a package again.
std::string_view source_version(const PackageId& package) {
  const std::string_view version = package.version;
  return package.kind == PackageId::Kind::Deb ? version.substr(0, version.rfind("+b")) : version;
}

/// Whether it has only headers, manuals or debug files, from the same build as one of `stack`.
bool accompanies(const Input& input, const InputFiles& files, const std::vector<const Input*>& stack) {
  // Wheels of one version may well be for other hardware.
  if (!input.package || input.package->kind == PackageId::Kind::Wheel || !hosts_among(files).empty()) return false;
  return std::ranges::any_of(stack, [&](const Input* other) {
    return other->package && other->package->kind == input.package->kind &&
           source_version(*other->package) == source_version(*input.package);
  });
}

/// Whether it is one of the packages that a ROCm stack is split into.
bool is_part_of_a_stack(const Inventory& inventory, const Input& input, const InputFiles& files) {
  if (is_wheel_of_rocm(input)) return true;
  const InputFiles hosts = hosts_among(files);
  if (hosts.empty() || input.kind == Input::Kind::LooseFiles) return false;
  const auto is_of_rocm = [&](const InventoryFile* file) {
    return is_rocm_component(*file) ||
           std::ranges::any_of(file->needs, [&](FileId id) { return is_rocm_component(inventory.files[id]); });
  };
  // A CPU build of a Python package may bring a ROCm library along, to ask what hardware there is.
  return input.is_python_package ? std::ranges::all_of(hosts, is_of_rocm) : std::ranges::any_of(hosts, is_of_rocm);
}

bool uses_plugins(const KnownLibrary* known) { return known != nullptr && known->uses_plugins; }

/// What the file would open while it runs, or empty.
std::string_view opened_at_run_time(const InventoryFile& file) {
  const auto& host = file.contents->host;
  if (!host || file.contents->is_runtime()) return {};
  const auto has_plugins = [](const std::string& name) { return uses_plugins(known_library(name)); };
  if (uses_plugins(known_library(file)) || std::ranges::any_of(host->needed, has_plugins)) return "its GPU back end";
  const auto is_runtime = [](const std::string& text) { return has(kRuntimeNames, text); };
  const bool links_rocm = std::ranges::any_of(host->needed, is_rocm_library);
  return !links_rocm && std::ranges::any_of(host->mentions, is_runtime) ? "ROCm's libraries" : "";
}

std::optional<Finding> check_opening_at_run_time(const Input& input, const InputFiles& reached) {
  const auto* opener =
      find_where(reached, [](const InventoryFile* file) { return !opened_at_run_time(*file).empty(); });
  if (opener == nullptr) return std::nullopt;
  const InventoryFile& file = **opener;
  Finding finding{.code = Code::NotChecked,
                  .paths = input.paths,
                  .message = fmt::format("{} has no AMD GPU code of its own, and may open {} while it runs", file.path,
                                         opened_at_run_time(file)),
                  .fixes = {{Action::Recheck, "watch what it loads: gfxcheck run -- COMMAND"}}};
  if (std::ranges::none_of(reached, &InventoryFile::from_system)) {
    finding.fixes.push_back({Action::Recheck, "follow the libraries that it needs: --deps"});
  }
  return finding;
}

std::string_view describe(OtherKind kind) {
  switch (kind) {
    case OtherKind::CudaBuild: return "a CUDA build";
    case OtherKind::Bitcode: return "LLVM bitcode, which must be compiled and linked first";
    case OtherKind::Spirv: return "SPIR-V outside a bundle, which HIP doesn't load";
    case OtherKind::WebPage: return "a web page, perhaps from a failed download";
    case OtherKind::Database: return "a database, which is not searched";
    case OtherKind::DebugInfo: return "only the debug information of another file";
    case OtherKind::OtherIree: return "an IREE module for another back end";
    case OtherKind::None: break;
  }
  return {};
}

OtherKind kind_of(const InputFiles& files) {
  OtherKind kind = OtherKind::None;
  for (const InventoryFile* file : files) {
    if (file->contents->other == OtherKind::CudaBuild) return OtherKind::CudaBuild;
    if (kind == OtherKind::None && file->named) kind = file->contents->other;
  }
  return kind;
}

std::vector<std::string> rocm_needs_of(const InputFiles& files) {
  std::vector<std::string> names;
  for (const InventoryFile* file : files) {
    if (!file->contents->host || file->contents->is_runtime()) continue;
    for (const std::string& name : file->contents->host->needed) {
      if (is_rocm_library(name)) add_unique(names, name);
    }
  }
  return names;
}

/// `reached` has the system's libraries that the input's `files` need too.
Finding no_gpu_code(const Input& input, const InputFiles& files, const InputFiles& reached) {
  const std::string subject = join_some(texts_of(input.paths), 2);
  Finding finding{.code = Code::NoGpuCode, .paths = input.paths};
  if (is_runtime_installation(input, files)) {
    finding.severity = Severity::Note;
    finding.message = fmt::format("{} is a ROCm runtime, with no GPU code but its own", subject);
    return finding;
  }
  const OtherKind kind = kind_of(files);
  const bool lacks_plugin = std::ranges::any_of(reached, &InventoryFile::lacks_hip_plugin);
  if (kind != OtherKind::CudaBuild && !lacks_plugin) {
    if (auto unknown = check_opening_at_run_time(input, reached)) return std::move(*unknown);
  }
  const std::vector<std::string> rocm_needs = rocm_needs_of(files);
  const bool has_programs =
      std::ranges::any_of(files, [](const InventoryFile* file) { return file->contents->host.has_value(); });
  const bool for_the_cpu = kind == OtherKind::None && has_programs && rocm_needs.empty();
  std::string why = kind != OtherKind::None ? fmt::format(": it is {}", describe(kind)) : "";
  if (for_the_cpu) why = lacks_plugin ? ": its HIP back end is not installed" : ": it is a CPU build";
  finding.message = fmt::format("no AMD GPU code in {}{}", subject, why);
  if (for_the_cpu || kind == OtherKind::CudaBuild)
    finding.fixes.push_back({Action::Install, "get the ROCm build of it"});
  if (!rocm_needs.empty()) {
    finding.details.push_back({"it needs", join_some(rocm_needs, 6)});
    finding.fixes.push_back(
        {Action::Recheck,
         "check the libraries that it needs (--deps), or the kernel files that it loads when it runs"});
  }
  return finding;
}

}  // namespace

std::vector<Finding> check_for_gpu_code(const Inventory& inventory, const std::vector<bool>& damaged) {
  const std::vector<bool> serving = files_serving_gpu_code(inventory);
  std::vector<std::vector<FileId>> ids(inventory.inputs.size());
  for (FileId id = 0; id < inventory.files.size(); ++id) ids[inventory.files[id].input].push_back(id);
  std::vector<const Input*> stack;
  std::vector<InputFiles> own(ids.size());
  std::vector<InputFiles> reached(ids.size());
  for (size_t index = 0; index < ids.size(); ++index) {
    append(ids[index], inventory.inputs[index].shared_files);
    if (std::ranges::any_of(ids[index], [&](FileId id) { return serving[id]; }))
      stack.push_back(&inventory.inputs[index]);
    for (const FileId id : ids[index]) {
      reached[index].push_back(&inventory.files[id]);
      if (!inventory.files[id].from_system) own[index].push_back(&inventory.files[id]);
    }
  }
  for (size_t index = 0; index < ids.size() && !stack.empty(); ++index) {
    if (is_part_of_a_stack(inventory, inventory.inputs[index], own[index])) add_unique(stack, &inventory.inputs[index]);
  }

  std::vector<Finding> findings;
  for (size_t index = 0; index < ids.size(); ++index) {
    const Input& input = inventory.inputs[index];
    if (input.paths.empty() || damaged[index] || has(stack, &input) || accompanies(input, own[index], stack)) continue;
    findings.push_back(no_gpu_code(input, own[index], reached[index]));
  }
  return findings;
}

}  // namespace gfxcheck
