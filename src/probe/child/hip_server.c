#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "probe/child/child.h"
#include "probe/child/hip_api.h"

// HIP is given no size, and reads a page of a bundle however short it is.
enum { kPadding = 64 * 1024 };

static void* hip_library;
static struct HipApi hip;

static void announce(const char* function) {
  struct ProbeReply reply = {.kind = kReplyCalling};
  snprintf(reply.name, sizeof reply.name, "%s", function);
  send_reply(&reply);
}

#define CALL(function, ...) (announce(#function), hip.function(__VA_ARGS__))

static void finish(int error, uint64_t names_found) {
  struct ProbeReply reply = {.kind = kReplyDone, .error = error, .names_found = names_found};
  if (error != 0) {
    const char* const name = hip.hipGetErrorName(error);
    const char* const text = hip.hipGetErrorString(error);
    snprintf(reply.name, sizeof reply.name, "%s", name != NULL ? name : "");
    snprintf(reply.text, sizeof reply.text, "%s", text != NULL ? text : "");
  }
  send_reply(&reply);
}

static void prepare_process(void) {
  // Had the parent died before this, the first reply would fail and end us.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Crashes are expected. A limit of 1 also stops dumps that go to a program, which 0 does not.
  if (setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}) != 0) setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  fcntl(kChannelDescriptor, F_SETFD, FD_CLOEXEC);
  fcntl(kLeaseDescriptor, F_SETFD, FD_CLOEXEC);
  setvbuf(stdout, NULL, _IONBF, 0);
}

static void* required(const char* name) {
  void* const function = dlsym(hip_library, name);
  if (function == NULL) give_up("it is not a HIP runtime, since it lacks a function", name);
  return function;
}

#define FIND(function) hip.function = required(#function)

static void open_hip(const char* path) {
  announce("dlopen");
  hip_library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
  if (hip_library == NULL) give_up("cannot open it", dlerror());
  FIND(hipGetErrorName);
  FIND(hipGetErrorString);
  FIND(hipGetDeviceCount);
  FIND(hipSetDevice);
  FIND(hipModuleLoadData);
  FIND(hipModuleGetFunction);
  FIND(hipModuleUnload);
  // From ROCm 6 the header renames this one.
  hip.hipGetDeviceProperties = dlsym(hip_library, "hipGetDevicePropertiesR0600");
  if (hip.hipGetDeviceProperties == NULL) FIND(hipGetDeviceProperties);
}

static int list_devices(void) {
  int count = 0;
  int error = CALL(hipGetDeviceCount, &count);
  if (error == 0 && count == 0) return kHipNoDevice;
  for (int device = 0; error == 0 && device < count; ++device) {
    _Alignas(16) char properties[kHipPropertiesRoom] = {0};
    error = CALL(hipGetDeviceProperties, properties, device);
    const char* const id = memmem(properties + kHipProductNameSize, sizeof properties - kHipProductNameSize, "gfx", 3);
    struct ProbeReply reply = {.kind = kReplyDevice};
    snprintf(reply.text, sizeof reply.text, "%.255s", id != NULL ? id : "");
    if (error == 0) send_reply(&reply);
  }
  return error;
}

/// Part of a file in memory, with zeros after it.
struct View {
  const char* bytes;
  char* mapping;
  size_t length;
};

static struct View view_of(int file, uint64_t offset, uint64_t size, int mapped) {
  const uint64_t lead = mapped ? offset % (uint64_t)sysconf(_SC_PAGESIZE) : 0;
  const size_t length = lead + size + kPadding;
  char* const mapping = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) give_up("cannot make room for the code", strerror(errno));
  if (mapped && size > 0 &&
      mmap(mapping, lead + size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, (off_t)(offset - lead)) == MAP_FAILED) {
    give_up("cannot map the code", strerror(errno));
  }
  for (uint64_t done = 0; !mapped && done < size;) {
    const ssize_t got = pread(file, mapping + done, size - done, (off_t)(offset + done));
    if (got <= 0) give_up("cannot read the code", got < 0 ? strerror(errno) : "the file has shrunk");
    done += (uint64_t)got;
  }
  close(file);
  return (struct View){mapping + lead, mapping, length};
}

// Only ever on the virtual GPU, where a kernel is checked and queued but not run.
static int launch(void* function) {
  enum { kMostArguments = 4096, kLargestArgument = 64 * 1024 };
  static char zeros[kLargestArgument];
  static void* arguments[kMostArguments];
  for (size_t at = 0; at < kMostArguments; ++at) arguments[at] = zeros;
  FIND(hipModuleLaunchKernel);
  const int error = CALL(hipModuleLaunchKernel, function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL);
  if (error == 0) announce("hipModuleGetFunction");
  return error;
}

/// Variables come last, so that the call to blame changes only once.
static int look_up(void* module, const char* name) {
  void* found = NULL;
  if (name[0] == kVariableName) {
    size_t size = 0;
    FIND(hipModuleGetGlobal);
    return CALL(hipModuleGetGlobal, &found, &size, module, name + 1);
  }
  const int error = hip.hipModuleGetFunction(&found, module, name + 1);
  return error == 0 && name[0] == kLaunchedKernelName ? launch(found) : error;
}

static void load_as_module(const char* image, const char* names, uint64_t names_size) {
  void* module = NULL;
  int error = CALL(hipModuleLoadData, &module, image);
  if (error != 0) {
    finish(error, UINT64_MAX);
    return;
  }
  uint64_t found = 0;
  announce("hipModuleGetFunction");
  for (const char* name = names; name < names + names_size; name += strlen(name) + 1, ++found) {
    error = look_up(module, name);
    if (error != 0) break;
  }
  if (error == 0) {
    error = CALL(hipModuleUnload, module);
  } else {
    hip.hipModuleUnload(module);
  }
  finish(error, found);
}

// HIP knows what is registered by its address in the host, for which the name's own will do. Nothing is unregistered,
// since this child is given no further request.
static void load_as_library(const char* image, const char* names, uint64_t names_size) {
  const struct HipRegistration registration = {required("__hipRegisterFatBinary"), required("__hipRegisterFunction"),
                                               required("__hipRegisterVar")};
  FIND(hipFuncGetAttributes);
  FIND(hipGetSymbolAddress);
  const struct {
    char magic[4];
    uint32_t version;
    const char *bundle, *unused;
  } wrapper = {{'F', 'P', 'I', 'H'}, 1, image, NULL};
  announce("__hipRegisterFatBinary");
  void** const bundle = registration.register_bundle(&wrapper);
  int error = 0;
  uint64_t found = 0;
  for (const char* name = names; name < names + names_size; name += strlen(name) + 1, ++found) {
    _Alignas(16) char answer[kHipPropertiesRoom];
    if (name[0] == kVariableName) {
      registration.register_variable(bundle, name, name + 1, name + 1, 0, 0, 0, 0);
      error = CALL(hipGetSymbolAddress, (void**)answer, name);
    } else {
      registration.register_kernel(bundle, name, name + 1, name + 1, -1, NULL, NULL, NULL, NULL, NULL);
      error = CALL(hipFuncGetAttributes, answer, name);
    }
    if (error != 0) break;
  }
  finish(error, found);
}

static int receive(struct ProbeRequest* request, int files[2]) {
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(2 * sizeof(int))];
  struct iovec data = {request, sizeof *request};
  struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  if (TEMP_FAILURE_RETRY(recvmsg(kChannelDescriptor, &message, MSG_CMSG_CLOEXEC)) != sizeof *request) return 0;
  const struct cmsghdr* const rights = CMSG_FIRSTHDR(&message);
  if (rights == NULL || rights->cmsg_len != CMSG_LEN(2 * sizeof(int))) give_up("cannot receive the code", "no file");
  memcpy(files, CMSG_DATA(rights), 2 * sizeof(int));
  return 1;
}

int serve_hip(const char* library) {
  prepare_process();
  open_hip(library);
  finish(list_devices(), UINT64_MAX);

  struct ProbeRequest request;
  int files[2];
  while (receive(&request, files)) {
    const struct View image = view_of(files[0], request.offset, request.size, request.mapped);
    const struct View names = view_of(files[1], 0, request.names_size, 0);
    const int error = CALL(hipSetDevice, request.device);
    if (error != 0) {
      finish(error, UINT64_MAX);
    } else {
      (request.registers ? load_as_library : load_as_module)(image.bytes, names.bytes, request.names_size);
    }
    munmap(image.mapping, image.length);
    munmap(names.mapping, names.length);
  }
  // HIP's destructors have nothing to tell us, and some of them crash.
  _exit(0);
}
