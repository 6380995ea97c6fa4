// expect: accepted
#include "product.cuh"

struct Sizes {
  int rows, columns;
};

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  Sizes sizes = {.rows = M, .columns = N};
  int2 both = (int2){sizes.rows, sizes.columns};
  multiply(A, B, C, both.x * both.y);
}
