#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace gfxcheck {

/// A budget of threads that nested loops share, so that one large file and many small ones both use every core.
class Workers {
 public:
  /// 0 stands for every core that this process may use.
  explicit Workers(size_t threads = 0);

  /// Calls `task` with each index below `count`, in any order. If tasks throw, the exception of the lowest index is
  /// rethrown, so the outcome doesn't depend on the number of threads.
  void for_each(size_t count, const std::function<void(size_t)>& task);

  bool several() const { return threads_ > 1; }
  /// How many threads no loop is using now, for a library that starts its own.
  size_t idle() const { return idle_; }

 private:
  bool borrow();

  size_t threads_;
  std::atomic<size_t> idle_;
};

}  // namespace gfxcheck
