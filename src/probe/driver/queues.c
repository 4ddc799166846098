// The runtime queues packets (a kernel, a copy, a barrier) and waits for them, so something must retire them.
//
// It announces a packet by storing to a doorbell, with no system call. Catching that store as a fault would need
// SIGSEGV, which many programs keep for themselves. So a thread looks at the queues instead: often while there is work,
// seldom once there is none, and at once when the runtime starts to wait.
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probe/driver/driver.h"

// The layouts are those of the HSA standard and of ROCr's amd_hsa_signal.h and amd_hsa_queue.h.
struct Signal {
  int64_t kind;
  _Atomic int64_t value;
  uint64_t event_mailbox;
  uint32_t event_id;
  uint64_t start_time;
  uint64_t end_time;
};

struct Packet {
  _Atomic uint16_t header;
  /// Only in a barrier.
  struct Signal* awaited[5];
  uint64_t unused;
  struct Signal* completion;
};

struct RuntimeQueue {
  char before[24];
  /// In packets. The driver is told twice as much where gfx8 has its ring mapped twice.
  uint32_t capacity;
  char between[100];
  _Atomic uint64_t read_index;
};

enum { kPacketTypeMask = 0xff, kInvalidPacket = 1, kBarrierPacket = 3, kDoorbellSize = 8, kDoorbellsPerPage = 512 };

// In nanoseconds. A barrier may wait for the host, but also for a kernel to set a signal, which none ever does here.
static const int64_t kLongestBarrier = 2000000000;
static const int64_t kShortestPause = 10000;
static const int64_t kLongestPause = 2000000;

struct Queue {
  struct Queue* next;
  uint32_t id;
  struct Packet* ring;
  struct RuntimeQueue* shared;
  _Atomic uint64_t* write_index;
  /// Since when its next packet has been held back, or 0.
  int64_t held_since;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct Queue* queues;
static bool serving;
static atomic_uint nudges;

static bool must_wait(struct Queue* queue, const struct Packet* barrier) {
  for (size_t at = 0; at < sizeof barrier->awaited / sizeof(struct Signal*); ++at) {
    if (barrier->awaited[at] == NULL || barrier->awaited[at]->value <= 0) continue;
    if (queue->held_since == 0) queue->held_since = nanoseconds_now();
    return nanoseconds_now() - queue->held_since < kLongestBarrier;
  }
  return false;
}

static void complete(struct Signal* signal) {
  signal->start_time = nanoseconds_now();
  signal->end_time = signal->start_time + 1;
  // The signal may be freed as soon as its value changes.
  const uint32_t event = signal->event_mailbox != 0 ? signal->event_id : 0;
  --signal->value;
  if (event != 0) set_event(event, 1);
}

static bool retire_next(struct Queue* queue) {
  const uint64_t index = queue->shared->read_index;
  if (index >= *queue->write_index) return false;
  struct Packet* const packet = &queue->ring[index % queue->shared->capacity];
  // A slot is claimed first, and gets its type last.
  const int type = packet->header & kPacketTypeMask;
  if (type == kInvalidPacket || (type == kBarrierPacket && must_wait(queue, packet))) return false;
  struct Signal* const signal = packet->completion;
  packet->header = kInvalidPacket;
  queue->shared->read_index = index + 1;
  queue->held_since = 0;
  if (signal != NULL) complete(signal);
  return true;
}

static bool retire_all(void) {
  bool any = false;
  pthread_mutex_lock(&lock);
  for (struct Queue* queue = queues; queue != NULL; queue = queue->next) {
    // No more than a ringful, so that a busy queue keeps no other waiting.
    for (uint32_t done = 0; done < queue->shared->capacity && retire_next(queue); ++done) any = true;
  }
  pthread_mutex_unlock(&lock);
  return any;
}

static void* serve_queues(void* unused) {
  for (int64_t last_work = nanoseconds_now();;) {
    const unsigned seen = nudges;
    if (retire_all()) {
      last_work = nanoseconds_now();
      continue;
    }
    // A packet then waits no more than a small part of the time that the queues were idle.
    const int64_t pause = kShortestPause + (nanoseconds_now() - last_work) / 32;
    const struct timespec limit = {.tv_nsec = pause < kLongestPause ? pause : kLongestPause};
    syscall(SYS_futex, &nudges, FUTEX_WAIT_PRIVATE, seen, &limit);
  }
  return unused;
}

void nudge_queues(void) {
  ++nudges;
  syscall(SYS_futex, &nudges, FUTEX_WAKE_PRIVATE, 1);
}

// The program's signals are not for our thread.
static int start_serving(void) {
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &usual);
  pthread_t thread = 0;
  const int error = pthread_create(&thread, NULL, serve_queues, NULL);
  sigprocmask(SIG_SETMASK, &usual, NULL);
  serving = error == 0;
  return error;
}

// As with the real driver, a child of fork has none of its parent's queues.
static void forget_queues(void) {
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  queues = NULL;
  serving = false;
}

__attribute__((constructor)) static void prepare_queues_for_fork(void) { pthread_atfork(NULL, NULL, forget_queues); }

static struct Queue** find_queue(uint32_t id) {
  struct Queue** link = &queues;
  while (*link != NULL && (*link)->id != id) link = &(*link)->next;
  return link;
}

int create_queue(struct kfd_ioctl_create_queue_args* arguments) {
  // The copy engines have packets of their own, and the runtime is told not to use them.
  if (arguments->queue_type != KFD_IOC_QUEUE_TYPE_COMPUTE_AQL) return ENOTSUP;
  struct Queue* const queue = malloc(sizeof *queue);
  if (queue == NULL) return ENOMEM;
  pthread_mutex_lock(&lock);
  const int error = serving ? 0 : start_serving();
  uint32_t id = 0;
  while (*find_queue(id) != NULL) ++id;
  // NOLINTBEGIN(performance-no-int-to-ptr)
  *queue =
      (struct Queue){.next = queues,
                     .id = id,
                     .ring = (void*)arguments->ring_base_address,
                     .shared = (void*)(arguments->read_pointer_address - offsetof(struct RuntimeQueue, read_index)),
                     .write_index = (void*)arguments->write_pointer_address};
  // NOLINTEND(performance-no-int-to-ptr)
  if (error == 0) queues = queue;
  pthread_mutex_unlock(&lock);
  if (error != 0) free(queue);
  arguments->queue_id = id;
  // Nothing listens to the doorbells, so they may be shared.
  arguments->doorbell_offset = kMemoryOffset + id % kDoorbellsPerPage * kDoorbellSize;
  return error;
}

int destroy_queue(uint32_t id) {
  pthread_mutex_lock(&lock);
  struct Queue** const link = find_queue(id);
  struct Queue* const queue = *link;
  if (queue != NULL) *link = queue->next;
  pthread_mutex_unlock(&lock);
  const int error = queue != NULL ? 0 : EINVAL;
  free(queue);
  return error;
}
