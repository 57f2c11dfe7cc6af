// The operations of the specification. Most are one function of libmpdec that Python offers twice:
// as a method of Context, and as a method of Decimal.
#include <deque>
#include <string>

#include "computing.h"

namespace krait::decimal {
namespace {

// ---- Those that libmpdec declares otherwise ----

template <int (*Function)(mpd_t*, const mpd_t*, uint32_t*)>
void copying(mpd_t* result, const mpd_t* x, const mpd_context_t* /*settings*/, uint32_t* status) {
  Function(result, x, status);
}

void copy_sign(mpd_t* result, const mpd_t* x, const mpd_t* y, const mpd_context_t* /*settings*/,
               uint32_t* status) {
  mpd_qcopy_sign(result, x, y, status);
}

template <int (*Function)(mpd_t*, const mpd_t*, const mpd_t*)>
void ordering(mpd_t* result, const mpd_t* x, const mpd_t* y, const mpd_context_t* /*settings*/,
              uint32_t* /*status*/) {
  Function(result, x, y);
}

void fit(mpd_t* result, const mpd_t* x, const mpd_context_t* settings, uint32_t* status) {
  mpd_qcopy(result, x, status);
  mpd_qfinalize(result, settings, status);
}

// ---- Methods ----

// Defines a method for each shape of operation. In the docs, x is the first operand, which for a
// Decimal is itself, and y is the second.
class Methods {
 public:
  Methods(const TypeBuilder& decimal_type, const TypeBuilder& context_type)
      : decimal_(decimal_type), context_(context_type) {}

  template <auto Function>
  void context_unary(const char* name, const char* doc) const {
    context_.method(join(name, "(self, x, /)"), doc,
                    [](Thread& thread, Context& self, const mpd_t& x) {
                      return compute<Function>(thread, self, x);
                    });
  }

  template <auto Function>
  void context_binary(const char* name, const char* doc) const {
    context_.method(join(name, "(self, x, y, /)"), doc,
                    [](Thread& thread, Context& self, const mpd_t& x, const mpd_t& y) {
                      return compute<Function>(thread, self, x, y);
                    });
  }

  template <auto Function>
  void unary(const char* name, const char* doc) const {
    context_unary<Function>(name, doc);
    decimal_.method(join(name, "(self, /, context=None)"), doc,
                    [](Thread& thread, Decimal& self, ChosenContext context) {
                      return compute<Function>(thread, *context, self.number);
                    });
  }

  template <auto Function>
  void binary(const char* name, const char* doc) const {
    context_binary<Function>(name, doc);
    decimal_.method(join(name, "(self, /, other, context=None)"), doc,
                    [](Thread& thread, Decimal& self, const mpd_t& y, ChosenContext context) {
                      return compute<Function>(thread, *context, self.number, y);
                    });
  }

  template <auto Function>
  void copy(const char* name, const char* doc) const {
    context_unary<copying<Function>>(name, doc);
    decimal_.method(join(name, "(self, /)"), doc, named<unary_operator<copying<Function>>>);
  }

  template <auto Function>
  void integral(const char* name, const char* doc) const {
    context_unary<Function>(name, doc);
    decimal_.method(
        join(name, "(self, /, rounding=None, context=None)"), doc,
        [](Thread& thread, Decimal& self, Value rounding, ChosenContext context) -> Ref {
          const mpd_context_t settings = KR_TRY(with_rounding(thread, *context, rounding));
          return compute_with<Function>(thread, *context, settings, self.number);
        });
  }

  template <int (*Function)(const mpd_t*)>
  void test(const char* name, const char* doc) const {
    context_.method(join(name, "(self, x, /)"), doc,
                    [](Context& /*self*/, const mpd_t& x) { return Function(&x) != 0; });
    decimal_.method(join(name, "(self, /)"), doc,
                    [](Decimal& self) { return Function(&self.number) != 0; });
  }

  // A question whose answer, an `Answer`, depends on the context.
  template <class Answer, auto Function>
  void question(const char* name, const char* doc) const {
    context_.method(join(name, "(self, x, /)"), doc, [](Context& self, const mpd_t& x) {
      return static_cast<Answer>(Function(&x, &self.settings));
    });
    decimal_.method(join(name, "(self, /, context=None)"), doc,
                    [](Decimal& self, ChosenContext context) {
                      return static_cast<Answer>(Function(&self.number, &context->settings));
                    });
  }

 private:
  // A signature must last as long as the process.
  static const char* join(const char* name, const char* parameters) {
    static auto* const signatures = new std::deque<std::string>;
    return signatures->emplace_back(std::string(name) + parameters).c_str();
  }

  const TypeBuilder& decimal_;
  const TypeBuilder& context_;
};

void define_arithmetic(const Methods& define) {
  define.context_unary<mpd_qabs>("abs", "Return x without its sign, rounded.");
  define.context_unary<mpd_qminus>("minus", "Return -x, rounded.");
  define.context_unary<mpd_qplus>("plus", "Return x, rounded.");
  define.context_unary<fit>("_apply", "Return x, rounded, even if it is a signaling NaN.");
  define.context_binary<add>("add", "Return x + y.");
  define.context_binary<subtract>("subtract", "Return x - y.");
  define.context_binary<multiply>("multiply", "Return x * y.");
  define.context_binary<mpd_qdiv>("divide", "Return x / y.");
  define.context_binary<mpd_qdivint>("divide_int", "Return x / y without its fraction.");
  define.context_binary<mpd_qrem>("remainder", "Return x % y, which has the sign of x.");
  define.binary<mpd_qrem_near>("remainder_near", "Return x less the nearest multiple of y.");
  define.unary<mpd_qsqrt>("sqrt", "Return the square root of x.");
  define.unary<mpd_qexp>("exp", "Return e to the power x.");
  define.unary<mpd_qln>("ln", "Return the natural logarithm of x.");
  define.unary<mpd_qlog10>("log10", "Return the logarithm of x to the base 10.");
  define.unary<mpd_qlogb>("logb", "Return the exponent of the first digit of x.");
  define.binary<mpd_qscaleb>("scaleb", "Return x with y added to its exponent.");
  define.unary<mpd_qreduce>("normalize", "Return x, rounded, without trailing zeros.");
  define.integral<mpd_qround_to_int>("to_integral", "The same as to_integral_value.");
  define.integral<mpd_qround_to_int>("to_integral_value", "Round x to a whole number, quietly.");
  define.integral<mpd_qround_to_intx>("to_integral_exact",
                                      "Round x to a whole number, and signal any loss.");
}

void define_order(const Methods& define) {
  define.binary<mpd_qcompare>("compare", "Return the sign of x - y, or a NaN.");
  define.binary<mpd_qcompare_signal>("compare_signal", "As compare, but any NaN signals.");
  define.binary<ordering<mpd_compare_total>>(
      "compare_total",
      "Return -1, 0 or 1, by an order that tells all representations apart.\n\n"
      ">>> Decimal('5.0').compare_total(5)\n"
      "Decimal('-1')\n");
  define.binary<ordering<mpd_compare_total_mag>>("compare_total_mag",
                                                 "As compare_total, without the signs.");
  define.binary<mpd_qmax>("max", "Return the greater of x and y, passing over a quiet NaN.");
  define.binary<mpd_qmin>("min", "Return the lesser of x and y, passing over a quiet NaN.");
  define.binary<mpd_qmax_mag>("max_mag", "As max, but by distance from zero.");
  define.binary<mpd_qmin_mag>("min_mag", "As min, but by distance from zero.");
  define.unary<mpd_qnext_minus>("next_minus", "Return the nearest number below x.");
  define.unary<mpd_qnext_plus>("next_plus", "Return the nearest number above x.");
  define.binary<mpd_qnext_toward>("next_toward", "Return the neighbour of x on the side of y.");
}

void define_digits(const Methods& define) {
  define.copy<mpd_qcopy_abs>("copy_abs", "Return x without its sign. Nothing is rounded.");
  define.copy<mpd_qcopy_negate>("copy_negate", "Return x with the other sign. Nothing is rounded.");
  define.binary<copy_sign>("copy_sign",
                           "Return x with the sign of y. Nothing is rounded.\n\n"
                           ">>> Decimal('7.25').copy_sign(-1)\n"
                           "Decimal('-7.25')\n");
  define.unary<mpd_qinvert>("logical_invert",
                            "Flip each digit of x, which are zeros and ones.\n\n"
                            ">>> Context(prec=4).logical_invert(101)\n"
                            "Decimal('1010')\n");
  define.binary<mpd_qand>("logical_and",
                          "Return a one wherever both x and y have one.\n\n"
                          ">>> Context().logical_and(110, 11)\n"
                          "Decimal('10')\n");
  define.binary<mpd_qor>("logical_or",
                         "Return a one wherever x or y has one.\n\n"
                         ">>> Context().logical_or(110, 11)\n"
                         "Decimal('111')\n");
  define.binary<mpd_qxor>("logical_xor",
                          "Return a one wherever x and y differ.\n\n"
                          ">>> Context().logical_xor(110, 11)\n"
                          "Decimal('101')\n");
  define.binary<mpd_qrotate>("rotate", "Rotate the digits of x to the left by y places.");
  define.binary<mpd_qshift>("shift", "Shift the digits of x to the left by y places.");
}

void define_tests(const Methods& define) {
  define.test<mpd_isfinite>("is_finite", "Return whether x is neither infinite nor a NaN.");
  define.test<mpd_isinfinite>("is_infinite", "Return whether x is an infinity.");
  define.test<mpd_isnan>("is_nan", "Return whether x is a NaN of either kind.");
  define.test<mpd_isqnan>("is_qnan", "Return whether x is a quiet NaN.");
  define.test<mpd_issnan>("is_snan", "Return whether x is a signaling NaN.");
  define.test<mpd_issigned>("is_signed", "Return whether x has a minus sign, as -0 does.");
  define.test<mpd_iszero>("is_zero", "Return whether x is a zero.");
  define.question<bool, mpd_isnormal>("is_normal",
                                      "Return whether x is finite, not zero and not subnormal.");
  define.question<bool, mpd_issubnormal>("is_subnormal",
                                         "Return whether the first digit of x lies below Emin.");
  define.question<const char*, mpd_class>("number_class",
                                          "Return the kind of x, such as '+Normal' or 'sNaN'.");
}

// Each of these has a shape of its own.
void define_others(const TypeBuilder& decimal_type, const TypeBuilder& context_type) {
  context_type.method("divmod(self, x, y, /)", "Return x // y and x % y.",
                      named<divide_with_remainder>);
  context_type.method("power(self, /, a, b, modulo=None)",
                      "Return a ** b; or exactly (a ** b) % modulo.", named<power>);

  constexpr const char* kFused =
      "Multiply the first two numbers, add the third, and round once.\n\n"
      ">>> Decimal('1.5').fma(4, 1)\n"
      "Decimal('7.0')\n";
  context_type.method("fma(self, x, y, z, /)", kFused,
                      [](Thread& thread, Context& self, const mpd_t& x, const mpd_t& y,
                         const mpd_t& z) { return compute<mpd_qfma>(thread, self, x, y, z); });
  decimal_type.method(
      "fma(self, /, other, third, context=None)", kFused,
      [](Thread& thread, Decimal& self, const mpd_t& y, const mpd_t& z, ChosenContext context) {
        return compute<mpd_qfma>(thread, *context, self.number, y, z);
      });

  constexpr const char* kQuantize =
      "Round the first number to the exponent of the second.\n\n"
      ">>> Decimal('2.675').quantize(Decimal('0.01'), ROUND_HALF_UP)\n"
      "Decimal('2.68')\n";
  Methods(decimal_type, context_type).context_binary<quantize>("quantize", kQuantize);
  decimal_type.method("quantize(self, /, exp, rounding=None, context=None)", kQuantize,
                      [](Thread& thread, Decimal& self, const mpd_t& unit, Value rounding,
                         ChosenContext context) -> Ref {
                        const auto settings = KR_TRY(with_rounding(thread, *context, rounding));
                        return compute_with<quantize>(thread, *context, settings, self.number,
                                                      unit);
                      });

  constexpr const char* kSameQuantum = "Return whether both numbers have the same exponent.";
  context_type.method("same_quantum(self, x, y, /)", kSameQuantum,
                      [](Context& /*self*/, const mpd_t& x, const mpd_t& y) {
                        return mpd_same_quantum(&x, &y) != 0;
                      });
  decimal_type.method("same_quantum(self, /, other, context=None)", kSameQuantum,
                      [](Decimal& self, const mpd_t& y, ChosenContext /*context*/) {
                        return mpd_same_quantum(&self.number, &y) != 0;
                      });
}

}  // namespace

void define_operations(const TypeBuilder& decimal_type, const TypeBuilder& context_type) {
  const Methods define(decimal_type, context_type);
  define_arithmetic(define);
  define_order(define);
  define_digits(define);
  define_tests(define);
  define_others(decimal_type, context_type);
}

}  // namespace krait::decimal
