// DPC++ keeps a whole bundle for each target, picks one when a kernel is first submitted, and hands it to
// hipModuleLoadData for that GPU alone. So HIP's rules for a module hold, and its error comes as a C++ exception.
#include "rules/code/sycl_rules.h"

namespace gfxcheck {

void check_sycl_unit(const UnitContext& context, const LoadUnit& unit, std::vector<Fault>& faults) {
  const size_t first = faults.size();
  check_unit(context, unit, faults);
  for (Fault& fault : std::span(faults).subspan(first)) {
    std::optional<Symptom>& symptom = fault.finding.symptom;
    if (verdict_of(fault.finding) != Verdict::Fail || (symptom && symptom->crash)) continue;
    symptom = Symptom{.stage = Stage::Launch, .text = "a sycl::exception when one of its kernels is first submitted"};
  }
}

}  // namespace gfxcheck
