#include "inventory/inventory.h"

#include <algorithm>

#include "rocm/known_libraries.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

bool is_test_folder(std::string_view name) {
  return name == "test" || name == "tests" || name == "testdata" || name == "test_data";
}

bool holds_python_packages(const std::vector<std::string_view>& parts, size_t at) {
  const std::string_view name = parts[at];
  const bool standard_library = name.starts_with("python3.") && at > 0 && parts[at - 1].starts_with("lib");
  return name == "site-packages" || name == "dist-packages" || name.ends_with(".whl") || standard_library;
}

}  // namespace

std::vector<std::string> need_chain(const Inventory& inventory, FileId file) {
  constexpr size_t kLongest = 32;
  std::vector<std::string> chain;
  for (std::optional<FileId> at = file; at && chain.size() < kLongest; at = inventory.files[*at].needed_by) {
    chain.push_back(inventory.files[*at].path);
  }
  std::ranges::reverse(chain);
  return chain;
}

bool is_test_data(const InventoryFile& file) {
  if (file.named || (file.contents && file.contents->has_gpu_code())) return false;
  const std::string path = file.path.as_folders();
  const std::vector<std::string_view> parts = split(path, "/");
  // A folder above the input doesn't count: the user has asked about what is in it.
  const size_t above_input = parts.size() - std::min(parts.size(), split(file.relative_path, "/").size());
  bool installed = false;
  for (size_t at = 0; at + 1 < parts.size(); ++at) {
    if (installed && at >= above_input && is_test_folder(parts[at])) return true;
    installed = installed || holds_python_packages(parts, at);
  }
  return false;
}

const KnownLibrary* known_library(const InventoryFile& file) {
  const auto& host = file.contents->host;
  if (!host) return nullptr;
  return known_library(host->soname.empty() ? file.path.name() : host->soname);
}

RuntimeCopy runtime_copy(const InventoryFile& file) {
  RuntimeCopy copy = file.contents->hip_runtime.value_or(RuntimeCopy{});
  copy.path = file.path;
  copy.stated_release = file.stated_release;
  return copy;
}

}  // namespace gfxcheck
