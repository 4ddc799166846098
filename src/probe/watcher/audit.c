// What the dynamic loader calls: see rtld-audit(7). It holds its lock meanwhile.
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "probe/watcher/watcher.h"

#define FOR_THE_LOADER __attribute__((visibility("default")))

struct HipCopy {
  atomic_uintptr_t start;
  atomic_uintptr_t end;
};

enum { kMostHipCopies = 4 };
static struct HipCopy hip_copies[kMostHipCopies];

static bool recording;
static const struct link_map* program;
static const struct link_map* c_library;

bool is_inside_hip(uintptr_t address) {
  for (size_t at = 0; at < kMostHipCopies; ++at) {
    if (hip_copies[at].start <= address && address < hip_copies[at].end) return true;
  }
  return false;
}

/// The copy that starts there; at 0, a free place.
static struct HipCopy* hip_copy_at(uintptr_t start) {
  for (size_t at = 0; at < kMostHipCopies; ++at) {
    if (hip_copies[at].start == start) return &hip_copies[at];
  }
  return NULL;
}

char** program_variables(void) {
  // A program that uses the variable itself has the one true copy of it.
  uintptr_t place = program != NULL ? find_symbol(program, "__environ") : 0;
  if (place == 0 && c_library != NULL) place = find_symbol(c_library, "__environ");
  return place != 0 ? *(char***)pointer_to(place) : environ;
}

/// Reads one of the two numbers that start a line of /proc/self/maps. Not strtoul, which has a new symbol in 2.38.
static uintptr_t take_hexadecimal(const char** text) {
  uintptr_t value = 0;
  for (; **text > '-'; ++*text) value = value * 16 + (uintptr_t)(**text <= '9' ? **text - '0' : **text - 'a' + 10);
  ++*text;
  return value;
}

// The loader gives the program no name, and /proc/self/exe is the loader itself where that was the command.
static const char* path_of_program(const struct link_map* object, char* room) {
  FILE* const maps = fopen("/proc/self/maps", "re");
  char* path = NULL;
  while (maps != NULL && path == NULL && fgets(room, PATH_MAX, maps) != NULL) {
    const char* rest = room;
    const uintptr_t start = take_hexadecimal(&rest);
    if (start <= (uintptr_t)object->l_ld && (uintptr_t)object->l_ld < take_hexadecimal(&rest)) path = strchr(room, '/');
  }
  if (maps != NULL) fclose(maps);
  if (path != NULL) path[strcspn(path, "\n")] = '\0';
  return path;
}

static bool is_named(const struct link_map* object, const char* prefix) {
  const char* const slash = strrchr(object->l_name, '/');
  return has_dynamic_name(object, DT_SONAME, prefix) ||
         (slash != NULL && strncmp(slash + 1, prefix, strlen(prefix)) == 0);
}

static bool watch_hip(const struct link_map* object) {
  struct HipCopy* const copy = hip_copy_at(0);
  if (copy == NULL) return false;
  copy->start = object->l_addr;
  copy->end = end_of_object(object);
  return hook_functions(object, kHipFunctions);
}

FOR_THE_LOADER unsigned la_version(unsigned version) {
  (void)version;
  recording = start_record();
  // Every loader knows the first version, and we use nothing newer.
  return 1;
}

// NOLINTBEGIN(readability-non-const-parameter): the signatures are the loader's. A cookie is the object's link map.
FOR_THE_LOADER char* la_objsearch(const char* name, uintptr_t* cookie, unsigned flag) {
  const struct link_map* const seeker = pointer_to(*cookie);
  if (recording && flag == LA_SER_ORIG) {
    const bool needed = has_dynamic_name(seeker, DT_NEEDED, name);
    record((struct WatchEvent){.kind = kEventSought, .caller = (uintptr_t)seeker->l_ld, .number = needed}, name, NULL);
  }
  // We hear of no opening if the file is open already under another name.
  if (recording && strchr(name, '/') != NULL && access(name, F_OK) == 0) {
    char room[PATH_MAX];
    record((struct WatchEvent){.kind = kEventFound}, absolute_path(name, room), NULL);
  }
  return (char*)name;
}

FOR_THE_LOADER unsigned la_objopen(struct link_map* object, Lmid_t space, uintptr_t* cookie) {
  (void)cookie;
  const bool is_program = space == LM_ID_BASE && program == NULL;
  // The kernel's vDSO has a name, but is no file.
  if (!recording || (!is_program && strchr(object->l_name, '/') == NULL)) return 0;
  if (is_program) program = object;
  char room[PATH_MAX];
  const char* const path = is_program ? path_of_program(object, room) : absolute_path(object->l_name, room);

  enum WatchedRuntime runtime = kNoRuntime;
  bool watched = true;
  if (is_named(object, "libamdhip64")) {
    runtime = kHipRuntime;
    watched = watch_hip(object);
  } else if (is_named(object, "libhsa-runtime64")) {
    runtime = kHsaRuntime;
    watched = hook_functions(object, kHsaFunctions);
  } else if (space == LM_ID_BASE && has_dynamic_name(object, DT_SONAME, "libc.so.")) {
    c_library = object;
    hook_functions(object, kLibcFunctions);
  }
  record((struct WatchEvent){.kind = kEventOpened, .handle = object->l_addr, .number = runtime}, path, NULL);
  if (!watched) record((struct WatchEvent){.kind = kEventUnwatched}, path, NULL);
  return 0;
}

FOR_THE_LOADER unsigned la_objclose(uintptr_t* cookie) {
  const struct link_map* const object = pointer_to(*cookie);
  // The program is the first to be closed when the process ends, and from then on all stay where they are.
  static bool ending;
  if (object == program) ending = true;
  if (!recording || ending) return 0;
  struct HipCopy* const copy = hip_copy_at(object->l_addr);
  if (copy != NULL) copy->start = copy->end = 0;
  forget_hooks(object);
  record((struct WatchEvent){.kind = kEventClosed, .handle = object->l_addr}, NULL, NULL);
  return 0;
}
// NOLINTEND(readability-non-const-parameter)
