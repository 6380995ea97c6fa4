// sys/time.h, which course code includes for its timer.
#pragma once

struct timeval {
  time_t tv_sec;
  long tv_usec;
};

extern "C" int gettimeofday(timeval* now, void* zone);
