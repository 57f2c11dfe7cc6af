// Moving values between slots, and in and out of cells.
#include "operations/operations.h"

namespace krait::quicken {
namespace {

// The constant may be the null of a call that has no `self`.
KR_ALWAYS_INLINE Value retained_constant(Machine& machine) {
  kr_retain(machine.ip->constant());
  return machine.ip->constant();
}

struct Move {
  static constexpr const char* kName = "MOVE";
  static constexpr Form kForms = kConstantA | kOwnedA | kToLocal;
  KR_OPERATION run(auto& self) {
    return self.finish(self.has(kConstantA) ? retained_constant(self) : self.take_a());
  }
};

// Copies two variables or constants to neighbouring temporaries, as for the arguments of a call.
struct MoveTwo {
  static constexpr const char* kName = "MOVE_TWO";
  static constexpr Form kForms = kConstantA | kConstantB;
  KR_OPERATION run(auto& self) {
    Value* const results = self.slots_from(self.ip->result);
    results[0] = self.has(kConstantA) ? retained_constant(self) : self.take_a();
    results[1] = self.has(kConstantB) ? retained_constant(self) : self.take_b();
    return self.proceed();
  }
};

struct Swap {
  static constexpr const char* kName = "SWAP";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto& self) {
    std::swap(self.slot(self.ip->a), self.slot(self.ip->b));
    return self.proceed();
  }
};

struct Drop {
  static constexpr const char* kName = "POP_TOP";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto& self) {
    self.drop_if_any(self.a());
    return self.proceed();
  }
};

KR_ALWAYS_INLINE KrValue& cell_contents(Machine& machine) {
  return machine.slot(machine.ip->argument).as<Cell>().value;
}

struct LoadChecked {
  static constexpr const char* kName = "LOAD_FAST_CHECK";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto& self) {
    const Value value = self.slot(self.ip->argument);
    return value ? self.finish(retained(value)) : kDeclined;
  }
};

// A comprehension sets the outer value of its variable aside, even if that is null.
struct LoadAndClear {
  static constexpr const char* kName = "LOAD_FAST_AND_CLEAR";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto& self) {
    return self.finish(std::exchange(self.slot(self.ip->argument), Value()));
  }
};

struct MakeCell {
  static constexpr const char* kName = "MAKE_CELL";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto& self) {
    Cell* const cell = allocate_quickly<Cell>(*self.thread);
    if (cell == nullptr) {
      return kDeclined;
    }
    cell->value = std::exchange(self.slot(self.ip->argument), *cell);
    return self.proceed();
  }
};

struct LoadCell {
  static constexpr const char* kName = "LOAD_DEREF";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto& self) {
    const Value value = cell_contents(self);
    return value ? self.finish(retained(value)) : kDeclined;
  }
};

struct StoreCell {
  static constexpr const char* kName = "STORE_DEREF";
  static constexpr Form kForms = kConstantA | kOwnedA;
  KR_OPERATION run(auto& self) {
    self.overwrite(cell_contents(self), self.take_a());
    return self.proceed();
  }
};

struct CopyFreeVariables {
  static constexpr const char* kName = "COPY_FREE_VARS";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto& self) {
    Value* variable = self.slots_from(self.frame->code->variable_count - self.ip->argument);
    for (const Value cell :
         Value(self.frame->function).as<Function>().closure.as<Tuple>().items()) {
      *variable++ = retained(cell);
    }
    return self.proceed();
  }
};

}  // namespace

const Specialization kMove = kSpecialization<Move>;
const Specialization kMoveTwo = kSpecialization<MoveTwo>;
const Specialization kSwap = kSpecialization<Swap>;
const Specialization kDrop = kSpecialization<Drop>;
const Specialization kLoadChecked = kSpecialization<LoadChecked>;
const Specialization kLoadAndClear = kSpecialization<LoadAndClear>;
const Specialization kMakeCell = kSpecialization<MakeCell>;
const Specialization kLoadCell = kSpecialization<LoadCell>;
const Specialization kStoreCell = kSpecialization<StoreCell>;
const Specialization kCopyFreeVariables = kSpecialization<CopyFreeVariables>;

}  // namespace krait::quicken
