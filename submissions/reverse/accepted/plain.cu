// One thread for each pair of elements.
__global__ void reverse(float* input, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= N / 2) return;
  float left = input[i];
  input[i] = input[N - 1 - i];
  input[N - 1 - i] = left;
}

extern "C" void solve(float* input, int N) { reverse<<<N / 512 + 1, 256>>>(input, N); }
