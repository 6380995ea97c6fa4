extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  void* memory;
  for (int i = 0; i < COUNT; ++i) cudaMalloc(&memory, 1);
}
