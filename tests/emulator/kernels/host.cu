extern "C" int report(const char* label, long long value);
extern "C" void* malloc(size_t bytes);
extern "C" void free(void* pointer);

__global__ void kernel(float* out, int n) {}

struct Shape {
  virtual int area() const = 0;
};

struct Square : Shape {
  explicit Square(int side) : side(side) {}
  int area() const override { return side * side; }
  int side;
};

struct Triple {
  char a;
  double b;
  short c;
};

static int runs = 0;
static const char* labels[] = {"zero", "one"};

static long long factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
static Triple doubled(Triple t) {
  return {static_cast<char>(2 * t.a), 2 * t.b, static_cast<short>(2 * t.c)};
}

extern "C" void computes(int n) {
  const Square square(n);
  const Shape& shape = square;
  const Triple t = doubled({-3, 2.5, 400});
  char label[] = "stack";
  report("area", shape.area());
  report(label, t.a + static_cast<int>(t.b) + t.c);
  const int answer = report(labels[1], factorial(15));
  printf("%d %s %d\n", ++runs, label, answer);
}

extern "C" void launches(float* out, int n) {
  kernel<<<dim3((n + 15) / 16, 2), 16>>>(out, n);  // launch
}

extern "C" void reads(const int* pointer) {
  report("read", pointer[1]);  // read
}

extern "C" void uses_heap(int index, int frees) {
  auto* values = static_cast<int*>(malloc(16));
  if (frees != 0) free(values);
  values[index] = 1;
}

extern "C" void loops() {
  while (runs == 0) continue;  // loops
}
