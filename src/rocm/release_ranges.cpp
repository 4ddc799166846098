#include "rocm/release_ranges.h"

#include "rocm/release.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {

std::string release_ranges(const std::vector<std::string>& names) {
  std::vector<std::vector<std::string>> runs(1);
  std::vector<std::string> others = names;
  for (const Release& release : all_releases()) {
    // Debian's builds stand beside AMD's line of releases, and neither join a run nor break one.
    if (release.debian) continue;
    if (std::erase(others, release.name) > 0) {
      runs.back().push_back(release.name);
    } else {
      runs.emplace_back();
    }
  }
  std::vector<std::string> ranges;
  for (const std::vector<std::string>& run : runs) {
    if (!run.empty()) ranges.push_back(run.size() == 1 ? run.front() : run.front() + " to " + run.back());
  }
  append(ranges, std::move(others));
  return join(ranges);
}

}  // namespace gfxcheck
