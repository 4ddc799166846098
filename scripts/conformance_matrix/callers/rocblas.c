#include "caller.h"

int rocblas_create_handle(void** handle);
int rocblas_sscal(void* handle, int count, const float* factor, float* values, int step);
int rocblas_sgemm(void* handle, int a_form, int b_form, int m, int n, int k, const float* alpha, const float* a,
                  int lda, const float* b, int ldb, const float* beta, float* c, int ldc);

int main(void) {
  enum { kNotTransposed = 111, kSize = 64, kLongest = 1 << 16 };
  const float two = 2;
  void* handle = NULL;
  float* const matrix = gpu_memory();
  float* const product = gpu_memory();
  MUST(rocblas_create_handle(&handle));
  MUST(rocblas_sscal(handle, kSize, &two, matrix, 1));
  // A long sum is split among workgroups, which takes Tensile's helper kernels.
  for (int terms = kSize; terms <= kLongest; terms *= 4) {
    MUST(rocblas_sgemm(handle, kNotTransposed, kNotTransposed, kSize, kSize, terms, &two, matrix, kSize, matrix, terms,
                       &two, product, kSize));
  }
  // Tensile's search for a file leaves an error behind even when it succeeds.
  hipGetLastError();
  return finish();
}
