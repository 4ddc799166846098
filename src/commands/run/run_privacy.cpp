#include "commands/run/run_report.h"

namespace gfxcheck {
namespace {

void mask_paths(std::vector<ShownPath>& paths, const Masker& masker) {
  for (ShownPath& path : paths) path = masker.path(path.text());
}

void mask_paths(std::vector<std::string>& paths, const Masker& masker) {
  for (std::string& path : paths) path = masker.path(path);
}

void mask_findings(std::vector<Finding>& findings, const Masker& masker) {
  for (Finding& finding : findings) {
    mask_paths(finding.paths, masker);
    finding.message = masker.line(finding.message);
    for (std::string& fact : finding.cause.facts) fact = masker.line(fact);
    for (Detail& detail : finding.details) detail.text = masker.line(detail.text);
    for (Fix& fix : finding.fixes) {
      fix.text = masker.line(fix.text);
      fix.value = masker.path(fix.value);
    }
    if (finding.symptom) finding.symptom->text = masker.line(finding.symptom->text);
  }
}

}  // namespace

RunReport anonymous(RunReport report, const Identity& identity) {
  const Masker masker(identity);
  report.program = masker.path(report.program);
  for (CommandRun& run : report.runs) {
    run.machine = masker.path(run.machine);
    mask_paths(run.runtimes, masker);
    mask_paths(run.missing_libraries, masker);
    for (SeenLibrary& library : run.libraries) library.path = masker.path(library.path);
    for (SeenLoad& load : run.loads) load.path = masker.path(load.path);
  }
  CheckReport& check = report.check;
  mask_findings(check.findings, masker);
  mask_paths(check.files, masker);
  mask_paths(check.inputs, masker);
  for (Machine& machine : check.machines) mask_paths(machine.sources, masker);
  for (Result& result : check.results) {
    mask_findings(result.findings, masker);
    mask_paths(result.files, masker);
    result.rocm.reason = masker.line(result.rocm.reason);
  }
  return report;
}

}  // namespace gfxcheck
