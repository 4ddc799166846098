#include "caller.h"

int rocsparse_create_handle(void** handle);
int rocsparse_saxpyi(void* handle, int count, const float* factor, const float* x, const int* places, float* y,
                     int index_base);

int main(void) {
  const float two = 2;
  void* handle = NULL;
  void* const memory = gpu_memory();
  MUST(rocsparse_create_handle(&handle));
  MUST(rocsparse_saxpyi(handle, 16, &two, memory, memory, gpu_memory(), 0));
  return finish();
}
