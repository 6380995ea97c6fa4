#include <cmath>

#include "harness/emulator/decode/lanewise.hpp"
#include "harness/emulator/instructions/instructions.hpp"

namespace warpjudge::emulator {
namespace {

template <typename T>
T add(T a, T b) {
  return a + b;
}
template <typename T>
T subtract(T a, T b) {
  return a - b;
}
template <typename T>
T multiply(T a, T b) {
  return a * b;
}
template <typename T>
T multiply_add(T a, T b, T c) {
  return std::fma(a, b, c);
}
template <typename T>
T divide(T a, T b) {
  return a / b;
}
template <typename T>
T reciprocal(T a) {
  return 1 / a;
}
template <typename T>
T root(T a) {
  return std::sqrt(a);
}
template <typename T>
T negate(T a) {
  return -a;
}
template <typename T>
T absolute(T a) {
  return std::fabs(a);
}
template <typename T>
T least(T a, T b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}
template <typename T>
T greatest(T a, T b) {
  return -least(-a, -b);
}

constexpr auto rows = std::to_array<Row>({
    {"add.rn?.f32", lanewise<add<float>>},         {"add.rn?.f64", lanewise<add<double>>},
    {"sub.rn?.f32", lanewise<subtract<float>>},    {"sub.rn?.f64", lanewise<subtract<double>>},
    {"mul.rn?.f32", lanewise<multiply<float>>},    {"mul.rn?.f64", lanewise<multiply<double>>},
    {"fma.rn.f32", lanewise<multiply_add<float>>}, {"fma.rn.f64", lanewise<multiply_add<double>>},
    {"div.rn.f32", lanewise<divide<float>>},       {"div.rn.f64", lanewise<divide<double>, 2>},
    {"rcp.rn.f32", lanewise<reciprocal<float>>},   {"rcp.rn.f64", lanewise<reciprocal<double>, 2>},
    {"sqrt.rn.f32", lanewise<root<float>>},        {"sqrt.rn.f64", lanewise<root<double>, 2>},
    {"neg.f32", lanewise<negate<float>>},          {"neg.f64", lanewise<negate<double>>},
    {"abs.f32", lanewise<absolute<float>>},        {"abs.f64", lanewise<absolute<double>>},
    {"min.f32", lanewise<least<float>>},           {"min.f64", lanewise<least<double>, 2>},
    {"max.f32", lanewise<greatest<float>>},        {"max.f64", lanewise<greatest<double>, 2>},
});

}  // namespace

Rows float_rows() { return rows; }

}  // namespace warpjudge::emulator
