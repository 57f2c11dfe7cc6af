// The gamma function and its logarithm. The C library's are a little more accurate, but programs
// print these values and compare them with CPython's. So this uses the same approximation, that of
// Lanczos with 13 terms, and the order of its roundings matters:
//
//   gamma(x) = series(x) * y**(x - 1/2) / exp(y),  where y = x + g - 1/2
#include <array>
#include <numbers>

#include "common.h"

namespace krait::math {
namespace {

using std::numbers::pi;

constexpr const char* kNoPole = "a noninteger or positive integer";

constexpr double kG = 6.024680040776729583740234375;
constexpr double kShift = kG - 0.5;

// Nearer to zero than this, gamma(x) is 1/x. Beyond the other, it is out of a float's range.
constexpr double kTiny = 1e-20;
constexpr double kHuge = 200;
// Up to this argument, the factorial is a float exactly.
constexpr double kLastExact = 23;

// The series is a quotient of polynomials. These are their coefficients, lowest power first.
struct Term {
  double above;
  double below;
};
constexpr std::array<Term, 13> kTerms = {
    {{23531376880.410759688572007674451636754734846804940, 0},
     {42919803642.649098768957899047001988850926355848959, 39916800},
     {35711959237.355668049440185451547166705960488635843, 120543840},
     {17921034426.037209699919755754458931112671403265390, 150917976},
     {6039542586.3520280050642916443072979210699388420708, 105258076},
     {1439720407.3117216736632230727949123939715485786772, 45995730},
     {248874557.86205415651146038641322942321632125127801, 13339535},
     {31426415.585400194380614231628318205362874684987640, 2637558},
     {2876370.6289353724412254090516208496135991145378768, 357423},
     {186056.26539522349504029498971604569928220784236328, 32670},
     {8071.6720023658162106380029022722506138218516325024, 1925},
     {210.82427775157934587250973392071336271166969580291, 66},
     {2.5066282746310002701649081771338373386264310793408, 1}}};

// For a large x both polynomials are taken in 1/x, so that neither overflows.
double series(double x) {
  Term sum{0, 0};
  for (size_t i = 0; i < kTerms.size(); ++i) {
    if (x < 5) {
      const Term& term = kTerms[kTerms.size() - 1 - i];
      sum = {sum.above * x + term.above, sum.below * x + term.below};
    } else {
      sum = {sum.above / x + kTerms[i].above, sum.below / x + kTerms[i].below};
    }
  }
  return sum.above / sum.below;
}

// sin(pi * x), for a positive x. The nearest multiple of 1/2 is taken off first, which is exact.
double sine_of_half_turns(double x) {
  const double angle = std::fmod(x, 2);
  const double quarters = std::round(2 * angle);
  const double rest = pi * (angle - quarters / 2);
  const double value = std::fmod(quarters, 2) == 0 ? std::sin(rest) : std::cos(rest);
  return quarters == 2 || quarters == 3 ? -value : value;
}

double factorial(double count) {
  double product = 1;
  for (int factor = 2; factor <= count; ++factor) {
    product *= factor;
  }
  return product;
}

// A negative x is reflected: gamma(-x) * gamma(x) = -pi / (x * sin(pi * x)).
double approximate_gamma(double x) {
  const double size = std::fabs(x);
  const double y = size + kShift;
  // The rounding of y is magnified by the power, so it is measured and made up for.
  const double excess = y - std::max(size, kShift) - std::min(size, kShift);
  const double correction = excess * kG / y;
  // The whole power may overflow where the result does not, so a large one is applied in halves.
  const int parts = size < 140 ? 1 : 2;
  const double power = std::pow(y, size / parts - 0.5 / parts);

  double result = x > 0 ? series(size) / std::exp(y)
                        : -pi / sine_of_half_turns(size) / size * std::exp(y) / series(size);
  result += (x > 0 ? correction : -correction) * result;
  for (int i = 0; i < parts; ++i) {
    result = x > 0 ? result * power : result / power;
  }
  return result;
}

double gamma_of_finite(double x) {
  if (x == std::floor(x) && x <= kLastExact) {
    return factorial(x - 1);
  }
  if (std::fabs(x) > kHuge) {
    return x > 0 ? HUGE_VAL : std::copysign(0, -sine_of_half_turns(-x));
  }
  return std::fabs(x) < kTiny ? 1 / x : approximate_gamma(x);
}

double log_gamma_of_finite(double x) {
  const double size = std::fabs(x);
  if (x == 1 || x == 2) {
    return 0;
  }
  if (size < kTiny) {
    return -std::log(size);
  }
  const double direct =
      std::log(series(size)) - kG + (size - 0.5) * (std::log(size + kG - 0.5) - 1);
  if (x > 0) {
    return direct;
  }
  return std::log(pi) - std::log(std::fabs(sine_of_half_turns(size))) - std::log(size) - direct;
}

template <double (*Function)(double)>
Result<double> checked(Thread& thread, double x) {
  if (x <= 0 && x == std::floor(x)) {
    return raise_domain_error(thread, kNoPole, x);
  }
  if (std::isnan(x) || x == HUGE_VAL) {
    return x;
  }
  const double result = Function(x);
  return std::isinf(result) ? Result<double>(raise_range_error(thread)) : result;
}

}  // namespace

void define_gamma_functions(const ModuleBuilder& module) {
  module.function("gamma(x, /)", "The gamma function at x.", named<checked<gamma_of_finite>>);
  module.function("lgamma(x, /)", "log(abs(gamma(x))).", [](Thread& thread, double x) {
    return x == -HUGE_VAL ? HUGE_VAL : checked<log_gamma_of_finite>(thread, x);
  });
}

}  // namespace krait::math
