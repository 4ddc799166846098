// Events are what the runtime's threads sleep on until a signal changes.
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probe/driver/driver.h"

struct Event {
  bool used;
  bool auto_reset;
  bool signalled;
  /// The value of `changes` when it was last set, by which each of its waiters learns of that.
  uint32_t set_at;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
// An id is also a slot of the runtime's event page, hence the kernel's limit. 0 is no event.
static struct Event events[KFD_SIGNAL_EVENT_LIMIT];
static uint32_t changes;

// In milliseconds.
enum { kLongestWait = 200 };

// The thread that held the lock is not in a child of fork.
static void renew_lock(void) { lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER; }

__attribute__((constructor)) static void prepare_events_for_fork(void) { pthread_atfork(NULL, NULL, renew_lock); }

static struct Event* find_event(uint32_t id) {
  return id < KFD_SIGNAL_EVENT_LIMIT && events[id].used ? &events[id] : NULL;
}

int create_event(struct kfd_ioctl_create_event_args* arguments) {
  pthread_mutex_lock(&lock);
  uint32_t id = 1;
  while (find_event(id) != NULL) ++id;
  if (id < KFD_SIGNAL_EVENT_LIMIT) events[id] = (struct Event){.used = true, .auto_reset = arguments->auto_reset != 0};
  pthread_mutex_unlock(&lock);
  if (id == KFD_SIGNAL_EVENT_LIMIT) return ENOSPC;
  arguments->event_id = arguments->event_slot_index = arguments->event_trigger_data = id;
  arguments->event_page_offset = kMemoryOffset;
  return 0;
}

static int change_event(uint32_t id, bool used, bool signalled) {
  pthread_mutex_lock(&lock);
  struct Event* const event = find_event(id);
  if (event != NULL) {
    event->used = used;
    event->signalled = signalled;
    if (signalled) event->set_at = ++changes;
  }
  pthread_mutex_unlock(&lock);
  if (signalled) syscall(SYS_futex, &changes, FUTEX_WAKE_PRIVATE, INT32_MAX);
  return event != NULL ? 0 : EINVAL;
}

int destroy_event(uint32_t id) { return change_event(id, false, true); }
int set_event(uint32_t id, int signalled) { return change_event(id, true, signalled != 0); }

/// Whether the wait that began at `since` is over. Holds the lock.
static bool take_events(const struct kfd_ioctl_wait_events_args* arguments, uint32_t since) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const struct kfd_event_data* const wanted = (const void*)arguments->events_ptr;
  uint32_t ready = 0;
  for (uint32_t i = 0; i < arguments->num_events; ++i) {
    const struct Event* const event = find_event(wanted[i].event_id);
    ready += event == NULL || event->signalled || event->set_at > since;
  }
  if (ready < (arguments->wait_for_all ? arguments->num_events : 1)) return false;
  for (uint32_t i = 0; i < arguments->num_events; ++i) {
    struct Event* const event = find_event(wanted[i].event_id);
    if (event != NULL && event->auto_reset) event->signalled = false;
  }
  return true;
}

int wait_for_events(struct kfd_ioctl_wait_events_args* arguments) {
  if (arguments->timeout > 0) nudge_queues();
  // The runtime looks at its signals again after any wait, so ending one early is safe, and none can hang.
  const uint32_t milliseconds = arguments->timeout < kLongestWait ? arguments->timeout : kLongestWait;
  const int64_t end = nanoseconds_now() + milliseconds * 1000000L;
  const struct timespec deadline = {end / 1000000000, end % 1000000000};

  pthread_mutex_lock(&lock);
  const uint32_t since = changes;
  bool late = false;
  while (!late && !take_events(arguments, since)) {
    const uint32_t seen = changes;
    pthread_mutex_unlock(&lock);
    late = syscall(SYS_futex, &changes, FUTEX_WAIT_BITSET_PRIVATE, seen, &deadline, NULL, FUTEX_BITSET_MATCH_ANY) < 0 &&
           errno == ETIMEDOUT;
    pthread_mutex_lock(&lock);
  }
  pthread_mutex_unlock(&lock);
  arguments->wait_result = late ? KFD_IOC_WAIT_RESULT_TIMEOUT : KFD_IOC_WAIT_RESULT_COMPLETE;
  return 0;
}
