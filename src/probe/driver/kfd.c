// The ioctls of /dev/kfd, and the memory that they promise.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probe/driver/driver.h"

enum { kDrmIoctlBase = 'd', kAvailableMemoryIoctl = 0x23 };

// A second line of defence, for a runtime that gets past our functions with system calls of its own: the kernel then
// refuses every GPU ioctl of this process. Where there is no seccomp, the first line still stands.
__attribute__((constructor)) static void forbid_gpu_ioctls(void) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ioctl, 0, 5),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
      BPF_STMT(BPF_ALU | BPF_AND | BPF_K, _IOC_TYPEMASK << _IOC_TYPESHIFT),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AMDKFD_IOCTL_BASE << _IOC_TYPESHIFT, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kDrmIoctlBase << _IOC_TYPESHIFT, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENODEV),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0) prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

// A negative mode asks for the current one.
static int set_xnack_mode(struct kfd_ioctl_set_xnack_mode_args* arguments) {
  static int chosen = -1;
  if (arguments->xnack_enabled < 0) {
    arguments->xnack_enabled = chosen < 0 ? setting("xnack") : chosen;
    return 0;
  }
  chosen = arguments->xnack_enabled;
  return 0;
}

static int get_apertures(struct kfd_ioctl_get_process_apertures_new_args* arguments) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel's interface passes addresses as numbers.
  struct kfd_process_device_apertures* const apertures = (void*)arguments->kfd_process_device_apertures_ptr;
  const uint32_t count = setting("gpu_count");
  for (uint32_t gpu = 0; gpu < count && gpu < arguments->num_of_nodes; ++gpu) {
    // The kernel's layout from gfx9 on.
    apertures[gpu] = (struct kfd_process_device_apertures){
        .gpu_id = kVirtualGpuIdBase + gpu + 1,
        .gpuvm_base = 1U << 16U,
        .gpuvm_limit = (1ULL << 47U) - 1,
        .lds_base = 1ULL << 48U,
        .lds_limit = 1ULL << 48U | UINT32_MAX,
        .scratch_base = 1ULL << 49U,
        .scratch_limit = 1ULL << 49U | UINT32_MAX,
    };
  }
  if (arguments->num_of_nodes == 0 || count < arguments->num_of_nodes) arguments->num_of_nodes = count;
  return 0;
}

static int read_clocks(struct kfd_ioctl_get_clock_counters_args* arguments) {
  arguments->system_clock_freq = 1000000000;
  arguments->system_clock_counter = nanoseconds_now();
  arguments->cpu_clock_counter = arguments->gpu_clock_counter = arguments->system_clock_counter;
  return 0;
}

// Nothing is reserved: memory appears when the runtime maps it, and goes when it unmaps it.
static int allocate(struct kfd_ioctl_alloc_memory_of_gpu_args* arguments) {
  static atomic_uint_fast64_t handles;
  if (arguments->size == 0) return EINVAL;
  arguments->handle = atomic_fetch_add(&handles, 1) + 1;
  if ((arguments->flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR) == 0) arguments->mmap_offset = kMemoryOffset;
  return 0;
}

static int map_to_gpus(struct kfd_ioctl_map_memory_to_gpu_args* arguments) {
  arguments->n_success = arguments->n_devices;
  return 0;
}

// By number alone, since some requests have grown in newer kernels.
static int answer(unsigned number, void* arguments) {
  if (arguments == NULL) return EFAULT;
  switch (number) {
    // Linux 6.1's interface. The runtime asks for nothing newer than the version that it is told.
    case _IOC_NR(AMDKFD_IOC_GET_VERSION):
      *(struct kfd_ioctl_get_version_args*)arguments = (struct kfd_ioctl_get_version_args){1, 11};
      return 0;
    case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW): return get_apertures(arguments);
    case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS): return read_clocks(arguments);
    case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE): return set_xnack_mode(arguments);
    case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU): return allocate(arguments);
    case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU):
    case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU): return map_to_gpus(arguments);
    case _IOC_NR(AMDKFD_IOC_CREATE_EVENT): return create_event(arguments);
    case _IOC_NR(AMDKFD_IOC_DESTROY_EVENT):
      return destroy_event(((struct kfd_ioctl_destroy_event_args*)arguments)->event_id);
    case _IOC_NR(AMDKFD_IOC_SET_EVENT): return set_event(((struct kfd_ioctl_set_event_args*)arguments)->event_id, 1);
    case _IOC_NR(AMDKFD_IOC_RESET_EVENT):
      return set_event(((struct kfd_ioctl_reset_event_args*)arguments)->event_id, 0);
    case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS): return wait_for_events(arguments);
    case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE): return create_queue(arguments);
    case _IOC_NR(AMDKFD_IOC_DESTROY_QUEUE):
      return destroy_queue(((struct kfd_ioctl_destroy_queue_args*)arguments)->queue_id);
    case kAvailableMemoryIoctl: *(uint64_t*)arguments = kVirtualMemorySize; return 0;
    // These set up hardware that isn't there.
    case _IOC_NR(AMDKFD_IOC_ACQUIRE_VM):
    case _IOC_NR(AMDKFD_IOC_ALLOC_QUEUE_GWS):
    case _IOC_NR(AMDKFD_IOC_FREE_MEMORY_OF_GPU):
    case _IOC_NR(AMDKFD_IOC_SET_CU_MASK):
    case _IOC_NR(AMDKFD_IOC_SET_MEMORY_POLICY):
    case _IOC_NR(AMDKFD_IOC_SET_SCRATCH_BACKING_VA):
    case _IOC_NR(AMDKFD_IOC_SET_TRAP_HANDLER):
    case _IOC_NR(AMDKFD_IOC_UPDATE_QUEUE): return 0;
    default: return ENOTTY;
  }
}

REPLACES int ioctl(int descriptor, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void* const arguments = va_arg(rest, void*);
  va_end(rest);
  if (_IOC_TYPE(request) != AMDKFD_IOCTL_BASE && _IOC_TYPE(request) != kDrmIoctlBase) {
    return (int)syscall(SYS_ioctl, descriptor, request, arguments);
  }
  const int error = _IOC_TYPE(request) == kDrmIoctlBase ? ENODEV : answer(_IOC_NR(request), arguments);
  if (error == 0) return 0;
  errno = error;
  return -1;
}

REPLACES void* mmap(void* address, size_t length, int protection, int flags, int descriptor, off_t offset) {
  if ((flags & MAP_ANONYMOUS) == 0 && ((uint64_t)offset & kMemoryOffset) != 0) {
    flags = (flags & MAP_FIXED) | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    descriptor = -1;
    offset = 0;
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return (void*)syscall(SYS_mmap, address, length, protection, flags, descriptor, offset);
}

REPLACES void* mmap64(void* address, size_t length, int protection, int flags, int descriptor, off64_t offset)
    __attribute__((alias("mmap")));
