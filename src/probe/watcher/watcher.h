// The watcher: a library that the dynamic loader brings into every process of `gfxcheck run`, through LD_AUDIT.
//
// An audit library lives apart from the program, with a C library of its own, so it shares no symbol, heap or errno
// with it. The loader tells it of each library that is sought and opened (audit.c). In HIP and HSA it redirects the
// functions that load and launch code (hooks.c) to wrappers, which record the call and pass it on (calls.c).
//
// It takes no lock and never calls HIP, whose every call changes the thread's last error. So it is safe with threads
// and fork, and the program can't tell that it is there.
#pragma once

#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "probe/watcher/events.h"

/// Without a call into the loader, which might allocate.
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

// NOLINTNEXTLINE(performance-no-int-to-ptr): the loader and the wrappers hold addresses as numbers.
static inline void* pointer_to(uintptr_t address) { return (void*)address; }

// record.c

/// False if there is no record to write to.
bool start_record(void);
/// Fills in the process, thread and time. Either text may be null.
void record(struct WatchEvent event, const char* name, const char* text);
/// Gives a path in the record's folder that no other process or thread gets. `path` has room for PATH_MAX.
void new_record_path(char* path);
/// `path` itself if it is absolute, or else `room`, which holds PATH_MAX.
const char* absolute_path(const char* path, char* room);

// images.c

/// Copies the code object or bundle at `image` to a new file. Returns its size.
uint64_t save_image(const void* image, const char* path);

// objects.c

/// The value of the object's first dynamic entry with this tag, as an address; 0 if it has none.
uintptr_t dynamic_address(const struct link_map* object, int tag);
/// Whether one of its entries with this tag is a name that starts with `prefix`.
bool has_dynamic_name(const struct link_map* object, int tag, const char* prefix);
/// Its dynamic symbols, and how many there are.
ElfW(Sym) * dynamic_symbols(const struct link_map* object, size_t* count);
/// The address of a symbol that it defines, or 0.
uintptr_t find_symbol(const struct link_map* object, const char* name);
/// These two are for shared libraries.
uintptr_t end_of_object(const struct link_map* object);
bool set_symbol_address(const struct link_map* object, ElfW(Sym) * symbol, uintptr_t address);

// hooks.c

/// The most that a watched function takes. All are integers or pointers, or are passed as those are.
enum { kMostWords = 14 };

struct Call;
typedef uintptr_t Wrapper(const struct Call* call);

struct WatchedFunction {
  const char* name;
  Wrapper* wrapper;
  /// Which word is the kernel, variable, image or path.
  int subject;
};

struct Call {
  const struct WatchedFunction* function;
  /// The library that defines it, and its address there.
  const struct link_map* object;
  uintptr_t target;
  uintptr_t caller;
  uintptr_t words[kMostWords];
};

/// `functions` ends with a row without a name. False if one that the library defines could not be redirected.
bool hook_functions(const struct link_map* object, const struct WatchedFunction* functions);
void forget_hooks(const struct link_map* object);
/// Makes the call as the program asked.
uintptr_t pass_on(const struct Call* call);

// subjects.c

/// What is remembered of a kernel, variable, function or reader, by its address.
struct Subject {
  struct Subject* next;
  uintptr_t key;
  /// Only for what a library has registered.
  const char* name;
  /// Its bundle. For one of HSA's readers, the image that it reads, or else the descriptor.
  uintptr_t code;
  int descriptor;
  /// A bit for each device on which its first use, or its first failure, has been recorded.
  atomic_uint_fast64_t used;
  atomic_uint_fast64_t failed;
};

/// Adds it if it is new.
struct Subject* subject_for(uintptr_t key);

// calls.c

extern const struct WatchedFunction kHipFunctions[];
extern const struct WatchedFunction kHsaFunctions[];
extern const struct WatchedFunction kLibcFunctions[];

// audit.c

/// Whether this is code of a HIP runtime, whose own calls are no doing of the program's.
bool is_inside_hip(uintptr_t address);
/// The program's variables as they are now. Our own C library knows only those that it started with.
char** program_variables(void);
