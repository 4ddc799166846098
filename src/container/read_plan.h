#pragma once

#include <string>
#include <vector>

#include "container/load_unit.h"
#include "io/limits.h"
#include "support/workers.h"

namespace gfxcheck {

/// Fewer bytes than this are read sooner than a thread is started.
inline constexpr uint64_t kWorthAThread = 128 * 1024;

/// How much of each code object the question needs. Headers are always read.
struct ReadPlan {
  enum class Depth {
    Headers,
    /// The contents of what `select` marks; and where a unit has nothing for one of the GPUs, those of its first
    /// target, which can name the kernels lost.
    Selected,
    Everything,
  };

  struct Choice {
    /// For each of the unit's objects.
    std::vector<bool> selected;
    bool lacks_a_gpu = false;
  };

  Depth depth = Depth::Headers;
  std::vector<TargetId> gpus;
  /// The file's name says that it is for other GPUs, so nothing is read merely to describe it.
  bool probably_unwanted = false;
  /// Keep every kernel rather than the first few.
  bool all_kernels = false;
  /// Read which of ROCm's symbols each host library needs and defines.
  bool host_symbols = false;
  /// For `Selected`: what the rules will look into for `gpus`. Called from several threads.
  std::function<Choice(const LoadUnit& unit)> select;
  Limits limits;
  /// How many archives the file being read is inside.
  uint64_t archive_depth = 0;
  /// Null for one thread.
  Workers* workers = nullptr;

  /// Whether some contents will be read, whatever the file turns out to hold.
  bool reads_contents() const { return depth != Depth::Headers && !probably_unwanted; }
  /// For each of a unit's objects, whether to read its contents.
  std::vector<bool> choose(const LoadUnit& unit) const;
  void for_each(size_t count, const std::function<void(size_t)>& task) const;
};

}  // namespace gfxcheck
