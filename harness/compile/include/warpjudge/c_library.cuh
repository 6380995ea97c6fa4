// What nvcc shows of limits.h, stddef.h, stdlib.h, string.h and time.h without an #include.
#pragma once

#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-LONG_MAX - 1L)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN (-LLONG_MAX - 1LL)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL

// GCC's own, which nvcc passes on.
#define __INT_MAX__ INT_MAX
#define __LONG_MAX__ LONG_MAX
#define __FLT_MAX__ 0x1.fffffep127f
#define __FLT_MIN__ 0x1p-126f
#define __FLT_EPSILON__ 0x1p-23f
#define __DBL_MAX__ 0x1.fffffffffffffp1023
#define __DBL_MIN__ 0x1p-1022
#define __DBL_EPSILON__ 0x1p-52

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define CLOCKS_PER_SEC 1000000L
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
// Under NVRTC, libcu++ declares the 64-bit types itself, and not as the C library does.
#ifdef __WARPJUDGE_WITH_LIBCUXX__
typedef long long int64_t;
#define __unsigned_64 unsigned long long
#else
typedef long int64_t;
#define __unsigned_64 unsigned long
#endif
typedef long ssize_t;
typedef int64_t time_t;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

extern "C" {
void* calloc(size_t count, size_t size);
void* realloc(void* old, size_t size);
[[noreturn]] void exit(int status);
[[noreturn]] void abort();
int rand();
void srand(unsigned seed);
int atoi(const char* text);
long atol(const char* text);
double atof(const char* text);
time_t time(time_t* now);
void* memmove(void* to, const void* from, size_t size);
int memcmp(const void* left, const void* right, size_t size);
size_t strlen(const char* text);
int strcmp(const char* left, const char* right);

// NVRTC would expand these two to loops over bytes, which are slow to interpret.
#ifdef __WARPJUDGE_HOST_PASS__
void* __host_memcpy(void* to, const void* from, size_t size);
void* __host_memset(void* to, int value, size_t size);
#define memcpy __host_memcpy
#define memset __host_memset
#endif
}

namespace std {
using ::abort, ::atof, ::atoi, ::atol, ::calloc, ::exit, ::free, ::malloc, ::rand, ::realloc;
using ::memcmp, ::memcpy, ::memmove, ::memset, ::strcmp, ::strlen;
using ::ptrdiff_t, ::size_t, ::srand, ::time;
typedef decltype(nullptr) nullptr_t;
}  // namespace std
