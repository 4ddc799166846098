#include "rocm/release.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "support/ranges.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

/// Each row starts as a copy of the one before it, and names only what changed.
class ReleaseRows {
 public:
  using Change = void (*)(Release&);

  void add(RocmVersion version, Basis basis, Change change = nullptr) {
    current_.name = to_string(version);
    current_.version = current_.hip_version = version;
    current_.hip_builds = {};
    current_.basis = basis;
    if (change != nullptr) change(current_);
    rows_.push_back(current_);
  }

  /// Of the last row. Later rows don't inherit its changes.
  void add_debian_build(Change change) {
    Release& build = rows_.emplace_back(current_);
    build.name += "-debian";
    build.debian = true;
    build.basis = Basis::Measured;
    change(build);
  }

  std::vector<Release> take() { return std::move(rows_); }

 private:
  std::vector<Release> rows_;
  Release current_;
};

void add_rocm_5(ReleaseRows& rows) {
  using enum Basis;
  rows.add({5, 0}, Assumed, [](Release& r) {
    r.module = {.no_entry = kAbort, .refused = 303, .unreadable_compression = 218, .not_an_object = 218};
    r.launch = {.no_entry = kAbort, .refused = 98, .unreadable_compression = 98, .not_an_object = 98};
  });
  rows.add({5, 1}, Assumed);
  rows.add({5, 2}, Source);
  rows.add_debian_build([](Release& r) { r.aborts_on_zero_major = true; });
  rows.add({5, 3}, Source, [](Release& r) {
    r.object_v5 = Support::Yes;
    // These three were measured on 5.2 and 5.7. The releases between are taken to be like 5.7.
    r.crashes_without_note_section = false;
    r.reads_sramecc_variable = true;
    r.empty_hip_list_hides_all = true;
  });
  rows.add({5, 4}, Source, [](Release& r) {
    r.module.no_entry = 209;
    r.launch.no_entry = r.late_no_entry = kSegfault;
    r.launch.refused = 303;
  });
  rows.add({5, 5}, Source);
  rows.add({5, 6}, Source, [](Release& r) { r.late_no_entry = 98; });
  rows.add({5, 7}, Source, [](Release& r) {
    r.parses_every_id = true;
    r.launch.no_entry = 98;
    r.gaps_spread = false;
    r.crashes_on_gpu_unknown_to_hip = true;
  });
  rows.add_debian_build([](Release& r) {
    r.later_rocr = RocmVersion{6, 1};
    r.processor_fallback = true;
    r.aborts_on_zero_major = true;
  });
}

void add_rocm_6(ReleaseRows& rows) {
  using enum Basis;
  rows.add({6, 0}, Measured, [](Release& r) {
    r.plain_selector = PlainSelector::Comgr;
    r.parses_every_id = false;
    r.module.no_entry = r.module.unreadable_compression = 1;
    r.launch.no_entry = 303;
    r.gaps_spread = true;
    r.supports_gcn = false;
  });
  rows.add({6, 1}, Measured, [](Release& r) {
    r.module.no_entry = r.module.refused = r.launch.refused = 209;
    r.launch.no_entry = 98;
    r.mixed_gpus = MixedGpus::BreakLater;
    r.gaps_spread = false;
  });
  rows.add({6, 2}, Source, [](Release& r) {
    r.object_v6 = Support::Unconfirmed;
    r.compressed_v2 = Support::Yes;
    r.applies_abs32_relocations = true;
    r.reapplies_kept_relocations = false;
    r.module.no_entry_compressed = 209;
    r.launch.no_entry_compressed = 98;
    r.crashes_on_gpu_unknown_to_hip = false;
    r.hip_list_takes_uuids = true;
    // It lies between two measured releases that differ.
    r.too_much_lds = kOutcomeUnknown;
  });
  rows.add({6, 3}, Measured, [](Release& r) {
    r.object_v6 = Support::Yes;
    r.not_an_image = 200;
    r.too_much_lds = 401;
    r.per_node_override = r.ignores_zero_override = true;
  });
  rows.add({6, 4}, Source, [](Release& r) {
    r.compressed_v3 = Support::Unconfirmed;
    r.generic_targets = r.spirv = true;
    r.plain_selector = PlainSelector::HipIfGenericCode;
    r.module.no_entry = 1;
    r.late_no_entry = kAbort;
  });
  rows.add_debian_build([](Release& r) {
    r.later_comgr = RocmVersion{7, 0};
    r.compressed_v3 = Support::Yes;
    r.bundler_wants_whole_triples = true;
    r.takes_gfx909_for_gfx902 = true;
  });
}

void add_rocm_7(ReleaseRows& rows) {
  using enum Basis;
  rows.add({7, 0}, NearBuild, [](Release& r) {
    r.compressed_v3 = Support::Yes;
    r.bundler_wants_whole_triples = true;
    r.crashes_without_symbol_table = false;
    // One commit near it gave 209, and another 218.
    r.module.no_entry_compressed = kOutcomeUnknown;
    r.module.unopenable = r.module.unopenable_entry = 218;
    r.launch.not_an_object = r.late_no_entry = r.kpack_unread = kSegfault;
    r.oldest_doorbell_type = 2;
  });
  rows.add({7, 1}, Assumed, [](Release& r) {
    r.hip_builds = "254 528";
    r.objects_before_v4 = Support::Unconfirmed;
    r.plain_selector = PlainSelector::Comgr;
    r.ranks_entries = r.seeks_generic_with_features = r.mixed_gpus_in_every_bundle = true;
    r.checks_abi_first = true;
    r.module.no_entry = r.module.no_entry_compressed = r.module.unreadable_compression = r.module.unopenable = 200;
    r.launch.no_entry = r.launch.no_entry_compressed = r.launch.unreadable_compression = r.launch.refused = kSegfault;
  });
  rows.add({7, 2}, NearBuild, [](Release& r) {
    r.hip_builds = "53211";
    r.objects_before_v4 = Support::No;
  });
  rows.add_debian_build([](Release& r) { r.takes_gfx909_for_gfx902 = true; });
}

/// These are cut from HIP's development branch by a new build system, TheRock. There is no 7.3 to 7.8, no 8 and no 9.
void add_therock_series(ReleaseRows& rows) {
  using enum Basis;
  rows.add({7, 9}, MeasuredInPart, [](Release& r) {
    r.hip_version = {7, 1};
    // comgr decides this, and the one measured was 7.2's.
    r.objects_before_v4 = Support::Unconfirmed;
  });
  rows.add({7, 10}, Assumed, [](Release& r) { r.hip_version = {7, 2}; });
  rows.add({7, 11}, MeasuredInPart, [](Release& r) {
    r.hip_version = {7, 2};
    r.hip_builds = "53150";
    r.launch.no_entry = r.launch.no_entry_compressed = r.launch.unreadable_compression = 200;
    r.launch.not_an_object = r.launch.unopenable_entry = 218;
    r.no_entry_after_served_gpu = 218;
    r.late_no_entry = r.kpack_unread = 98;
  });
  rows.add({7, 12}, Assumed, [](Release& r) {
    // A build option, which is off by default.
    r.kpack = Support::Unconfirmed;
    r.packages_split_by_gpu = true;
  });
  rows.add({7, 13}, MeasuredInPart, [](Release& r) { r.kpack = Support::Yes; });
  rows.add({7, 14}, Assumed, [](Release& r) { r.override_keeps_major = r.ignores_empty_override = true; });
  rows.add({10, 0}, NearBuild, [](Release& r) {
    r.hip_version = {7, 15};
    r.kpack_tries_every_archive = Support::Unconfirmed;
  });
  rows.add({10, 1}, Assumed, [](Release& r) { r.hip_version = {7, 16}; });
}

std::vector<Release> build_table() {
  ReleaseRows rows;
  add_rocm_5(rows);
  add_rocm_6(rows);
  add_rocm_7(rows);
  add_therock_series(rows);
  return rows.take();
}

template <class Predicate>
const Release* first_of_amds(Predicate predicate) {
  const auto releases = all_releases();
  return find_where(releases, [&](const Release& release) { return !release.debian && predicate(release); });
}

template <class Predicate>
const Release* last_of_amds(Predicate predicate) {
  const Release* last = nullptr;
  for (const Release& release : all_releases()) {
    if (!release.debian && predicate(release)) last = &release;
  }
  return last;
}

/// Besides the table's own: any number of a series that has HIP 7 or later, and those of the next series.
bool may_be_named(RocmVersion version) {
  constexpr int kFirstOpenSeries = 7;
  const bool has_series = last_of_amds([&](const Release& r) { return r.version.major == version.major; }) != nullptr;
  return is_listed_release(version) || (has_series && version.major >= kFirstOpenSeries) ||
         version.major == all_releases().back().version.major + 1;
}

std::optional<Release> release_named(std::string_view number, bool debian) {
  const auto parts = split(number, ".");
  if (parts.size() == 2 && parts[1] == "x") {
    const Release* last = last_of_amds([&](const Release& r) { return std::to_string(r.version.major) == parts[0]; });
    return last != nullptr ? release_for(last->version) : std::nullopt;
  }
  const auto version = parse_rocm_version(number);
  if (!version || parts.size() > 4 || !parse_unsigned(parts[1]) || !may_be_named(*version)) return std::nullopt;
  const auto release = release_for(*version, debian);
  return release && release->debian == debian ? release : std::nullopt;
}

}  // namespace

bool Release::has_reached(const Processor& processor) const { return processor.since <= version; }

bool Release::lists(const Processor& processor) const {
  return has_reached(processor) && later_comgr.value_or(version) < processor.dropped;
}

bool Release::only_rocr_lists(const Processor& processor) const {
  return !lists(processor) && processor.rocr_since <= later_rocr.value_or(version);
}

bool Release::maps_to_generic(const Processor& processor) const {
  return generic_targets && processor.mapped_to_generic_since <= version;
}

std::span<const Release> all_releases() {
  static const std::vector<Release> table = build_table();
  return table;
}

const Release* first_release_knowing(const Processor& processor) {
  return first_of_amds([&](const Release& release) { return release.knows(processor); });
}

const Release* last_release_knowing(const Processor& processor) {
  return last_of_amds([&](const Release& release) { return release.knows(processor); });
}

const Release* first_release_with(bool Release::* rule) {
  return first_of_amds([&](const Release& release) { return release.*rule; });
}

const Release* last_release_with_soname(int soname) {
  return last_of_amds([&](const Release& release) { return release.hip_soname() == soname; });
}

bool is_listed_release(RocmVersion version) {
  return first_of_amds([&](const Release& release) { return release.version == version; }) != nullptr;
}

std::optional<Release> release_for(RocmVersion version, bool debian) {
  const Release* nearest = nullptr;
  for (const Release& release : all_releases()) {
    if (release.debian ? debian && release.version == version : release.version <= version) nearest = &release;
  }
  if (nearest == nullptr) return std::nullopt;
  if (nearest->version == version) return *nearest;

  // People take HIP's number for the release's: 7.15 for 10.0.
  const Release* by_hip = first_of_amds([&](const Release& release) { return release.hip_version == version; });
  Release release = by_hip != nullptr ? *by_hip : *nearest;
  if (by_hip == nullptr) release.version = version;
  release.name = to_string(version);
  release.basis = Basis::Assumed;
  return release;
}

Release parse_release(std::string_view text) {
  constexpr std::string_view kDebian = "-debian";
  const std::string lowered = lowercase(trim(text));
  std::string_view rest = lowered;
  if (rest.starts_with("rocm")) rest.remove_prefix(4);
  rest.remove_prefix(std::min(rest.find_first_not_of(" -v"), rest.size()));
  const bool debian = rest.ends_with(kDebian);
  if (debian) rest.remove_suffix(kDebian.size());
  if (auto release = release_named(rest, debian)) return std::move(*release);

  std::vector<std::string> names;
  for (const Release& release : all_releases()) names.push_back(release.name);
  throw UsageError(fmt::format("unknown ROCm release \"{}\". Releases: {}", text, join(names)));
}

std::string_view to_string(Basis basis) {
  switch (basis) {
    case Basis::Measured: return "measured";
    case Basis::MeasuredInPart: return "measured in part";
    case Basis::NearBuild: return "taken from a near build";
    case Basis::Source: return "read from source";
    case Basis::Assumed: break;
  }
  return "assumed";
}

std::string_view basis_key(Basis basis) {
  switch (basis) {
    case Basis::Measured: return "measured";
    case Basis::MeasuredInPart: return "measured-in-part";
    case Basis::NearBuild: return "near-build";
    case Basis::Source: return "source";
    case Basis::Assumed: break;
  }
  return "assumed";
}

}  // namespace gfxcheck
