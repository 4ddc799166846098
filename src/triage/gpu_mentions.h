// Every GPU and target that a text names, with what the words around it make of it.
#pragma once

#include <vector>

#include "rocm/target_id.h"
#include "triage/lines.h"

namespace gfxcheck::triage {

enum class Role {
  /// It works, was replaced, or is somebody else's.
  Elsewhere,
  /// The graphics that a CPU's name implies.
  Cpu,
  /// The choice in a template's list, which often lacks the reporter's GPU.
  Field,
  Words,
  /// In a tool's list of GPUs.
  Listed,
  /// An error names it.
  Blamed,
  /// In a compiler's flag, or the name of a build.
  BuildFlag,
  /// In a program's own list of what it has code for.
  BuildContent,
};

struct GpuMention {
  TargetId target;
  Role role = Role::Words;
  Place place;
  /// Named as a product or by its PCI id, which no override changes.
  bool physical = false;
  /// The name fits products of different processors.
  bool ambiguous = false;
};

std::vector<GpuMention> find_gpu_mentions(const std::vector<Line>& lines);

}  // namespace gfxcheck::triage
