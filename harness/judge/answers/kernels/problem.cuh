// What a problem's references and data expressions are compiled with. The generated source before
// it defines Index. Data is made with exactly rounded operations only, and the module is compiled
// without fused arithmetic, so a seed gives the same bits on every device.
#pragma once

#include <warpjudge/prelude.cuh>

#include <warpjudge/float.cuh>
#include <warpjudge/stdint.cuh>

#include "random.cuh"
#include "task.cuh"
#include "tolerance.cuh"

namespace warpjudge {

/// The type that a reference sees an array's elements as.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>, T, double>;

template <class T>
Wide<T> widen(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else {
    return static_cast<float>(value);
  }
}

template <class T>
struct Widened {
  unsigned long long address;

  template <class Position>
  Wide<T> operator[](Position at) const {
    return widen(reinterpret_cast<const T*>(address)[at]);
  }
};

/// One element's own stream of numbers, uniform in [0, 1).
struct Random {
  unsigned long long state;

  double operator()() { return __longlong_as_double(next_bits(state)) - 1; }

  double normal() {
    // The library's logarithm starts from an approximation that differs between devices.
    int exponent;
    const double fraction = frexp(1 - (*this)(), &exponent);
    const double ratio = (fraction - 1) / (fraction + 1);
    double series = 0;
    for (int odd = 31; odd > 0; odd -= 2) series = series * ratio * ratio + 1.0 / odd;
    const double logarithm = exponent * M_LN2 + 2 * ratio * series;
    return sqrt(fabs(2 * logarithm)) * cospi(2 * (*this)());
  }
};

/// An array whose floating-point elements are each a little off. Each moves the way that keeps its
/// whole part, since it may serve as an index.
template <class T>
struct Nudged {
  unsigned long long address;
  unsigned long long key;
  double share;

  template <class Position>
  Wide<T> operator[](Position at) const {
    const Wide<T> value = Widened<T>{address}[at];
    if constexpr (std::is_integral_v<T>) {
      return value;
    } else {
      const double step = value * share * Random{stream_of(key, at)}();
      return trunc(value - value * Task::most_nudge) == trunc(value) ? value - step : value + step;
    }
  }
};

/// The threads that work on one element: one, or a whole block.
struct Team {
  bool is_block;

  template <class Term>
  auto add_up(long long count, Term term) const {
    using Value = decltype(term(Team{}, Index{}));
    using Total = std::conditional_t<std::is_integral_v<Value>, long long, double>;
    const int step = is_block ? Task::threads_per_team : 1;
    Total total = 0;
#pragma unroll 4
    for (long long n = is_block ? threadIdx.x : 0; n < count; n += step) {
      total += term(Team{false}, static_cast<Index>(n));
    }
    if (!is_block) return total;

    __shared__ Total totals[Task::threads_per_team];
    __syncthreads();
    totals[threadIdx.x] = total;
    for (int half = Task::threads_per_team / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half) totals[threadIdx.x] += totals[threadIdx.x + half];
    }
    __syncthreads();
    return totals[0];
  }
};

struct Element {
  unsigned long long offset;
  Team team;
  Index indices[4];
};

inline unsigned long long thread_number() {
  return static_cast<unsigned long long>(blockIdx.x) * Task::threads_per_block + threadIdx.x;
}

/// Stores `compute(element)` in each element of the task's array.
template <class T, int dimensions, bool may_team, class Compute>
void store_each(const Task& task, Compute compute) {
  using Unsigned = std::conditional_t<sizeof(Index) == 4, unsigned, unsigned long long>;
  const bool in_teams = may_team && task.in_teams != 0;
  const unsigned long long at = in_teams ? blockIdx.x : thread_number();
  Element element{task.first + at, Team{in_teams}};
  if (element.offset >= task.end) return;
  Unsigned rest = element.offset;
  for (int d = dimensions - 1; d > 0; --d) {
    element.indices[d] = rest % static_cast<Unsigned>(task.extents[d]);
    rest /= static_cast<Unsigned>(task.extents[d]);
  }
  element.indices[0] = rest;
  const T value = static_cast<T>(compute(element));
  if (!in_teams || threadIdx.x == 0) reinterpret_cast<T*>(task.elements)[at] = value;
}

template <class T>
void count_wrong(const Task& task) {
  const unsigned long long at = thread_number();
  if (task.first + at >= task.end) return;
  const auto got = widen(reinterpret_cast<const T*>(task.elements)[at]);
  bool passes;
  if constexpr (std::is_integral_v<T>) {
    passes = static_cast<long long>(got) == reinterpret_cast<const long long*>(task.expected)[at];
  } else {
    const double expected = reinterpret_cast<const double*>(task.expected)[at];
    const double scale = task.scales ? reinterpret_cast<const double*>(task.scales)[at] : expected;
    // A NaN is left to the host, which can tell a computed one from an element never written.
    passes = got == got && is_within(got, expected, scale, task.absolute, task.relative);
  }
  if (!passes) *reinterpret_cast<unsigned*>(task.counter) = 1;
}

/// The largest finite magnitude among `count` elements. Such doubles rise with their bits.
template <class T>
void find_largest(const Task& task) {
  double largest = 0;
  for (unsigned long long at = thread_number(); at < task.count;
       at += gridDim.x * Task::threads_per_block) {
    const double size = fabs(Widened<T>{task.elements}[at]);
    if (size > largest && is_finite(size)) largest = size;
  }
  if (largest == 0) return;
  atomicMax(reinterpret_cast<unsigned long long*>(task.counter),
            static_cast<unsigned long long>(__double_as_longlong(largest)));
}

}  // namespace warpjudge

// Indices are 64 bits wide in very large cases, and `max(i - 1, 0)` should still compile.
template <class Left, class Right>
auto min(Left left, Right right) {
  return right < left ? right : left;
}
template <class Left, class Right>
auto max(Left left, Right right) {
  return left < right ? right : left;
}

/// The total of `term` for `n` from 0 up to `count`. With few outputs, a whole block shares it.
#define sum(n, count, ...) \
  team_.add_up(count, [&](warpjudge::Team team_, Index n) { return (__VA_ARGS__); })
