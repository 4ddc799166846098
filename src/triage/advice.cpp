#include "triage/advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "findings/fixes.h"
#include "machine/privacy.h"
#include "rocm/known_libraries.h"
#include "rocm/override.h"
#include "rocm/rocm_library.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"
#include "triage/clues.h"
#include "triage/override_advice.h"

namespace gfxcheck::triage {
namespace {

constexpr int kMostPastedFixes = 4;

constinit const Pattern kBacktraceFrame{R"(^#\d+ .* (?:from|at) \S*?(lib[\w+-]+\.so[\d.]*)$)"};
constinit const Pattern kRuntimeLibrary{R"(^lib(?:amdhip64|hsa-|amd_comgr|c\.|stdc|pthread|dl\.))"};

// The library that a message names or, failing that, the first in a backtrace that called the runtime.
std::string failing_library(const Facts& facts) {
  for (const Message& message : facts.messages) {
    if (message.meaning().failure == kNoCode && contains(message.subject, ".so")) {
      return std::string(split(message.subject, "/").back());
    }
  }
  bool is_below_hip = false;
  for (const Line& line : facts.lines) {
    const auto frame = line.text.starts_with('#') ? kBacktraceFrame.find(line.folded) : std::nullopt;
    if (!frame) continue;
    const std::string_view library = (*frame)[1];
    if (is_below_hip && !kRuntimeLibrary.in(library)) return line.text.substr(offset_in(line.folded, library));
    is_below_hip = is_below_hip || library.starts_with("libamdhip64");
  }
  return {};
}

Producer producer_in(const Facts& facts) {
  constexpr std::pair<Mark, Producer> kProducers[] = {{Mark::Tvm, Producer::Tvm},
                                                      {Mark::Iree, Producer::Iree},
                                                      {Mark::Torch, Producer::PyTorch},
                                                      {Mark::OpenMp, Producer::OpenMp}};
  const auto* row = find_where(kProducers, [&](const auto& one) { return facts.has(one.first); });
  return row != nullptr ? row->second : Producer::Hipcc;
}

class FixWriter {
 public:
  FixWriter(RankedCause& cause, const Facts& facts) : cause_(cause), facts_(facts), gpu_(facts.gpu()) {
    const auto is_for_it = [&](const Message& one) {
      return one.causes.size() > 0 && *one.causes.begin() == cause.code;
    };
    message_ = facts.deciding != nullptr && is_for_it(*facts.deciding) ? facts.deciding
                                                                       : find_where(facts.messages, is_for_it);
    if (message_ != nullptr) subject_ = message_->subject;
  }

  void write() {
    const OwnFix own = message_ != nullptr ? message_->meaning().fix : OwnFix{};
    if (message_ != nullptr && message_->level == Level::Finding && !message_->place.line->pasted_fixes.empty()) {
      // It has seen the machine and the files, so it knows better than any text.
      for (const std::string& fix : message_->place.line->pasted_fixes | std::views::take(kMostPastedFixes)) {
        add(Action::Workaround, "as the pasted output says: " + Masker().line(fix));
      }
    } else if (own.text.empty() || (own.action == Action::Driver && !facts_.override_works())) {
      write_for_cause();
    } else {
      add(own.action, replace_all(replace_all(own.text, "{gpu}", gpu_name()), "{subject}", subject_));
    }
    drop_unsafe_fixes(cause_, facts_);
  }

 private:
  void add(Action action, std::string text) { cause_.fixes.push_back({action, std::move(text)}); }
  bool came_from(std::string_view name) const { return message_ != nullptr && message_->signature->name == name; }
  std::string gpu_name() const { return gpu_ != nullptr ? gpu_->target.processor : "the GPU's processor"; }

  void write_for_cause() {
    switch (cause_.code) {
      case TargetMissing: return for_target();
      case KernelLibraryMissing: return for_kernel_files();
      case BadOverride: return for_override();
      case MixedGpus: return for_other_gpu();
      case MixedRuntime: return for_two_releases();
      case HostLibraryMissing: return for_library();
      case NoDeviceAccess: return for_access();
      case RuntimeTooOld:
      case RuntimeTooNew: return for_release();
      case UndefinedSymbol: return for_symbol();
      case PcieAtomics:
        // If the driver skipped the GPU, no way of building helps.
        cause_.fixes = pcie_atomics_fixes();
        if (came_from("pci-rejects-atomics") || message_ == nullptr) cause_.fixes.resize(1);
        return;
      case FeatureMismatch:
        return add(Action::Rebuild, fmt::format("build for {} without `:xnack` or `:sramecc`, which runs with either "
                                                "setting; or make `HSA_XNACK` match the code",
                                                gpu_name()));
      case CodeObjectVersion:
        return add(Action::Rebuild,
                   "build with the compiler of the ROCm that runs the code, for plain processor names "
                   "and with `--no-offload-compress`; `gfxcheck FILE` says what is too new");
      case InvalidCodeObject:
        return add(Action::Rebuild,
                   "load a code object that was linked (`ld.lld -shared`) for `amdgcn-amd-amdhsa` and "
                   "not stripped; `gfxcheck FILE` names the defect");
      case NoGpuCode:
        return add(Action::Install, facts_.has(Mark::Torch) ? "uninstall torch, and install its ROCm build in its place"
                                                            : "install the program's ROCm build");
      default: return;
    }
  }

  void add_device_package() {
    const std::string gpu = gpu_ != nullptr ? gpu_name() : "gfxNNNN";
    add(Action::Install,
        fmt::format("install the GPU's device package from the same index: `pip install \"{}[device-{}]\"`",
                    facts_.has(Mark::Torch) ? "torch" : "rocm", gpu));
  }

  void for_target() {
    const std::string library = failing_library(facts_);
    if (lacks_device_package(facts_) && library.empty()) add_device_package();
    const Processor* posed_as = facts_.override_works() ? facts_.posed_as() : nullptr;
    // Code for what the GPU poses as would load, but only a safe override lets it run.
    const bool may_pose = posed_as != nullptr && gpu_ != nullptr && gpu_->info() != nullptr &&
                          override_risk(*gpu_->info(), *posed_as) == OverrideRisk::Safe;
    const std::string processor = may_pose ? std::string(posed_as->name) : gpu_name();
    const bool is_unknown = gpu_ == nullptr || facts_.machine.only_disguised;
    if (posed_as != nullptr && gpu_ != nullptr && (is_unknown || !may_pose)) {
      add(Action::Environment, "unset `HSA_OVERRIDE_GFX_VERSION`, so that code for the real GPU is sought");
    }
    if (is_unknown) {
      add(Action::Rebuild, "use or make a build that includes the GPU's processor");
    } else if (came_from("libgomp-isa")) {
      append(cause_.fixes, rebuild_fixes(Producer::OpenMpGcc, library, processor));
    } else {
      const bool is_ggml = library.empty() && facts_.has(Mark::Ggml);
      const Producer producer = is_ggml || is_rocm_library(library) ? Producer::Hipcc : producer_in(facts_);
      append(cause_.fixes, rebuild_fixes(producer, is_ggml ? "libggml-hip.so" : library, processor));
    }
    for (Fix& fix : cause_.fixes) {
      if (!library.empty()) fix.text = fmt::format("{}: {}", library, fix.text);
    }
    offer_override();
    if (gpu_ == nullptr && facts_.has(Mark::Ggml)) cause_.fixes.push_back(other_back_end_fix());
  }

  void for_kernel_files() {
    const auto from = [&](std::string_view name) {
      return find_where(facts_.messages, [&](const Message& one) { return one.signature->name == name; }) != nullptr;
    };
    const bool is_blas_lt = from("hipblaslt-files") && !from("tensile-index-missing");
    if (lacks_device_package(facts_) && (message_ == nullptr || facts_.has(Mark::MultiArchWheels))) {
      return add_device_package();
    }
    if (message_ == nullptr) {
      return add(Action::Install,
                 fmt::format("use a device package for {} from the same build as the libraries", gpu_name()));
    }
    if (is_blas_lt && facts_.has(Mark::Torch)) {
      cause_.fixes.push_back(set_variable_fix("TORCH_BLAS_PREFER_HIPBLASLT", "0"));
    }
    const bool is_rocblas = !is_blas_lt && !came_from("aotriton-unsupported");
    const char* library = is_blas_lt ? "hipBLASLt" : is_rocblas ? "rocBLAS" : "AOTriton";
    add(Action::Install, fmt::format("use a build of {} that has its kernel files for {}", library, gpu_name()));
    const bool may_lie_elsewhere = facts_.build.targets.empty() && (gpu_ == nullptr || is_usually_built(gpu_name()));
    if (is_rocblas && may_lie_elsewhere && from("tensile-index-missing")) {
      add(Action::Environment, "if the files are there, in another folder, name that in `ROCBLAS_TENSILE_LIBPATH`");
    }
    if (is_blas_lt && gpu_ != nullptr && has(facts_.build.targets, gpu_->target)) {
      add(Action::Environment,
          "if the files listed are hipBLASLt's own, name their folder in `HIPBLASLT_TENSILE_LIBPATH`");
    }
    if (is_rocblas) offer_override();
  }

  void offer_override() {
    if (!facts_.override_works()) {
      cause_.not_fixes.emplace_back("`HSA_OVERRIDE_GFX_VERSION`: it does nothing on Windows or WSL");
    } else if (std::optional<Fix> fix = override_to_offer(facts_); fix && facts_.shows(kNoCode | kNoKernelFiles)) {
      const bool safe = fix->risk == OverrideRisk::Safe;
      cause_.fixes.insert(safe ? cause_.fixes.begin() : cause_.fixes.end(), std::move(*fix));
    } else if (gpu_ != nullptr && gpu_->info() != nullptr && override_candidates(*gpu_->info()).empty()) {
      cause_.not_fixes.push_back(
          fmt::format("`HSA_OVERRIDE_GFX_VERSION`: another generation's code loads and then hangs a {}", gpu_name()));
    }
  }

  void for_override() {
    add(Action::Environment,
        "unset `HSA_OVERRIDE_GFX_VERSION`; look in launch scripts, profiles and service files too");
    if (const auto fix = override_narrowed_to_card(facts_)) return cause_.fixes.push_back(*fix);
    if (gpu_ == nullptr || is_usually_built(gpu_name())) return;
    const auto offered = override_to_offer(facts_);
    if (offered && offered->risk == OverrideRisk::Safe) cause_.fixes.push_back(*offered);
    add(Action::Rebuild, fmt::format("if there is then no code for it, use a build that includes {}", gpu_name()));
  }

  void for_other_gpu() {
    const bool is_second_known = facts_.machine.gpus.size() > 1;
    add(Action::HideGpu,
        fmt::format("hide the other GPU: set `HIP_VISIBLE_DEVICES` to the number of {}, counting GPUs from 0 in `{}`",
                    is_second_known ? "the " + gpu_name() : "the one to use",
                    facts_.has(Mark::Windows) && !facts_.has(Mark::Wsl) ? "hipInfo" : "rocminfo"));
  }

  void for_two_releases() {
    if (facts_.has(Mark::Wsl) && facts_.shows(kNoGpu)) {
      return add(Action::Replace,
                 "replace the `libhsa-runtime64.so` that the wheel bundles with the one in `/opt/rocm/lib`");
    }
    add(Action::Environment, "keep one ROCm release on the search paths, and build every extension against that one");
    const KnownLibrary* owner = came_from("symbol-absent") ? library_of_symbol(subject_) : nullptr;
    if (owner != nullptr) {
      add(Action::Link, fmt::format("if there is only one, link with {}, which defines `{}`", owner->name, subject_));
    }
  }

  void for_library() {
    if (facts_.deciding->signature->name == "symbol-absent") {
      return add(Action::Link, fmt::format("link the library that defines `{}`", facts_.deciding->subject));
    }
    const std::string library = subject_ == "COMGR"       ? "libamd_comgr.so"
                                : contains(subject_, ".") ? subject_
                                                          : "the library";
    if (facts_.has(Mark::Windows) && !facts_.has(Mark::Wsl)) {
      return add(Action::Install,
                 fmt::format("put {}, and the DLLs that it needs, beside the program or on PATH", library));
    }
    if (!is_rocm_library(library)) {
      return add(Action::Install,
                 fmt::format("install the package that has {}, or put its folder on `LD_LIBRARY_PATH`", library));
    }
    add(Action::Environment, fmt::format("if {} is installed, put its folder on `LD_LIBRARY_PATH`", library));
    add(Action::Install,
        "if not, install it from the ROCm release that the program was built for, or use a build of "
        "the program for the installed release");
    cause_.not_fixes.emplace_back("linking one major version's file name to another's: their structures differ");
  }

  void for_access() {
    const bool denied = came_from("device-denied") || came_from("not-in-group") || came_from("told-root-only");
    if (!facts_.override_works()) {
      add(Action::Driver, facts_.has(Mark::Docker) && came_from("device-absent")
                              ? "run the container on a Linux host: Windows has no /dev/kfd to pass in"
                              : "install the Windows driver, and the ROCm packages, that AMD names for this GPU");
    } else if (const ReportedVariable* filter = filter_that_hides_all(facts_)) {
      add(Action::Environment,
          fmt::format("unset `{}`, or give it the number of a GPU, counted from 0 among those that other filters leave",
                      filter->place.line->text.substr(filter->place.offset, filter->name.size())));
    } else if (denied && facts_.has(Mark::Container)) {
      add(Action::Permission,
          "give the container's user the host's group of /dev/kfd, by its number: "
          "`--group-add $(stat -c %g /dev/kfd)`, or `--group-add keep-groups` with Podman");
    } else if (denied && !facts_.has(Mark::MayOpenDevices)) {
      cause_.fixes.push_back(join_groups_fix());
    } else if (facts_.has(Mark::Docker) && !facts_.has(Mark::DevicesPassedIn)) {
      cause_.fixes.push_back(pass_devices_fix());
    } else {
      add(Action::Diagnose,
          "`gfxcheck doctor` tells whether the driver, the device files or permission is lacking; "
          "with a container, run it on the host too");
    }
  }

  void for_old_card_beside(const ReportedGpu* old) {
    const std::string card = old != nullptr ? old->target.processor : "card from before Vega";
    add(Action::Hardware, fmt::format("take the {} out, or keep the amdgpu driver off it", card));
    if (const Release* last = last_release_knowing(old != nullptr ? *old->info() : *find_processor("gfx803"))) {
      add(Action::Downgrade, fmt::format("use ROCm {} or earlier", last->name));
    }
    cause_.not_fixes.emplace_back("`*_VISIBLE_DEVICES`: the runtime fails before it reads them");
  }

  void for_release() {
    const ReportedGpu* old = facts_.shows(kNoGpu) ? gpu_that_stops_hip(facts_) : nullptr;
    const bool is_newer = gpu_ != nullptr && gpu_->info() != nullptr && all_releases().back().knows(*gpu_->info());
    if (cause_.code == RuntimeTooNew && (old != nullptr || (is_newer && came_from("old-doorbell")))) {
      return for_old_card_beside(old);
    }
    const Processor* processor = gpu_ != nullptr ? gpu_->info() : nullptr;
    const bool refused = processor != nullptr && facts_.release && !(facts_.rules && facts_.rules->knows(*processor));
    const Release* first = refused ? first_release_knowing(*processor) : nullptr;
    if (cause_.code == RuntimeTooNew) {
      const Release* last = refused && facts_.rules ? last_release_knowing(*processor) : nullptr;
      add(Action::Downgrade, last != nullptr ? fmt::format("use ROCm {} or earlier", last->name)
                                             : "stay on the last ROCm release that worked with this GPU");
      cause_.fixes.push_back(other_back_end_fix());
    } else if (first != nullptr) {
      add(Action::Upgrade, fmt::format("use ROCm {} or later, and wheels built for it", first->name));
    } else {
      add(Action::Install, fmt::format("use a ROCm release, and a driver, that list {} as supported", gpu_name()));
    }
  }

  void for_symbol() {
    constexpr int kUsualObjectVersion = 5;
    if (!subject_.empty()) return append(cause_.fixes, undefined_symbol_fixes({subject_}, kUsualObjectVersion));
    add(Action::Link, "link whatever the kernels call into the code object; `gfxcheck FILE` names the symbol");
  }

  RankedCause& cause_;
  const Facts& facts_;
  const ReportedGpu* gpu_;
  /// The one whose usual cause this is, if there is one.
  const Message* message_ = nullptr;
  std::string subject_;
};

}  // namespace

void advise(RankedCause& cause, const Facts& facts) { FixWriter(cause, facts).write(); }

void drop_unsafe_fixes(RankedCause& cause, const Facts& facts) {
  // AMD's libraries have been dropping GCN cards, so a newer release may take away what works.
  const Processor* processor = facts.gpu() != nullptr ? facts.gpu()->info() : nullptr;
  const bool is_unknown = facts.gpu() == nullptr || facts.is_from_reply;
  const bool may_be_dropped = is_unknown || (processor != nullptr && processor->family.starts_with("gcn"));
  for (Fix& fix : std::exchange(cause.fixes, {})) {
    if (fix.action == Action::Override && cause.confirmed) {
      // `check` was told neither the real nodes nor the GPUs that the text only hints at.
      const Processor* posed_as = processor_of_override(fix.value);
      const std::optional<Fix> safe = posed_as != nullptr ? override_as(facts, *posed_as) : std::nullopt;
      if (safe) cause.fixes.push_back(*safe);
    } else if (fix.action != Action::Upgrade || !may_be_dropped) {
      cause.fixes.push_back(std::move(fix));
    }
  }
}

std::optional<NextCommand> next_command(const Facts& facts) {
  if (facts.has(Mark::Windows) && !facts.has(Mark::Wsl)) {
    if (std::ranges::none_of(facts.machine.gpus, &ReportedGpu::listed) && !facts.shows(kNoGpu | kHostLink)) {
      return NextCommand{"hipInfo", "every GPU that HIP sees, and its target"};
    }
    if (facts.has(Mark::HipLog)) return std::nullopt;
    return NextCommand{"set AMD_LOG_LEVEL=3 && COMMAND", "the last HIP calls before the failure"};
  }
  if (!facts.has(Mark::RunReport)) {
    return NextCommand{"gfxcheck run -- COMMAND", "the machine, what the program loads, and why a load fails"};
  }
  if (facts.has(Mark::DoctorReport)) return std::nullopt;
  return NextCommand{"gfxcheck doctor", "the driver, the GPUs and every copy of ROCm"};
}

}  // namespace gfxcheck::triage
