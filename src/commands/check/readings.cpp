#include "commands/check/readings.h"

#include <algorithm>

#include "verdict/advice.h"

namespace gfxcheck {

std::set<TargetId> targets_to_read_for(const std::vector<Machine>& machines) {
  std::set<TargetId> targets;
  for (const Machine& machine : machines) {
    for (const Gpu& gpu : machine.gpus) targets.insert(gpu.target);
    if (is_bare_gpu(machine)) continue;
    for (const Release& release : all_releases()) {
      for (const VisibleGpu& gpu : visible_gpus(machine, release)) targets.insert(gpu.reported);
    }
  }
  for (const TargetId& target : std::set(targets)) {
    const Processor* stand_in = target.info() != nullptr ? find_processor(target.info()->safe_stand_in) : nullptr;
    // Two that stand in for each other are seldom built apart.
    if (stand_in != nullptr && stand_in->safe_stand_in != target.processor)
      targets.insert(posing_as(target, *stand_in));
  }
  return targets;
}

const Inventory& Readings::covering(const std::set<TargetId>& gpus) {
  const std::scoped_lock lock(mutex_);
  for (const Reading& reading : readings_) {
    if (std::ranges::includes(reading.gpus, gpus)) return reading.inventory;
  }
  // A second reading takes in all that advice may yet ask for, so that a large package isn't unpacked a third time.
  std::set<TargetId> wanted = gpus;
  for (const TargetId& gpu : readings_.empty() ? std::set<TargetId>() : readings_.front().gpus) {
    for (TargetId& target : targets_for_advice(gpu)) wanted.insert(std::move(target));
  }
  Inventory inventory = read_({wanted.begin(), wanted.end()});
  return readings_.emplace_back(Reading{std::move(wanted), std::move(inventory)}).inventory;
}

}  // namespace gfxcheck
