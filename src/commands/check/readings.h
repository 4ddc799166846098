// The inputs are read only as far as the GPUs asked about need. Advice, or an image's own override, may then ask about
// another target, for which they are read once more.
#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <set>
#include <vector>

#include "inventory/inventory.h"
#include "machine/machine.h"

namespace gfxcheck {

/// Every target that one of the GPUs may be taken for, since the release is known only after the reading; and its
/// safe override's where that is likely advice.
std::set<TargetId> targets_to_read_for(const std::vector<Machine>& machines);

class Readings {
 public:
  using Read = std::function<Inventory(const std::vector<TargetId>& gpus)>;

  explicit Readings(Read read) : read_(std::move(read)) {}

  /// An inventory that was read for all of these. It lasts as long as this object. May be called from several threads.
  const Inventory& covering(const std::set<TargetId>& gpus);

 private:
  struct Reading {
    std::set<TargetId> gpus;
    Inventory inventory;
  };

  Read read_;
  std::mutex mutex_;
  std::deque<Reading> readings_;
};

}  // namespace gfxcheck
