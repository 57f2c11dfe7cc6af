// How a specialization becomes handlers.
//
// A specialization is a struct with a name, the forms that it tells apart, and a `run`:
//
//   struct Negate {
//     static constexpr const char* kName = "UNARY_NEGATIVE_INT";
//     static constexpr Form kForms = kToLocal;
//     KR_OPERATION run(auto self) {
//       if (!fits(self.a())) return kDeclined;
//       return self.finish(...);
//     }
//   };
//
// `run` is compiled once for each form, so it never tests where an operand is. It checks its guards
// before it changes anything: if it declines, the portable instruction runs in its place.
// Or it names another definition as `Otherwise`, which keeps what is rare out of its own handlers.
#pragma once

#include <bit>

#include "machine/machine.h"

#define KR_OPERATION KR_ALWAYS_INLINE static krait::quicken::Outcome

namespace krait::quicken {

enum Outcome : bool { kDeclined, kDone };

// The operands and the result of the current operation, whose form is `kForm`.
template <Form kForm>
struct Operands {
  static constexpr bool has(Form bits) { return (kForm & bits) != 0; }

  // Borrowed.
  KR_ALWAYS_INLINE static Value a() { return has(kConstantA) ? Value(ip->constant) : slot(ip->a); }
  KR_ALWAYS_INLINE static Value b() { return has(kConstantB) ? Value(ip->constant) : slot(ip->b); }
  KR_ALWAYS_INLINE static Value c() { return has(kConstantC) ? Value(ip->constant) : slot(ip->c); }

  // Owned, so these operands need no `release`.
  KR_ALWAYS_INLINE static Value take_a() { return has(kOwnedA) ? a() : retained(a()); }
  KR_ALWAYS_INLINE static Value take_b() { return has(kOwnedB) ? b() : retained(b()); }
  KR_ALWAYS_INLINE static Value take_c() { return has(kOwnedC) ? c() : retained(c()); }

  // Consumes the operands. Give None for one that has been taken.
  KR_ALWAYS_INLINE static void release(Value a, Value b = None, Value c = None) {
    drop(has(kOwnedC) ? c : None);
    drop(has(kOwnedB) ? b : None);
    drop(has(kOwnedA) ? a : None);
  }

  // Stores an owned result, and then consumes the operands.
  KR_ALWAYS_INLINE static void store(Value result, Value a = None, Value b = None, Value c = None) {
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

  KR_OPERATION finish(Value result, Value a = None, Value b = None, Value c = None) {
    store(result, a, b, c);
    ++ip;
    return kDone;
  }

  // Likewise, for a result that is null if there was an exception.
  KR_OPERATION finish_or_raise(Ref result, Value a = None, Value b = None, Value c = None) {
    const Value owned = result.leak();
    return owned ? finish(owned, a, b, c) : fail(a, b, c);
  }

  // Ends a test: with a jump, or with a bool.
  KR_OPERATION decide(bool truth, Value a = None, Value b = None) {
    if constexpr (has(kAnyJump)) {
      release(a, b);
      jump_if(truth == has(kJumpIfTrue));
      return kDone;
    } else {
      return finish(Value::from_bool(truth), a, b);
    }
  }

  // Ends an operation that has no result.
  KR_OPERATION proceed(Value a = None, Value b = None, Value c = None) {
    release(a, b, c);
    ++ip;
    return kDone;
  }

  KR_OPERATION fail(Value a = None, Value b = None, Value c = None) {
    release(a, b, c);
    raise_here();
    return kDone;
  }
};

KR_ALWAYS_INLINE void continue_at_ip() {
#ifdef KRAIT_TAIL_CALLS
  ip->handler();
#endif
}

// The handler of an operation that is not specialized, and where one that declines goes.
void adapt();
// The handler of an operation that never is.
void generic();
// The handler that an operation has in its site's present state.
Handler handler_of(const Operation& operation, const Site& site);
// Gives the operation that handler; or the trap or the probe that stands before it.
void refresh_handler(Translation& translation, Operation& operation);

// Each handler ends in a jump of its own to the next, which the processor predicts separately.
template <class Definition, Form kForm>
[[gnu::noinline]] void handle() {
  if (Definition::run(Operands<kForm>()) == kDone) [[likely]] {
    return continue_at_ip();
  }
  if constexpr (requires { typename Definition::Otherwise; }) {
    return handle<typename Definition::Otherwise, kForm>();
  }
  return adapt();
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

struct Tally {
  uint64_t applied = 0;
  uint64_t missed = 0;
  uint64_t undone = 0;
};

template <class Definition>
inline Tally tally_of;

struct Specialization {
  const char* name;
  Handler (*handler_for)(Form form);
  Tally* tally;
  // Optional. After a miss, makes the cache suit these operands as well; false if it cannot.
  bool (*widen)(const Site& site);
};

template <class Definition>
inline constexpr Specialization kSpecialization = [] {
  Specialization result{Definition::kName, handler_for<Definition>, &tally_of<Definition>};
  if constexpr (requires { &Definition::widen; }) {
    result.widen = Definition::widen;
  }
  return result;
}();

// A site that cannot be specialized gets an operation that takes any operands. It declines from
// time to time, so that the site tries again.
KR_ALWAYS_INLINE bool has_patience() {
  if (ip->general.patience == 0) [[unlikely]] {
    return false;
  }
  --ip->general.patience;
  return true;
}

// The result of looking at the current operation's operands: a specialization, whose cache has been
// filled in, or the reason why there is none.
struct Choice {
  const Specialization* specialization;
  const char* failure;
};

template <class Definition>
Choice choose() {
  return {&kSpecialization<Definition>, nullptr};
}

inline Choice give_up(const char* reason) {
  return {nullptr, reason};
}

// The operands, for code that chooses.
inline Value operand_a() {
  return (ip->form & kConstantA) != 0 ? Value(ip->constant) : slot(ip->a);
}
inline Value operand_b() {
  return (ip->form & kConstantB) != 0 ? Value(ip->constant) : slot(ip->b);
}
inline Value operand_c() {
  return (ip->form & kConstantC) != 0 ? Value(ip->constant) : slot(ip->c);
}

KR_ALWAYS_INLINE bool has_cached_type(Value value) {
  return is_object(value) && heap_type_of(*value.object()).version == ip->version;
}

// Whether this site has now been specialized for two types, not just for two versions of one.
inline bool sees_several_types(Site& site, const Type& type) {
  const auto digest = static_cast<uint16_t>(reinterpret_cast<uintptr_t>(&type) >> 7 | 1 << 15);
  const uint16_t before = std::exchange(site.last_type, digest);
  return before != 0 && before != digest;
}

// Calls a special method's body, which a type's table holds. It may return Absent.
KR_ALWAYS_INLINE Ref call_body(KrNativeBody body, std::initializer_list<Value> arguments) {
  return Ref::adopt(body(&calling_out(), arguments.begin(), arguments.size(), Value()));
}

}  // namespace krait::quicken
