#include "rules/code/tensile_rules.h"

#include <fmt/core.h>

#include "rocm/known_libraries.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr Reason kNoTensileFiles{Code::KernelLibraryMissing, "has no {0} kernel files for {gpu}"};
constexpr Reason kSideFileUnloadable{Code::KernelLibraryMissing, "can't be loaded, and {0} needs it on {gpu}"};

std::optional<Symptom> tensile_symptom(const LibraryContext& context, const KernelSet& set) {
  const KnownLibrary* known = context.library().known;
  if (known == nullptr) return std::nullopt;
  const std::string_view prefix = known->tensile.error_prefix;
  if (!known->tensile.is_rocblas) {
    return Symptom{.text =
                       fmt::format("\"{}: Cannot read .../{}\"; its calls then fail", prefix, set.index_path.name())};
  }
  if (set.has_index) {
    return Symptom{.text = fmt::format("\"rocBLAS warning: No paths matched .../*{}*co\"; its calls then fail",
                                       context.situation.gpu.processor)};
  }
  return Symptom{.crash = true,
                 .text = fmt::format(
                     "an abort with \"{}: Cannot read .../TensileLibrary.dat\", which names the wrong file", prefix)};
}

/// Debian's patched rocBLAS takes a related processor's files.
TargetId gpu_as_library_sees_it(const LibraryContext& context) {
  const KernelLibrary& library = context.library();
  TargetId gpu = context.situation.gpu;
  const Processor* processor = gpu.info();
  const bool patched =
      context.situation.release.processor_fallback && library.known != nullptr && library.known->tensile.is_rocblas;
  if (patched && processor != nullptr && !processor->safe_stand_in.empty() && !has(library.covered, gpu.processor)) {
    gpu.processor = processor->safe_stand_in;
  }
  return gpu;
}

/// Whether it holds what it should, or has a problem of another kind than damage, which is reported as such.
bool is_usable(const FileContents& contents) {
  const auto not_damage = [](const Problem& problem) { return problem.kind != Problem::Kind::Corrupt; };
  return contents.tensile_index || !contents.units.empty() || std::ranges::any_of(contents.problems, not_damage);
}

void check_side_file(const LibraryContext& context, const SideFile& side, const TargetId& gpu) {
  if (side.state == SideFile::State::Skipped) return;
  if (side.file) {
    context.selected[*side.file] = true;
    if (is_usable(*context.inventory.files[*side.file].contents)) return;
  }
  const Reason* reason = &kSideFileUnloadable;
  if (side.state == SideFile::State::Missing) reason = &kSideFileMissing;
  if (side.state == SideFile::State::ForOtherXnack) reason = &kSideFileForOtherXnack;
  Finding finding = context.finding(
      *reason, {context.name()},
      {{Action::Install, fmt::format("reinstall {}, with all of its files for {}", context.name(), short_name(gpu))}});
  finding.paths = {side.path};
  finding.symptom = Symptom{.stage = Stage::Launch, .text = "the first call that needs it fails; other calls work"};
  context.add_absence(std::move(finding));
}

/// An index that all processors share says nothing of one, until some file of that one's is there.
bool serves(const KernelSet& set, const TargetId& gpu) {
  if (!set.has_index || !set.shared_index) return set.has_index;
  return std::ranges::any_of(set.files, [&](const SideFile& file) {
    return file.state != SideFile::State::Missing && contains(file.path.name(), gpu.processor);
  });
}

}  // namespace

void check_tensile_files(const LibraryContext& context) {
  const KernelLibrary& library = context.library();
  if (library.unused) return;
  const TargetId gpu = gpu_as_library_sees_it(context);
  const auto found = library.sets.find(kernel_set_key(gpu));
  if (found == library.sets.end()) {
    if (has(library.covered, gpu.processor)) return context.add_unread();
    return context.add_gap(context.gap_finding(kNoTensileFiles, {context.name()}));
  }
  const KernelSet& set = found->second;
  if (!serves(set, gpu)) {
    Finding gap = context.gap_finding(kNoTensileFiles, {context.name()});
    gap.symptom = tensile_symptom(context, set);
    if (!set.has_index) gap.details.push_back({"it wants", std::string(set.index_path.name())});
    return context.add_gap(std::move(gap));
  }
  for (const SideFile& file : set.files) check_side_file(context, file, gpu);
}

}  // namespace gfxcheck
