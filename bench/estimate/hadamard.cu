// One kernel, whose block shapes the estimate must put in the card's order.

#include "common.cuh"

KERNEL(hadamard) {
  const int i = y_index(), j = x_index();
  if (i < m && j < n) c[i * n + j] = a[i * n + j] * b[i * n + j];
}
