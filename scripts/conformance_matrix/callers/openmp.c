// Ends with 1 if OpenMP has fallen back to the CPU. On a virtual GPU the region is queued and never runs.
int main(void) {
  int has_run = 0;
#pragma omp target map(tofrom : has_run)
  has_run = 1;
  return has_run;
}
