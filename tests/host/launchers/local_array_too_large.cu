// expect: runtime_error failed_call
__global__ void product(const float* A, const float* B, float* C, int M, int N) {  // here
  volatile float row[200000];
  row[M] = *A;
  *C = row[N];
}
