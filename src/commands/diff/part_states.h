// How each part of one build fares on one GPU under one release.
#pragma once

#include <vector>

#include "commands/diff/parts.h"
#include "findings/fault.h"

namespace gfxcheck {

/// From good to bad. Absent is for a part that this GPU would not load, or that the build doesn't have.
enum class PartState { Loads, Doubtful, Unchecked, Broken, Absent };

struct PartFault {
  Fault fault;
  PartState state = PartState::Broken;
  std::vector<PartId> parts;
};

struct PartStates {
  std::vector<PartState> of_part;
  std::vector<PartFault> faults;
  bool anything_loads = false;

  bool whole_loads() const { return of_part[kWholeBuild] < PartState::Broken; }
};

class Build {
 public:
  Build(const Inventory& inventory, const Parts& parts, size_t part_count);

  PartStates judge(const TargetId& gpu, const Release& release) const;

 private:
  std::vector<PartId> parts_hit(const Fault& fault, bool file_partly_loads) const;
  PartId unit_part(FileId file, const LoadUnit* unit) const;

  const Inventory& inventory_;
  const Parts& parts_;
  size_t part_count_;
  /// Those that hold for every GPU and release.
  std::vector<Fault> lasting_faults_;
  /// Whether some release has the libamdhip64 that all of its files need.
  bool has_one_soname_;
};

}  // namespace gfxcheck
