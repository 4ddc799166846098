// The ROCm release under which the program failed.
#include "rocm/release.h"

#include <algorithm>

#include "rocm/runtime_release.h"
#include "support/ranges.h"
#include "support/text.h"
#include "triage/facts.h"
#include "triage/prose.h"
#include "triage/structure.h"

namespace gfxcheck::triage {
namespace {

/// The most trusted first. A wheel brings its own runtime, so it outranks what is installed.
enum class Spelling { Wheel, Stated, Near, Path, Hip };

struct ReleaseSpelling {
  Spelling spelling;
  /// Matches just before the number.
  Pattern before;
};

constinit const ReleaseSpelling kReleaseSpellings[] = {
    {Spelling::Wheel, R"((?:\+rocm(?:sdk)?|whl/(?:nightly/|test/)?rocm)$)"},
    {Spelling::Stated,
     R"(^\W*rocm(?: version| release)?(?:\W*[:|=]\W*|  +)(?:rocm\W?)?v?$|\brocm version\W+(?:is )?$)"},
    {Spelling::Path, R"((?:/rocm[-/]|\\rocm\\+|/rocm/core-|-rocm-rel-|amdgpu-install[_/-])$)"},
    {Spelling::Near,
     R"((?:^|[^\w-])(?:rocm(?:-core|-dev|-libs|-hip-\w+)?|hip sdk|therock)(?: is| at)?[ :=*|`"(_/-]*v?$)"},
    {Spelling::Near, R"(\brocm ?[\d.]+ (?:to|->) $|therock-dist-\w+-[\w-]+-$|libamdhip64-\w+ $)"},
    {Spelling::Hip, R"((?:\bhip(?: runtime)?(?: version)?|used to build pytorch|version\.hip|amdhip64\.so)\W+v?$)"},
};
constinit const Pattern kVersionNumber{R"((\d{1,2}\.\d{1,2})(\.\d+)?)"};
constinit const Pattern kRequirement{R"(^\+|^ (?:or|and) (?:later|newer|higher|above|up))"};
constinit const Pattern kReleaseField{R"(^(?:rocm|hip)\b.*version$)"};

struct ReleaseMention {
  Spelling spelling;
  ReportedRelease release;
};

// The table starts at 5.0, and lacks whatever came out after it was written.
bool may_exist(RocmVersion version) {
  constexpr int kHighestEarlyMinor = 10;
  const std::optional<Release> rules = release_for(version);
  if (!rules) return version.major > 0 && version.minor <= kHighestEarlyMinor;
  return is_listed_release(version) || rules->version == all_releases().back().version;
}

std::optional<Spelling> spelling_at(Place place) {
  const std::string_view before = text_before(place, 60);
  if (kReleaseField.in(place.line->field) && before.size() < 8) return Spelling::Stated;
  const auto* row = find_where(kReleaseSpellings, [&](const ReleaseSpelling& one) { return one.before.in(before); });
  return row == nullptr ? std::nullopt : std::optional(row->spelling);
}

std::optional<ReleaseMention> release_at(const Line& line, const Pattern::Match& match) {
  const Place place = place_of(line, match[0]);
  const std::optional<Spelling> spelling = spelling_at(place);
  std::optional<RocmVersion> version = parse_rocm_version(match[1]);
  if (!spelling || !version) return std::nullopt;
  if (kRequirement.in(std::string_view(line.folded).substr(place.offset + match[0].size()))) return std::nullopt;
  if (!is_log_record(line) && is_elsewhere(place)) return std::nullopt;
  // HIP has a build number where ROCm has its patch level.
  std::string name(match[2].size() > 3 ? match[1] : match[0]);
  if (*spelling == Spelling::Hip) {
    const auto found = release_of_runtime({.version = version, .full_version = std::string(match[0])});
    if (found && !found->is_unlisted && found->release.version != *version) {
      version = found->release.version;
      name = to_string(*version);
    }
  }
  if (!may_exist(*version)) return std::nullopt;
  return ReleaseMention{*spelling, {name, *version, place}};
}

}  // namespace

std::optional<ReportedRelease> read_release(const std::vector<Line>& lines) {
  std::vector<ReleaseMention> mentions;
  for (const Line& line : lines) {
    const bool may_name_one = contains(line.folded, "roc") || contains(line.folded, "hip") ||
                              contains(line.folded, "amdgpu-install") || !line.field.empty();
    if (!may_name_one) continue;
    for (const auto& match : kVersionNumber.find_all(line.folded)) {
      if (auto mention = release_at(line, match)) mentions.push_back(std::move(*mention));
    }
  }
  if (mentions.empty()) return std::nullopt;
  const ReleaseMention& best = *std::ranges::min_element(mentions, {}, &ReleaseMention::spelling);
  ReportedRelease release = best.release;
  const ReleaseMention* other = find_where(mentions, [&](const ReleaseMention& mention) {
    return mention.spelling != Spelling::Wheel && mention.spelling != Spelling::Hip &&
           mention.release.version != release.version;
  });
  release.bundled = best.spelling == Spelling::Wheel;
  if (release.bundled && other != nullptr) release.second = other->release.place;
  return release;
}

}  // namespace gfxcheck::triage
