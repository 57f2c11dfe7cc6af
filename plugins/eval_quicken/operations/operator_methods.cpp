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

}  // namespace

Choice choose_operator_method(Machine& machine, const Site& site) {
  Type& type = class_of(machine.operand_a());
  const Value method = find_method(type, first_method_for(type, {site.opcode, site.argument}));
  return method ? choose<CallOperator>(MemberCache::of(type, method))
                : give_up("an operand's class is written in Python");
}

Choice choose_comparison_method(Machine& machine, const Site& site) {
  Type& type = class_of(machine.operand_a());
  const Value method = find_method(type, Special::Lt + comparison_in(site.argument));
  if (!method || (machine.ip->form & kConstantB) != 0) {
    return give_up("operands that are neither numbers nor strs");
  }
  return choose<CallComparison>(MemberCache::of(type, method));
}

}  // namespace krait::quicken
