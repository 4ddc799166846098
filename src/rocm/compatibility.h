#pragma once

#include "rocm/release.h"
#include "rocm/target_id.h"

namespace gfxcheck {

/// How the processor that code was built for relates to a GPU's. Features are not compared.
enum class Relation { None, DebianFallback, Generic, Same };

Relation relation_of(const TargetId& code, const TargetId& gpu);

/// Whether this release lets code with this relation load.
bool allows(const Release& release, Relation relation);

/// Processor and features together.
bool runs_on(const TargetId& code, const TargetId& gpu, const Release& release);

/// Whether the loader takes an object whose header says `code`, once that has been chosen.
bool loader_accepts(const TargetId& code, const TargetId& gpu, const Release& release);

}  // namespace gfxcheck
