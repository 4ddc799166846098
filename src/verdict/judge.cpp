#include "verdict/judge.h"

#include <algorithm>
#include <set>

#include "rules/code/input_rules.h"
#include "rules/code/need_rules.h"
#include "rules/machine/machine_rules.h"
#include "support/host_list.h"
#include "support/ranges.h"
#include "support/text.h"
#include "verdict/advice.h"
#include "verdict/merge.h"
#include "verdict/passed_over.h"
#include "verdict/survey.h"

namespace gfxcheck {
namespace {

void add_findings(std::vector<Fault>& faults, std::vector<Finding> findings) {
  for (Finding& finding : findings) faults.push_back(whole_fault(std::move(finding)));
}

struct MachinesFinding {
  Finding finding;
  std::vector<std::string> sources;
};

class Judge {
 public:
  Judge(const Inventory& inventory, const Question& question, const Prober& prober)
      : inventory_(inventory), question_(question), prober_(prober), exempter_(question.policy) {}

  CheckReport run() {
    general_ = check_inputs(inventory_);
    append(general_, check_needs(inventory_, question_.policy.self_contained));
    add_findings(general_, question_.remarks);
    report_.machines = question_.machines;
    for (size_t machine = 0; machine < question_.machines.size(); ++machine) {
      const bool chosen = question_.releases.empty();
      for (const ReleaseChoice& rocm :
           chosen ? std::vector{choose_release(inventory_, question_.machines[machine])} : question_.releases) {
        judge_machine(machine, rocm);
      }
    }
    for (auto& [finding, sources] : of_machines_) {
      if (question_.machines.size() > 1) finding.message = host_list(sources) + ": " + finding.message;
      general_.push_back(whole_fault(std::move(finding)));
    }
    if (question_.machines.empty()) judge_without_gpu();

    exempter_.apply(general_, std::nullopt);
    report_.findings = merge_faults(general_, inventory_, nullptr);
    report_.unused_exemptions = exempter_.unused();
    for (const InventoryFile& file : inventory_.files) {
      if (file.contents->has_gpu_code()) report_.files.push_back(file.path);
    }
    std::ranges::sort(report_.files);
    report_.unchecked_libraries = unchecked_libraries(inventory_);
    report_.warnings_fail = question_.policy.warnings_fail;
    settle_verdicts(report_);
    return std::move(report_);
  }

 private:
  void judge_machine(size_t index, const ReleaseChoice& rocm) {
    const Machine& machine = question_.machines[index];
    const bool is_named = machine.origin == Machine::Origin::Named;
    std::vector<VisibleGpu> visible;
    std::vector<Fault> machine_faults;
    if (!is_bare_gpu(machine)) {
      visible = visible_gpus(machine, rocm.release);
      add_findings(machine_faults, check_machine(machine, rocm.release));
    }
    if (is_named) {
      // A GPU that was named has its result even if the runtime doesn't show it.
      if (visible.empty()) visible = {{.physical = machine.gpus.front(), .reported = machine.gpus.front().target}};
      return judge_gpu({machine, visible, 0, rocm.release, rocm.named}, rocm, std::move(machine_faults));
    }
    for (Fault& fault : machine_faults) note_of_machine(std::move(fault.finding), machine);
    for (size_t at = 0; at < visible.size(); ++at)
      judge_gpu({machine, visible, at, rocm.release, rocm.named}, rocm, {});
  }

  /// Machines of different kinds can have one and the same thing wrong.
  void note_of_machine(Finding finding, const Machine& machine) {
    MachinesFinding* same = find_where(of_machines_, [&](const MachinesFinding& other) {
      return other.finding.message == finding.message && other.finding.severity == finding.severity &&
             other.finding.fixes == finding.fixes;
    });
    if (same == nullptr) same = &of_machines_.emplace_back(MachinesFinding{std::move(finding)});
    for (const std::string& source : machine.sources) add_unique(same->sources, source);
  }

  void judge_gpu(const GpuCase& which, const ReleaseChoice& rocm, std::vector<Fault> faults) {
    const auto machine = static_cast<size_t>(&which.machine - question_.machines.data());
    Result result{.gpu = which.gpu(), .machine = machine, .rocm = rocm};
    CodeVerdict verdict = check_gpu(inventory_, which);
    if (prober_) {
      ProbeAnswers answers = prober_(which, verdict);
      result.probe = std::move(answers.result);
      verdict.faults = std::move(answers.faults);
    }
    append(faults, std::move(verdict.faults));

    exempter_.apply(faults, result.gpu.physical.target);
    result.findings = merge_faults(faults, inventory_, &which.release);
    if (question_.advice == Question::Advice::All) note_passed_over(faults, which.situation(), result.findings);
    add_advice(inventory_, question_, which, faults, result.findings);
    std::set<FileId> files;
    for (const auto& [file, unit] : verdict.units) files.insert(file);
    for (const FileId file : files) result.files.push_back(inventory_.files[file].path);
    std::ranges::sort(result.files);
    report_.results.push_back(std::move(result));
  }

  void judge_without_gpu() {
    Survey survey = survey_gpus(inventory_, question_.releases, exempter_);
    report_.survey = std::move(survey.rows);
    append(general_, std::move(survey.faults));
    for (FileId id = 0; id < inventory_.files.size(); ++id) {
      if (is_for_some_gpus(inventory_.files[id])) add_problems(inventory_, id, general_);
    }
    if (!question_.gpu_required) return;
    general_.push_back(
        whole_fault({.code = Code::NotChecked,
                     .message = "no GPU was found and none was named, so no particular GPU was checked",
                     .fixes = {{Action::Configure, "name the GPUs that you support: --gpu gfx90a,gfx1100"}}}));
  }

  const Inventory& inventory_;
  const Question& question_;
  const Prober& prober_;
  Exempter exempter_;
  std::vector<Fault> general_;
  std::vector<MachinesFinding> of_machines_;
  CheckReport report_;
};

}  // namespace

CheckReport judge(const Inventory& inventory, const Question& question, const Prober& prober) {
  return Judge(inventory, question, prober).run();
}

}  // namespace gfxcheck
