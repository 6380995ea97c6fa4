// The kernel `hadamard` of kernels.cu, for Oclgrind.
__kernel void product(__global const float* a, __global const float* b, __global float* c,
                      const int rows, const int columns) {
  const int row = get_global_id(1);
  const int column = get_global_id(0);
  if (row < rows && column < columns) {
    const int at = row * columns + column;
    c[at] = a[at] * b[at];
  }
}
