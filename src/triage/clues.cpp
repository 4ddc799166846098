#include "triage/clues.h"

#include <fmt/core.h>

#include <algorithm>

#include "rocm/compatibility.h"
#include "rocm/override.h"
#include "rocm/rocm_library.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck::triage {
namespace {

using enum Bearing;

constexpr unsigned kLoadFailure = kNoCode | kNoKernelFiles;
/// The failures in which HIP may have met missing code without saying so.
constexpr unsigned kSilentFailure = kCrash | kUntold;

constinit const Pattern kHipSoname{R"(libamdhip64\.so\.\d)"};
constinit const Pattern kOpenCall{R"( (hipmoduleload\w*|hiplaunchkernel) \( 0x)"};

bool is_before_vega(const ReportedGpu& gpu) { return gpu.info() != nullptr && gfx_version(*gpu.info()).major < 9; }

Place second_hip_soname(const std::vector<Line>& lines) {
  std::string_view first;
  for (const Line& line : lines) {
    for (const auto& match : kHipSoname.find_all(line.folded)) {
      if (first.empty()) first = match[0];
      if (match[0] != first) return place_of(line, match[0]);
    }
  }
  return {};
}

class ClueFinder {
 public:
  explicit ClueFinder(const Facts& facts) : facts_(facts), machine_(facts.machine), gpu_(facts.gpu()) {}

  std::vector<Clue> find() && {
    if (facts_.shows(kSettled)) return {};
    from_override();
    if (facts_.deciding == nullptr) return std::move(clues_);
    from_what_helped();
    from_wheels();
    from_visibility();
    from_release();
    from_other_gpus();
    from_build();
    from_features();
    from_log();
    from_surroundings();
    from_own_output();
    return std::move(clues_);
  }

 private:
  void add(Code code, Bearing bearing, std::string reason, Place place = {}) {
    clues_.push_back({code, bearing, std::move(reason), place});
  }

  Bearing proves_if(bool certain) const {
    return certain && !machine_.doubtful && !machine_.only_disguised ? Proves : Suggests;
  }

  void from_override() {
    const ReportedVariable* variable = facts_.variable(kFoldedOverride);
    if (variable != nullptr && facts_.has(Mark::Windows) && !facts_.has(Mark::Wsl)) return;
    const bool is_unread = facts_.has(Mark::OverrideSpokenOf) && facts_.posed_as() == nullptr;
    if (is_unread && facts_.override_works() && facts_.shows(kGpuFault)) {
      add(BadOverride, Allows, "the reporter speaks of an override", facts_.marks.at(Mark::OverrideSpokenOf));
    }
    if (variable != nullptr && !parse_override(variable->value)) {
      const bool ignored = variable->value.empty() && facts_.rules && facts_.rules->ignores_empty_override;
      if (ignored || !facts_.shows(kNoGpu | kSilentFailure | kCallFailed)) return;
      return add(BadOverride, facts_.shows(kNoGpu) ? Proves : Suggests,
                 "HSA_OVERRIDE_GFX_VERSION is not three numbers, which leaves the runtime with no GPU",
                 variable->place);
    }
    const Processor* posed_as = facts_.posed_as();
    if (posed_as == nullptr && facts_.shows(kGpuFault) && gpu_ != nullptr && runs_only_by_risky_override(*gpu_)) {
      add(BadOverride, Allows,
          fmt::format("published builds usually leave out {}, so an override may be set", gpu_->target.processor),
          gpu_->place);
    }
    if (posed_as == nullptr || facts_.shows(kHostLink | kCompile)) return;
    const Place place = variable != nullptr ? variable->place : machine_.disguise->place;
    const bool is_unknown = gpu_ == nullptr || machine_.only_disguised;
    if (is_unknown && facts_.shows(kGpuFault | kCrash | kNoCode)) {
      add(BadOverride, Allows, "an override is set, and the text doesn't name the real GPU", place);
    }
    for (const ReportedGpu& gpu : machine_.gpus) judge_override(gpu, *posed_as, place);
    if (machine_.cpu_graphics && facts_.shows(kNoGpu)) judge_override(*machine_.cpu_graphics, *posed_as, place);
  }

  bool uses_published_build() const { return facts_.has(Mark::PublishedBuild) && !facts_.has(Mark::BuiltFromSource); }

  bool runs_only_by_risky_override(const ReportedGpu& gpu) const {
    if (gpu.info() == nullptr || is_usually_built(gpu.target.processor) || is_before_vega(gpu)) return false;
    return uses_published_build() && facts_.override_works() && !is_usually_built(gpu.info()->safe_stand_in);
  }

  void judge_override(const ReportedGpu& gpu, const Processor& posed_as, Place place) {
    if (gpu.info() == nullptr) return;
    const OverrideRisk risk = override_risk(*gpu.info(), posed_as);
    const bool other_major = gfx_version(*gpu.info()).major != gfx_version(posed_as).major;
    if (other_major && facts_.shows(kNoGpu) && facts_.rules && facts_.rules->override_keeps_major) {
      add(BadOverride, proves_if(gpu.listed || &gpu == gpu_),
          fmt::format("the override applies to the {} too, and ROCm {} then finds no GPU at all", gpu.target.processor,
                      facts_.rules->name),
          place);
    } else if (risk == OverrideRisk::Harmful) {
      // Either the other processor's code ran, or the GPU's own code was passed over.
      const bool did_harm = &gpu == gpu_ && (facts_.shows(kGpuFault) || (facts_.shows(kNoCode) && build_covers(gpu)));
      add(BadOverride, facts_.shows(kNoGpu) && facts_.deciding->printed ? Allows : proves_if(did_harm),
          fmt::format("the override makes the {} pose as {}, whose code it can't run", gpu.target.processor,
                      posed_as.name),
          place);
    } else if (risk == OverrideRisk::Risky && facts_.deciding != nullptr && facts_.shows(kGpuFault | kCrash)) {
      add(BadOverride, Suggests,
          fmt::format("the override makes the {} pose as {}; {}", gpu.target.processor, posed_as.name,
                      kRiskyOverrideReason),
          place);
    }
  }

  void from_what_helped() {
    for (const ReportedVariable& variable : facts_.variables) {
      if (!variable.helped || facts_.shows(kHostLink | kCompile)) continue;
      if (variable.name.ends_with("_visible_devices")) {
        add(MixedGpus, Suggests, "it works once a variable hides some GPUs", variable.place);
      } else if (variable.name == "hsa_xnack") {
        add(FeatureMismatch, Suggests, "it works with another xnack setting", variable.place);
      } else if (facts_.shows(kNoCode | kSilentFailure)) {
        add(TargetMissing, Suggests, "it works once the GPU poses as another", variable.place);
      }
    }
  }

  void from_wheels() {
    if (facts_.has(Mark::CudaOrCpuTorch) && facts_.shows(kNoGpu | kUntold)) {
      const bool names_rocm_wheel = facts_.release && facts_.release->bundled;
      add(NoGpuCode, names_rocm_wheel ? Suggests : Proves, "the PyTorch in use is a CUDA or CPU build",
          facts_.marks.at(Mark::CudaOrCpuTorch));
    }
    const bool may_be_split =
        facts_.has(Mark::MultiArchWheels) || (facts_.rules && facts_.rules->packages_split_by_gpu);
    if (!may_be_split && facts_.rules && facts_.shows(kNoCode)) {
      add(KernelLibraryMissing, Excludes, fmt::format("ROCm {} has no device packages", facts_.rules->name));
    } else if (may_be_split && facts_.shows(kNoCode)) {
      add(KernelLibraryMissing, facts_.has(Mark::MultiArchWheels) ? Suggests : Allows,
          "AMD's multi-arch builds keep each GPU's kernels in a device package, which may not be installed",
          facts_.has(Mark::MultiArchWheels) ? facts_.marks.at(Mark::MultiArchWheels) : facts_.release->place);
    }
  }

  void from_visibility() {
    const ReportedVariable* filter = filter_that_hides_all(facts_);
    if (filter == nullptr) return;
    const bool names_a_gpu = filter->value != "-1" && !filter->value.empty();
    // Not every release takes an empty list for one that hides all.
    add(NoDeviceAccess, facts_.shows(kNoGpu) && !filter->value.empty() ? Proves : Suggests,
        names_a_gpu ? "ROCR_VISIBLE_DEVICES leaves one GPU, numbered 0, and a second filter asks for another"
                    : "a *_VISIBLE_DEVICES variable hides every GPU",
        filter->place);
  }

  void from_release() {
    if (gpu_ == nullptr || gpu_->info() == nullptr || !facts_.shows(kNoGpu | kSilentFailure | kLoadFailure)) return;
    if (const ReportedGpu* old = facts_.shows(kNoGpu) ? gpu_that_stops_hip(facts_) : nullptr) {
      return add(
          RuntimeTooNew, proves_if(facts_.rules.has_value()),
          fmt::format("newer releases of ROCm don't start at all in a machine that holds a {}", old->target.processor),
          old->place);
    }
    // What the oldest release in the table doesn't know yet, an older one doesn't either.
    const Release& release = facts_.rules ? *facts_.rules : all_releases().front();
    const Processor& processor = facts_.posed_as() != nullptr ? *facts_.posed_as() : *gpu_->info();
    const bool too_new = release.has_reached(processor) || first_release_knowing(processor) == nullptr;
    if (facts_.release && !release.knows(processor) && (facts_.rules || !too_new)) {
      add(too_new ? RuntimeTooNew : RuntimeTooOld, proves_if(facts_.shows(kNoGpu)),
          fmt::format("ROCm {} doesn't know {}", facts_.release->name, processor.name), facts_.release->place);
    } else if (is_before_vega(*gpu_) && facts_.shows(kNoGpu | kUntold) && !has_account_of(NoDeviceAccess)) {
      const bool is_early_release = facts_.release && !facts_.rules;
      add(RuntimeTooNew, is_early_release ? Allows : Suggests, "ROCm has been dropping the GPUs before Vega",
          gpu_->place);
      add(PcieAtomics, Suggests, "the driver skips a GPU before Vega if its slot has no PCIe atomics", gpu_->place);
    } else if (facts_.rules && facts_.shows(kNoGpu) && facts_.override_works()) {
      add(RuntimeTooOld, Weakens, fmt::format("ROCm {} knows {}", facts_.release->name, processor.name));
    }
  }

  bool has_account_of(Code code) const {
    return std::ranges::any_of(facts_.messages, [&](const Message& message) {
      // The driver also refuses a process when it has taken no GPU.
      return message.causes.size() == 1 && has(message.causes, code) && message.signature->name != "device-refuses";
    });
  }

  bool build_covers(const ReportedGpu& gpu) const {
    return std::ranges::any_of(
        facts_.build.targets, [&](const TargetId& code) { return relation_of(code, gpu.target) >= Relation::Generic; });
  }

  void from_other_gpus() {
    if (!facts_.shows(kLoadFailure | kSilentFailure | kCallFailed)) return;
    if (machine_.gpus.size() > 1) return from_second_gpu(machine_.gpus[1]);
    if (gpu_ != nullptr && gpu_->target.processor == "gfx1036") {
      add(MixedGpus, Suggests, "gfx1036 is the small GPU in a desktop CPU, which usually sits beside a card",
          gpu_->place);
    } else if (gpu_ != nullptr && gpu_->blamed && !gpu_->named && machine_.other_in_field) {
      add(MixedGpus, Suggests, "the error names another GPU than the report does", machine_.other_in_field->place);
    } else if (gpu_ != nullptr && gpu_->named && (gpu_->blamed || (gpu_->integrated() && !machine_.others_named))) {
      add(MixedGpus, Excludes, "the GPU that fails is the one that the reporter means to use");
    } else if (facts_.filters_gpus()) {
      add(MixedGpus, Weakens, "a variable already hides some GPUs");
    } else if (facts_.has(Mark::IntegratedGpu)) {
      add(MixedGpus, Suggests, "the machine has integrated graphics too", facts_.marks.at(Mark::IntegratedGpu));
    } else if (machine_.cpu_graphics && facts_.shows(kNoCode | kCrash)) {
      add(MixedGpus, Allows, "the CPU has graphics of its own, unless they are switched off",
          machine_.cpu_graphics->place);
    } else if (gpu_ != nullptr && (gpu_->listed || !is_usually_built(gpu_->target.processor))) {
      add(MixedGpus, gpu_->listed && !machine_.others_named ? Excludes : Weakens, "the text shows no second GPU");
    }
  }

  void from_second_gpu(const ReportedGpu& second) {
    const std::string beside =
        fmt::format("{} is in the machine beside {}", second.target.processor, gpu_->target.processor);
    if (gpu_->blamed && !second.blamed && second.integrated()) return;
    if (facts_.deciding->signature->name == "program-isa" && build_covers(second)) {
      add(MixedGpus, proves_if(true), beside + ", and its code was given to the other", second.place);
    } else if (second.blamed && !gpu_->blamed) {
      add(MixedGpus, proves_if(second.integrated() && facts_.shows(kLoadFailure)),
          beside + ", and it is the one that the error names", second.place);
    } else if (facts_.filters_gpus() || gpu_->blamed) {
      add(MixedGpus, Allows, beside, second.place);
    } else if (build_covers(*gpu_) && !build_covers(second)) {
      add(MixedGpus, proves_if(facts_.shows(kNoCode)), beside + ", and the build has no code for it", second.place);
    } else {
      add(MixedGpus, Suggests, beside + ", and the build may have code for only one of them", second.place);
    }
  }

  // As the runtime sees it.
  TargetId reported_target() const {
    const Processor* posed_as = facts_.posed_as();
    return posed_as != nullptr && facts_.override_works() ? posing_as(gpu_->target, *posed_as) : gpu_->target;
  }

  void from_build() {
    // A library that can't read a file lacks it, wherever else the file may lie.
    const bool names_file = facts_.shows(kNoKernelFiles) && contains(facts_.deciding->place.line->folded, ".dat");
    if (gpu_ != nullptr && facts_.shows(kNoKernelFiles) && !names_file && facts_.build.printed && build_covers(*gpu_)) {
      add(KernelLibraryMissing, Weakens, fmt::format("the program lists {} among its own", gpu_->target.processor));
    }
    if (gpu_ == nullptr || !facts_.shows(kNoCode | kSilentFailure)) return;
    const TargetId gpu = reported_target();
    const ReportedBuild& build = facts_.build;
    const auto related = [&](Relation relation) {
      return find_where(build.targets, [&](const TargetId& code) { return relation_of(code, gpu) == relation; });
    };
    if (build.targets.empty()) return from_usual_builds(gpu);
    if (const TargetId* code = related(Relation::Same)) {
      const auto fits = [&](const TargetId& one) {
        return one.processor == gpu.processor && features_fit(one, with_usual_features(gpu));
      };
      const bool settled = build.printed || facts_.variable("hsa_xnack") == nullptr;
      if (settled && std::ranges::none_of(build.targets, fits)) {
        add(FeatureMismatch, proves_if(facts_.shows(kNoCode) && build.printed),
            fmt::format("the code is for {}, and the GPU is {}", to_string(*code), to_string(with_usual_features(gpu))),
            build.place);
      }
    } else if (const TargetId* generic = related(Relation::Generic)) {
      if (facts_.rules && facts_.rules->generic_targets) return;
      add(CodeObjectVersion, proves_if(facts_.shows(kNoCode) && (facts_.rules || build.printed)),
          fmt::format("the code is for {}, and older runtimes don't take generic targets", generic->processor),
          build.place);
    } else {
      std::vector<std::string> names;
      for (const TargetId& code : build.targets) add_unique(names, code.processor);
      const bool serves_another =
          std::ranges::any_of(machine_.gpus, [&](const ReportedGpu& one) { return &one != gpu_ && build_covers(one); });
      add(TargetMissing, proves_if(facts_.shows(kNoCode) && !serves_another),
          fmt::format("the build is for {}, and not for {}", join_some(names, 6), gpu.processor), build.place);
    }
  }

  void from_usual_builds(const TargetId& gpu) {
    if (is_usually_built(gpu.processor) || !facts_.shows(kNoCode | kCrash)) return;
    // Where a second GPU or a missing archive may be to blame instead, what is usual proves nothing.
    const Causes& causes = facts_.deciding->causes;
    const bool says_no_entry = has(causes, FeatureMismatch) && !has(causes, KernelLibraryMissing);
    const bool has_rival = std::ranges::any_of(
        clues_, [](const Clue& clue) { return clue.bearing <= Suggests && clue.code != TargetMissing; });
    add(TargetMissing,
        proves_if(uses_published_build() && says_no_entry && !has_rival && !lacks_device_package(facts_)),
        fmt::format("published builds usually leave out {}", gpu.processor), gpu_->place);
  }

  void from_features() {
    if (!facts_.shows(kNoCode | kUntold)) return;
    const Release* rules = facts_.rules ? &*facts_.rules : nullptr;
    if (rules != nullptr && rules->generic_targets && rules->compressed_v3 == Support::Yes) {
      // An object that was chosen and then refused may still be too old.
      add(CodeObjectVersion, has(facts_.deciding->causes, InvalidCodeObject) ? Weakens : Excludes,
          fmt::format("ROCm {} reads generic targets and compressed bundles", rules->name));
    } else if (facts_.deciding != nullptr && is_rocm_library(base_name(facts_.deciding->subject))) {
      add(CodeObjectVersion, Excludes, "ROCm's own libraries are built for its runtime");
    } else if (facts_.has(Mark::BuiltByItsRocm) && !facts_.has(Mark::PublishedBuild)) {
      add(CodeObjectVersion, Excludes, "a release's compiler writes what its runtime reads");
    } else if (facts_.release && facts_.release->bundled && !facts_.release->second) {
      add(CodeObjectVersion, Excludes, "a wheel brings the runtime that its code was built for");
    }
    if (gpu_ == nullptr || gpu_->info() == nullptr) return;
    const ReportedVariable* xnack = facts_.variable("hsa_xnack");
    if (!gpu_->info()->has(kXnack) && !gpu_->info()->has(kSramecc)) {
      add(FeatureMismatch, Excludes, fmt::format("{} has no xnack or sramecc setting", gpu_->target.processor));
    } else if (gpu_->target.xnack == Feature::On || (xnack != nullptr && xnack->value == "1")) {
      add(FeatureMismatch, Suggests, "the GPU runs with xnack on, and much code is built for xnack off",
          xnack != nullptr ? xnack->place : gpu_->place);
    }
  }

  // At log level 3 HIP prints each call, and then its result.
  void from_log() {
    if (!facts_.shows(kCrash) || !facts_.has(Mark::HipLog)) return;
    Place open;
    for (const Line& line : facts_.lines) {
      if (contains(line.folded, ": returned hip")) open = {};
      if (kOpenCall.in(line.folded)) open = {&line};
    }
    if (open.line == nullptr) return;
    const bool at_launch = contains(open.line->folded, "hiplaunchkernel");
    for (const Code code : {at_launch ? TargetMissing : CodeObjectVersion, InvalidCodeObject}) {
      add(code, Suggests, "HIP's log ends inside a call that loads code", open);
    }
    add(NotALoadFailure, Weakens, "HIP's log ends inside a call that loads code");
  }

  void from_surroundings() {
    const bool lacks_devices = facts_.has(Mark::ContainerCommand) && !facts_.has(Mark::DevicesPassedIn);
    if (lacks_devices && facts_.override_works() && facts_.shows(kNoGpu)) {
      add(NoDeviceAccess, gpu_ != nullptr && gpu_->listed ? Suggests : Proves,
          "the container was started without /dev/kfd", facts_.marks.at(Mark::ContainerCommand));
    }
    const Message* as_root =
        find_where(facts_.messages, [](const Message& one) { return one.signature->name == "told-root-only"; });
    // sudo also drops the variables.
    if (as_root != nullptr && facts_.shows(kNoGpu) && facts_.variables.empty()) {
      add(NoDeviceAccess, Proves, "the same works for root", as_root->place);
    }
    if (gpu_ != nullptr && gpu_->integrated() && !machine_.others_named) {
      add(PcieAtomics, Excludes, "integrated graphics sit in no slot");
    }
    if (facts_.has(Mark::Wsl) && facts_.shows(kNoGpu)) {
      const Place wsl = facts_.marks.at(Mark::Wsl);
      if (facts_.has(Mark::Torch))
        add(MixedRuntime, Suggests, "a wheel's own HSA runtime can't reach a GPU under WSL", wsl);
      if (gpu_ == nullptr || !gpu_->listed) {
        add(RuntimeTooOld, Suggests, "ROCm for WSL takes fewer GPUs than ROCm for Linux", wsl);
      }
    }
    if (facts_.release && facts_.release->second && facts_.shows(kCrash | kHostLink | kCallFailed | kUntold)) {
      add(MixedRuntime, facts_.shows(kHostLink) ? Allows : Suggests,
          "the wheel brings one ROCm release, and the system has another", *facts_.release->second);
    }
    if (const Place other = second_hip_soname(facts_.lines);
        other.line != nullptr && facts_.shows(kSilentFailure | kCallFailed)) {
      add(MixedRuntime, Suggests, "the text names two major versions of libamdhip64", other);
    }
  }

  void from_own_output() {
    if (facts_.has(Mark::AllCodeLoaded) && facts_.shows(kCrash | kGpuFault | kCallFailed | kUntold)) {
      add(NotALoadFailure, Proves, "gfxcheck run saw no load fail", facts_.marks.at(Mark::AllCodeLoaded));
    } else if (facts_.has(Mark::DoctorPassed) && facts_.shows(kNoGpu)) {
      add(NoDeviceAccess, Weakens, "gfxcheck doctor can reach the GPU");
    }
  }

  const Facts& facts_;
  const ReportedMachine& machine_;
  const ReportedGpu* gpu_;
  std::vector<Clue> clues_;
};

}  // namespace

std::vector<Clue> find_clues(const Facts& facts) { return ClueFinder(facts).find(); }

bool is_usually_built(std::string_view processor) {
  constexpr std::string_view kUsual[] = {"gfx900",  "gfx906",  "gfx908",  "gfx90a",  "gfx942",  "gfx950", "gfx1030",
                                         "gfx1100", "gfx1101", "gfx1102", "gfx1151", "gfx1200", "gfx1201"};
  return has(kUsual, processor);
}

const ReportedGpu* gpu_that_stops_hip(const Facts& facts) {
  const Release& release = facts.rules ? *facts.rules : all_releases().back();
  if (facts.release && !facts.rules) return nullptr;
  const auto stops = [&](const ReportedGpu& gpu) {
    return gpu.info() != nullptr && !release.starts_beside(*gpu.info());
  };
  return std::ranges::all_of(facts.machine.gpus, stops) ? nullptr : find_where(facts.machine.gpus, stops);
}

const ReportedVariable* filter_that_hides_all(const Facts& facts) {
  if (!facts.shows(kNoGpu | kSilentFailure | kCallFailed)) return nullptr;
  const ReportedVariable* rocr = facts.variable("rocr_visible_devices");
  const bool rocr_leaves_one = rocr != nullptr && !contains(rocr->value, ",");
  return find_where(facts.variables, [&](const ReportedVariable& filter) {
    if (filter.tried || !filter.name.ends_with("_visible_devices")) return false;
    if (filter.value == "-1" || filter.value.empty()) return true;
    return rocr_leaves_one && filter.name != rocr->name && filter.value != "0";
  });
}

bool lacks_device_package(const Facts& facts) {
  if (facts.has(Mark::DevicePackageInstalled)) return false;
  return facts.has(Mark::MultiArchWheels) ||
         (facts.has(Mark::Torch) && facts.rules && facts.rules->packages_split_by_gpu);
}

}  // namespace gfxcheck::triage
