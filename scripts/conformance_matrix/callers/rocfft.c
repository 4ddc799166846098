#include "caller.h"

int rocfft_setup(void);
int rocfft_plan_create(void** plan, int placement, int transform, int precision, size_t dimensions,
                       const size_t* lengths, size_t count, void* description);
int rocfft_execute(void* plan, void** in, void** out, void* settings);

int main(void) {
  enum { kInPlace = 0, kComplexForward = 0, kSingle = 0 };
  const size_t length = 8;
  void* plan = NULL;
  void* values = gpu_memory();
  MUST(rocfft_setup());
  MUST(rocfft_plan_create(&plan, kInPlace, kComplexForward, kSingle, 1, &length, 1, NULL));
  MUST(rocfft_execute(plan, &values, NULL, NULL));
  return finish();
}
