#include "caller.h"

int hipblasLtCreate(void** handle);
int hipblasLtMatmulDescCreate(void** product, int compute_type, int scale_type);
int hipblasLtMatrixLayoutCreate(void** layout, int type, size_t rows, size_t columns, long stride);
int hipblasLtMatmulPreferenceCreate(void** preference);
int hipblasLtMatmulPreferenceSetAttribute(void* preference, int attribute, const void* value, size_t size);
int hipblasLtMatmulAlgoGetHeuristic(void* handle, void* product, void* a, void* b, void* c, void* d, void* preference,
                                    int wanted, void* results, int* count);
int hipblasLtMatmul(void* handle, void* product, const float* alpha, void* a, void* a_layout, void* b, void* b_layout,
                    const float* beta, void* c, void* c_layout, void* d, void* d_layout, void* algorithm,
                    void* workspace, size_t workspace_size, void* stream);

struct Choice {
  long algorithm[3];
  size_t workspace_size;
  int status;
  float waves;
  int reserved[4];
};

int main(void) {
  enum { kFloat = 0, kHalf = 2, kComputeInFloat = 2, kMostWorkspace = 1, kSize = 512, kMostChoices = 100 };
  const float one = 1;
  void *handle = NULL, *product = NULL, *layout = NULL, *preference = NULL;
  static struct Choice choices[kMostChoices];
  const size_t room = 1 << 26;
  int count = 0;
  void* const in = gpu_memory();
  void* const out = gpu_memory();
  void* const workspace = gpu_memory();
  MUST(hipblasLtCreate(&handle));
  MUST(hipblasLtMatmulDescCreate(&product, kComputeInFloat, kFloat));
  MUST(hipblasLtMatrixLayoutCreate(&layout, kHalf, kSize, kSize, kSize));
  MUST(hipblasLtMatmulPreferenceCreate(&preference));
  MUST(hipblasLtMatmulPreferenceSetAttribute(preference, kMostWorkspace, &room, sizeof room));
  MUST(hipblasLtMatmulAlgoGetHeuristic(handle, product, layout, layout, layout, layout, preference, kMostChoices,
                                       choices, &count));
  MUST(count == 0);
  // Only some of the choices take Tensile's helper kernels.
  for (int at = 0; at < count; ++at) {
    MUST(hipblasLtMatmul(handle, product, &one, in, layout, in, layout, &one, in, layout, out, layout,
                         choices[at].algorithm, workspace, room, NULL));
  }
  // Tensile's search for a file leaves an error behind even when it succeeds.
  hipGetLastError();
  return finish();
}
