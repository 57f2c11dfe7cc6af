// The layouts of the types in `decimal`, and what their files share.
//
// libmpdec does the arithmetic. Each of its functions adds the conditions that it met to a status
// word, and `report` turns that into the context's flags and, if one is trapped, an exception.
#pragma once

#include <krait/module.h>

#include <thread>

#include "number.h"

namespace krait::decimal {

struct Decimal : Object {
  Number number;
  int64_t hash;  // 0 until it is known
};

// Zero. Every operation needs one, so this does not clear the memory again, as `create` would.
KR_ALWAYS_INLINE RefTo<Decimal> make_decimal(Thread& thread, Value cls = native_type<Decimal>) {
  RefTo<Decimal> result(KR_TRY(allocate_instance(thread, cls)));
  new (&result->number) Number;
  return result;
}

// A context's `flags` or `traps`: a mapping that reads and writes one word of the context.
struct SignalDict : Object {
  uint32_t* bits = nullptr;  // null in one that no context made
  uint32_t last_bits = 0;    // what `bits` points to once the context is gone
};

// A context's reference to one of those, which is made at its first use.
class SignalView {
 public:
  ~SignalView();
  Ref get(Thread& thread, uint32_t& bits);

 private:
  RefTo<SignalDict> dict_;
};

struct Context : Object {
  mpd_context_t settings{};
  bool capitals = true;
  SignalView flags;
  SignalView traps;
};

// ---- signals.cpp ----

// libmpdec has no such condition, and never sets this bit.
inline constexpr uint32_t kFloatOperation = MPD_Not_implemented;

Error raise_signal(Thread& thread, uint32_t trapped);

inline Status report(Thread& thread, Context& context, uint32_t status) {
  context.settings.status |= status;
  const uint32_t trapped = status & (context.settings.traps | MPD_Malloc_error);
  return trapped == 0 ? Ok : raise_signal(thread, trapped);
}

// For work that meets no condition, unless memory runs out.
inline Status check_memory(Thread& thread, uint32_t status) {
  return (status & MPD_Malloc_error) == 0 ? Ok : no_memory(thread);
}

// Sets of signals, between Python's forms and libmpdec's.
Result<uint32_t> bits_of_list(Thread& thread, Value list);
Result<uint32_t> bits_of_mapping(Thread& thread, Value mapping);
Ref list_signals(Thread& thread, uint32_t bits);
std::string name_signals(uint32_t bits);
void define_signals(const ModuleBuilder& module);

// ---- context.cpp ----

// The template of new contexts.
inline Context* default_context = nullptr;

RefTo<Context> copy_context(Thread& thread, const Context& original);
// The context's settings, with another rounding mode unless that is None or Absent.
Result<mpd_context_t> with_rounding(Thread& thread, const Context& context, Value rounding);
// An int that must be one already: `__index__` is not asked.
Result<int64_t> to_size(Thread& thread, Value value);
bool is_template(const Context& context);
void define_context(const ModuleBuilder& module, const TypeBuilder& type);

// ---- current_context.cpp ----

RefTo<Context> current_context(Thread& thread);
// For a parameter `context=None`.
RefTo<Context> context_or_current(Thread& thread, Value given);
void define_current_context(const ModuleBuilder& module);

// As a parameter, what `context_or_current` makes of the argument.
struct ChosenContext : RefTo<Context> {};

// ---- integers.cpp ----

// `result` is new.
Status set_integer(Thread& thread, Number& result, Value integer);
// The coefficient of a finite number, with its sign.
Ref coefficient_of(Thread& thread, const mpd_t& number);

// ---- construction.cpp ----

// Exactly. `result` is new.
Status set_float(Thread& thread, Number& result, double number);
Error raise_unconvertible(Thread& thread, Value value);
void define_construction(const TypeBuilder& decimal_type, const TypeBuilder& context_type);

// ---- conversions.cpp ----

Ref scientific_text(Thread& thread, const mpd_t& number, bool capitals);
void define_conversions(const ModuleBuilder& module, const TypeBuilder& decimal_type,
                        const TypeBuilder& context_type);

// ---- comparison.cpp, formatting.cpp, operators.cpp and operations.cpp ----

// `numbers.Rational`.
inline Value rational_class;

void define_comparison(const TypeBuilder& type);
void define_formatting(const TypeBuilder& type);
void define_operators(const TypeBuilder& type);
void define_operations(const TypeBuilder& decimal_type, const TypeBuilder& context_type);

// A Decimal or an int, as a number for libmpdec. It borrows the Decimal.
class Operand {
 public:
  Operand() {}  // not defaulted, which would clear all of it for each argument

  static bool accepts(Value value) {
    return is_exact(value) || value.is_int() || is_native<Decimal>(value);
  }

  KR_ALWAYS_INLINE Status load(Thread& thread, Value value) {
    if (is_exact(value) || (!value.is_int() && is_native<Decimal>(value))) {
      number_ = &value.as<Decimal>().number;
      return Ok;
    }
    return value.is_int() ? set_integer(thread, converted_, value)
                          : raise_unconvertible(thread, value);
  }

  const mpd_t& number() const { return *number_; }

 private:
  static bool is_exact(Value value) {
    return value.is_heap() && Value(*value.object()->type) == native_type<Decimal>;
  }

  Number converted_;
  const mpd_t* number_ = &converted_;
};

// Runs a call of libmpdec that involves about so many digits. To multiply long numbers it takes
// 256 KB of stack, so a thread that has less to spare borrows the stack of a new one.
template <class Job>
void with_enough_stack(const Thread& thread, mpd_ssize_t digits, Job job) {
  constexpr mpd_ssize_t kLongNumber = 10'000;
  constexpr uintptr_t kStackNeeded = 320 << 10;
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (here < thread.stack_limit + kStackNeeded && digits >= kLongNumber) [[unlikely]] {
    std::thread(job).join();
  } else {
    job();
  }
}

}  // namespace krait::decimal

// As a parameter, a Decimal or an int.
template <>
struct krait::Converter<const mpd_t&> {
  using Stored = decimal::Operand;
  static const mpd_t& get(const Stored& stored) { return stored.number(); }
  static Status load(Thread& thread, Value value, Stored& out, Parameter /*parameter*/) {
    return out.load(thread, value);
  }
};

template <>
struct krait::Converter<krait::decimal::ChosenContext> : PassByValue<decimal::ChosenContext> {
  static Status load(Thread& thread, Value value, Ref& out, Parameter /*parameter*/) {
    out = KR_TRY(decimal::context_or_current(thread, value));
    return Ok;
  }
};
