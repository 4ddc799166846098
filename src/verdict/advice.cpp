#include "verdict/advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "findings/fixes.h"
#include "rocm/compatibility.h"
#include "rocm/override.h"
#include "rocm/release_ranges.h"
#include "rules/code/need_rules.h"
#include "rules/machine/override_rules.h"
#include "support/ranges.h"
#include "support/text.h"
#include "verdict/second_check.h"

namespace gfxcheck {
namespace {

bool is_about_target(Code code) {
  return code == Code::TargetMissing || code == Code::KernelLibraryMissing || code == Code::RuntimeTooOld;
}

TargetId in_other_xnack_mode(TargetId gpu) {
  if (gpu.xnack != Feature::Any) gpu.xnack = gpu.xnack == Feature::On ? Feature::Off : Feature::On;
  return gpu;
}

bool fails(const Fault& fault) { return verdict_of(fault.finding) != Verdict::Pass; }

/// What tells a fault from the others, whatever the release.
std::pair<Code, ShownPath> place_of(const Fault& fault) {
  return {fault.finding.code, fault.finding.paths.empty() ? ShownPath() : fault.finding.paths.front()};
}

/// Works out a piece of advice when the first finding asks for it, since each costs a whole check.
template <class Advice>
class Once {
 public:
  template <class WorkOut>
  const Advice& get(WorkOut work_out) {
    if (!is_known_) advice_ = work_out();
    is_known_ = true;
    return advice_;
  }

 private:
  bool is_known_ = false;
  Advice advice_;
};

class Adviser {
 public:
  Adviser(const Inventory& inventory, const Question& question, const GpuCase& which, const std::vector<Fault>& faults)
      : inventory_(inventory),
        which_(which),
        gpu_(which.gpu()),
        faults_(faults),
        overrides_only_(question.advice == Question::Advice::OverridesOnly),
        second_check_(inventory, question, which) {}

  void advise(Finding& finding) {
    if (finding.exemption || finding.severity == Severity::Note) return;
    if (is_about_target(finding.code) || finding.code == Code::FeatureMismatch) withdraw_harmful_fixes(finding);
    std::vector<Fix> fixes = overrides_only_ ? std::vector<Fix>() : fixes_for(finding);
    if (finding.severity == Severity::Error && is_about_target(finding.code)) advise_on_override(finding, fixes);
    if (finding.severity == Severity::Error && finding.code == Code::RuntimeTooOld) mention_rebuild(finding);
    finding.fixes.insert(finding.fixes.begin(), fixes.begin(), fixes.end());
  }

 private:
  /// Code for the processor that a harmful override names would load, and then hang the machine.
  void withdraw_harmful_fixes(Finding& finding) const {
    const Processor* physical = gpu_.physical.target.info();
    const Processor* posed_as = gpu_.reported.info();
    if (physical == nullptr || posed_as == nullptr || !is_overridden(gpu_)) return;
    if (override_risk(*physical, *posed_as) != OverrideRisk::Harmful) return;
    std::erase_if(finding.fixes,
                  [](const Fix& fix) { return fix.action == Action::Rebuild || fix.action == Action::Install; });
    finding.details.push_back(
        {kNotAFix, fmt::format("code for {}: the GPU is a {}, which can't run it", posed_as->name, physical->name)});
  }

  std::vector<Fix> fixes_for(const Finding& finding) {
    if (finding.code == Code::CodeObjectVersion) return upgrade(finding);
    if (finding.severity != Severity::Error) return {};
    switch (finding.code) {
      case Code::InvalidCodeObject: return upgrade(finding);
      case Code::MixedGpus: return hiding_.get([&] { return hide_gpus_that_fail(); });
      case Code::TargetMissing: return hiding_.get([&] { return hide_gpus_that_fail(); });
      case Code::FeatureMismatch:
      case Code::KernelLibraryMissing: return xnack_.get([&] { return other_xnack_mode(); });
      default: return {};
    }
  }

  /// Spares a second reading of the inputs where the first shows that this target has no code either.
  bool may_have_code(const TargetId& gpu) const {
    const auto fits = [&](const TargetId& code) { return runs_on(code, gpu, which_.release); };
    return std::ranges::none_of(faults_, [&](const Fault& fault) {
      return fault.is_gap && fails(fault) && std::ranges::none_of(fault.built_for, fits);
    });
  }

  /// Whether the release ends the finding, and breaks nothing that works now.
  bool is_cured_by(const Release& release, const Finding& finding) {
    const auto [known, is_new] = faults_by_release_.try_emplace(&release);
    if (is_new) known->second = second_check_.faults_under(release);
    if (!known->second) return false;
    return std::ranges::none_of(*known->second, [&](const Fault& fault) {
      const auto [code, path] = place_of(fault);
      const bool remains = (code == finding.code || code == Code::CodeObjectVersion) && has(finding.paths, path);
      const auto is_same = [&](const Fault& now) { return place_of(now) == place_of(fault); };
      // A file that can't be unpacked today may have other faults to show, which are no reason to stay.
      const bool is_new_fault = fails(fault) && std::ranges::none_of(faults_, is_same) &&
                                (code == Code::HostLibraryMissing || !has(finding.paths, path));
      return remains || is_new_fault;
    });
  }

  std::vector<Fix> upgrade(const Finding& finding) {
    std::vector<std::string> names;
    bool is_later = false;
    for (const Release& release : all_releases()) {
      const bool is_cure = is_later && !release.processor_fallback && is_cured_by(release, finding);
      // Debian's build is worth naming only where AMD's own of that release won't do.
      if (is_cure && !has(names, to_string(release.version))) names.push_back(release.name);
      is_later = is_later || release.name == which_.release.name || release.version > which_.release.version;
    }
    if (names.empty()) return {};
    return {{Action::Upgrade, "use ROCm " + release_ranges(names)}};
  }

  void mention_rebuild(Finding& finding) const {
    const Processor* processor = gpu_.reported.info();
    const auto soname = needed_hip_soname(inventory_);
    const Release* first = processor != nullptr ? first_release_knowing(*processor) : nullptr;
    if (first == nullptr || !soname || *soname >= first->hip_soname() || finding.fixes.empty()) return;
    finding.fixes[0].text +=
        fmt::format(", with a build of these files for that release (they need libamdhip64.so.{})", *soname);
  }

  static VariableChanges showing_only(const std::vector<VisibleGpu>& gpus) {
    return {{std::string(kHipListVariable), hip_list_for(gpus)}};
  }

  std::vector<Fix> hide_gpus_that_fail() const {
    if (which_.visible.size() < 2) return {};
    std::vector<VisibleGpu> working = which_.visible;
    std::erase_if(working,
                  [&](const VisibleGpu& gpu) { return !second_check_.passes(gpu.physical, showing_only({gpu})); });
    if (working.empty()) return {};
    const bool this_one_works = has_node(working, gpu_.physical.node);
    const VariableChanges together = showing_only(working);
    const bool work_together = std::ranges::all_of(
        working, [&](const VisibleGpu& gpu) { return second_check_.passes(gpu.physical, together); });
    if (!work_together) working = {this_one_works ? gpu_ : working.front()};
    return {hide_gpus_fix(this_one_works ? "the other GPU" : "this GPU if you don't use it", hip_list_for(working))};
  }

  static bool has_node(const std::vector<VisibleGpu>& gpus, int node) {
    return std::ranges::any_of(gpus, [&](const VisibleGpu& gpu) { return gpu.physical.node == node; });
  }

  std::vector<Fix> other_xnack_mode() const {
    const TargetId other = in_other_xnack_mode(gpu_.reported);
    if (other == gpu_.reported || !may_have_code(other)) return {};
    const bool turns_on = other.xnack == Feature::On;
    const char* value = turns_on ? "1" : "0";
    if (!second_check_.passes(gpu_.physical, {{std::string(kXnackVariable), value}})) return {};
    Fix fix = set_variable_fix(kXnackVariable, value);
    if (turns_on) fix.text += ", if the kernel driver allows it for this GPU";
    return {fix};
  }

  bool fails_on_windows() const {
    return std::ranges::any_of(faults_, [&](const Fault& fault) {
      return fault.file && inventory_.files[*fault.file].contents->is_windows();
    });
  }

  void advise_on_override(Finding& finding, std::vector<Fix>& fixes) {
    const bool has_no_effect = which_.machine.wsl || fails_on_windows();
    const std::optional<Fix> fix = has_no_effect ? std::nullopt : override_.get([&] { return working_override(); });
    if (fix) {
      // A risky way round goes after the proper fix.
      (fix->risk == OverrideRisk::Risky ? finding.fixes : fixes).push_back(*fix);
      return;
    }
    const std::string why = has_no_effect ? "it does nothing on Windows or WSL" : why_no_override_helps();
    if (finding.code == Code::TargetMissing && !why.empty()) {
      finding.details.push_back({kNotAFix, fmt::format("{}: {}", kOverrideVariable, why)});
    }
  }

  /// Empty if some of the code is of a kindred processor, so that the instruction set isn't the reason.
  std::string why_no_override_helps() const {
    const Processor* physical = gpu_.physical.target.info();
    std::vector<std::string> others;
    for (const Fault& fault : faults_) {
      if (physical == nullptr || fault.finding.code != Code::TargetMissing) continue;
      for (const TargetId& target : fault.built_for) {
        if (target.info() == nullptr) continue;
        if (override_risk(*physical, *target.info()) != OverrideRisk::Harmful) return {};
        add_unique(others, target.processor);
      }
    }
    if (others.empty()) return {};
    if (others.size() > 1)
      return fmt::format("none of the targets that it was built for has the instruction set of {}", physical->name);
    return fmt::format("{} and {} are different instruction sets", others[0], physical->name);
  }

  std::optional<Fix> working_override() const {
    const TargetId& physical = gpu_.physical.target;
    if (gpu_.override_variable && is_overridden(gpu_) && may_have_code(physical) &&
        second_check_.passes(gpu_.physical, {{gpu_.override_variable->name, std::nullopt}})) {
      return Fix{Action::Environment, fmt::format("unset {}: there is code for the GPU as it really is, {}",
                                                  gpu_.override_variable->name, physical.processor)};
    }
    if (physical.info() == nullptr) return std::nullopt;
    for (const Processor* candidate : override_candidates(*physical.info())) {
      if (overrides_only_ && override_risk(*physical.info(), *candidate) != OverrideRisk::Safe) continue;
      if (!may_have_code(posing_as(gpu_.reported, *candidate))) continue;
      if (auto fix = way_to_pose_as(*candidate)) return fix;
    }
    return std::nullopt;
  }

  /// The plain variable applies to every GPU. Where that harms another, or stops the runtime, the variable for this
  /// GPU's node alone may do, or either with the other GPUs hidden.
  std::optional<Fix> way_to_pose_as(const Processor& posed_as) const {
    const std::string value = to_string(gfx_version(posed_as));
    const std::array names{std::string(kOverrideVariable), per_node_override_variable(gpu_.runtime_node)};
    for (const bool hides_others : {false, true}) {
      for (const std::string& name : names) {
        VariableChanges changes{{name, value}};
        std::vector<VisibleGpu> alike = second_check_.visible_after(changes);
        const size_t others = std::erase_if(alike, [&](const VisibleGpu& each) {
          return each.physical.target.processor != gpu_.physical.target.processor ||
                 each.reported.processor != posed_as.name;
        });
        if (alike.empty()) continue;
        if (hides_others) changes.merge(showing_only(alike));
        if (!second_check_.passes(gpu_.physical, changes)) {
          // With no other GPU in the way, the remaining ways come to the same.
          if (others == 0) return std::nullopt;
          continue;
        }
        Fix fix = override_fix(*gpu_.physical.target.info(), posed_as, name);
        if (hides_others) {
          fix.text += fmt::format(", only together with {}={}, which hides the other GPUs", kHipListVariable,
                                  hip_list_for(alike));
        }
        return fix;
      }
    }
    return std::nullopt;
  }

  const Inventory& inventory_;
  const GpuCase& which_;
  const VisibleGpu& gpu_;
  const std::vector<Fault>& faults_;
  bool overrides_only_;
  SecondCheck second_check_;
  std::map<const Release*, std::optional<std::vector<Fault>>> faults_by_release_;
  Once<std::vector<Fix>> hiding_;
  Once<std::vector<Fix>> xnack_;
  Once<std::optional<Fix>> override_;
};

}  // namespace

void add_advice(const Inventory& inventory, const Question& question, const GpuCase& which,
                const std::vector<Fault>& faults, std::vector<Finding>& findings) {
  Adviser adviser(inventory, question, which, faults);
  for (Finding& finding : findings) adviser.advise(finding);
}

std::vector<TargetId> targets_for_advice(const TargetId& gpu) {
  std::vector<TargetId> targets{in_other_xnack_mode(gpu)};
  if (gpu.info() == nullptr) return targets;
  for (const Processor* candidate : override_candidates(*gpu.info())) targets.push_back(posing_as(gpu, *candidate));
  return targets;
}

}  // namespace gfxcheck
