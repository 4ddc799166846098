#include "verdict/reading_plan.h"

#include <fmt/core.h>

#include <map>
#include <memory>
#include <mutex>

#include "rules/code/selection.h"

namespace gfxcheck {
namespace {

/// All of a unit that a selector can see. A library's hundreds of bundles mostly have one shape.
std::string shape_of(const LoadUnit& unit) {
  std::string shape = fmt::format("{} {} {} {}", static_cast<int>(unit.kind), static_cast<int>(unit.loader),
                                  unit.compression, unit.malformed_id);
  for (const CodeObject& object : unit.objects) {
    shape += '\0';
    shape += object.id ? object.id->text : to_string(object.target);
    if (object.size == 0) shape += " empty";
    if (!object.header) continue;
    const ObjectHeader& header = *object.header;
    shape += fmt::format(" {} {} {} {}", to_string(header.target), header.version, header.generic_version,
                         static_cast<int>(header.abi));
  }
  return shape;
}

ReadPlan::Choice choose_for(const std::vector<TargetId>& gpus, const LoadUnit& unit) {
  ReadPlan::Choice choice{std::vector<bool>(unit.objects.size())};
  for (const TargetId& gpu : gpus) {
    for (const Release& release : all_releases()) {
      const std::vector<const CodeObject*> selected = selected_objects(unit, gpu, release);
      for (const CodeObject* object : selected) choice.selected[object - unit.objects.data()] = true;
      if (selected.empty() && compression_support(unit, release) != Support::No) choice.lacks_a_gpu = true;
    }
  }
  return choice;
}

class ChoiceByShape {
 public:
  explicit ChoiceByShape(std::vector<TargetId> gpus) : gpus_(std::move(gpus)) {}

  ReadPlan::Choice of(const LoadUnit& unit) {
    std::string shape = shape_of(unit);
    const std::scoped_lock lock(mutex_);
    const auto [known, is_new] = choices_.try_emplace(std::move(shape));
    if (is_new) known->second = choose_for(gpus_, unit);
    return known->second;
  }

 private:
  std::vector<TargetId> gpus_;
  std::mutex mutex_;
  std::map<std::string, ReadPlan::Choice> choices_;
};

}  // namespace

ReadPlan reading_plan_for(std::vector<TargetId> gpus) {
  const auto choices = std::make_shared<ChoiceByShape>(gpus);
  return {.depth = ReadPlan::Depth::Selected, .gpus = std::move(gpus), .select = [choices](const LoadUnit& unit) {
            return choices->of(unit);
          }};
}

}  // namespace gfxcheck
