// The part of HIP's C interface that the probe uses, so that no ROCm is needed to build. A test holds it against
// HIP's own headers.
#pragma once

#include <stddef.h>

/// Each takes enumerations as int and handles as void*, which is how they are passed.
struct HipApi {
  const char* (*hipGetErrorName)(int error);
  const char* (*hipGetErrorString)(int error);
  int (*hipGetDeviceCount)(int* count);
  int (*hipGetDeviceProperties)(void* properties, int device);
  int (*hipSetDevice)(int device);
  int (*hipModuleLoadData)(void** module, const void* image);
  int (*hipModuleGetFunction)(void** function, void* module, const char* name);
  int (*hipModuleGetGlobal)(void** address, size_t* size, void* module, const char* name);
  int (*hipModuleLaunchKernel)(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                               unsigned block_y, unsigned block_z, unsigned lds, void* stream, void** arguments,
                               void** extra);
  int (*hipModuleUnload)(void* module);
  int (*hipFuncGetAttributes)(void* attributes, const void* kernel);
  int (*hipGetSymbolAddress)(void** address, const void* variable);
};

/// What the compiler's start-up code calls in a host library. No header declares these.
struct HipRegistration {
  void** (*register_bundle)(const void* wrapper);
  void (*register_kernel)(void** bundle, const void* host_address, const char* function, const char* name, int threads,
                          void* unused_1, void* unused_2, void* unused_3, void* unused_4, void* unused_5);
  void (*register_variable)(void** bundle, const void* host_address, const char* host_name, const char* name,
                            int is_external, size_t size, int is_constant, int is_global);
};

enum {
  kHipOutOfMemory = 2,
  kHipNoDevice = 100,
  kHipFileNotFound = 301,
  /// hipDeviceProp_t has changed between releases. In each it is smaller than this, and its target id follows the
  /// product name that it starts with.
  kHipPropertiesRoom = 8192,
  kHipProductNameSize = 256,
};
