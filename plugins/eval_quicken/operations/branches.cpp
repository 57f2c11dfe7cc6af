// Jumps, and the tests that need no knowledge of types.
#include "operations/operations.h"

namespace krait::quicken {
namespace {

template <bool kPolls>
struct Jump {
  static constexpr const char* kName = kPolls ? "JUMP_BACKWARD" : "JUMP";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto& self) {
    if (kPolls && is_interrupted(*self.thread)) {
      return kDeclined;
    }
    self.ip = self.ip->target();
    return kDone;
  }
};

KR_ALWAYS_INLINE Result<bool> truth_of_object(Machine& machine, Value value) {
  const Value known = plain_truth_of_object(value);
  return known ? known == True : is_true(machine.calling_out(), value);
}

struct TestTruth {
  static constexpr const char* kName = "TO_BOOL";
  static constexpr Form kForms = kOwnedA | kAnyJump;
  KR_OPERATION run(auto& self) {
    const Value value = self.a();
    if (value == True) {
      return self.decide(true);
    }
    if (value == False || value == None) {
      return self.decide(false);
    }
    if (value.is_small_int()) {
      return self.decide(value != Value::from_small_int(0));
    }
    Result<bool> truth =
        is_object(value) ? truth_of_object(self, value) : is_true(self.calling_out(), value);
    return truth.ok() ? self.decide(truth.value(), value) : self.fail(value);
  }
};

struct TestNone {
  static constexpr const char* kName = "IS_NONE";
  static constexpr Form kForms = kOwnedA | kAnyJump;
  KR_OPERATION run(auto& self) {
    const Value value = self.a();
    return value.is_none() ? self.decide(true) : self.decide(false, value);
  }
};

// Its operand is a bool.
struct Not {
  static constexpr const char* kName = "UNARY_NOT";
  static constexpr Form kForms = kAnyJump;
  KR_OPERATION run(auto& self) { return self.decide(self.a() == False); }
};

template <bool kWanted>
struct Is {
  static constexpr const char* kName = "IS_OP";
  static constexpr Form kForms = kOwnedA | kOwnedB | kConstantB | kAnyJump;
  KR_OPERATION run(auto& self) {
    const Value left = self.a();
    const Value right = self.b();
    return self.decide((left == right) == kWanted, left, right);
  }
};

struct ContainsInAnything {
  KR_OPERATION run(auto& self) {
    const Value item = self.a();
    const Value container = self.b();
    Result<bool> is_inside = ask_if_contains(self.calling_out(), container, item);
    return is_inside.ok()
               ? self.decide(is_inside.value() == (self.ip->argument == 0), item, container)
               : self.fail(item, container);
  }
};

struct Contains {
  static constexpr const char* kName = "CONTAINS_OP";
  static constexpr Form kForms = kOwnedA | kOwnedB | kConstantA | kConstantB | kAnyJump;
  using Otherwise = ContainsInAnything;
  KR_OPERATION run(auto& self) {
    const Value item = self.a();
    const Value dict = self.b();
    DictEntry* entry = nullptr;
    if (!is_exactly<Dict>(dict) || !find_quickly(dict.as<Dict>(), item, entry)) {
      return kDeclined;
    }
    return self.decide((entry != nullptr) == (self.ip->argument == 0), item, dict);
  }
};

}  // namespace

const Specialization kJump = kSpecialization<Jump<false>>;
const Specialization kJumpBack = kSpecialization<Jump<true>>;
const Specialization kTestTruth = kSpecialization<TestTruth>;
const Specialization kTestNone = kSpecialization<TestNone>;
const Specialization kNot = kSpecialization<Not>;
const Specialization kIs = kSpecialization<Is<true>>;
const Specialization kIsNot = kSpecialization<Is<false>>;
const Specialization kContains = kSpecialization<Contains>;

}  // namespace krait::quicken
