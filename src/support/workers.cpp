#include "support/workers.h"

#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "support/cores.h"

namespace gfxcheck {

Workers::Workers(size_t threads) : threads_(threads == 0 ? usable_cores() : threads), idle_(threads_ - 1) {}

bool Workers::borrow() {
  size_t idle = idle_.load();
  while (idle > 0 && !idle_.compare_exchange_weak(idle, idle - 1)) {
  }
  return idle > 0;
}

void Workers::for_each(size_t count, const std::function<void(size_t)>& task) {
  std::atomic<size_t> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  size_t failed_index = count;
  const auto run_one = [&] {
    const size_t index = next++;
    if (index >= count) return false;
    try {
      task(index);
    } catch (...) {
      next = count;
      const std::scoped_lock lock(failure_mutex);
      if (index < failed_index) {
        failed_index = index;
        failure = std::current_exception();
      }
    }
    return true;
  };

  std::vector<std::thread> helpers;
  // Whoever finishes last hands its place to this thread, and the others give theirs to loops that still have work.
  std::atomic<size_t> at_work = 1;
  const auto finish = [&] {
    if (--at_work > 0) ++idle_;
  };
  do {
    // Asked again before each task, since another loop may have finished with its threads.
    while (next + helpers.size() + 1 < count && borrow()) {
      ++at_work;
      try {
        helpers.emplace_back([&] {
          while (run_one()) {
          }
          finish();
        });
        move_to_another_core(helpers.back());
      } catch (const std::system_error&) {
        --at_work;
        break;  // The system has no thread to give; the budget stays smaller.
      }
    }
  } while (run_one());
  finish();
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace gfxcheck
