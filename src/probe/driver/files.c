// Leads the paths of the driver's topology into the folder that gfxcheck wrote, and keeps every GPU device file out of
// reach. A program's other paths pass through unchanged.
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/memfd.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probe/decimal.h"
#include "probe/driver/driver.h"

#define ORIGINAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

/// By this the child knows that we are in place.
__attribute__((visibility("default"))) const int gfxcheck_virtual_gpu = 1;

/// Room for the description's folder and the longest path of a topology.
struct Path {
  char text[1280];
};

// Read at the start, since a program may clear its variables. Another library's constructor may need it even sooner.
static const char* description(void) {
  static struct Path folder;
  if (folder.text[0] == '\0') {
    const char* const named = getenv(GFXCHECK_VIRTUAL_GPU_VARIABLE);
    snprintf(folder.text, sizeof folder.text, "%s", named != NULL ? named : "/dev/null");
  }
  return folder.text;
}

__attribute__((constructor)) static void find_description(void) { description(); }

/// What follows `folder` in a path that is that folder or lies in it; else null.
static const char* inside(const char* path, const char* folder) {
  const size_t length = strlen(folder);
  if (path == NULL || strncmp(path, folder, length) != 0) return NULL;
  return path[length] == '\0' || path[length] == '/' ? path + length : NULL;
}

static const char* described(const char* rest, struct Path* room) {
  const int size = snprintf(room->text, sizeof room->text, "%s/%s", description(), rest);
  return size < (int)sizeof room->text ? room->text : "";
}

static const char* redirected(const char* path, struct Path* room) {
  static const char* const kDriverFolders[] = {"/sys/devices/virtual/kfd/kfd", "/sys/class/kfd/kfd"};
  static const char* const kDevices[] = {"/dev/kfd", "/dev/dri", "/dev/accel", "/dev/dxg"};
  for (size_t at = 0; at < sizeof kDriverFolders / sizeof *kDriverFolders; ++at) {
    if (inside(path, kDriverFolders[at])) return described(inside(path, kDriverFolders[at]), room);
  }
  for (size_t at = 0; at < sizeof kDevices / sizeof *kDevices; ++at) {
    if (inside(path, kDevices[at])) return described(path, room);
  }
  return path;
}

int setting(const char* name) {
  struct Path room;
  char text[16] = "";
  const int file = (int)syscall(SYS_openat, AT_FDCWD, described(name, &room), O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  const ssize_t size = read(file, text, sizeof text - 1);
  close(file);
  return size > 0 ? decimal(text) : 0;
}

int open_stand_in(void) { return (int)syscall(SYS_memfd_create, "virtual-gpu", MFD_CLOEXEC); }

static int open_file(int folder, const char* path, int flags, mode_t mode) {
  struct Path room;
  return (int)syscall(SYS_openat, folder, redirected(path, &room), flags, mode);
}

static int takes_mode(int flags) { return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE; }

REPLACES int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = takes_mode(flags) ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return open_file(AT_FDCWD, path, flags, mode);
}

REPLACES int openat(int folder, const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = takes_mode(flags) ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return open_file(folder, path, flags, mode);
}

REPLACES FILE* fopen(const char* path, const char* mode) {
  struct Path room;
  return ORIGINAL(fopen)(redirected(path, &room), mode);
}

REPLACES DIR* opendir(const char* path) {
  struct Path room;
  return ORIGINAL(opendir)(redirected(path, &room));
}

// Programs and their start-up scripts ask these two whether there is a GPU.
REPLACES int access(const char* path, int mode) {
  struct Path room;
  return (int)syscall(SYS_faccessat, AT_FDCWD, redirected(path, &room), mode);
}

REPLACES int stat(const char* path, struct stat* status) {
  struct Path room;
  return (int)syscall(SYS_newfstatat, AT_FDCWD, redirected(path, &room), status, 0);
}

_Static_assert(sizeof(struct stat) == sizeof(struct stat64), "ROCm runs on 64-bit hosts only");
REPLACES int stat64(const char* path, struct stat64* status) { return stat(path, (struct stat*)status); }

// What a fortified build calls, and one for a C library before 2.33.
// NOLINTBEGIN(bugprone-reserved-identifier)
REPLACES int __open_2(const char* path, int flags) { return open_file(AT_FDCWD, path, flags, 0); }
REPLACES int __open64_2(const char* path, int flags) __attribute__((alias("__open_2")));
REPLACES int __xstat(int version, const char* path, struct stat* status) {
  (void)version;
  return stat(path, status);
}
REPLACES int __xstat64(int version, const char* path, struct stat64* status) {
  return __xstat(version, path, (struct stat*)status);
}
// NOLINTEND(bugprone-reserved-identifier)
REPLACES int open64(const char* path, int flags, ...) __attribute__((alias("open")));
REPLACES int openat64(int folder, const char* path, int flags, ...) __attribute__((alias("openat")));
REPLACES FILE* fopen64(const char* path, const char* mode) __attribute__((alias("fopen")));

// ROCm 5 shares performance counters between processes through files in /dev/shm, which would outlast us. It does
// without them if their lock can't be had.
REPLACES sem_t* sem_open(const char* name, int flags, ...) {
  if (strstr(name, "hsakmt") != NULL) {
    errno = EACCES;
    return SEM_FAILED;
  }
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  const unsigned value = (flags & O_CREAT) != 0 ? va_arg(rest, unsigned) : 0;
  va_end(rest);
  return ORIGINAL(sem_open)(name, flags, mode, value);
}
