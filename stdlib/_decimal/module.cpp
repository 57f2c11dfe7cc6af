// The module `_decimal`, and the members of Decimal that take no arithmetic.
#include "objects.h"

namespace krait::decimal {
namespace {

Value itself(Value self) {
  return self;
}

template <mpd_uint_t kValue>
Ref constant(Thread& thread) {
  RefTo<Decimal> result = KR_TRY(make_decimal(thread));
  result->number.set_word(false, kValue, 0);
  return result;
}

Ref require_decimal(Thread& thread, Context& /*self*/, Value value) {
  return is_native<Decimal>(value) ? Ref(value)
                                   : raise(thread, TypeError, "argument must be a Decimal");
}

void define_members(const TypeBuilder& decimal_type, const TypeBuilder& context_type) {
  decimal_type.property("real", "The number itself.", named<itself>);
  decimal_type.property("imag", "Zero.", named<constant<0>>);
  decimal_type.method("conjugate(self, /)", "Return the number itself.", named<itself>);
  decimal_type.special("__copy__(self, /)", named<itself>);
  decimal_type.special("__deepcopy__(self, memo, /)", named<itself>);
  decimal_type.special("__sizeof__(self, /)", [](Decimal& self) {
    const size_t words = self.number.is_on_heap() ? self.number.alloc : 0;
    return sizeof(Decimal) + words * sizeof(mpd_uint_t);
  });
  decimal_type.method("adjusted(self, /)", "Return the exponent of the first digit.",
                      [](Decimal& self) {
                        return mpd_isspecial(&self.number) != 0 ? 0 : mpd_adjexp(&self.number);
                      });

  constexpr const char* kRadix = "Return Decimal(10).";
  decimal_type.method("radix(self, /)", kRadix, named<constant<10>>);
  context_type.method("radix(self, /)", kRadix, named<constant<10>>);
  constexpr const char* kCanonical = "Return the number itself, since it has only one encoding.";
  decimal_type.method("canonical(self, /)", kCanonical, named<itself>);
  context_type.method("canonical(self, x, /)", kCanonical, named<require_decimal>);
  constexpr const char* kIsCanonical = "Return True, since a Decimal has only one encoding.";
  decimal_type.method("is_canonical(self, /)", kIsCanonical, [] { return true; });
  context_type.method("is_canonical(self, x, /)", kIsCanonical,
                      [](Thread& thread, Context& self, Value value) -> Ref {
                        KR_TRY(require_decimal(thread, self, value));
                        return True;
                      });
}

// A Decimal does not mix with floats, so it is a Number and not a Real.
Status join_numbers(Thread& thread) {
  const Ref numbers = KR_TRY(import_module(thread, "numbers"));
  const Ref number_class = KR_TRY(get_attribute(thread, numbers, "Number"_name));
  KR_TRY(call_method(thread, "register"_name, {number_class, native_type<Decimal>}));
  rational_class = KR_TRY(get_attribute(thread, numbers, "Rational"_name)).leak();
  return Ok;
}

// The default `destroy` would also save and restore the header.
TypeBuilder define_decimal_type(const ModuleBuilder& module) {
  KrTypeSpec spec = describe_native_type<Decimal>(
      "decimal.Decimal", "A decimal number, with every digit of a str, an int, a float or a tuple.",
      KR_TYPE_SUBCLASSABLE);
  spec.destroy = [](KrObject* self) { static_cast<Decimal*>(self)->number.~Number(); };
  native_type<Decimal> = make_type(module.thread(), &spec);
  module.attribute("Decimal", native_type<Decimal>);
  return {module.thread(), native_type<Decimal>};
}

void define_limits(const ModuleBuilder& module) {
  module.attribute("MAX_PREC", MPD_MAX_PREC);
  module.attribute("MAX_EMAX", MPD_MAX_EMAX);
  module.attribute("MIN_EMIN", MPD_MIN_EMIN);
  module.attribute("MIN_ETINY", MPD_MIN_ETINY);
  module.attribute("IEEE_CONTEXT_MAX_BITS", MPD_IEEE_CONTEXT_MAX_BITS);
  module.attribute("HAVE_THREADS", true);
  module.attribute("HAVE_CONTEXTVAR", true);
  module.attribute("__version__", "1.70");  // of the specification
  module.attribute("__libmpdec_version__", mpd_version());
}

}  // namespace
}  // namespace krait::decimal

KRAIT_MODULE(_decimal, module) {
  using namespace krait::decimal;
  module.attribute("__doc__", "Decimal floating-point arithmetic, done by libmpdec.");
  const krait::TypeBuilder decimal_type = define_decimal_type(module);
  const krait::TypeBuilder context_type =
      module.type<Context>("decimal.Context",
                           "The precision, rounding and limits of arithmetic, and its signals.\n\n"
                           ">>> Context(prec=3, rounding=ROUND_DOWN).divide(2, 3)\n"
                           "Decimal('0.666')\n",
                           KR_TYPE_SUBCLASSABLE);
  define_signals(module);
  define_members(decimal_type, context_type);
  define_construction(decimal_type, context_type);
  define_conversions(module, decimal_type, context_type);
  define_comparison(decimal_type);
  define_formatting(decimal_type);
  define_operators(decimal_type);
  define_operations(decimal_type, context_type);
  define_context(module, context_type);  // last, since it makes instances
  define_current_context(module);
  define_limits(module);
  if (!krait::is_raising(module.thread())) {
    (void)join_numbers(module.thread());
  }
}
