// The virtual GPU: a library that is preloaded into the probe's child, or into a whole program, and answers in place of
// the amdgpu driver.
//
// Whether code loads is decided in user space, by HIP, ROCr and comgr. They ask the kernel only for a description of
// the machine (files under /sys), for memory, for queues and for events (ioctls on /dev/kfd). So the description comes
// from gfxcheck, GPU memory is ordinary memory, and a queue's packets are marked as done without being run.
#pragma once

#include <linux/kfd_ioctl.h>
#include <stdint.h>
#include <time.h>

#include "probe/old_glibc.h"
#include "probe/protocol.h"

/// Marks a function that replaces the C library's or libdrm's.
#define REPLACES __attribute__((visibility("default")))

/// The offsets that we hand out for mmap carry this, which no real file is long enough to have.
static const uint64_t kMemoryOffset = 1ULL << 61U;

static inline int64_t nanoseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

/// A number that gfxcheck describes besides the topology: "gpu_count" or "xnack".
int setting(const char* name);
/// A descriptor that stands for a device and leads nowhere.
int open_stand_in(void);

// These return 0 or an errno value.
int create_event(struct kfd_ioctl_create_event_args* arguments);
int destroy_event(uint32_t id);
int set_event(uint32_t id, int signalled);
int wait_for_events(struct kfd_ioctl_wait_events_args* arguments);

int create_queue(struct kfd_ioctl_create_queue_args* arguments);
int destroy_queue(uint32_t id);
/// Has the queues looked at now.
void nudge_queues(void);
