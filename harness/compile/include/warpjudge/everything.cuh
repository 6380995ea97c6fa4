// All that the judge has of the C library. It stands in for the headers that bring some of it along
// under nvcc, such as cuda.h and iostream.
#pragma once

#include <warpjudge/assert.cuh>
#include <warpjudge/float.cuh>
#include <warpjudge/stdint.cuh>
#include <warpjudge/stdio.cuh>
