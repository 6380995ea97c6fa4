// Inverts all four bytes.
__global__ void invert(unsigned char* image, int width, int height) {
  int pixel = blockIdx.x * blockDim.x + threadIdx.x;
  if (pixel >= width * height) return;
  for (int c = 0; c < 4; ++c) image[4 * pixel + c] = 255 - image[4 * pixel + c];
}

extern "C" void solve(unsigned char* image, int width, int height) {
  invert<<<(width * height + 255) / 256, 256>>>(image, width, height);
}
