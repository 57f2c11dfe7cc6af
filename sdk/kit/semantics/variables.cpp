// Local variables, and the cells that closures share.
#include "support.h"

namespace krait::semantics {
namespace {

KrValue& cell_contents(const Activation& now, uint32_t index) {
  return Value(now.variable(index)).as<KrCell>().value;
}

Error raise_unbound(const Activation& now, uint32_t index) {
  const Value name = now.frame.code->variable_names[index];
  if ((now.frame.code->variable_kinds[index] & KR_VARIABLE_FREE) == 0) {
    return raise(now.thread, UnboundLocalError,
                 "cannot access local variable '{}' where it is not associated with a value", name);
  }
  raise(now.thread, NameError,
        "cannot access free variable '{}' where it is not associated with a value in enclosing "
        "scope",
        name);
  return annotate_exception(now.thread, NameError, "name"_name, name);
}

Flow load_checked(Activation& now, uint32_t index, Value value) {
  return value ? now.push(value) : raise_unbound(now, index);
}

Flow clear_checked(Activation& now, uint32_t index, KrValue& slot) {
  if (!Value(slot)) {
    return raise_unbound(now, index);
  }
  replace(slot, {});
  return Flow::kNext;
}

// Does two instructions, whose arguments are the halves of `arg`. Neither can fail.
template <auto kFirst, auto kSecond>
Flow both(Activation& now, uint32_t arg) {
  (void)kFirst(now, arg >> 4);
  return kSecond(now, arg & 15);
}

}  // namespace

Flow LOAD_FAST(Activation& now, uint32_t arg) {
  now.place(now.variable(arg));
  return Flow::kNext;
}

Flow LOAD_FAST_CHECK(Activation& now, uint32_t arg) {
  return load_checked(now, arg, now.variable(arg));
}

Flow LOAD_FAST_AND_CLEAR(Activation& now, uint32_t arg) {
  now.place(Ref::adopt(std::exchange(now.variable(arg), Value())));
  return Flow::kNext;
}

Flow STORE_FAST(Activation& now, uint32_t arg) {
  replace(now.variable(arg), now.pop());
  return Flow::kNext;
}

Flow DELETE_FAST(Activation& now, uint32_t arg) {
  return clear_checked(now, arg, now.variable(arg));
}

Flow LOAD_FAST_BORROW(Activation& now, uint32_t arg) {
  return LOAD_FAST(now, arg);
}

Flow LOAD_FAST_LOAD_FAST(Activation& now, uint32_t arg) {
  return both<LOAD_FAST, LOAD_FAST>(now, arg);
}

Flow LOAD_FAST_BORROW_LOAD_FAST_BORROW(Activation& now, uint32_t arg) {
  return both<LOAD_FAST, LOAD_FAST>(now, arg);
}

Flow STORE_FAST_LOAD_FAST(Activation& now, uint32_t arg) {
  return both<STORE_FAST, LOAD_FAST>(now, arg);
}

Flow STORE_FAST_STORE_FAST(Activation& now, uint32_t arg) {
  return both<STORE_FAST, STORE_FAST>(now, arg);
}

Flow MAKE_CELL(Activation& now, uint32_t arg) {
  replace(now.variable(arg), KR_TRY(make_cell(now.thread, now.variable(arg))));
  return Flow::kNext;
}

Flow COPY_FREE_VARS(Activation& now, uint32_t arg) {
  KrValue* slot = now.bottom() - arg;
  for (const Value cell : tuple_items(frame_closure(&now.frame))) {
    *slot++ = Ref(cell).leak();
  }
  return Flow::kNext;
}

Flow LOAD_DEREF(Activation& now, uint32_t arg) {
  return load_checked(now, arg, cell_contents(now, arg));
}

Flow STORE_DEREF(Activation& now, uint32_t arg) {
  replace(cell_contents(now, arg), now.pop());
  return Flow::kNext;
}

Flow DELETE_DEREF(Activation& now, uint32_t arg) {
  return clear_checked(now, arg, cell_contents(now, arg));
}

Flow LOAD_FROM_DICT_OR_DEREF(Activation& now, uint32_t arg) {
  Ref value = KR_TRY(find_item(now.thread, now.pop(), now.frame.code->variable_names[arg]));
  return value.is_absent() ? LOAD_DEREF(now, arg) : now.push(std::move(value));
}

}  // namespace krait::semantics
