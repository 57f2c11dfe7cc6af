// abs, divmod and sum.
#include <cmath>

#include "numbers/float.h"

namespace krait {
namespace {

Ref absolute(Thread& thread, Value number) {
  if (number.is_small_int()) {
    return make_int(thread, std::abs(number.small_int()));
  }
  if (!has_special(number, Special::Abs)) {
    return raise(thread, TypeError, "bad operand type for abs(): '{!t}'", number);
  }
  return call_special(thread, Special::Abs, number);
}

Ref divide_with_remainder(Thread& thread, Value left, Value right) {
  Ref result = try_binary_specials(thread, Special::DivMod, Special::RDivMod, left, right);
  if (result == NotImplemented) {
    return raise(thread, TypeError, "unsupported operand type(s) for divmod(): '{!t}' and '{!t}'",
                 left, right);
  }
  return result;
}

// Neumaier's summation: what each addition rounds away is gathered, and added at the end.
class CompensatedSum {
 public:
  explicit CompensatedSum(double start) : total_(start) {}

  void add(double term) {
    const double sum = total_ + term;
    lost_ += std::fabs(total_) >= std::fabs(term) ? (total_ - sum) + term : (term - sum) + total_;
    total_ = sum;
  }

  // Adding nothing would lose the sign of a zero, and an overflow makes `lost_` meaningless.
  double value() const { return lost_ != 0 && std::isfinite(lost_) ? total_ + lost_ : total_; }

 private:
  double total_;
  double lost_ = 0;
};

// The items of an iterable, with a short cut for an exact list or tuple.
class Terms {
 public:
  explicit Terms(Thread& thread) : thread_(thread) {}

  Status open(Value iterable) {
    is_sequence_ = iterable.is_exact<List>() || iterable.is_exact<Tuple>();
    source_ = is_sequence_ ? Ref(iterable) : KR_TRY(get_iterator(thread_, iterable));
    return Ok;
  }

  // Absent at the end.
  KR_ALWAYS_INLINE Ref next() {
    if (!is_sequence_) {
      KR_TRY(poll_interrupts(thread_));
      return next_item(thread_, source_);
    }
    const Items items = source_.is_list() ? list_items(source_) : source_.as<Tuple>().items();
    return index_ < items.size() ? items[index_++] : Absent;
  }

 private:
  Thread& thread_;
  Ref source_;
  size_t index_ = 0;
  bool is_sequence_ = false;
};

// These three add to `total` for as long as the terms suit them, and return the first that does
// not.
Ref add_small_ints(Thread& thread, Terms& terms, Ref& total) {
  int64_t sum = total.small_int();
  while (true) {
    Ref term = KR_TRY(terms.next());
    int64_t next = 0;
    const int64_t number = term.is_small_int() ? term.small_int() : int64_t{term == True};
    if ((!term.is_small_int() && !term.is_bool()) || __builtin_add_overflow(sum, number, &next)) {
      total = KR_TRY(make_int(thread, sum));
      return term;
    }
    sum = next;
  }
}

Ref add_floats(Thread& thread, Terms& terms, Ref& total) {
  CompensatedSum sum(float_value(total));
  while (true) {
    Ref term = KR_TRY(terms.next());
    if (term.is_exact_float()) {
      sum.add(float_value(term));
    } else if (term.is_exact_int() || term.is_bool()) {
      sum.add(KR_TRY(to_double(thread, term)));
    } else {
      total = KR_TRY(make_float(thread, sum.value()));
      return term;
    }
  }
}

Ref add_complexes(Thread& thread, Terms& terms, Ref& total) {
  CompensatedSum real(total.as<Complex>().real);
  CompensatedSum imaginary(total.as<Complex>().imaginary);
  while (true) {
    Ref term = KR_TRY(terms.next());
    if (term.is_exact<Complex>()) {
      real.add(term.as<Complex>().real);
      imaginary.add(term.as<Complex>().imaginary);
    } else if (term.is_exact_float() || term.is_exact_int() || term.is_bool()) {
      real.add(KR_TRY(to_double(thread, term)));
    } else {
      total = KR_TRY(make_complex(thread, real.value(), imaginary.value()));
      return term;
    }
  }
}

Status check_start(Thread& thread, Value start) {
  if (start.is_str()) {
    return raise(thread, TypeError, "sum() can't sum strings [use ''.join(seq) instead]");
  }
  if (start.is_bytes() || start.has_kind(KR_KIND_BYTEARRAY)) {
    return raise(thread, TypeError, "sum() can't sum {} [use b''.join(seq) instead]",
                 start.is_bytes() ? "bytes" : "bytearray");
  }
  return Ok;
}

Ref sum(Thread& thread, Value iterable, Value start) {
  Terms terms(thread);
  KR_TRY(terms.open(iterable));
  KR_TRY(check_start(thread, start));
  Ref total = start.or_else(Value::from_small_int(0));
  while (true) {
    Ref term;
    if (total.is_small_int()) {
      term = KR_TRY(add_small_ints(thread, terms, total));
    } else if (total.is_exact<Complex>()) {
      term = KR_TRY(add_complexes(thread, terms, total));
    } else {
      term = KR_TRY(total.is_exact_float() ? add_floats(thread, terms, total) : terms.next());
    }
    if (term.is_absent()) {
      return total;
    }
    total = KR_TRY(binary_operation(thread, KR_ADD, total, term));
  }
}

}  // namespace

KR_AT_BOOT(thread) {
  const Builder module = builtins_module(thread);
  module.function("abs(x, /)", "Return the magnitude of a number.", named<absolute>);
  module.function("divmod(x, y, /)", "Return the pair (x // y, x % y).",
                  named<divide_with_remainder>);
  module.function("sum(iterable, /, start=0)", "Return start plus all the items of iterable.",
                  named<sum>);
}

}  // namespace krait
