// expect: memory_error invalid_free
// The C library would abort.
#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  void* bytes = malloc(8);
  free(bytes);
  free(bytes);  // here
  multiply(A, B, C, M * N);
}
