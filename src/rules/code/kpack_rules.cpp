// AMD's newer packages take the GPU code out of each library and put it in kpack archives, one for each GPU, so that
// only one GPU's code need be installed. For each bundle that it had, the library keeps a key, "lib/libfoo.so#3", and
// HIP looks that up in the first archive that fits the GPU.
#include "rules/code/kpack_rules.h"

#include <fmt/core.h>

#include <map>

#include "rocm/known_libraries.h"
#include "rocm/names/name_tag.h"
#include "rules/code/launch_rules.h"
#include "rules/code/unit_rules.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr Reason kKpackUnread{Code::CodeObjectVersion,
                              "keeps its code in kpack archives, which ROCm {rocm} can't read"};
constexpr Reason kKpackInDoubt{Code::CodeObjectVersion,
                               "keeps its code in kpack archives, which ROCm {rocm} may not read (not confirmed)"};
constexpr Reason kNoArchive{Code::KernelLibraryMissing, "has no kpack archive for {gpu}"};
constexpr Reason kNotInArchive{Code::KernelLibraryMissing, "has no code in the kpack archive for {gpu}"};
constexpr Reason kOptionalEntriesMissing{
    Code::KernelLibraryMissing, "lacks {gpu} in a few of its bundles, which are taken to be {0}'s optional parts"};
constexpr Reason kEntriesHidden{Code::KernelLibraryMissing,
                                "has code for {gpu} in a second kpack archive, where ROCm {rocm} doesn't look"};
constexpr Reason kEntriesMaybeHidden{
    Code::KernelLibraryMissing,
    "has code for {gpu} in a second kpack archive, where ROCm {rocm} may not look (not confirmed)"};
constexpr Reason kOtherGpusEntry{Code::MixedGpus,
                                 "has code for {gpu}, but gets the code chosen for {0}, which is also visible"};

constexpr int kKpackFailure = 200;

class KpackJudge {
 public:
  explicit KpackJudge(const LibraryContext& context)
      : context_(context),
        owner_(context.inventory.files[*context.library().owner]),
        release_(context.situation.release),
        alone_(context.situation) {
    alone_.before.clear();
    alone_.after.clear();
  }

  void judge() {
    if (release_.kpack != Support::Yes && !owner_.contents->is_windows()) report_lack_of_support();
    for (const KpackCandidate& candidate : context_.library().archives) {
      if (candidate.spelling && !name_covers(*candidate.spelling, alone_.gpu)) continue;
      if (!candidate.was_read) return context_.add_unread();
      if (!candidate.file) continue;
      if (!contents_of(*candidate.file).problems.empty()) {
        context_.selected[*candidate.file] = true;
        return;
      }
      add_archive(*candidate.file);
    }
    if (archives_.empty()) return report_no_archive();
    judge_entries();
  }

 private:
  struct Archive {
    FileId file = 0;
    /// The entries that have code for the GPU, by key.
    std::map<std::string_view, const LoadUnit*> entries;
  };

  const FileContents& contents_of(FileId file) const { return *context_.inventory.files[file].contents; }

  void add_archive(FileId file) {
    Archive archive{file};
    for (const LoadUnit& unit : contents_of(file).units) {
      if (has_code_for(unit, alone_)) archive.entries[unit.name] = &unit;
    }
    if (!archive.entries.empty()) archives_.push_back(std::move(archive));
  }

  bool has_archive(const TargetId& gpu) const {
    return std::ranges::any_of(context_.library().archives, [&](const KpackCandidate& candidate) {
      if (candidate.spelling) return name_covers(*candidate.spelling, gpu);
      const auto fits = [&](const LoadUnit& unit) { return has_code_for(unit, {gpu, release_}); };
      return candidate.file && std::ranges::any_of(contents_of(*candidate.file).units, fits);
    });
  }

  const TargetId* first_with_archive(const std::vector<TargetId>& gpus) const {
    return find_where(gpus, [&](const TargetId& gpu) { return has_archive(gpu); });
  }

  std::optional<Symptom> at_launch(int outcome) const {
    if (owner_.contents->is_windows() || release_.kpack == Support::No) return std::nullopt;
    return symptom_of(Stage::Launch, outcome);
  }

  void report_lack_of_support() const {
    const bool certain = release_.kpack == Support::No;
    Finding finding = context_.finding(certain ? kKpackUnread : kKpackInDoubt, {},
                                       {{Action::Install, "use the HIP runtime that was built with it"}});
    finding.severity = certain ? Severity::Error : Severity::Warning;
    if (certain) finding.symptom = symptom_of(Stage::Launch, release_.kpack_unread);
    context_.verdict.faults.push_back({std::move(finding), context_.library().owner});
  }

  void report_no_archive() const {
    std::vector<TargetId> covers;
    for (const KpackCandidate& candidate : context_.library().archives) {
      if (candidate.spelling || !candidate.file) continue;
      for (const LoadUnit& unit : contents_of(*candidate.file).units) {
        for (const CodeObject& object : unit.objects) add_unique(covers, object.target);
      }
    }
    // HIP takes one object for all visible GPUs, so this one is handed another's.
    const bool gets_anothers = first_with_archive(context_.situation.before) != nullptr ||
                               first_with_archive(context_.situation.after) != nullptr;
    Finding gap = context_.gap_finding(kNoArchive);
    gap.symptom = at_launch(gets_anothers ? kSegfault : kKpackFailure);
    context_.add_gap(std::move(gap), std::move(covers));
  }

  void judge_entries() {
    const KpackReference& reference = *owner_.contents->kpack_reference;
    std::vector<std::string> missing;
    std::vector<std::string> hidden;
    const LoadUnit* example = nullptr;
    for (size_t at = 0; at < reference.bundle_indexes.size(); ++at) {
      const std::string key = fmt::format("{}#{}", reference.kernel_name, reference.bundle_indexes[at]);
      const Archive* archive = find_where(archives_, [&](const Archive& each) {
        return each.entries.contains(key) || each.entries.contains(reference.kernel_name);
      });
      if (archive == nullptr) {
        missing.push_back(key);
        continue;
      }
      if (archive != &archives_.front()) hidden.push_back(key);
      example = archive->entries.at(archive->entries.contains(key) ? key : reference.kernel_name);
      context_.verdict.units.emplace_back(archive->file, example);
      const UnitContext in_archive{context_.inventory, alone_, archive->file};
      check_unit(in_archive, *example, context_.verdict.faults);
      if (at < reference.expected.size() && reference.expected[at]) {
        check_registered_names(in_archive, *example, *reference.expected[at], context_.verdict.faults);
      }
    }
    if (!hidden.empty()) report_hidden(hidden);
    if (!missing.empty()) report_missing(missing, reference.bundle_indexes.size());
    if (example != nullptr) judge_other_gpus(*example);
  }

  Finding about_entries(Finding finding, const std::vector<std::string>& keys) const {
    finding.details = {{"archive", context_.inventory.files[archives_.front().file].path},
                       {"missing", join_some(keys, 4)}};
    if (finding.severity == Severity::Error) finding.symptom = at_launch(kKpackFailure);
    return finding;
  }

  void report_hidden(const std::vector<std::string>& keys) const {
    if (release_.kpack_tries_every_archive == Support::Yes) return;
    const bool certain = release_.kpack_tries_every_archive == Support::No;
    Finding finding =
        context_.finding(certain ? kEntriesHidden : kEntriesMaybeHidden, {},
                         {{Action::Upgrade, "use a later ROCm, whose HIP tries every archive that fits"},
                          {Action::Workaround, "move the first archive away, if the second has all that you need"}});
    finding.severity = certain ? Severity::Error : Severity::Warning;
    context_.add(about_entries(std::move(finding), keys));
  }

  void report_missing(const std::vector<std::string>& keys, size_t total) const {
    // A key is only a number, so which parts are missing can't be told. Optional ones are a few among hundreds.
    const KnownLibrary* known = context_.library().known;
    if (known != nullptr && known->has_optional_bundles && keys.size() * 2 < total) {
      Finding finding = context_.finding(kOptionalEntriesMissing, {context_.name()});
      finding.severity = Severity::Warning;
      finding.lost_part = context_.name() + "'s optional parts";
      finding = about_entries(std::move(finding), keys);
      finding.details.push_back({"lost", fmt::format("the kernels of {} of its {}; parts that are built for Instinct "
                                                     "cards only, such as MSLK, are left out like this",
                                                     keys.size(), counted(total, "bundle"))});
      return context_.add_absence(std::move(finding));
    }
    const bool whole = keys.size() == total;
    Finding finding =
        context_.finding(whole ? kNotInArchive : kKpackEntriesMissing, {}, context_.device_package_fixes());
    finding.fixes.push_back({Action::Install, "install the library and its device package from the same build"});
    // Libraries share archives, so one that is wholly absent was not built for this GPU.
    if (whole) return context_.add_gap(about_entries(std::move(finding), keys));
    context_.add_absence(about_entries(std::move(finding), keys));
  }

  /// The object that is chosen for the first GPU with an archive goes to all of them.
  void judge_other_gpus(const LoadUnit& entry) const {
    const TargetId* first = first_with_archive(context_.situation.before);
    if (first == nullptr || owner_.contents->is_windows()) return;
    const bool shared = std::ranges::any_of(entry.objects, [&](const CodeObject& object) {
      return name_covers(object.target, *first) && name_covers(object.target, alone_.gpu);
    });
    if (shared) return;
    Finding finding = context_.finding(kOtherGpusEntry, {short_name(*first)});
    finding.symptom = at_launch(kSegfault);
    context_.add(std::move(finding));
  }

  const LibraryContext& context_;
  const InventoryFile& owner_;
  const Release& release_;
  /// Without the other GPUs, which matter in another way here than for a fat binary.
  Situation alone_;
  /// Those that fit the GPU, in the order of search.
  std::vector<Archive> archives_;
};

}  // namespace

void check_kpack_archives(const LibraryContext& context) { KpackJudge(context).judge(); }

}  // namespace gfxcheck
