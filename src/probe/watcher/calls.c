// The wrappers. Code is loaded when a kernel is first used on a device, so only that use and the first failure are
// recorded, and any other launch costs one look into a table.
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "probe/watcher/watcher.h"

// An image that has loaded may still fail at a launch, so it is kept, until a process has saved this much.
static const uint64_t kMostKeptBytes = 256ULL << 20U;

static PER_THREAD int device;
/// A library registers a bundle, and then that bundle's kernels and variables.
static PER_THREAD uintptr_t last_bundle;
/// Counts loads, after each of which a module's handle may mean another module.
static atomic_uint loads;

static uintptr_t subject_word(const struct Call* call) { return call->words[call->function->subject]; }
static bool succeeded(uintptr_t result) { return (int)result == 0; }

static void record_call(const struct Call* call, enum CallRole role, uintptr_t handle, const char* text) {
  record(
      (struct WatchEvent){.kind = kEventCall, .role = role, .handle = handle, .caller = call->caller, .number = device},
      call->function->name, text);
}

static void record_return(uintptr_t result, uintptr_t handle) {
  record((struct WatchEvent){.kind = kEventReturned, .handle = handle, .number = (int)result}, NULL, NULL);
}

/// What a call that succeeded has stored through its first word.
static uintptr_t produced(const struct Call* call, uintptr_t result) {
  return succeeded(result) && call->words[0] != 0 ? *(const uintptr_t*)pointer_to(call->words[0]) : 0;
}

static bool is_first_on_device(atomic_uint_fast64_t* devices) {
  const uint64_t bit = 1ULL << (unsigned)device % 64;
  return (atomic_load_explicit(devices, memory_order_relaxed) & bit) == 0 && (atomic_fetch_or(devices, bit) & bit) == 0;
}

static void forget_uses(struct Subject* subject) { subject->used = subject->failed = 0; }

static uintptr_t use(const struct Call* call, enum CallRole role, struct Subject* subject, uintptr_t handle,
                     const char* text) {
  const bool first = is_first_on_device(&subject->used);
  if (first) record_call(call, role, handle, text);
  const uintptr_t result = pass_on(call);
  const bool first_failure = !succeeded(result) && is_first_on_device(&subject->failed);
  if (first_failure && !first) record_call(call, role, handle, text);
  if (first_failure || first) record_return(result, 0);
  return result;
}

static uintptr_t start_hip(const struct Call* call) {
  return is_inside_hip(call->caller) ? pass_on(call) : use(call, kStartsHip, subject_for(call->target), 0, NULL);
}

static uintptr_t set_device(const struct Call* call) {
  const uintptr_t result = start_hip(call);
  if (succeeded(result)) device = (int)call->words[0];
  return result;
}

static uintptr_t register_bundle(const struct Call* call) {
  const struct {
    uint32_t magic, version;
    uintptr_t bundle;
  }* const wrapper = pointer_to(call->words[0]);
  last_bundle = wrapper != NULL ? wrapper->bundle : 0;
  record_call(call, kRegistersBundle, last_bundle, NULL);
  const uintptr_t result = pass_on(call);
  record_return(0, 0);
  return result;
}

static uintptr_t register_symbol(const struct Call* call) {
  struct Subject* const subject = subject_for(call->words[1]);
  subject->name = pointer_to(call->words[3]);
  subject->code = last_bundle;
  forget_uses(subject);
  return pass_on(call);
}

static uintptr_t launch_registered(const struct Call* call) {
  struct Subject* const kernel = subject_for(subject_word(call));
  // These calls take a module's function too.
  if (kernel->name == NULL) return use(call, kLaunchesFunction, kernel, kernel->key, NULL);
  return use(call, kLaunchesRegistered, kernel, kernel->code, kernel->name);
}

static uintptr_t resolve_registered(const struct Call* call) {
  const struct Subject* const symbol = subject_for(subject_word(call));
  if (symbol->name == NULL) return pass_on(call);
  // Counted apart from its launches, which can fail though this succeeds, under a key that is no address.
  return use(call, kResolvesRegistered, subject_for(~symbol->key), symbol->code, symbol->name);
}

static uintptr_t launch_function(const struct Call* call) {
  return use(call, kLaunchesFunction, subject_for(subject_word(call)), subject_word(call), NULL);
}

static uintptr_t look_up_kernel(const struct Call* call) {
  const char* const name = pointer_to(call->words[2]);
  if (name == NULL) return pass_on(call);
  // Some programs look a kernel up for every launch. This is FNV's hash of the question.
  uint64_t question = call->words[1] ^ (uint64_t)loads << 48U;
  for (const char* letter = name; *letter != '\0'; ++letter)
    question = (question ^ (uint8_t)*letter) * 0x100000001b3ULL;
  if (!is_first_on_device(&subject_for(question)->used)) return pass_on(call);

  record_call(call, kLooksUpKernel, call->words[1], name);
  const uintptr_t result = pass_on(call);
  if (succeeded(result)) forget_uses(subject_for(produced(call, result)));
  record_return(result, produced(call, result));
  return result;
}

static uintptr_t load(const struct Call* call, enum CallRole role, uintptr_t image, const char* path) {
  record_call(call, role, image, path);
  const uintptr_t result = pass_on(call);
  ++loads;
  // HIP gives its module through the first word, and HSA takes its executable there.
  record_return(result, is_inside_hip(call->target) ? produced(call, result) : 0);
  return result;
}

static uintptr_t load_path(const struct Call* call) {
  char room[PATH_MAX];
  return load(call, kLoadsPath, 0, absolute_path(pointer_to(subject_word(call)), room));
}

// It is saved first, since the call may never return.
static uintptr_t load_from_memory(const struct Call* call, uintptr_t image) {
  static atomic_uint_fast64_t saved_bytes;
  char path[PATH_MAX];
  new_record_path(path);
  // A small file takes a whole block too.
  const bool keep = (saved_bytes += save_image(pointer_to(image), path) + 4096) <= kMostKeptBytes;
  const uintptr_t result = load(call, kLoadsImage, image, path);
  if (succeeded(result) && !keep) unlink(path);
  return result;
}

static uintptr_t load_image(const struct Call* call) {
  return is_inside_hip(call->caller) ? pass_on(call) : load_from_memory(call, subject_word(call));
}

// HSA loads in two steps: a reader is made of an address or a descriptor, and then loaded.
static uintptr_t make_reader(const struct Call* call, uintptr_t image, int descriptor) {
  const uintptr_t result = pass_on(call);
  if (succeeded(result) && !is_inside_hip(call->caller)) {
    struct Subject* const reader = subject_for(*(const uintptr_t*)pointer_to(subject_word(call)));
    reader->code = image;
    reader->descriptor = descriptor;
  }
  return result;
}

static uintptr_t read_memory(const struct Call* call) { return make_reader(call, call->words[0], -1); }
static uintptr_t read_file(const struct Call* call) { return make_reader(call, 0, (int)call->words[0]); }

static uintptr_t load_reader(const struct Call* call) {
  if (is_inside_hip(call->caller)) return pass_on(call);
  const struct Subject* const reader = subject_for(subject_word(call));
  if (reader->code != 0) return load_from_memory(call, reader->code);
  char link[32];
  char path[PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", reader->descriptor);
  return load(call, kLoadsPath, 0, readlink(link, path, sizeof path - 1) > 0 ? path : link);
}

// A program may set variables, such as an override, before it first calls the runtime.
static uintptr_t start_hsa(const struct Call* call) {
  static const char* const kPrefixes[] = {"CUDA_VISIBLE", "GPU_DEVICE", "HIP", "HSA_", "ROC"};
  struct Subject* const start = subject_for(call->target);
  for (char** variable = program_variables(); start->used == 0 && variable != NULL && *variable != NULL; ++variable) {
    for (size_t at = 0; at < sizeof kPrefixes / sizeof *kPrefixes; ++at) {
      if (strncmp(*variable, kPrefixes[at], strlen(kPrefixes[at])) != 0) continue;
      record((struct WatchEvent){.kind = kEventVariable}, *variable, NULL);
    }
  }
  return use(call, kStartsHsa, start, 0, NULL);
}

// HIP asks this once about each GPU that it is going to show, in their order.
static uintptr_t list_instruction_sets(const struct Call* call) {
  enum { kAgentIsa = 19, kIsaNameLength = 0, kIsaName = 1 };
  typedef int Question(uint64_t handle, int attribute, void* answer);
  const uintptr_t agent = call->words[0];
  if (is_inside_hip(call->caller) && atomic_exchange(&subject_for(agent)->used, 1) == 0) {
    Question* const ask_agent = pointer_to(find_symbol(call->object, "hsa_agent_get_info"));
    Question* const ask_isa = pointer_to(find_symbol(call->object, "hsa_isa_get_info_alt"));
    uint64_t isa = 0;
    uint32_t length = 0;
    char name[128] = "";
    if (ask_agent != NULL && ask_isa != NULL && ask_agent(agent, kAgentIsa, &isa) == 0 &&
        ask_isa(isa, kIsaNameLength, &length) == 0 && length < sizeof name && ask_isa(isa, kIsaName, name) == 0) {
      record((struct WatchEvent){.kind = kEventDevice}, name, NULL);
    }
  }
  return pass_on(call);
}

// A library such as rocBLAS gives up in this way when its files are missing, with no failed call for us to see.
static uintptr_t abort_process(const struct Call* call) {
  record((struct WatchEvent){.kind = kEventAborted, .caller = call->caller}, NULL, NULL);
  return pass_on(call);
}

static bool is_named_like_side_file(const char* path) {
  static const char* const kEndings[] = {".co", ".hsaco", ".dat", ".zlib", ".yaml"};
  const char* const ending = path != NULL ? strrchr(path, '.') : NULL;
  for (size_t at = 0; ending != NULL && at < sizeof kEndings / sizeof *kEndings; ++at) {
    if (strcmp(ending, kEndings[at]) == 0) return true;
  }
  return false;
}

// Tensile reads its indexes and its code by itself, so no call of HIP's fails where one is missing.
static uintptr_t open_stream(const struct Call* call) {
  const uintptr_t stream = pass_on(call);
  const char* const path = pointer_to(call->words[0]);
  if (stream == 0 && is_named_like_side_file(path)) {
    char room[PATH_MAX];
    record((struct WatchEvent){.kind = kEventFileMissed}, absolute_path(path, room), NULL);
  }
  return stream;
}

const struct WatchedFunction kHipFunctions[] = {
    {"hipInit", start_hip},
    {"hipGetDeviceCount", start_hip},
    {"hipGetDevice", start_hip},
    {"hipGetDeviceProperties", start_hip},
    {"hipGetDevicePropertiesR0600", start_hip},
    {"hipRuntimeGetVersion", start_hip},
    {"hipMalloc", start_hip},
    {"hipSetDevice", set_device},

    {"__hipRegisterFatBinary", register_bundle},
    {"__hipRegisterFunction", register_symbol},
    {"__hipRegisterVar", register_symbol},
    {"hipLaunchKernel", launch_registered, 0},
    {"hipLaunchKernel_spt", launch_registered, 0},
    {"hipLaunchKernelExC", launch_registered, 1},
    {"hipLaunchByPtr", launch_registered, 0},
    {"hipExtLaunchKernel", launch_registered, 0},
    {"hipLaunchCooperativeKernel", launch_registered, 0},
    {"hipLaunchCooperativeKernel_spt", launch_registered, 0},
    {"hipFuncGetAttributes", resolve_registered, 1},
    {"hipFuncSetAttribute", resolve_registered, 0},
    {"hipGetFuncBySymbol", resolve_registered, 1},
    {"hipOccupancyMaxActiveBlocksPerMultiprocessor", resolve_registered, 1},
    {"hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", resolve_registered, 1},
    {"hipOccupancyMaxPotentialBlockSize", resolve_registered, 2},
    {"hipGetSymbolAddress", resolve_registered, 1},
    {"hipGetSymbolSize", resolve_registered, 1},
    {"hipMemcpyToSymbol", resolve_registered, 0},
    {"hipMemcpyToSymbolAsync", resolve_registered, 0},
    {"hipMemcpyFromSymbol", resolve_registered, 1},
    {"hipMemcpyFromSymbolAsync", resolve_registered, 1},

    {"hipModuleLoad", load_path, 1},
    {"hipLibraryLoadFromFile", load_path, 1},
    {"hipModuleLoadData", load_image, 1},
    {"hipModuleLoadDataEx", load_image, 1},
    {"hipModuleLoadFatBinary", load_image, 1},
    {"hipLibraryLoadData", load_image, 1},
    {"hipModuleGetFunction", look_up_kernel},
    {"hipLibraryGetKernel", look_up_kernel},
    {"hipModuleLaunchKernel", launch_function, 0},
    {"hipModuleLaunchCooperativeKernel", launch_function, 0},
    {"hipDrvLaunchKernelEx", launch_function, 1},
    {"hipExtModuleLaunchKernel", launch_function, 0},
    {"hipHccModuleLaunchKernel", launch_function, 0},
    // Older releases have these two only as C++ functions.
    {"_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j",
     launch_function},
    {"_Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_", launch_function},
    {NULL},
};

const struct WatchedFunction kHsaFunctions[] = {
    {"hsa_init", start_hsa},
    {"hsa_agent_iterate_isas", list_instruction_sets},
    {"hsa_code_object_reader_create_from_file", read_file, 1},
    {"hsa_code_object_reader_create_from_memory", read_memory, 2},
    {"hsa_executable_load_agent_code_object", load_reader, 2},
    // In this older form the handle of a code object is its address.
    {"hsa_executable_load_code_object", load_image, 2},
    {NULL},
};

const struct WatchedFunction kLibcFunctions[] = {
    {"abort", abort_process},
    {"__assert_fail", abort_process},
    {"fopen", open_stream},
    {"fopen64", open_stream},
    {NULL},
};
