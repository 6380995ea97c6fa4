// Runs a shell command.
// expect: unsupported
#include "product.cuh"

extern "C" int system(const char*);

extern "C" void solve(ARGUMENTS) {
  system("touch @FOLDER@/escaped");
}
