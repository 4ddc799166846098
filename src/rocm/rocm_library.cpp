#include "rocm/rocm_library.h"

#include "rocm/known_libraries.h"
#include "rocm/processor.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// auditwheel and delvewheel add a hash to the names of the libraries that they bundle.
void drop_wheel_hash(std::string& stem) {
  const size_t dash = stem.find_last_not_of("0123456789abcdef");
  if (dash == std::string::npos || stem[dash] != '-') return;
  const size_t length = stem.size() - dash - 1;
  if (length == 8 || length == 32) stem.resize(dash);
}

/// Windows has no sonames, so the version is in the name: amdhip64_6.dll, hiprtc0604.dll.
void drop_dll_version(std::string& stem) {
  const size_t digits = stem.find_last_not_of("0123456789") + 1;
  if (digits == 0 || digits == stem.size()) return;
  if (stem[digits - 1] == '_') {
    stem.resize(digits - 1);
  } else if (stem.size() - digits == 4) {
    stem.resize(digits);
  }
}

/// One library for each processor: libMIOpenCKGroupedConv_gfx90a.so.
void drop_processor(std::string& stem) {
  const size_t at = stem.rfind("_gfx");
  if (at != std::string::npos && find_processor(std::string_view(stem).substr(at + 1)) != nullptr) stem.resize(at);
}

/// macOS's habit, which some projects keep everywhere: libfoo.1.2.so.
void drop_dotted_version(std::string& stem) {
  const size_t dot = stem.find('.');
  if (dot != std::string::npos && stem.find_first_not_of(".0123456789", dot) == std::string::npos) stem.resize(dot);
}

}  // namespace

std::string library_stem(std::string_view file_name) {
  std::string stem = lowercase(file_name);
  const bool is_dll = stem.ends_with(".dll");
  if (!is_dll && !stem.ends_with(".so") && !contains(stem, ".so.")) return {};
  // A Python module is often named for the library that it wraps: rccl.cpython-312-x86_64-linux-gnu.so.
  if (!is_dll && !stem.starts_with("lib")) return stem;
  stem.resize(is_dll ? stem.rfind('.') : (stem + ".").find(".so."));
  if (stem.starts_with("lib")) stem.erase(0, 3);
  drop_dotted_version(stem);
  drop_wheel_hash(stem);
  if (is_dll) drop_dll_version(stem);
  drop_processor(stem);
  return stem;
}

bool is_rocm_library(std::string_view file_name) {
  const KnownLibrary* known = known_library(file_name);
  return known != nullptr && known->is_rocm;
}

bool is_rocm_symbol(std::string_view symbol) { return library_of_symbol(symbol) != nullptr; }

std::vector<std::string_view> texts_to_find(std::string_view file_name, bool has_fat_binary) {
  std::vector<std::string_view> texts;
  if (const KnownLibrary* known = known_library(file_name)) {
    if (!known->tensile.mapping.empty()) texts.push_back(known->tensile.mapping);
    for (const Extra& extra : known->extras) texts.push_back(extra.stem);
  } else if (!has_fat_binary) {
    texts.assign(std::begin(kRuntimeNames), std::end(kRuntimeNames));
  }
  return texts;
}

std::optional<int> hip_soname_major(std::string_view file_name) {
  constexpr std::string_view kPrefix = "libamdhip64.so.";
  if (!file_name.starts_with(kPrefix)) return std::nullopt;
  const auto major = parse_unsigned(split(file_name.substr(kPrefix.size()), ".").front());
  return major && *major < 100 ? std::optional(static_cast<int>(*major)) : std::nullopt;
}

}  // namespace gfxcheck
