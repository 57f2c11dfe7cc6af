// The module `_operator`: Python's operators as functions.
#include <krait/module.h>

#include "getters.h"

namespace krait::operators {
namespace {

template <int kOperation>
Ref binary(Thread& thread, Value left, Value right) {
  return binary_operation(thread, kOperation, left, right);
}

template <KrBinaryOperator kOperation>
void define_binary(const Builder& module, const char* plain, const char* in_place) {
  module.function(plain, "Apply the operator of this name to a and b.", named<binary<kOperation>>);
  module.function(in_place, "Apply the operator as an augmented assignment does.",
                  named<binary<int{kOperation} + KR_IN_PLACE>>);
}

template <KrUnaryOperator kOperation>
Ref unary(Thread& thread, Value operand) {
  return unary_operation(thread, kOperation, operand);
}

template <KrComparison kComparison>
Ref comparison(Thread& thread, Value left, Value right) {
  return compare(thread, kComparison, left, right);
}

template <int kOperation>
Ref concatenate(Thread& thread, Value left, Value right) {
  if (left.is_dict() || KR_TRY(find_special_method(thread, left, "__getitem__"_name)).is_absent()) {
    return raise(thread, TypeError, "'{!t}' object can't be concatenated", left);
  }
  return binary_operation(thread, kOperation, left, right);
}

Ref absolute(Thread& thread, Value operand) {
  const Ref method = KR_TRY(find_special_method(thread, operand, "__abs__"_name));
  if (method.is_absent()) {
    return raise(thread, TypeError, "bad operand type for abs(): '{!t}'", operand);
  }
  return call(thread, method, {});
}

Result<int64_t> count_of(Thread& thread, Value iterable, Value wanted) {
  int64_t count = 0;
  KR_TRY(for_each(thread, iterable, [&](Value item) -> Status {
    count += KR_TRY(equals(thread, item, wanted)) ? 1 : 0;
    return Ok;
  }));
  return count;
}

Result<int64_t> index_of(Thread& thread, Value iterable, Value wanted) {
  const Ref iterator = KR_TRY(get_iterator(thread, iterable));
  for (int64_t index = 0;; ++index) {
    const Ref item = KR_TRY(next_item(thread, iterator));
    if (item.is_absent()) {
      return raise(thread, ValueError, "sequence.index(x): x not in sequence");
    }
    if (KR_TRY(equals(thread, item, wanted))) {
      return index;
    }
    KR_TRY(poll_interrupts(thread));
  }
}

Result<int64_t> estimate_length(Thread& thread, Value object, std::optional<int64_t> fallback) {
  return length_hint(thread, object, fallback.value_or(0));
}

// The time depends on the length of `right` alone, so it tells nothing of where the two differ.
bool are_equal_in_constant_time(std::string_view left, std::string_view right) {
  const bool is_same_length = left.size() == right.size();
  const volatile char* compared = is_same_length ? left.data() : right.data();
  unsigned difference = is_same_length ? 0 : 1;
  for (size_t index = 0; index < right.size(); ++index) {
    difference |= static_cast<unsigned char>(compared[index] ^ right[index]);
  }
  return difference == 0;
}

Result<bool> compare_digest(Thread& thread, Value left, Value right) {
  if (!left.is_str() || !right.is_str()) {
    const Buffer first = KR_TRY(Buffer::of(thread, left));
    const Buffer second = KR_TRY(Buffer::of(thread, right));
    return are_equal_in_constant_time(first.bytes(), second.bytes());
  }
  const std::string_view first = KR_TRY(str_text(thread, left));
  const std::string_view second = KR_TRY(str_text(thread, right));
  if (first.size() != str_characters(left).length ||
      second.size() != str_characters(right).length) {
    return raise(thread, TypeError, "comparing strings with non-ASCII characters is not supported");
  }
  return are_equal_in_constant_time(first, second);
}

void define_arithmetic(const Builder& module) {
  define_binary<KR_ADD>(module, "add(a, b, /)", "iadd(a, b, /)");
  define_binary<KR_SUBTRACT>(module, "sub(a, b, /)", "isub(a, b, /)");
  define_binary<KR_MULTIPLY>(module, "mul(a, b, /)", "imul(a, b, /)");
  define_binary<KR_MATRIX_MULTIPLY>(module, "matmul(a, b, /)", "imatmul(a, b, /)");
  define_binary<KR_FLOOR_DIVIDE>(module, "floordiv(a, b, /)", "ifloordiv(a, b, /)");
  define_binary<KR_TRUE_DIVIDE>(module, "truediv(a, b, /)", "itruediv(a, b, /)");
  define_binary<KR_REMAINDER>(module, "mod(a, b, /)", "imod(a, b, /)");
  define_binary<KR_POWER>(module, "pow(a, b, /)", "ipow(a, b, /)");
  define_binary<KR_LEFT_SHIFT>(module, "lshift(a, b, /)", "ilshift(a, b, /)");
  define_binary<KR_RIGHT_SHIFT>(module, "rshift(a, b, /)", "irshift(a, b, /)");
  define_binary<KR_AND>(module, "and_(a, b, /)", "iand(a, b, /)");
  define_binary<KR_OR>(module, "or_(a, b, /)", "ior(a, b, /)");
  define_binary<KR_XOR>(module, "xor(a, b, /)", "ixor(a, b, /)");
  module.function("neg(a, /)", "Return -a.", named<unary<KR_NEGATIVE>>);
  module.function("pos(a, /)", "Return +a.", named<unary<KR_POSITIVE>>);
  module.function("inv(a, /)", "Return ~a.", [](Thread& thread, Value operand) {
    return unary_operation(thread, KR_INVERT, operand);
  });
  module.function("invert(a, /)", "Return ~a.", named<unary<KR_INVERT>>);
  module.function("abs(a, /)", "Return abs(a).", named<absolute>);
  module.function("index(a, /)", "Return a as an int, through __index__.", named<to_index>);
}

void define_tests(const Builder& module) {
  module.function("lt(a, b, /)", "Return a < b.", named<comparison<KR_LESS>>);
  module.function("le(a, b, /)", "Return a <= b.", named<comparison<KR_LESS_EQUAL>>);
  module.function("eq(a, b, /)", "Return a == b.", named<comparison<KR_EQUAL>>);
  module.function("ne(a, b, /)", "Return a != b.", named<comparison<KR_NOT_EQUAL>>);
  module.function("gt(a, b, /)", "Return a > b.", named<comparison<KR_GREATER>>);
  module.function("ge(a, b, /)", "Return a >= b.", named<comparison<KR_GREATER_EQUAL>>);
  module.function("truth(a, /)", "Return bool(a).", [](bool truth) { return truth; });
  module.function("not_(a, /)", "Return not a.", [](bool truth) { return !truth; });
  module.function("is_(a, b, /)", "Return a is b.", [](Value a, Value b) { return a == b; });
  module.function("is_not(a, b, /)", "Return a is not b.", [](Value a, Value b) { return a != b; });
  module.function("is_none(a, /)", "Return a is None.", [](Value a) { return a.is_none(); });
  module.function("is_not_none(a, /)", "Return a is not None.",
                  [](Value a) { return !a.is_none(); });
  module.function("_compare_digest(a, b, /)", "Return a == b, in a time that hides their contents.",
                  named<compare_digest>);
}

void define_containers(const Builder& module) {
  module.function("concat(a, b, /)", "Return a + b, for sequences.", named<concatenate<KR_ADD>>);
  module.function("iconcat(a, b, /)", "Do a += b, for sequences.",
                  named<concatenate<int{KR_ADD} + KR_IN_PLACE>>);
  module.function("contains(a, b, /)", "Return b in a.", named<contains>);
  module.function("countOf(a, b, /)", "Count the items of a that equal b.", named<count_of>);
  module.function("indexOf(a, b, /)", "Find the first item of a that equals b.", named<index_of>);
  module.function("getitem(a, b, /)", "Return a[b].", named<get_item>);
  module.function("setitem(a, b, c, /)", "Do a[b] = c.", named<set_item>);
  module.function("delitem(a, b, /)", "Do del a[b].",
                  [](Thread& thread, Value a, Value b) { return set_item(thread, a, b, Absent); });
  module.function("length_hint(obj, default=0, /)", "Estimate how many items obj has.",
                  named<estimate_length>);
}

}  // namespace
}  // namespace krait::operators

KRAIT_MODULE(_operator, module) {
  using namespace krait::operators;
  module.attribute("__doc__", "Python's operators as functions: add(x, y) is x + y, and so on.");
  define_arithmetic(module);
  define_tests(module);
  define_containers(module);
  define_getters(module);
  module.function("call(obj, /, *args, **kwargs)", "Return obj(*args, **kwargs).",
                  krait::named<krait::call>);
}
