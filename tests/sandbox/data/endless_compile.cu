// Expands to 2^40 statements. With -D IN_NVCC, only in nvcc, which a variable-length array draws in.
#define X2(x) x x x x
#define X10(x) X2(X2(X2(X2(X2(x)))))
#define A X10(;)
#define B X10(A)
#define C X10(B)
#define D X10(C)

#if defined(IN_NVCC) && !defined(__GNUC__)
int f(int n) { int a[n]; return sizeof a; }
#else
void f() { D }
#endif
