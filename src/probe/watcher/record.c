#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "probe/watcher/watcher.h"

// Linux has no process id of more bits.
enum { kPidBits = 22, kLongestFolder = 1024 };

static char folder[kLongestFolder];
static char events_path[PATH_MAX];
static atomic_uint_fast64_t process;

static uint64_t microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

static uint64_t new_process(void) { return microseconds() << kPidBits | (uint64_t)getpid(); }

bool start_record(void) {
  const char* const named = getenv(GFXCHECK_RECORD_VARIABLE);
  if (named == NULL || snprintf(folder, sizeof folder, "%s", named) >= kLongestFolder) return false;
  snprintf(events_path, sizeof events_path, "%s/" GFXCHECK_EVENTS_FILE, folder);
  process = new_process();
  return access(events_path, W_OK) == 0;
}

static uint16_t size_of(const char* text) { return text != NULL ? (uint16_t)strnlen(text, UINT16_MAX) : 0; }

// The file is opened for each event, since a program may close or count descriptors that it doesn't know. These are
// plain system calls, because the C library's wrappers are places where a thread can be cancelled.
static void append(struct WatchEvent event, const char* name, const char* text) {
  event.milliseconds = microseconds() / 1000;
  event.thread = (int32_t)syscall(SYS_gettid);
  event.name_size = size_of(name);
  event.text_size = size_of(text);
  const struct iovec parts[] = {{&event, sizeof event}, {(void*)name, event.name_size}, {(void*)text, event.text_size}};
  const long file = syscall(SYS_openat, AT_FDCWD, events_path, O_WRONLY | O_APPEND | O_CLOEXEC);
  const long written = file < 0 ? -1 : syscall(SYS_writev, file, parts, 3);
  if (file >= 0) syscall(SYS_close, file);
  if (written == (long)sizeof event + event.name_size + event.text_size) return;
  char intact[kLongestFolder + sizeof "/" GFXCHECK_INTACT_FILE];
  snprintf(intact, sizeof intact, "%s/" GFXCHECK_INTACT_FILE, folder);
  unlink(intact);
}

/// A fork is noticed at the child's first event: the program's C library runs no handler of ours.
static uint64_t this_process(void) {
  uint_fast64_t known = process;
  if ((known & ((1U << kPidBits) - 1)) == (uint64_t)getpid()) return known;
  const uint64_t child = new_process();
  append((struct WatchEvent){.process = child, .handle = known, .kind = kEventForked}, NULL, NULL);
  return atomic_compare_exchange_strong(&process, &known, child) ? child : known;
}

void record(struct WatchEvent event, const char* name, const char* text) {
  event.process = this_process();
  append(event, name, text);
}

void new_record_path(char* path) {
  static atomic_uint files;
  snprintf(path, PATH_MAX, "%s/%llx-%u", folder, (unsigned long long)this_process(), ++files);
}

const char* absolute_path(const char* path, char* room) {
  if (path == NULL || path[0] == '/' || getcwd(room, PATH_MAX) == NULL) return path;
  const size_t used = strlen(room);
  return snprintf(room + used, PATH_MAX - used, "/%s", path) < (int)(PATH_MAX - used) ? room : path;
}
