#include "verdict/policy.h"

#include <fnmatch.h>

#include <algorithm>

#include "codeobject/demangle.h"
#include "findings/catalogue.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

bool glob(const std::string& pattern, const std::string& text, int flags = 0) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), flags) == 0;
}

bool all_kernels_match(const std::vector<std::string>& patterns, const Fault& fault) {
  if (fault.object == nullptr || !fault.object->contents) return false;
  const ObjectContents& contents = *fault.object->contents;
  if (contents.kernels.empty() || contents.kernels.size() < contents.kernel_count) return false;
  return std::ranges::all_of(contents.kernels, [&](const Kernel& kernel) {
    std::string readable = demangle(kernel.name);
    // People name a kernel without its return type and parameters.
    const size_t start = readable.starts_with("void ") ? 5 : 0;
    const std::string bare = readable.substr(start, readable.find_first_of("<(", start + 1) - start);
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
      return glob(pattern, kernel.name) || glob(pattern, readable) || glob(pattern, readable.substr(start)) ||
             glob(pattern, bare);
    });
  });
}

bool matches(const Exemption& exemption, const Fault& fault, const std::optional<TargetId>& gpu) {
  const Finding& finding = fault.finding;
  const auto path_fits = [&](const ShownPath& path) {
    return std::ranges::any_of(exemption.paths,
                               [&](const std::string& pattern) { return path_matches(pattern, path); });
  };
  const auto gpu_fits = [&](const TargetId& named) {
    return gpu && named.processor == gpu->processor && features_fit(named, *gpu);
  };
  // What could not be checked is excused only by name.
  const bool code_fits =
      exemption.codes.empty() ? !entry_for(finding.code).incomplete : has(exemption.codes, finding.code);
  return code_fits &&
         (exemption.paths.empty() || (!finding.paths.empty() && std::ranges::all_of(finding.paths, path_fits))) &&
         (exemption.gpus.empty() || std::ranges::any_of(exemption.gpus, gpu_fits)) &&
         (exemption.kernels.empty() || all_kernels_match(exemption.kernels, fault));
}

}  // namespace

bool path_matches(const std::string& pattern, const ShownPath& path) {
  std::string_view trimmed = pattern;
  while (trimmed.starts_with("./") || trimmed.starts_with("**/")) trimmed.remove_prefix(trimmed.find('/') + 1);
  while (trimmed.ends_with('/')) trimmed.remove_suffix(1);
  // "a/**/b" takes in "a/b" too. A `!` after `[` negates, and is no separator.
  const std::string whole = replace_all(replace_all(trimmed, "[!", "[^"), "!", "/");
  const std::string without_depth = replace_all(whole, "/**/", "/");
  const std::string text = replace_all(path.text(), "!", "/");
  for (size_t start = 0; start != std::string::npos;) {
    const std::string tail = text.substr(start);
    if (glob(whole, tail, FNM_LEADING_DIR) || glob(without_depth, tail, FNM_LEADING_DIR)) return true;
    start = text.find('/', start);
    if (start != std::string::npos) ++start;
  }
  return false;
}

void Exempter::apply(std::vector<Fault>& faults, const std::optional<TargetId>& gpu) {
  for (Fault& fault : faults) {
    for (const Exemption& exemption : policy_.exemptions) {
      if (!matches(exemption, fault, gpu)) continue;
      used_.insert(&exemption);
      if (!fault.finding.exemption) fault.finding.exemption = exemption.reason;
    }
  }
}

std::vector<size_t> Exempter::unused() const {
  std::vector<size_t> indexes;
  for (size_t index = 0; index < policy_.exemptions.size(); ++index) {
    if (!used_.contains(&policy_.exemptions[index])) indexes.push_back(index);
  }
  return indexes;
}

}  // namespace gfxcheck
