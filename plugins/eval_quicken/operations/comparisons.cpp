// COMPARE_OP. In a condition it has absorbed the jump, and makes no bool.
#include <layouts/arithmetic.h>

#include "operations/operations.h"

namespace krait::quicken {
namespace {

using namespace arithmetic;

constexpr Form kImmediateForms = kConstantB | kAnyJump;
constexpr Form kObjectForms = kImmediateForms | kOwnedA | kOwnedB;

KR_ALWAYS_INLINE KrComparison current_comparison(Machine& machine) {
  return comparison_in(machine.ip->argument);
}

template <KrComparison kComparison>
struct CompareInts {
  static constexpr const char* kName = "COMPARE_OP_INT";
  static constexpr Form kForms = kImmediateForms;
  KR_OPERATION run(auto& self) {
    if (!are_small_ints(self.a(), self.b())) {
      return kDeclined;
    }
    return self.decide(holds(kComparison, word(self.a()), word(self.b())));
  }
};

// Floats, and ints among them.
template <KrComparison kComparison>
struct CompareFloats {
  static constexpr const char* kName = "COMPARE_OP_FLOAT";
  static constexpr Form kForms = kImmediateForms;
  KR_OPERATION run(auto& self) {
    double left = 0;
    double right = 0;
    if (!read_number(self.a(), left) || !read_number(self.b(), right)) {
      return kDeclined;
    }
    return self.decide(holds(kComparison, left, right));
  }
};

struct CompareStrs {
  static constexpr const char* kName = "COMPARE_OP_STR";
  static constexpr Form kForms = kObjectForms;
  KR_OPERATION run(auto& self) {
    const Value left = self.a();
    const Value right = self.b();
    if (!is_exactly<Str>(left) || !is_exactly<Str>(right)) {
      return kDeclined;
    }
    return self.decide(answer(current_comparison(self), left.as<Str>(), right.as<Str>()), left,
                       right);
  }

  KR_ALWAYS_INLINE static bool answer(KrComparison comparison, const Str& left, const Str& right) {
    if (comparison != KR_EQUAL && comparison != KR_NOT_EQUAL) {
      return holds(comparison, order_of_strs(left, right), 0);
    }
    return are_equal_strs(left, right) == (comparison == KR_EQUAL);
  }
};

struct CompareIdentities {
  static constexpr const char* kName = "COMPARE_OP_IDENTITY";
  static constexpr Form kForms = kObjectForms;
  KR_OPERATION run(auto& self) {
    const Value left = self.a();
    const Value right = self.b();
    if (!is_compared_by_identity(left) || !is_compared_by_identity(right)) {
      return kDeclined;
    }
    return self.decide((left == right) == (current_comparison(self) == KR_EQUAL), left, right);
  }
};

template <template <KrComparison> class Definition>
Choice choose_comparing(Machine& machine) {
  static constexpr const Specialization* kEach[] = {
      &kSpecialization<Definition<KR_LESS>>,    &kSpecialization<Definition<KR_LESS_EQUAL>>,
      &kSpecialization<Definition<KR_EQUAL>>,   &kSpecialization<Definition<KR_NOT_EQUAL>>,
      &kSpecialization<Definition<KR_GREATER>>, &kSpecialization<Definition<KR_GREATER_EQUAL>>};
  return {kEach[current_comparison(machine)]};
}

}  // namespace

Choice choose_comparison(Machine& machine, Site& site) {
  const Value left = machine.operand_a();
  const Value right = machine.operand_b();
  if (are_small_ints(left, right)) {
    return choose_comparing<CompareInts>(machine);
  }
  if (double number = 0; read_number(left, number) && read_number(right, number)) {
    return choose_comparing<CompareFloats>(machine);
  }
  if (left.is_exact<Str>() && right.is_exact<Str>()) {
    return choose<CompareStrs>();
  }
  const bool is_equality =
      current_comparison(machine) == KR_EQUAL || current_comparison(machine) == KR_NOT_EQUAL;
  if (is_equality && is_compared_by_identity(left) && is_compared_by_identity(right)) {
    return choose<CompareIdentities>();
  }
  return choose_comparison_method(machine, site);
}

}  // namespace krait::quicken
