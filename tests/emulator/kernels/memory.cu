#define KERNEL extern "C" __global__ void

KERNEL hadamard(const float* A, const float* B, float* C, int M, int N) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < M && j < N) C[i * N + j] = A[i * N + j] * B[i * N + j];
}

KERNEL unguarded(const float* A, float* C, int N) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  C[i * N + j] = A[i * N + j];  // unguarded
}

KERNEL copy_from(const float* A, float* C, long long offset) {
  C[threadIdx.x] = A[threadIdx.x + offset];
}

KERNEL copy_vectors(const float* A, float* C, int offset) {
  reinterpret_cast<float4*>(C)[threadIdx.x] =
      reinterpret_cast<const float4*>(A + offset)[threadIdx.x];
}

KERNEL either(const float* A, const float* B, float* C) {
  C[threadIdx.x] = (threadIdx.x % 3 == 0 ? A : B)[threadIdx.x];
}

KERNEL reverse_in_shared(int* out, int last) {
  __shared__ int tile[64];
  __shared__ int neighbour[64];
  tile[threadIdx.x] = threadIdx.x;
  neighbour[threadIdx.x] = 100;
  __syncthreads();
  out[threadIdx.x] = tile[last - threadIdx.x] + neighbour[63 - threadIdx.x];
}

KERNEL reverse_in_dynamic(int* out) {
  extern __shared__ int values[];
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = values[blockDim.x - 1 - threadIdx.x];
}

KERNEL local_array(int* out, int count, int index) {
  int squares[16];
  for (int i = 0; i < count; ++i) squares[i] = i * i + threadIdx.x;
  out[threadIdx.x] = squares[index];
}

__constant__ short weights[3] = {-2, 3, 5};
__device__ int calls = 10;
__device__ int* counter = &calls;

struct Arguments {
  signed char bias;
  long long table[3];
};

KERNEL variables(long long* out, Arguments arguments) {
  out[threadIdx.x] = weights[threadIdx.x] * arguments.table[threadIdx.x] + arguments.bias;
  if (threadIdx.x == 0) ++*counter;
}

KERNEL multiply_subtract(float* x) { x[0] = x[0] * x[1] - x[2]; }

KERNEL copy_async(const int4* in, int4* out, bool waits) {
  __shared__ int4 tile[32];
  tile[threadIdx.x] = {};
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(&tile[threadIdx.x]));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(in + threadIdx.x),
               "r"(threadIdx.x == 31 ? 4 : 16)
               : "memory");
  asm volatile("cp.async.commit_group;");
  if (waits) asm volatile("cp.async.wait_group 0;" ::: "memory");
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];
}

KERNEL atomics(int* counts, float* sum, unsigned long long* greatest) {
  __shared__ unsigned wrapped;
  if (threadIdx.x == 0) wrapped = 0;
  __syncthreads();
  atomicInc(&wrapped, 9);
  atomicAdd(&counts[threadIdx.x % 2], 1);
  atomicMin(&counts[2], -static_cast<int>(threadIdx.x));
  atomicAdd(sum, 0.5F);
  atomicMax(greatest, 1ULL << (threadIdx.x % 40));
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(&counts[3], wrapped);
}
