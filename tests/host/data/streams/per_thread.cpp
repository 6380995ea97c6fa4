// What `--default-stream per-thread` makes of a call.

#include <cuda_runtime_api.h>

void clear_in_own_stream(int* values, size_t bytes) { cudaMemsetAsync(values, 0, bytes); }
