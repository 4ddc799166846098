#include "rules/code/input_rules.h"

#include "rules/code/code_rules.h"
#include "rules/code/no_code_rules.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

std::vector<Finding> file_problems(const InventoryFile& file) {
  std::vector<Finding> findings;
  for (const Problem& problem : file.contents->problems) {
    findings.push_back(problem_finding(file.path, problem));
    if (is_test_data(file)) findings.back().severity = Severity::Warning;
  }
  if (file.named && file.contents->is_empty && findings.empty()) {
    findings.push_back(problem_finding(file.path, {Problem::Kind::Corrupt, "it is empty"}));
  }
  return findings;
}

}  // namespace

std::vector<Fault> check_inputs(const Inventory& inventory) {
  std::vector<Fault> faults;
  std::vector<bool> damaged(inventory.inputs.size());
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    const InventoryFile& file = inventory.files[id];
    std::vector<Finding> problems = file_problems(file);
    if (verdict_of(problems) != Verdict::Pass) damaged[file.input] = true;
    if (is_for_some_gpus(file)) continue;
    for (Finding& problem : problems) faults.push_back(whole_fault(std::move(problem), id));
  }
  for (Finding& finding : check_for_gpu_code(inventory, damaged)) faults.push_back(whole_fault(std::move(finding)));
  if (inventory.skipped_inputs > 0 && inventory.inputs.size() == 1 && inventory.inputs[0].paths.empty()) {
    faults.push_back(
        whole_fault({.code = Code::NotChecked, .message = "the configuration skips every path that was named"}));
  }
  return faults;
}

std::vector<Finding> all_problems(const Inventory& inventory) {
  constexpr size_t kMostForOneFile = 16;
  std::vector<Finding> findings;
  for (const InventoryFile& file : inventory.files) {
    std::vector<Finding> problems = file_problems(file);
    for (const LoadUnit& unit : file.contents->units) {
      for (const CodeObject& object : unit.objects) {
        if (object.problem && problems.size() < kMostForOneFile)
          problems.push_back(problem_finding(unit_path(file, unit), *object.problem));
      }
    }
    append(findings, std::move(problems));
  }
  return findings;
}

}  // namespace gfxcheck
