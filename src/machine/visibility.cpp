#include "machine/visibility.h"

#include <algorithm>
#include <utility>

#include "rocm/override.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using Reason = HiddenGpu::Reason;

bool is_known(const TargetId& target, const Release& release) {
  return target.info() != nullptr && release.lists(*target.info());
}

// Such a GPU is never shown, yet HIP_VISIBLE_DEVICES counts it.
bool only_rocr_knows(const TargetId& target, const Release& release) {
  return target.info() != nullptr && release.only_rocr_lists(*target.info());
}

Feature feature_setting(bool supported, Feature hardware, const std::optional<std::string>& request) {
  if (!supported) return Feature::Any;
  if (request == "0") return Feature::Off;
  return request == "1" || hardware == Feature::On ? Feature::On : Feature::Off;
}

TargetId reported_target(const VisibleGpu& gpu, const Environment& environment, const Release& release) {
  TargetId target = gpu.physical.target;
  if (const auto version = gpu.override_variable ? parse_override(gpu.override_variable->value) : std::nullopt) {
    if (*version != GfxVersion{} || !release.ignores_zero_override) target.processor = processor_name(*version);
  }
  const Processor* processor = target.info();
  if (processor == nullptr)
    return target.processor == gpu.physical.target.processor ? target : TargetId{target.processor};
  const auto sramecc = release.reads_sramecc_variable ? variable(environment, kSrameccVariable) : std::nullopt;
  target.sramecc = feature_setting(processor->has(kSramecc), target.sramecc, sramecc);
  target.xnack = feature_setting(processor->has(kXnack), target.xnack, variable(environment, kXnackVariable));
  return target;
}

// Starts with every GPU visible; each step takes some away.
class Layers {
 public:
  Layers(const Machine& machine, const Release& release) : machine_(machine), release_(release) {}

  Visibility run() && {
    open_devices();
    read_overrides();
    check_doorbells();
    apply_rocr_list();
    hide_where(Reason::UnknownProcessor, [&](const VisibleGpu& gpu) {
      return !is_known(gpu.reported, release_) && !only_rocr_knows(gpu.reported, release_);
    });
    apply_hip_list();
    drop_what_hip_lacks();
    return std::move(result_);
  }

 private:
  template <class Predicate>
  bool hide_where(Reason reason, Predicate predicate) {
    for (const VisibleGpu& gpu : result_.visible) {
      if (predicate(gpu)) result_.hidden.push_back({gpu, reason});
    }
    return std::erase_if(result_.visible, predicate) != 0;
  }

  void fail_to_start(bool crashes = false) {
    hide_where(Reason::RuntimeFails, [](const VisibleGpu&) { return true; });
    result_.crashes = crashes;
  }

  void open_devices() {
    int skipped = 0;
    for (const Gpu& gpu : machine_.gpus) {
      const auto closed = std::ranges::count_if(machine_.closed_nodes, [&](int node) { return node < gpu.node; });
      result_.visible.push_back(
          {.physical = gpu, .reported = gpu.target, .runtime_node = gpu.node - skipped - static_cast<int>(closed)});
      if (gpu.access != Access::Granted) ++skipped;
    }
    const bool no_kfd = machine_.host && machine_.host->kfd != Access::Granted && !machine_.wsl;
    hide_where(Reason::NoAccess,
               [&](const VisibleGpu& gpu) { return no_kfd || gpu.physical.access != Access::Granted; });
    if (std::ranges::any_of(machine_.gpus, [](const Gpu& gpu) { return gpu.access == Access::Denied; }))
      fail_to_start();
  }

  void read_overrides() {
    for (VisibleGpu& gpu : result_.visible) {
      if (!machine_.wsl) gpu.override_variable = override_for(machine_.environment, gpu.runtime_node, release_);
      gpu.reported = reported_target(gpu, machine_.environment, release_);
    }
    const auto malformed = [](const VisibleGpu& gpu) {
      return gpu.override_variable && !parse_override(gpu.override_variable->value);
    };
    if (hide_where(Reason::MalformedOverride, malformed)) fail_to_start();
    const auto changes_major = [&](const VisibleGpu& gpu) {
      return gpu.override_variable && override_stops_runtime(gpu.physical.target.processor,
                                                             *parse_override(gpu.override_variable->value), release_);
    };
    if (hide_where(Reason::OverrideOfOtherMajor, changes_major)) fail_to_start();
    const auto major_is_zero = [](const VisibleGpu& gpu) {
      return gpu.override_variable && parse_override(gpu.override_variable->value)->major == 0;
    };
    if (release_.aborts_on_zero_major && hide_where(Reason::UnknownProcessor, major_is_zero)) fail_to_start(true);
  }

  void check_doorbells() {
    const auto too_old = [&](const VisibleGpu& gpu) {
      const Processor* hardware = gpu.physical.target.info();
      return hardware != nullptr && !release_.starts_beside(*hardware);
    };
    if (hide_where(Reason::OldDoorbell, too_old)) fail_to_start();
  }

  std::vector<uint64_t> unique_ids() const {
    std::vector<uint64_t> ids;
    ids.reserve(result_.visible.size());
    for (const VisibleGpu& gpu : result_.visible) ids.push_back(gpu.physical.unique_id);
    return ids;
  }

  void keep_only(const std::vector<size_t>& chosen, Reason reason) {
    const std::vector<VisibleGpu> all = std::exchange(result_.visible, {});
    for (const size_t index : chosen) result_.visible.push_back(all[index]);
    for (size_t index = 0; index < all.size(); ++index) {
      if (!has(chosen, index)) result_.hidden.push_back({all[index], reason});
    }
  }

  void apply_rocr_list() {
    if (result_.visible.empty()) return;
    result_.rocr_list = read_rocr_list(machine_.environment, unique_ids());
    if (!result_.rocr_list) return;
    keep_only(result_.rocr_list->chosen, Reason::RocrList);
    // ROCr reads the first character of the empty item, which Debian's hardened builds catch by aborting.
    if (result_.rocr_list->fatal) result_.crashes = release_.debian;
  }

  void apply_hip_list() {
    if (result_.visible.empty()) return;
    int index = 0;
    for (VisibleGpu& gpu : result_.visible) gpu.filter_index = index++;
    result_.hip_list = read_hip_list(machine_.environment, unique_ids(), release_);
    if (result_.hip_list) keep_only(result_.hip_list->chosen, Reason::HipList);
  }

  void drop_what_hip_lacks() {
    const bool any =
        hide_where(Reason::UnknownProcessor, [&](const VisibleGpu& gpu) { return !is_known(gpu.reported, release_); });
    if (any && release_.crashes_on_gpu_unknown_to_hip) fail_to_start(true);
  }

  const Machine& machine_;
  const Release& release_;
  Visibility result_;
};

}  // namespace

Visibility visibility_of(const Machine& machine, const Release& release) { return Layers(machine, release).run(); }

std::vector<VisibleGpu> visible_gpus(const Machine& machine, const Release& release) {
  return visibility_of(machine, release).visible;
}

std::vector<VisibleGpu> gpus_hidden_by(HiddenGpu::Reason reason, const Visibility& visibility) {
  std::vector<VisibleGpu> gpus;
  for (const HiddenGpu& hidden : visibility.hidden) {
    if (hidden.reason == reason) gpus.push_back(hidden.gpu);
  }
  return gpus;
}

bool override_stops_runtime(std::string_view processor, GfxVersion wanted, const Release& release) {
  // By the name, since the GPU may be newer than the table. Its last two digits are the minor number and the stepping.
  const std::string_view name = processor.substr(0, processor.find('-'));
  return release.override_keeps_major && name.substr(0, name.size() - 2) != "gfx" + std::to_string(wanted.major);
}

std::string hip_list_for(const std::vector<VisibleGpu>& gpus) {
  std::vector<std::string> numbers;
  numbers.reserve(gpus.size());
  for (const VisibleGpu& gpu : gpus) numbers.push_back(std::to_string(gpu.filter_index));
  return join(numbers, ",");
}

}  // namespace gfxcheck
