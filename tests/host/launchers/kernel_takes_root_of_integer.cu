// expect: compile_error compile_error
// The overload for integers is for the host.
#include "product.cuh"

__global__ void use(float* C, int n) { *C = sqrt(n); }  // here

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  multiply(A, B, C, M * N);
}
