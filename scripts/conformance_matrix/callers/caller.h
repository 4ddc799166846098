// Each caller does one small job with one of ROCm's libraries, and ends with 0 only if no call failed. They declare
// what they use themselves, since the libraries' headers would bring all of HIP's compiler.
#pragma once

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

int hipMalloc(void** memory, size_t size);
int hipGetLastError(void);
int hipDeviceSynchronize(void);

#define MUST(call) must(call, #call)

static inline void must(int status, const char* call) {
  if (status == 0) return;
  fprintf(stderr, "%s: %d\n", call, status);
  exit(1);
}

static inline void* gpu_memory(void) {
  void* memory = NULL;
  MUST(hipMalloc(&memory, 1 << 28));
  return memory;
}

/// Some libraries don't look at what their launches return.
static inline int finish(void) {
  MUST(hipGetLastError());
  MUST(hipDeviceSynchronize());
  return 0;
}
