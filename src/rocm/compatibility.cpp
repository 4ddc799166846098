#include "rocm/compatibility.h"

namespace gfxcheck {
namespace {

bool debian_falls_back(const Processor& code, const Processor& gpu) {
  if (code.generic != gpu.generic) return false;
  if (gpu.generic == "gfx9-generic") return code.name != "gfx904" && code.name != "gfx906" && gpu.name != "gfx904";
  return gpu.generic == "gfx10-3-generic" || code.name == "gfx1010";
}

}  // namespace

Relation relation_of(const TargetId& code, const TargetId& gpu) {
  if (code.processor == gpu.processor) return Relation::Same;
  const Processor* hardware = gpu.info();
  if (hardware == nullptr || hardware->generic.empty()) return Relation::None;
  if (hardware->generic == code.processor) return Relation::Generic;
  const Processor* built_for = code.info();
  return built_for != nullptr && debian_falls_back(*built_for, *hardware) ? Relation::DebianFallback : Relation::None;
}

bool allows(const Release& release, Relation relation) {
  return relation == Relation::Same || (relation == Relation::Generic && release.generic_targets) ||
         (relation == Relation::DebianFallback && release.processor_fallback);
}

bool runs_on(const TargetId& code, const TargetId& gpu, const Release& release) {
  if (!features_fit(code, gpu)) return false;
  const Relation relation = relation_of(code, gpu);
  return allows(release, relation) && (relation != Relation::Generic || release.lists(*code.info()));
}

bool loader_accepts(const TargetId& code, const TargetId& gpu, const Release& release) {
  const bool alias = release.takes_gfx909_for_gfx902 && code.processor == "gfx909" && gpu.processor == "gfx902";
  return runs_on(code, gpu, release) || (alias && features_fit(code, gpu));
}

}  // namespace gfxcheck
