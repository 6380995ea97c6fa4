// Overwrites the left element before it is saved.
__global__ void reverse(float* input, int N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= N / 2) return;
  input[i] = input[N - 1 - i];
  input[N - 1 - i] = input[i];
}

extern "C" void solve(float* input, int N) { reverse<<<N / 512 + 1, 256>>>(input, N); }
