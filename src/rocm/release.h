// The table of ROCm releases: what each loads, and how it fails. A new release is one row in release.cpp, and no other
// file compares versions: whatever differs between releases is a field here. docs/load-rules.md has the evidence.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "rocm/processor.h"
#include "rocm/rocm_version.h"

namespace gfxcheck {

/// How a HIP call ends: a HIP error number, or one of these.
inline constexpr int kAbort = -6;
inline constexpr int kSegfault = -11;
inline constexpr int kOutcomeUnknown = 0;

/// What a release's rules rest on, the firmest first.
enum class Basis {
  /// Compared with a real runtime of this release.
  Measured,
  /// Compared with this release's HIP, over parts of another release.
  MeasuredInPart,
  /// Compared with a development commit near it, or with another party's build.
  NearBuild,
  /// Read in this release's source.
  Source,
  /// Carried over from a neighbouring release.
  Assumed,
};

enum class Support { No, Unconfirmed, Yes };

/// Which code chooses the entry of a bundle that is not compressed.
enum class PlainSelector { Hip, Comgr, HipIfGenericCode };

/// What a visible GPU without an entry in a fat binary's plain bundle does to the GPUs that have one.
enum class MixedGpus { BreakAll, BreakLater };

/// The failures of one way of loading code.
struct Failures {
  int no_entry = 0;
  int no_entry_compressed = 0;
  /// The chosen code object is refused, whatever the reason.
  int refused = 0;
  /// comgr fails on the bundle: a compressed one of a version that it can't read, or a table that is too long.
  int unreadable_compression = 0;
  /// The chosen entry is no ELF file.
  int not_an_object = 0;
  /// HIP can't open the ELF file, since it is stripped or of an unknown type: alone, and as the entry of a bundle.
  int unopenable = kSegfault;
  int unopenable_entry = kSegfault;
};

struct Release {
  std::string name;
  RocmVersion version;
  /// What its HIP calls itself, which from 7.9 is not the release's number. The soname has the same major number.
  RocmVersion hip_version;
  /// How the third part of HIP's number is known to start, where releases share the first two. Separated by blanks.
  std::string_view hip_builds;
  bool debian = false;
  /// Set if it is built with the compiler library, comgr, or the HSA runtime, ROCr, of a later release.
  std::optional<RocmVersion> later_comgr;
  std::optional<RocmVersion> later_rocr;
  Basis basis = Basis::Source;

  // Formats.
  Support object_v5 = Support::No;
  Support object_v6 = Support::No;
  Support objects_before_v4 = Support::Yes;
  Support compressed_v2 = Support::No;
  Support compressed_v3 = Support::No;
  bool generic_targets = false;
  bool spirv = false;
  /// Debian's patch, which lets code load on related processors.
  bool processor_fallback = false;

  // Choosing an entry.
  PlainSelector plain_selector = PlainSelector::Hip;
  /// It takes exact code, else generic code, else SPIR-V, from plain and compressed bundles alike.
  bool ranks_entries = false;
  /// It asks for the generic target with all of the GPU's features, and so misses one that lacks any of them.
  bool seeks_generic_with_features = false;
  /// An id that is only "hipv4" aborts it even after it has found its entry.
  bool parses_every_id = false;
  /// It refuses a compressed bundle in which any id lacks a part of the triple.
  bool bundler_wants_whole_triples = false;

  // Loading an object.
  /// An object alone that is for another OS ABI counts as no image at all, rather than as refused.
  bool checks_abi_first = false;
  /// That is, without .strtab either, as `strip` leaves it. Otherwise it can't be opened.
  bool crashes_without_symbol_table = true;
  bool crashes_without_note_section = true;
  bool applies_abs32_relocations = false;
  /// It applies again the relocations that --emit-relocs keeps.
  bool reapplies_kept_relocations = true;
  bool takes_gfx909_for_gfx902 = false;

  // kpack archives.
  Support kpack = Support::No;
  /// From the launch of a kernel that lies in one, where `kpack` is No.
  int kpack_unread = kAbort;
  /// Whether an entry that the first fitting archive lacks is sought in the others.
  Support kpack_tries_every_archive = Support::No;

  // Failing.
  /// From `hipModuleLoadData`.
  Failures module;
  /// From the launch of a kernel whose fat binary was registered before HIP started.
  Failures launch;
  /// The same without an entry, if the fat binary was registered after HIP started, as by a late `dlopen`.
  int late_no_entry = kAbort;
  /// Set if `launch.no_entry` is another where a GPU earlier in HIP's order has an entry.
  std::optional<int> no_entry_after_served_gpu;
  /// From the launch of a kernel that declares more LDS than the GPU has.
  int too_much_lds = 2;
  /// From `hipModuleLoadData`, for data that is neither an ELF file nor a bundle.
  int not_an_image = 218;
  MixedGpus mixed_gpus = MixedGpus::BreakAll;
  /// Whether `mixed_gpus` holds for compressed bundles and those with generic code too.
  bool mixed_gpus_in_every_bundle = false;
  /// Whether a bundle without an entry also stops the kernels of other bundles.
  bool gaps_spread = true;

  // Finding GPUs.
  /// One GPU with an older doorbell stops the runtime for all, even if it is hidden.
  unsigned oldest_doorbell_type = 0;
  /// A visible GPU that ROCr knows and HIP doesn't crashes it.
  bool crashes_on_gpu_unknown_to_hip = false;
  /// It reads HSA_OVERRIDE_GFX_VERSION_N.
  bool per_node_override = false;
  /// An override to another major version than any GPU's own leaves no GPU, even if that one is hidden.
  bool override_keeps_major = false;
  bool ignores_empty_override = false;
  bool ignores_zero_override = false;
  /// Its driver library is built with an assertion that the major number isn't 0.
  bool aborts_on_zero_major = false;
  bool reads_sramecc_variable = false;
  bool hip_list_takes_uuids = false;
  bool empty_hip_list_hides_all = false;

  // AMD's packages of it.
  /// AMD still lists GCN 5 cards (Vega, Radeon VII) as supported.
  bool supports_gcn = true;
  /// They may keep each GPU's kernels in a package of its own.
  bool packages_split_by_gpu = false;

  /// The N of libamdhip64.so.N.
  int hip_soname() const { return hip_version.major; }
  /// Whether HIP, ROCr and comgr all have the processor in their tables, so that a GPU can be taken for it.
  bool lists(const Processor& processor) const;
  bool only_rocr_lists(const Processor& processor) const;
  bool starts_beside(const Processor& hardware) const { return hardware.doorbell_type() >= oldest_doorbell_type; }
  /// Whether it works on such a GPU.
  bool knows(const Processor& processor) const { return lists(processor) && starts_beside(processor); }
  /// Whether the processor is of its time or older, known or not.
  bool has_reached(const Processor& processor) const;
  /// Whether HIP's own table leads from the processor to its generic target.
  bool maps_to_generic(const Processor& processor) const;
};

/// Oldest first. A Debian build follows the release that it is built from.
std::span<const Release> all_releases();

/// These pass over Debian's builds, and give null if there is none.
const Release* first_release_knowing(const Processor& processor);
const Release* last_release_knowing(const Processor& processor);
const Release* first_release_with(bool Release::* rule);
const Release* last_release_with_soname(int soname);

/// Reads a name as people type it: "6.2", "6.2.4", "ROCm 6.2", "5.7-debian", "7.x". Throws UsageError.
Release parse_release(std::string_view text);

/// The rules for a ROCm version found in a file or a report; runtime_release.h has those for a HIP runtime. One that
/// the table lacks borrows its nearest older neighbour's, marked as assumed. Nothing before 5.0.
std::optional<Release> release_for(RocmVersion version, bool debian = false);

/// Whether the table has a row for it.
bool is_listed_release(RocmVersion version);

/// To follow "rules": "measured", "read from source".
std::string_view to_string(Basis basis);
/// For JSON: "measured", "measured-in-part", "near-build", "source", "assumed".
std::string_view basis_key(Basis basis);

}  // namespace gfxcheck
