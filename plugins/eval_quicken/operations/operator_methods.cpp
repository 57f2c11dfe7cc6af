// Operators that are written in Python. The left operand's method is called inside the backend, and
// the operands stay where they are until it has given something other than NotImplemented.
#include "machine/frames.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

// The reflected method of a subclass would have the first say.
KR_ALWAYS_INLINE bool left_goes_first(Value left, Value right) {
  const Type& type = class_of(left);
  const Type& other = class_of(right);
  return &other == &type || !other.has(kHeapType) || !is_subtype(other, type);
}

KR_ALWAYS_INLINE Outcome call_method_of_left(auto& self, const MemberCache& cache) {
  const Value method = cache.member;
  Callee callee(self);
  if (!cache.suits(self.a()) || !left_goes_first(self.a(), self.b()) ||
      !callee.prepare(method, 2)) {
    return kDeclined;
  }
  retained(method);
  callee.parameters()[0] = retained(self.a());
  callee.parameters()[1] = retained(self.b());
  return callee.enter(2, kForOperator);
}

struct CallOperator {
  static constexpr const char* kName = "BINARY_OP_PYTHON";
  static constexpr Form kForms = kOwnedA | kOwnedB | kConstantB | kToLocal;
  using Cache = MemberCache;
  KR_OPERATION run(auto& self, const Cache& cache) { return call_method_of_left(self, cache); }
};

// Beside its cache and its target, it has no room for a constant.
struct CallComparison {
  static constexpr const char* kName = "COMPARE_OP_PYTHON";
  static constexpr Form kForms = kOwnedA | kOwnedB | kAnyJump;
  using Cache = MemberCache;
  KR_OPERATION run(auto& self, const Cache& cache) { return call_method_of_left(self, cache); }
};

// Null unless it is a plain function.
Value find_method(Type& type, Special special) {
  const Value method = find_in_type(type, name_of(special));
  return is_plain_function(method, 2) ? method : Value();
}

constexpr const char* kUnusualMethod =
    "the method has other parameters than two plain ones, as a decorator's wrapper may";

const char* why_operator_has_no_method(Type& left, Special special) {
  const Value method = find_in_type(left, name_of(special));
  if (method.is_exact<Function>()) {
    return kUnusualMethod;
  }
  if (!left.has(kHeapType)) {
    return "the left operand is built in and the right one is not, so both are asked each time";
  }
  return method ? "the left operand's class has this method from native code, and not from a def"
                : "the left operand has no such method, so the right one's is sought each time";
}

// The comparisons of ints and floats have not taken these two.
const char* why_numbers_are_left_out(Value left, Value right) {
  for (const Value number : {left, right}) {
    if (number.is_float() && !number.is_immediate_float()) {
      return "a float is NaN, or its size is outside 6e-39 to 6e38";
    }
  }
  return left.is_int() && right.is_int() ? "an int is 2**62 or more in size"
                                         : "the int is beyond 2**53, so no float may stand for it";
}

const char* why_comparison_has_no_method(Value left, Value right, Special special) {
  const auto is_number = [](Value value) {
    return type_of(value) == builtin_type(KR_KIND_INT) ||
           type_of(value) == builtin_type(KR_KIND_FLOAT);
  };
  if (is_number(left) && is_number(right)) {
    return why_numbers_are_left_out(left, right);
  }
  return find_in_type(class_of(left), name_of(special)).is_exact<Function>()
             ? kUnusualMethod
             : "only plain ints, floats and strs, and methods written in Python, have a quick path";
}

}  // namespace

Choice choose_operator_method(Machine& machine, const Site& site) {
  Type& type = class_of(machine.operand_a());
  const Special special = first_method_for(type, {site.opcode, site.argument});
  const Value method = find_method(type, special);
  return method ? choose<CallOperator>(MemberCache::of(type, method))
                : give_up(why_operator_has_no_method(type, special));
}

Choice choose_comparison_method(Machine& machine, const Site& site) {
  Type& type = class_of(machine.operand_a());
  const Special special = Special::Lt + comparison_in(site.argument);
  const Value method = find_method(type, special);
  if (!method) {
    return give_up(why_comparison_has_no_method(machine.operand_a(), machine.operand_b(), special));
  }
  if ((machine.ip->form & kConstantB) != 0) {
    return give_up("a comparison written in Python has no quick path against a constant");
  }
  return choose<CallComparison>(MemberCache::of(type, method));
}

}  // namespace krait::quicken
