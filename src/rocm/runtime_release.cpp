#include "rocm/runtime_release.h"

#include <fmt/core.h>

#include <algorithm>

#include "rocm/release_ranges.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

bool has_build_of(const Release& release, const RuntimeCopy& runtime) {
  return std::ranges::any_of(split_list(release.hip_builds, " "), [&](const std::string& build) {
    return runtime.full_version.starts_with(fmt::format("{}.{}", to_string(release.hip_version), build));
  });
}

/// The release that the runtime's surroundings name, unless its own number rules that out.
std::optional<Release> stated_release(const RuntimeCopy& runtime, bool hip_is_listed) {
  auto stated = runtime.stated_release ? release_for(*runtime.stated_release, runtime.debian) : std::nullopt;
  if (!stated) return std::nullopt;
  const RocmVersion hip = *runtime.version;
  if (stated->hip_version == hip && is_listed_release(*runtime.stated_release)) return stated;
  if (!may_have_soname(*stated, hip.major)) return std::nullopt;
  // Nightly builds have numbers of their own, and lie somewhere past the HIP that they report.
  const bool fits = runtime.is_exact ? !hip_is_listed && stated->version >= hip : stated->hip_version >= hip;
  if (!fits) return std::nullopt;
  stated->hip_version = std::max(stated->hip_version, hip);
  return stated;
}

std::optional<Release> nearest_older(RocmVersion hip) {
  const Release* nearest = nullptr;
  for (const Release& release : all_releases()) {
    if (!release.debian && release.hip_version < hip) nearest = &release;
  }
  if (nearest == nullptr) return std::nullopt;
  if (nearest->hip_version == nearest->version) return release_for(hip);
  Release release = *nearest;
  release.name += "+";
  release.hip_version = hip;
  release.basis = Basis::Assumed;
  return release;
}

}  // namespace

std::optional<RuntimeRelease> release_of_runtime(const RuntimeCopy& runtime) {
  if (!runtime.version) return std::nullopt;
  const RocmVersion hip = *runtime.version;
  std::vector<const Release*> fitting;
  for (const Release& release : all_releases()) {
    if (!release.debian && release.hip_version == hip) fitting.push_back(&release);
  }
  if (auto stated = stated_release(runtime, !fitting.empty())) return RuntimeRelease{std::move(*stated)};
  if (fitting.empty()) {
    auto release = nearest_older(hip);
    if (!release) return std::nullopt;
    return RuntimeRelease{.release = std::move(*release), .is_unlisted = true};
  }

  // Debian packages the first of those that share a number.
  if (runtime.debian) return RuntimeRelease{*release_for(fitting.front()->version, true)};
  const auto* by_build = find_where(fitting, [&](const Release* release) { return has_build_of(*release, runtime); });
  if (by_build != nullptr) return RuntimeRelease{**by_build};
  RuntimeRelease found{*fitting.front()};
  for (const Release* other : std::span(fitting).subspan(1)) found.alternatives.push_back(other->name);
  return found;
}

bool may_have_soname(const Release& release, int soname) {
  const Release& newest = all_releases().back();
  const bool is_guessed = release.version > newest.version && release.hip_version == newest.hip_version;
  return is_guessed ? soname >= release.hip_soname() : soname == release.hip_soname();
}

std::string releases_with_soname(int soname) {
  std::vector<std::string> names;
  for (const Release& release : all_releases()) {
    if (!release.debian && release.hip_soname() == soname) names.push_back(release.name);
  }
  return release_ranges(names);
}

const Release* release_of_imports(const std::vector<std::string>& imports) {
  constexpr int kLastWithoutNumber = 5;
  const Release* newest = nullptr;
  for (const std::string& import : imports) {
    const std::string name = lowercase(import);
    const auto parts = split(name, "_.");
    if (parts.front() != "amdhip64" || parts.back() != "dll") continue;
    const uint64_t major = parts.size() == 2 ? kLastWithoutNumber : parse_unsigned(parts[1]).value_or(0);
    const Release* release = major < 100 ? last_release_with_soname(static_cast<int>(major)) : nullptr;
    if (release == nullptr) release = &all_releases().back();
    if (newest == nullptr || release->version > newest->version) newest = release;
  }
  return newest;
}

std::string doubt_about(const RuntimeRelease& found) {
  if (found.is_unlisted) return "gfxcheck's tables have no release with this HIP";
  if (found.alternatives.empty()) return {};
  return fmt::format("taken for {}, but it may be {}, whose HIP has the same number (--rocm settles it)",
                     found.release.name, join(found.alternatives, " or "));
}

std::string version_label(const RuntimeCopy& runtime) {
  if (!runtime.version) return runtime.full_version;
  std::string hip = runtime.full_version.empty() ? to_string(*runtime.version) : runtime.full_version;
  const auto found = release_of_runtime(runtime);
  if (!found || found->release.version == *runtime.version) return hip;
  return fmt::format("{} (HIP {})", found->release.name, hip);
}

}  // namespace gfxcheck
