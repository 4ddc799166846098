#include "commands/inputs.h"

#include <algorithm>

#include "support/usage_error.h"
#include "verdict/policy.h"

namespace gfxcheck {

Inventory read_inputs(const InputOptions& options, CollectRequest request) {
  constexpr uint64_t kMostThreads = 256;
  if (options.paths.empty() && options.root.empty()) throw UsageError("name a file, folder or package to read");
  Workers workers(std::min(options.jobs, kMostThreads));
  request.paths = options.paths.empty() ? std::vector<std::string>{"/"} : options.paths;
  request.root = options.root;
  request.plan.limits = options.limits;
  request.plan.workers = &workers;
  request.progress = options.progress;
  request.name_packages = request.name_packages || options.name_packages;
  if (!options.skip.empty()) {
    request.skip = [&](const std::string& relative_path, const ShownPath& path) {
      return std::ranges::any_of(options.skip, [&](const std::string& pattern) {
        // A single name is looked for within the input only: "tests" must not skip all that lies under ~/tests.
        const bool is_name = pattern.find_first_of("/!") >= pattern.find_last_not_of('/');
        return path_matches(pattern, is_name ? ShownPath(relative_path) : path);
      });
    };
  }
  return collect(request);
}

}  // namespace gfxcheck
