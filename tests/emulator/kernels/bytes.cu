// Each block works on the byte that `places` gives it.

extern "C" __global__ void write_bytes(const int* places, char* bytes) {
  bytes[places[blockIdx.x]] = 1;
}

extern "C" __global__ void read_byte(const char* bytes, int place, int* result) {
  *result = bytes[place];
}
