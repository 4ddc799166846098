#include "rules/machine/release_support.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "findings/fixes.h"

namespace gfxcheck {
namespace {

std::optional<Finding> doubt_about(const Processor& processor, const Release& release) {
  if (processor.has(kSinceUnconfirmed)) {
    return Finding{.code = Code::RuntimeTooOld,
                   .severity = Severity::Warning,
                   .message = fmt::format("it is not confirmed that ROCm {} knows {}", release.name, processor.name)};
  }
  // As it starts, HIP allocates memory with platform atomics, which it grants to gfx7 only behind an IOMMUv2.
  if (gfx_version(processor).major == 7) {
    return Finding{.code = Code::RuntimeTooNew,
                   .severity = Severity::Warning,
                   .message = fmt::format("ROCm {} lists {}, but HIP needs memory atomics that gfx7 has only as an APU "
                                          "with IOMMUv2 (read from source); it did not start on a virtual one",
                                          release.name, processor.name),
                   .fixes = {other_back_end_fix()}};
  }
  return std::nullopt;
}

Finding lack_of_support(const Processor& processor, const Release& release) {
  const Release* last = last_release_knowing(processor);
  if (last == nullptr) {
    return {.code = Code::RuntimeTooNew,
            .message = fmt::format("no ROCm release from {} on knows {}", all_releases().front().name, processor.name),
            .fixes = {other_back_end_fix()}};
  }
  if (release.has_reached(processor)) {
    const char* verb = release.lists(processor) ? "starts on" : "knows";
    return {.code = Code::RuntimeTooNew,
            .message = fmt::format("ROCm {} no longer {} {}", release.name, verb, processor.name),
            .fixes = {{Action::Downgrade, fmt::format("use AMD's ROCm {}", releases_knowing(processor))}}};
  }
  const bool still_known = all_releases().back().knows(processor);
  const std::string releases =
      still_known ? first_release_knowing(processor)->name + " or later" : releases_knowing(processor);
  const char* doubt = processor.has(kSinceUnconfirmed) ? " (the first release is not confirmed)" : "";
  return {.code = Code::RuntimeTooOld,
          .message = fmt::format("ROCm {} doesn't know {} yet", release.name, processor.name),
          .fixes = {{Action::Upgrade, fmt::format("use ROCm {}{}", releases, doubt)}}};
}

}  // namespace

std::optional<Finding> check_release_support(const TargetId& gpu, const Release& release) {
  const Processor* processor = gpu.info();
  if (processor == nullptr) {
    return Finding{.code = Code::NotChecked,
                   .message = fmt::format("{} is newer than gfxcheck's tables, so which releases know it can't be told",
                                          gpu.processor),
                   .fixes = {{Action::UpgradeGfxcheck, "use a newer gfxcheck"}}};
  }
  if (release.knows(*processor)) return doubt_about(*processor, release);
  Finding finding = lack_of_support(*processor, release);
  finding.symptom = symptom_of(Stage::Init, kHipErrorNoDevice);
  return finding;
}

std::string releases_knowing(const Processor& processor) {
  const Release* first = first_release_knowing(processor);
  const Release* last = last_release_knowing(processor);
  if (first == nullptr) return {};
  return first == last ? first->name : fmt::format("{} to {}", first->name, last->name);
}

size_t gpus_known(const Release& release, const Machine& machine) {
  return std::ranges::count_if(
      machine.gpus, [&](const Gpu& gpu) { return gpu.target.info() != nullptr && release.knows(*gpu.target.info()); });
}

const Release& newest_suitable_release(const Machine& machine, std::optional<int> soname) {
  const auto rank = [&](const Release& release) {
    // The table is in order of age.
    return std::tuple(!release.debian, soname == release.hip_soname(), gpus_known(release, machine), &release);
  };
  return *std::ranges::max_element(all_releases(), {}, rank);
}

}  // namespace gfxcheck
