#include "container/read_plan.h"

namespace gfxcheck {

std::vector<bool> ReadPlan::choose(const LoadUnit& unit) const {
  if (depth != Depth::Selected || unit.objects.empty()) {
    std::vector<bool> all_or_none(unit.objects.size(), depth == Depth::Everything);
    return all_or_none;
  }
  Choice choice = select(unit);
  if (choice.lacks_a_gpu && !probably_unwanted) {
    for (size_t index = 0; index < unit.objects.size(); ++index) {
      if (unit.objects[index].target == unit.objects.front().target) choice.selected[index] = true;
    }
  }
  return std::move(choice.selected);
}

void ReadPlan::for_each(size_t count, const std::function<void(size_t)>& task) const {
  if (workers != nullptr) return workers->for_each(count, task);
  for (size_t index = 0; index < count; ++index) task(index);
}

}  // namespace gfxcheck
