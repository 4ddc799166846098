// What gfxcheck and its child say to each other: one fixed record per packet of a socket pair. Shared by C and C++.
#pragma once

#include <stdint.h>

/// The descriptors that a child starts with.
enum {
  kChannelDescriptor = 3,
  /// The scratch folder lasts until every holder of this has gone.
  kLeaseDescriptor = 4,
};

/// Names the folder that describes the virtual machine: `topology` as the driver has it, `dev`, and the settings.
#define GFXCHECK_VIRTUAL_GPU_VARIABLE "GFXCHECK_VIRTUAL_GPU"

/// The driver's id for the GPU at a topology node is this plus the node's number.
enum { kVirtualGpuIdBase = 1000 };
static const uint64_t kVirtualMemorySize = 64ULL << 30U;

/// The letter before each name of a request.
enum ProbeNameKind { kKernelName = 'k', kVariableName = 'v', kLaunchedKernelName = 'l' };

/// Comes with two descriptors: the file that holds the image, and the NUL-terminated names to look up.
struct ProbeRequest {
  uint64_t offset;
  uint64_t size;
  uint64_t names_size;
  int32_t device;
  /// Map the image, as the loader does a host library's, rather than copy it to the heap.
  int16_t mapped;
  /// Register the image and the names as a host library does, rather than load it as a module.
  int16_t registers;
};

enum ProbeReplyKind {
  /// `name` is about to be called. Sent first, so that a crash has a place.
  kReplyCalling,
  /// `text` is the next device's target id.
  kReplyDevice,
  /// The start, or a request, is over: `error`, `name` and `text` are HIP's.
  kReplyDone,
  /// The child itself can't go on; `text` says why.
  kReplyTrouble,
};

struct ProbeReply {
  int32_t kind;
  int32_t error;
  /// How many names were found; UINT64_MAX if it never came to them.
  uint64_t names_found;
  char name[64];
  char text[1024];
};

/// What the supervisor of a command says, once all of the command's processes have gone. Before that, it can be sent
/// one byte: the signal to end them with.
struct CommandEnding {
  /// An errno value if the command could not be started.
  int32_t start_error;
  /// As `wait` gives it.
  int32_t status;
  /// How many processes outlived the command, and were ended.
  int32_t leftovers;
};
