#pragma once

#undef printf

#define EOF (-1)

// Both streams go to the case's one output.
struct FILE;
#define stdout ((FILE*)1)
#define stderr ((FILE*)2)

template <class... Values>
__host_only int fprintf(FILE*, const char* format, Values... values) {
  return printf(format, values...);
}
__host_only inline int fputs(const char* text, FILE*) { return printf("%s", text); }
__host_only inline int puts(const char* text) { return printf("%s\n", text); }
__host_only inline int putchar(int character) { return printf("%c", character), character; }
__host_only inline int fflush(FILE*) { return 0; }

namespace std {
using ::FILE, ::fflush, ::fprintf, ::fputs, ::printf, ::putchar, ::puts;
}
