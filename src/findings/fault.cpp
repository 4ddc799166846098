#include "findings/fault.h"

#include <fmt/core.h>

namespace gfxcheck {

Finding problem_finding(const ShownPath& path, const Problem& problem) {
  Finding finding{.code = Code::CorruptInput, .paths = {path}, .offset = problem.offset};
  if (problem.kind == Problem::Kind::Unreadable) finding.code = Code::UnreadableInput;
  if (problem.kind == Problem::Kind::Limit) finding.code = Code::LimitExceeded;
  if (problem.kind == Problem::Kind::Unsupported || problem.kind == Problem::Kind::TooNew) {
    finding.code = Code::NotChecked;
  }
  if (problem.kind == Problem::Kind::TooNew) finding.fixes = {{Action::UpgradeGfxcheck, "try a newer gfxcheck"}};
  const std::string where = problem.offset ? fmt::format(" at offset {0} ({0:#x})", *problem.offset) : "";
  finding.message = fmt::format("{}{}: {}", path, where, problem.message);
  if (problem.kind == Problem::Kind::Corrupt)
    finding.fixes = {{Action::Replace, "download, copy or build the file again"}};
  return finding;
}

void add_problems(const Inventory& inventory, FileId file, std::vector<Fault>& faults) {
  for (const Problem& problem : inventory.files[file].contents->problems) {
    faults.push_back(whole_fault(problem_finding(inventory.files[file].path, problem), file));
  }
}

ShownPath unit_path(const InventoryFile& file, const LoadUnit& unit) {
  return unit.name.empty() || unit.kind == LoadUnit::Kind::Kpack ? file.path : file.path.member(unit.name);
}

}  // namespace gfxcheck
