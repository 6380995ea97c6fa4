// A warp takes one query, in double precision, and meets the keys one by one. It keeps the sums
// relative to the largest score so far. There is a `solve` for each list of arguments.
constexpr int columns_per_lane = 4;

__global__ void attend(const float* Q, const float* K, const float* V, float* output, size_t M,
                       size_t N, int d) {
  const size_t head = blockIdx.x / M;
  Q += size_t(blockIdx.x) * d;
  output += size_t(blockIdx.x) * d;
  K += head * N * d;
  V += head * N * d;
  const double scale = 1 / sqrt(double(d));
  double largest = -INFINITY;
  double total = 0;
  double sums[columns_per_lane] = {};
  for (size_t key = 0; key < N; ++key) {
    double score = 0;
    for (int c = threadIdx.x; c < d; c += 32) score += scale * Q[c] * K[key * d + c];
    for (int lanes = 16; lanes > 0; lanes /= 2) score += __shfl_xor_sync(0xffffffff, score, lanes);
    if (score > largest) {
      const double shrink = exp(largest - score);
      total *= shrink;
      for (double& sum : sums) sum *= shrink;
      largest = score;
    }
    const double weight = exp(score - largest);
    total += weight;
    for (int part = 0; part < columns_per_lane; ++part) {
      const int c = 32 * part + threadIdx.x;
      if (c < d) sums[part] += weight * V[key * d + c];
    }
  }
  for (int part = 0; part < columns_per_lane; ++part) {
    const int c = 32 * part + threadIdx.x;
    if (c < d) output[c] = sums[part] / total;
  }
}

void solve(const float* Q, const float* K, const float* V, float* output, int M, int N, int d) {
  attend<<<M, 32>>>(Q, K, V, output, M, N, d);
}

void solve(const float* Q, const float* K, const float* V, float* output, int B, int H, int S,
           int E) {
  attend<<<B * H * S, 32>>>(Q, K, V, output, S, S, E);
}
