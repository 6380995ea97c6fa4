// expect: accepted
#include <iostream>
#include <set>
#include <vector>

#include "product.cuh"

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  multiply(A, B, C, M * N);
}

int main() {
  std::vector<long double> values(4);
  for (long double value : values) {
    std::cout << value << '}' << "}\n";  // }
  }
}
