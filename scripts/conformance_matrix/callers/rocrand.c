#include "caller.h"

int rocrand_create_generator(void** generator, int kind);
int rocrand_generate_uniform(void* generator, float* values, size_t count);

int main(void) {
  enum { kPhilox = 404 };
  void* generator = NULL;
  float* const values = gpu_memory();
  MUST(rocrand_create_generator(&generator, kPhilox));
  MUST(rocrand_generate_uniform(generator, values, 1024));
  return finish();
}
