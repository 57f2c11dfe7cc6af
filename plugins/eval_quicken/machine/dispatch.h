// How a specialization becomes handlers.
//
// A specialization is a struct with a name, the forms that it tells apart, what it remembers about
// its site, if anything, and a `run`:
//
//   struct LoadClassValue {
//     static constexpr const char* kName = "LOAD_ATTR_NONDESCRIPTOR";
//     static constexpr Form kForms = kToLocal;
//     struct Cache { uint64_t version; Value attribute; };
//     KR_OPERATION run(auto& self, const Cache& cache) {
//       if (!has_version(self.a(), cache.version)) return kDeclined;
//       return self.finish(retained(cache.attribute));
//     }
//   };
//
// `run` is compiled once for each form, so it never tests where an operand is. It checks its guards
// before it changes anything: if it declines, the portable instruction runs in its place.
// Or it names another definition as `Otherwise`, which keeps what is rare out of its own handlers.
// Once other code has run, the site may have been specialized anew, and the cache is not to be
// read.
#pragma once

#include <bit>

#include "machine/machine.h"

#define KR_OPERATION KR_ALWAYS_INLINE static krait::quicken::Outcome

namespace krait::quicken {

enum Outcome : bool { kDeclined, kDone };

// The machine at an operation whose form is `kForm`.
template <Form kForm>
struct MachineAt : Machine {
  static constexpr bool has(Form bits) { return (kForm & bits) != 0; }

  // Borrowed.
  KR_ALWAYS_INLINE Value a() const { return has(kConstantA) ? ip->constant() : slot(ip->a); }
  KR_ALWAYS_INLINE Value b() const { return has(kConstantB) ? ip->constant() : slot(ip->b); }
  KR_ALWAYS_INLINE Value c() const { return has(kConstantC) ? ip->constant() : slot(ip->c); }

  // Owned, so these operands need no `release`.
  KR_ALWAYS_INLINE Value take_a() const { return has(kOwnedA) ? a() : retained(a()); }
  KR_ALWAYS_INLINE Value take_b() const { return has(kOwnedB) ? b() : retained(b()); }
  KR_ALWAYS_INLINE Value take_c() const { return has(kOwnedC) ? c() : retained(c()); }

  // Consumes the operands. Give None for one that has been taken.
  KR_ALWAYS_INLINE void release(Value a, Value b = None, Value c = None) const {
    drop(has(kOwnedC) ? c : None);
    drop(has(kOwnedB) ? b : None);
    drop(has(kOwnedA) ? a : None);
  }

  // Stores an owned result, and then consumes the operands.
  KR_ALWAYS_INLINE void store(Value result, Value a = None, Value b = None, Value c = None) const {
    Value displaced = result;
    if constexpr (!has(kDiscard)) {
      displaced = std::exchange(slot(ip->result), result);
    }
    if constexpr (has(kForCall)) {
      slot(ip->result + 1) = Value();
    }
    release(a, b, c);
    if constexpr (has(kAnyResult)) {
      drop_if_any(displaced);
    }
  }

  KR_ALWAYS_INLINE Outcome finish(Value result, Value a = None, Value b = None, Value c = None) {
    store(result, a, b, c);
    ++ip;
    return kDone;
  }

  // Likewise, for a result that is null if there was an exception.
  KR_ALWAYS_INLINE Outcome finish_or_raise(Ref result, Value a = None, Value b = None,
                                           Value c = None) {
    const Value owned = result.leak();
    return owned ? finish(owned, a, b, c) : fail(a, b, c);
  }

  // Ends a test: with a jump, or with a bool.
  KR_ALWAYS_INLINE Outcome decide(bool truth, Value a = None, Value b = None) {
    if constexpr (has(kAnyJump)) {
      release(a, b);
      jump_if(truth == has(kJumpIfTrue));
      return kDone;
    } else {
      return finish(Value::from_bool(truth), a, b);
    }
  }

  // Ends an operation that has no result.
  KR_ALWAYS_INLINE Outcome proceed(Value a = None, Value b = None, Value c = None) {
    release(a, b, c);
    ++ip;
    return kDone;
  }

  KR_ALWAYS_INLINE Outcome fail(Value a = None, Value b = None, Value c = None) {
    release(a, b, c);
    aside(raise_here);
    return kDone;
  }
};

// The handler of an operation that is not specialized, and where one that declines goes.
KR_CONVENTION Operation* adapt(KR_STATE_PARAMETERS);
// The handler that an operation has in its site's present state.
Handler handler_of(const Operation& operation, const Site& site);
// Gives the operation that handler; or the trap, the probe or the observer that stands before it.
void refresh_handler(Translation& translation, Operation& operation);
void refresh_handlers(Translation& translation);

// A handler that stands before another: the one that `kStep` returns, for what is then the current
// operation.
template <Handler (*kStep)(Machine&)>
[[gnu::noinline]] KR_CONVENTION Operation* interpose(KR_STATE_PARAMETERS) {
  Machine machine{{KR_STATE_RECEIVED}};
  Handler next = nullptr;
  {
    Machine copy = machine;  // whose life ends before the jump
    next = kStep(copy);
    machine = copy;
  }
  KR_GO_TO(next, machine);
}

template <class Definition>
concept HasCache = requires {
  typename Definition::Cache;
};

template <class Definition, Form kForm>
KR_ALWAYS_INLINE Outcome run_definition(MachineAt<kForm>& self) {
  if constexpr (HasCache<Definition>) {
    using Cache = typename Definition::Cache;
    static_assert(sizeof(Cache) <= Operation::cache_room(kForm, (kForm & kAnyJump) != 0));
    return Definition::run(self, self.ip->template cache<Cache>(kForm));
  } else {
    return Definition::run(self);
  }
}

// Each handler ends in a jump of its own to the next, which the processor predicts separately.
template <class Definition, Form kForm>
[[gnu::noinline]] KR_CONVENTION Operation* handle(KR_STATE_PARAMETERS) {
  MachineAt<kForm> self{{{KR_STATE_RECEIVED}}};
  assert(self.frame == self.thread->frame && !is_raising(*self.thread));
  if (run_definition<Definition>(self) == kDone) [[likely]] {
    KR_GO_ON(self);
  }
  if constexpr (requires { typename Definition::Otherwise; }) {
    KR_GO_TO((handle<typename Definition::Otherwise, kForm>), self);
  } else {
    KR_GO_TO(adapt, self);
  }
}

constexpr bool is_possible(Form form) {
  constexpr int kOwnedShift = std::countr_zero(kOwnedA);
  return std::popcount<Form>(form & kAnyConstant) <= 1 &&
         (form & kAnyConstant & form >> kOwnedShift) == 0 &&
         std::popcount<Form>(form & (kAnyResult | kAnyJump | kForCall)) <= 1;
}

// Picks the handler for a form, one bit at a time. Null if the definition has none.
template <class Definition, Form kChosen = 0, Form kLeft = Definition::kForms>
Handler handler_for(Form form) {
  if constexpr (!is_possible(kChosen)) {
    return nullptr;
  } else if constexpr (kLeft == 0) {
    // One that ignores ownership has only immediate operands, or takes care of them itself.
    return (form & ~(kChosen | kAnyOwned)) == 0 ? handle<Definition, kChosen> : nullptr;
  } else {
    constexpr Form kBit = kLeft & -kLeft;
    return (form & kBit) != 0 ? handler_for<Definition, kChosen | kBit, kLeft - kBit>(form)
                              : handler_for<Definition, kChosen, kLeft - kBit>(form);
  }
}

}  // namespace krait::quicken
