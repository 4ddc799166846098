#include "support/workers.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <chrono>
#include <latch>
#include <thread>

#include "helpers/files.h"
#include "support/cores.h"

namespace gfxcheck::test {
namespace {

TEST(Cores, TheTightestQuotaOfAGroupAndThoseAboveItCounts) {
  const Scratch root;
  root.write("proc/self/cgroup", "0::/pods/job\n");
  root.write("sys/fs/cgroup/pods/job/cpu.max", "max 100000\n");
  EXPECT_EQ(cores_by_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/pods/job/cpu.max", "800000 100000\n");
  EXPECT_EQ(cores_by_quota(root.path()), 8U);
  root.write("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
  EXPECT_EQ(cores_by_quota(root.path()), 3U);
}

TEST(Cores, AContainerUnderCgroupVersion1SeesItsOwnGroupAsTheTop) {
  const Scratch root;
  root.write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cores_by_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(cores_by_quota(root.path()), 1U);
}

TEST(Cores, AffinityCounts) {
  std::thread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(usable_cores(), 1U);
  }).join();
}

TEST(Cores, AThreadThatWasMovedMayStillUseThemAll) {
  std::latch moved(1);
  size_t cores = 0;
  std::thread thread([&] {
    moved.wait();
    cores = usable_cores();
  });
  move_to_another_core(thread);
  moved.count_down();
  thread.join();
  EXPECT_EQ(cores, usable_cores());
}

TEST(Workers, NestedLoopsStayWithinTheBudgetAndGiveItAllBack) {
  Workers workers(3);
  std::atomic<int> at_work = 0;
  std::atomic<int> done = 0;
  workers.for_each(5, [&](size_t outer) {
    workers.for_each(1 + 4 * outer, [&](size_t) {
      EXPECT_LE(++at_work, 3);
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      --at_work;
      ++done;
    });
  });
  EXPECT_EQ(done, 45);
  EXPECT_EQ(workers.idle(), 2U);
}

}  // namespace
}  // namespace gfxcheck::test
