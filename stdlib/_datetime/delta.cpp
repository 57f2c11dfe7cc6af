// timedelta. Its arithmetic is exact: in 128 bits where that is enough, else with Python's ints.
#include <cmath>

#include "objects.h"

namespace krait::datetime {
namespace {

constexpr int64_t kMaxDays = 999999999;

// ---- Durations as Python's numbers ----

constexpr bool fits_64_bits(Duration number) {
  return number == static_cast<int64_t>(number);
}

Ref to_int(Thread& thread, Duration number) {
  if (fits_64_bits(number)) {
    return make_int(thread, static_cast<int64_t>(number));
  }
  const Duration size = number < 0 ? -number : number;
  const uint64_t limbs[] = {static_cast<uint64_t>(size), static_cast<uint64_t>(size >> 64)};
  return int_from_limbs(thread, {limbs, limbs[1] != 0 ? size_t{2} : 1, number < 0});
}

Error raise_too_long(Thread& thread) {
  return raise(thread, OverflowError, "Python int too large to convert to C int");
}

Result<Duration> to_duration(Thread& thread, Value integer) {
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(integer, &scratch);
  if (limbs.count > 2 || (limbs.count == 2 && limbs.data[1] > UINT32_MAX)) {
    return raise_too_long(thread);
  }
  Duration size = 0;
  for (size_t i = limbs.count; i-- > 0;) {
    size = size << 64 | limbs.data[i];
  }
  return limbs.negative ? -size : size;
}

Ref divide_as_float(Thread& thread, Duration dividend, Duration divisor) {
  const auto is_exact = [](Duration number) {
    constexpr int64_t kLimit = int64_t{1} << 53;
    return -kLimit <= number && number <= kLimit;
  };
  if (is_exact(dividend) && is_exact(divisor) && divisor != 0) {
    return make_float(thread, static_cast<double>(static_cast<int64_t>(dividend)) /
                                  static_cast<double>(static_cast<int64_t>(divisor)));
  }
  const Ref top = KR_TRY(to_int(thread, dividend));
  return binary_operation(thread, KR_TRUE_DIVIDE, top, KR_TRY(to_int(thread, divisor)));
}

Result<Duration> divide_down(Thread& thread, Duration dividend, Duration divisor) {
  if (divisor == 0) {
    return raise(thread, ZeroDivisionError, "division by zero");
  }
  return floor_divide(dividend, divisor);
}

// `length * numerator / denominator`, to the nearest whole number; a tie goes to the even one.
Result<Duration> scale(Thread& thread, Duration length, Value numerator, Value denominator) {
  // Both ways add a half and round down, which leaves no remainder exactly for a tie.
  if (fits_64_bits(length) && numerator.is_small_int() && denominator.is_small_int()) {
    const Duration top = 2 * length * numerator.small_int() + denominator.small_int();
    const Duration bottom = Duration{2} * denominator.small_int();
    const Duration rounded = KR_TRY(divide_down(thread, top, bottom));
    return rounded * bottom == top ? rounded & ~1 : rounded;
  }
  Ref top = KR_TRY(to_int(thread, 2 * length));
  top = KR_TRY(binary_operation(thread, KR_MULTIPLY, top, numerator));
  top = KR_TRY(binary_operation(thread, KR_ADD, top, denominator));
  const Ref bottom = KR_TRY(binary_operation(thread, KR_ADD, denominator, denominator));
  const Ref quotient = KR_TRY(binary_operation(thread, KR_FLOOR_DIVIDE, top, bottom));
  const Ref remainder = KR_TRY(binary_operation(thread, KR_REMAINDER, top, bottom));
  const Duration rounded = KR_TRY(to_duration(thread, quotient));
  return remainder == small(0) ? rounded & ~1 : rounded;
}

// ---- Construction ----

Ref allocate_delta(Thread& thread, Value cls, Duration length) {
  const Duration days = fits_64_bits(length) ? floor_divide(static_cast<int64_t>(length), kDay)
                                             : floor_divide<Duration>(length, kDay);
  if (days != static_cast<int32_t>(days)) {
    return raise_too_long(thread);
  }
  if (days < -kMaxDays || days > kMaxDays) {
    return raise(thread, OverflowError, "days={}; must have magnitude <= {}",
                 static_cast<int32_t>(days), kMaxDays);
  }
  const auto rest = static_cast<int64_t>(length - days * kDay);
  RefTo<Delta> self = KR_TRY(create<Delta>(thread, cls));
  self->days = static_cast<int32_t>(days);
  self->seconds = static_cast<int32_t>(rest / kSecond);
  self->microseconds = static_cast<int32_t>(rest % kSecond);
  return self;
}

// Adds up the constructor's arguments, and rounds only once.
class Sum {
 public:
  explicit Sum(Thread& thread) : thread_(thread) {}

  Status add(Value count, int64_t unit, const char* name) {
    if (count.is_small_int()) {
      whole_ += Duration{count.small_int()} * unit;
      return Ok;
    }
    return count.is_absent() ? Ok : add_other(count, unit, name);
  }

  Result<Duration> finish() const {
    Duration total = whole_;
    if (huge_ != small(0)) {
      const Ref rest = KR_TRY(to_int(thread_, whole_));
      total = KR_TRY(to_duration(thread_, KR_TRY(binary_operation(thread_, KR_ADD, huge_, rest))));
    }
    if (fraction_ == 0) {
      return total;
    }
    const double below = std::floor(fraction_);
    total += static_cast<int64_t>(below);
    const bool is_tie = fraction_ == below + 0.5;
    return fraction_ > below + 0.5 || (is_tie && total % 2 != 0) ? total + 1 : total;
  }

 private:
  Status add_other(Value count, int64_t unit, const char* name) {
    Ref units;
    if (count.is_int()) {
      units = KR_TRY(to_index(thread_, count));
    } else if (count.is_float()) {
      double whole = 0;
      const double part = std::modf(KR_TRY(to_double(thread_, count)), &whole);
      units = KR_TRY(int_from_double(thread_, whole));
      fraction_ += std::modf(part * static_cast<double>(unit), &whole);
      whole_ += static_cast<int64_t>(whole);
    } else {
      return raise(thread_, TypeError, "unsupported type for timedelta {} component: {!t}", name,
                   count);
    }
    if (units.is_small_int()) {
      whole_ += Duration{units.small_int()} * unit;
      return Ok;
    }
    const Ref product = KR_TRY(binary_operation(thread_, KR_MULTIPLY, units, small(unit)));
    huge_ = KR_TRY(binary_operation(thread_, KR_ADD, huge_, product));
    return Ok;
  }

  Thread& thread_;
  Duration whole_ = 0;
  double fraction_ = 0;
  Ref huge_ = small(0);  // terms that are too large for `whole_`, and may yet cancel
};

Ref construct(Thread& thread, Value cls, Value days, Value seconds, Value microseconds,
              Value milliseconds, Value minutes, Value hours, Value weeks) {
  Sum sum(thread);
  KR_TRY(sum.add(microseconds, 1, "microseconds"));
  KR_TRY(sum.add(milliseconds, kSecond / 1000, "milliseconds"));
  KR_TRY(sum.add(seconds, kSecond, "seconds"));
  KR_TRY(sum.add(minutes, kMinute, "minutes"));
  KR_TRY(sum.add(hours, kHour, "hours"));
  KR_TRY(sum.add(days, kDay, "days"));
  KR_TRY(sum.add(weeks, 7 * kDay, "weeks"));
  return allocate_delta(thread, cls, KR_TRY(sum.finish()));
}

// ---- Operators ----

Duration duration_of(Value delta) {
  return delta.as<Delta>().length();
}

bool are_deltas(Value left, Value right) {
  return is_native<Delta>(left) && is_native<Delta>(right);
}

template <int kSign>
Ref add(Thread& thread, Value left, Value right) {
  return are_deltas(left, right)
             ? make_delta(thread, duration_of(left) + kSign * duration_of(right))
             : Ref(NotImplemented);
}

struct Ratio {
  Ref numerator;
  Ref denominator;
};

// `number` is an int or a float.
Result<Ratio> ratio_of(Thread& thread, Value number) {
  if (number.is_int()) {
    return Ratio{KR_TRY(to_index(thread, number)), small(1)};
  }
  const Ref pair = KR_TRY(call_method(thread, "as_integer_ratio"_name, {number}));
  if (!pair.is_tuple()) {
    return raise(thread, TypeError,
                 "unexpected return type from as_integer_ratio(): expected tuple, not '{!t}'",
                 pair);
  }
  if (tuple_items(pair).size() != 2) {
    return raise(thread, ValueError, "as_integer_ratio() must return a 2-tuple");
  }
  Ratio ratio;
  ratio.numerator = KR_TRY(to_index(thread, tuple_items(pair)[0]));
  ratio.denominator = KR_TRY(to_index(thread, tuple_items(pair)[1]));
  return ratio;
}

Ref multiply(Thread& thread, Delta& self, Value factor) {
  if (factor.is_small_int() && fits_64_bits(self.length())) {
    return make_delta(thread, self.length() * factor.small_int());
  }
  if (!factor.is_int() && !factor.is_float()) {
    return NotImplemented;
  }
  const Ratio ratio = KR_TRY(ratio_of(thread, factor));
  return make_delta(thread,
                    KR_TRY(scale(thread, self.length(), ratio.numerator, ratio.denominator)));
}

Ref divide(Thread& thread, Value left, Value right) {
  if (are_deltas(left, right)) {
    return divide_as_float(thread, duration_of(left), duration_of(right));
  }
  if (!right.is_int() && !right.is_float()) {
    return NotImplemented;
  }
  const Ratio ratio = KR_TRY(ratio_of(thread, right));
  return make_delta(thread,
                    KR_TRY(scale(thread, duration_of(left), ratio.denominator, ratio.numerator)));
}

Ref quotient(Thread& thread, Value left, Value right) {
  if (are_deltas(left, right)) {
    return to_int(thread, KR_TRY(divide_down(thread, duration_of(left), duration_of(right))));
  }
  if (!right.is_int()) {
    return NotImplemented;
  }
  const Ref divisor = KR_TRY(to_index(thread, right));
  const Ref dividend = KR_TRY(to_int(thread, duration_of(left)));
  const Ref length = KR_TRY(binary_operation(thread, KR_FLOOR_DIVIDE, dividend, divisor));
  return make_delta(thread, KR_TRY(to_duration(thread, length)));
}

Ref left_over(Thread& thread, Value left, Value right) {
  if (!are_deltas(left, right)) {
    return NotImplemented;
  }
  const Duration times = KR_TRY(divide_down(thread, duration_of(left), duration_of(right)));
  return make_delta(thread, duration_of(left) - times * duration_of(right));
}

Ref quotient_and_remainder(Thread& thread, Value left, Value right) {
  if (!are_deltas(left, right)) {
    return NotImplemented;
  }
  const Ref times = KR_TRY(quotient(thread, left, right));
  return make_tuple(thread, {times, KR_TRY(left_over(thread, left, right))});
}

Ref compare_deltas(Thread& /*thread*/, KrComparison comparison, Value left, Value right) {
  return is_native<Delta>(right)
             ? Value::from_bool(holds(comparison, duration_of(left), duration_of(right)))
             : NotImplemented;
}

void define_operators(const TypeBuilder& type) {
  type.binary_operator<add<1>>("__add__(self, value, /)", "__radd__(self, value, /)");
  type.binary_operator<add<-1>>("__sub__(self, value, /)", "__rsub__(self, value, /)");
  type.special("__mul__(self, value, /)", named<multiply>);
  type.special("__rmul__(self, value, /)", named<multiply>);
  type.binary_operator<divide>("__truediv__(self, value, /)", "__rtruediv__(self, value, /)");
  type.binary_operator<quotient>("__floordiv__(self, value, /)", "__rfloordiv__(self, value, /)");
  type.binary_operator<left_over>("__mod__(self, value, /)", "__rmod__(self, value, /)");
  type.binary_operator<quotient_and_remainder>("__divmod__(self, value, /)",
                                               "__rdivmod__(self, value, /)");
  type.special("__pos__(self, /)",
               [](Thread& thread, Delta& self) { return make_delta(thread, self.length()); });
  type.special("__neg__(self, /)",
               [](Thread& thread, Delta& self) { return make_delta(thread, -self.length()); });
  type.special("__abs__(self, /)", [](Thread& thread, Delta& self) {
    return make_delta(thread, self.days < 0 ? -self.length() : self.length());
  });
  type.special("__bool__(self, /)", [](Delta& self) { return self.length() != 0; });
  type.comparisons<compare_deltas>();
  type.special("__hash__(self, /)",
               [](Delta& self) { return scramble(static_cast<int64_t>(self.length())); });
}

}  // namespace

Ref make_delta(Thread& thread, Duration length) {
  return allocate_delta(thread, native_type<Delta>, length);
}

void define_delta(const ModuleBuilder& module) {
  const TypeBuilder type =
      module.type<Delta>("datetime.timedelta",
                         "A length of time, to the microsecond.\n\n"
                         "The arguments are ints or floats of either sign, and are added up.",
                         KR_TYPE_SUBCLASSABLE);
  type.constructor(
      "__new__(cls, /, days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, "
      "weeks=0)",
      named<construct>);
  define_operators(type);
  define_delta_formatting(type);
  type.property("days", "The whole days, rounded down.", [](Delta& self) { return self.days; });
  type.property("seconds", "The whole seconds on top of the days.",
                [](Delta& self) { return self.seconds; });
  type.property("microseconds", "The microseconds on top of the seconds.",
                [](Delta& self) { return self.microseconds; });
  type.method(
      "total_seconds(self, /)", "Return the whole length in seconds, as a float.",
      [](Thread& thread, Delta& self) { return divide_as_float(thread, self.length(), kSecond); });
  type.special("__reduce__(self, /)", [](Thread& thread, Delta& self) -> Ref {
    const Ref arguments = KR_TRY(
        make_tuple(thread, {small(self.days), small(self.seconds), small(self.microseconds)}));
    return make_tuple(thread, {type_of(self), arguments});
  });
  Thread& thread = module.thread();
  if (!is_raising(thread)) {
    type.attribute("min", make_delta(thread, Duration{-kMaxDays} * kDay));
    type.attribute("max", make_delta(thread, Duration{kMaxDays + 1} * kDay - 1));
    type.attribute("resolution", make_delta(thread, 1));
  }
}

}  // namespace krait::datetime
