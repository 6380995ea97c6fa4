// expect: accepted
// Headers that the judge has nothing of are harmless until something in them is used.
#include "product.cuh"

#include <sys/time.h>

#include <iostream>
#include <vector>
using namespace std;

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  printf("%d\n", min(M, N));
  multiply(A, B, C, M * N);
}
