#include "verdict/gpu_check.h"

#include <algorithm>

#include "rules/code/need_rules.h"
#include "rules/machine/machine_rules.h"
#include "rules/machine/release_support.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

bool has_only_windows_code(const Inventory& inventory) {
  const auto has_binaries = [&](bool windows) {
    return std::ranges::any_of(inventory.files, [&](const InventoryFile& file) {
      return file.contents->host && file.contents->is_windows() == windows;
    });
  };
  return has_binaries(true) && !has_binaries(false);
}

/// With a release that doesn't know the GPU nothing is loaded; what matters is what another release won't mend.
void keep_only_lasting_faults(std::vector<Fault>& faults) {
  std::erase_if(faults, [](const Fault& fault) { return fault.finding.code == Code::CodeObjectVersion; });
  for (Fault& fault : faults) fault.finding.symptom.reset();
}

}  // namespace

Situation GpuCase::situation() const {
  Situation situation{gpu().reported, release};
  situation.lacks_atomics = gpu().physical.pcie_atomics == false;
  for (size_t other = 0; other < visible.size(); ++other) {
    if (other != index) (other < index ? situation.before : situation.after).push_back(visible[other].reported);
  }
  return situation;
}

CodeVerdict check_gpu(const Inventory& inventory, const GpuCase& which) {
  CodeVerdict verdict = check_code(inventory, which.situation());
  std::vector<Fault>& faults = verdict.faults;
  if (!is_bare_gpu(which.machine)) {
    for (Finding& finding : check_visible_gpu(which.machine, which.gpu(), which.release)) {
      faults.push_back(whole_fault(std::move(finding)));
    }
  } else if (auto unsupported = check_release_support(which.gpu().reported, which.release);
             unsupported && !has_only_windows_code(inventory)) {
    if (verdict_of(*unsupported) == Verdict::Fail) keep_only_lasting_faults(faults);
    faults.push_back(whole_fault(std::move(*unsupported)));
  }
  const std::vector<RuntimeCopy> none;
  append(faults, check_hip_soname(inventory, which.release, which.release_named ? none : which.machine.runtimes));
  return verdict;
}

}  // namespace gfxcheck
