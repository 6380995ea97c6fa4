// expect: memory_limit memory_limit
char table[(1 << 30) + 1];

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
  table[M] = table[N];
}
