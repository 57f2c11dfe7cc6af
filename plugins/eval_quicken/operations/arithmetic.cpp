// BINARY_OP, apart from subscripts, and UNARY_NEGATIVE.
#include <layouts/arithmetic.h>

#include "operations/operations.h"

namespace krait::quicken {
namespace {

using namespace arithmetic;

constexpr Form kImmediateForms = kConstantA | kConstantB | kToLocal;
constexpr Form kObjectForms = kImmediateForms | kOwnedA | kOwnedB;

// "BINARY_OP_ADD_INT", and so on.
template <detail::Literal kOperator, detail::Literal kOperands>
constexpr auto kJoinedName = [] {
  std::array<char, 32> name{};
  char* next = name.data();
  for (const std::string_view part : {"BINARY_OP_", kOperator.text, kOperands.text}) {
    next = std::ranges::copy(part, next).out;
  }
  return name;
}();

template <class Operator, detail::Literal kLabel>
struct OnInts {
  static constexpr const char* kName = kJoinedName<kLabel, "_INT">.data();
  static constexpr Form kForms = kImmediateForms;
  KR_OPERATION run(auto& self) {
    Value result;
    if (!are_small_ints(self.a(), self.b()) || !Operator::ints(self.a(), self.b(), result)) {
      return kDeclined;
    }
    return self.finish(result);
  }
};

KR_ALWAYS_INLINE Outcome finish_with_float(auto& self, double number) {
  Value result;
  return kr_float_to_immediate(number, &result) ? self.finish(result) : kDeclined;
}

template <class Operator, detail::Literal kLabel>
struct OnFloats {
  static constexpr const char* kName = kJoinedName<kLabel, "_FLOAT">.data();
  static constexpr Form kForms = kImmediateForms;
  KR_OPERATION run(auto& self) {
    if (!are_immediate_floats(self.a(), self.b())) {
      return kDeclined;
    }
    return finish_with_float(
        self, Operator::floats(self.a().immediate_float(), self.b().immediate_float()));
  }
};

// Ints and floats in any mixture.
template <class Operator, detail::Literal kLabel>
struct OnNumbers {
  static constexpr const char* kName = kJoinedName<kLabel, "_NUMBER">.data();
  static constexpr Form kForms = kImmediateForms;
  KR_OPERATION run(auto& self) {
    if (are_small_ints(self.a(), self.b())) {
      return OnInts<Operator, kLabel>::run(self);
    }
    double left = 0;
    double right = 0;
    if (!read_number(self.a(), left) || !read_number(self.b(), right)) {
      return kDeclined;
    }
    return finish_with_float(self, Operator::floats(left, right));
  }
};

// `text += piece` grows the string in place when nothing else refers to it.
struct AddStrs {
  static constexpr const char* kName = "BINARY_OP_ADD_UNICODE";
  static constexpr Form kForms = kObjectForms;
  KR_OPERATION run(auto& self) {
    const Value left = self.a();
    const Value right = self.b();
    if (!is_exactly<Str>(left) || !is_exactly<Str>(right)) {
      return kDeclined;
    }
    const bool extends_variable =
        self.has(kToLocal) && !self.has(kConstantA | kOwnedA) && self.ip->a == self.ip->result;
    if (extends_variable && left != right) {
      const Status status =
          append_to_str(self.calling_out(), static_cast<Ref&>(self.slot(self.ip->a)), right);
      return status.ok() ? self.proceed(None, right) : self.fail(None, right);
    }
    if (is_long_str(left)) [[unlikely]] {
      self.aside(run_generically);
      return kDone;
    }
    const KrNativeBody add = heap_type_of(*left.object()).special(Special::Add);
    return self.finish_or_raise(call_body(self, add, {left, right}), left, right);
  }
};

// Both operands are of one built-in type, so nothing but that type's method is asked.
struct OnOneType {
  static constexpr const char* kName = "BINARY_OP_NATIVE";
  static constexpr Form kForms = kObjectForms;
  struct Cache {
    uint64_t version;
    Special method;
  };
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value left = self.a();
    const Value right = self.b();
    const Type& type = class_of(left);
    if (type.version != cache.version || &class_of(right) != &type) {
      return kDeclined;
    }
    Ref result = call_body(self, type.special(cache.method), {left, right});
    return result != NotImplemented ? self.finish_or_raise(std::move(result), left, right)
                                    : kDeclined;
  }
};

struct Negate {
  static constexpr const char* kName = "UNARY_NEGATIVE";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto& self) {
    const Value value = self.a();
    if (value.is_immediate_float()) {
      return finish_with_float(self, -value.immediate_float());
    }
    Value result;
    return value.is_small_int() && Subtract::ints(Value::from_small_int(0), value, result)
               ? self.finish(result)
               : kDeclined;
  }
};

struct Invert {
  static constexpr const char* kName = "UNARY_INVERT";
  static constexpr Form kForms = kToLocal | kOwnedA;
  KR_OPERATION run(auto& self) {
    const Value value = self.a();
    return value.is_small_int()
               ? self.finish(Value::from_small_int(~value.small_int()))
               : self.finish_or_raise(unary_operation(self.calling_out(), KR_INVERT, value), value);
  }
};

// The operands are of two built-in types.
const char* why_types_do_not_mix(const Site& site, Value left, Value right) {
  const auto is_number = [](Value value) {
    return value.is_int() ? !value.is_bool() : value.is_float();
  };
  const uint32_t operation = site.argument % KR_IN_PLACE;
  const bool takes_mixtures = operation == KR_ADD || operation == KR_SUBTRACT ||
                              operation == KR_MULTIPLY || operation == KR_TRUE_DIVIDE ||
                              operation == KR_POWER;
  return takes_mixtures && is_number(left) && is_number(right)
             ? "the int is beyond 2**53, a float is NaN or outside 6e-39 to 6e38, or it raises"
             : "this operator has no quick path for these two classes together";
}

Choice choose_by_type(Machine& machine, const Site& site, Value left, Value right) {
  Type& type = class_of(left);
  if (type.has(kHeapType) || class_of(right).has(kHeapType)) {
    return choose_operator_method(machine, site);
  }
  if (&type != &class_of(right)) {
    return give_up(why_types_do_not_mix(site, left, right));
  }
  Special method = Special::Add + static_cast<int>(site.argument);
  if (type.special(method) == nullptr) {
    method = Special::Add + static_cast<int>(site.argument % KR_IN_PLACE);
  }
  if (type.special(method) == nullptr) {
    return give_up("the class has no such operator, so it raises");
  }
  return choose<OnOneType>({watched_version(type), method});
}

template <class Operator, detail::Literal kLabel>
Choice choose_for(Machine& machine, Site& site) {
  const Value left = machine.operand_a();
  const Value right = machine.operand_b();
  Value result;
  const bool has_ints = are_small_ints(left, right);
  const bool suits_ints = has_ints && Operator::ints(left, right, result);
  if constexpr (requires { Operator::floats(0, 0); }) {
    double x = 0;
    double y = 0;
    const bool suits_floats = !has_ints && read_number(left, x) && read_number(right, y) &&
                              kr_float_to_immediate(Operator::floats(x, y), &result);
    if (suits_ints || suits_floats) {
      // A site that has been specialized before has met other numbers too.
      const bool is_mixed = suits_floats && !are_immediate_floats(left, right);
      if (is_mixed || site.was_specialized) {
        return choose<OnNumbers<Operator, kLabel>>();
      }
      return suits_floats ? choose<OnFloats<Operator, kLabel>>()
                          : choose<OnInts<Operator, kLabel>>();
    }
  }
  return suits_ints ? choose<OnInts<Operator, kLabel>>()
                    : choose_by_type(machine, site, left, right);
}

}  // namespace

const Specialization kNegate = kSpecialization<Negate>;
const Specialization kInvert = kSpecialization<Invert>;

Choice choose_arithmetic(Machine& machine, Site& site) {
  switch (site.argument % KR_IN_PLACE) {
    case KR_ADD:
      return machine.operand_a().is_exact<Str>() && machine.operand_b().is_exact<Str>()
                 ? choose<AddStrs>()
                 : choose_for<Add, "ADD">(machine, site);
    case KR_SUBTRACT:
      return choose_for<Subtract, "SUBTRACT">(machine, site);
    case KR_MULTIPLY:
      return choose_for<Multiply, "MULTIPLY">(machine, site);
    case KR_TRUE_DIVIDE:
      return choose_for<TrueDivide, "TRUE_DIVIDE">(machine, site);
    case KR_POWER:
      return choose_for<Power, "POWER">(machine, site);
    case KR_FLOOR_DIVIDE:
      return choose_for<FloorDivide, "FLOOR_DIVIDE">(machine, site);
    case KR_REMAINDER:
      return choose_for<Remainder, "REMAINDER">(machine, site);
    case KR_AND:
      return choose_for<And, "AND">(machine, site);
    case KR_OR:
      return choose_for<Or, "OR">(machine, site);
    case KR_XOR:
      return choose_for<Xor, "XOR">(machine, site);
    case KR_LEFT_SHIFT:
      return choose_for<LeftShift, "LEFT_SHIFT">(machine, site);
    case KR_RIGHT_SHIFT:
      return choose_for<RightShift, "RIGHT_SHIFT">(machine, site);
    default:
      return choose_by_type(machine, site, machine.operand_a(), machine.operand_b());
  }
}

}  // namespace krait::quicken
