// cuda.h, which submissions include from habit, or for its version.
#pragma once

#include <warpjudge/everything.cuh>

#define CUDA_VERSION CUDART_VERSION
