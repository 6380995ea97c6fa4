__global__ void nothing() {}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  for (int i = 0; i < COUNT; ++i) nothing<<<1, 1>>>();
}
