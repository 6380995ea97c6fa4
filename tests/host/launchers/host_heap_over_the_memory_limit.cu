// expect: memory_limit memory_limit
extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  while (M > 0) *static_cast<volatile char*>(malloc(1 << 24)) = 1;  // here
}
