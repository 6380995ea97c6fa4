// A pixel is one 32-bit word, and 255 - c flips the bits of c. Each thread takes four pixels.
constexpr unsigned colours = 0x00ffffff;

__global__ void invert(unsigned* pixels, int count) {
  int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (first + 4 <= count) {
    uint4* four = reinterpret_cast<uint4*>(pixels + first);
    uint4 old = *four;
    *four = make_uint4(old.x ^ colours, old.y ^ colours, old.z ^ colours, old.w ^ colours);
  } else {
    for (int i = first; i < count; ++i) pixels[i] ^= colours;
  }
}

extern "C" void solve(unsigned char* image, int width, int height) {
  int count = width * height;
  invert<<<(count + 1023) / 1024, 256>>>(reinterpret_cast<unsigned*>(image), count);
}
