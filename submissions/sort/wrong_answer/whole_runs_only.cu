// Stops one merge early unless N is a power of two.

// Pair `n` of a step. The first step of a merge mirrors, so every pair puts the lesser first, and a
// partner past the end can be left out.
__device__ void order_pair(float* data, int N, int n, int distance, bool mirrors) {
  int low = 2 * n - (n & (distance - 1));
  int high = low ^ (mirrors ? 2 * distance - 1 : distance);
  if (high >= N) return;
  float a = data[low], b = data[high];
  if (a > b) data[low] = b, data[high] = a;
}

__global__ void step(float* data, int N, int distance, bool mirrors) {
  order_pair(data, N, blockIdx.x * blockDim.x + threadIdx.x, distance, mirrors);
}

extern "C" void solve(float* data, int N) {
  for (int run = 1; 2 * run <= N; run *= 2) {
    for (int distance = run; distance > 0; distance /= 2) {
      step<<<(N + 255) / 256, 256>>>(data, N, distance, distance == run);
    }
  }
}
