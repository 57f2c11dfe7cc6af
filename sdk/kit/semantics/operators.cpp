// Operators, subscripts and attributes.
#include "support.h"

namespace krait::semantics {
namespace {

bool is_addition(uint32_t operation) {
  return operation == KR_ADD || operation == KR_ADD + KR_IN_PLACE;
}

Flow finish(Activation& now, size_t operands, Status status) {
  now.drop(operands);
  return status;
}

Flow push_truth(Activation& now, size_t operands, Result<bool> truth, bool negates = false) {
  return now.replace_top(operands,
                         truth.ok() ? Value::from_bool(truth.value() != negates) : Value());
}

Flow push_attribute(Activation& now, size_t operands, Ref attribute, bool is_for_call) {
  KR_TRY(attribute);
  (void)now.replace_top(operands, std::move(attribute));
  return is_for_call ? PUSH_NULL(now, 0) : Flow::kNext;
}

// Leaves a function and its first argument, which is on top; or a callable and null.
Flow push_method(Activation& now, Ref method, bool is_unbound) {
  if (!is_unbound) {
    return push_attribute(now, 1, std::move(method), true);
  }
  now.place(std::move(method));
  return SWAP(now, 2);
}

Error raise_no_context_manager(Thread& thread, Value manager, uint32_t which, Value missing) {
  const bool is_async = which >= 2;
  const bool has_other_protocol =
      has_special_method(thread, manager, is_async ? "__enter__"_name : "__aenter__"_name) &&
      has_special_method(thread, manager, is_async ? "__exit__"_name : "__aexit__"_name);
  const char* hint = is_async ? " but it supports the context manager protocol. Did you mean to "
                                "use 'with'?"
                              : " but it supports the asynchronous context manager protocol. Did "
                                "you mean to use 'async with'?";
  return raise(thread, TypeError,
               "'{!t}' object does not support the {}context manager protocol (missed {} method){}",
               manager, is_async ? "asynchronous " : "", missing, has_other_protocol ? hint : "");
}

}  // namespace

Flow BINARY_OP(Activation& now, uint32_t arg) {
  if (is_addition(arg) && now.peek(2).has_exact_kind(KR_KIND_STR) &&
      now.peek(1).has_exact_kind(KR_KIND_STR)) {
    return now.replace_top(2, add_strs(now.thread, &now.frame, now.topmost(now.depth())));
  }
  return now.replace_top(
      2, binary_operation(now.thread, static_cast<int>(arg), now.peek(2), now.peek(1)));
}

Flow UNARY_NEGATIVE(Activation& now, uint32_t /*arg*/) {
  return now.replace_top(1, unary_operation(now.thread, KR_NEGATIVE, now.peek()));
}

Flow UNARY_INVERT(Activation& now, uint32_t /*arg*/) {
  return now.replace_top(1, unary_operation(now.thread, KR_INVERT, now.peek()));
}

Flow UNARY_NOT(Activation& now, uint32_t /*arg*/) {
  return push_truth(now, 1, now.peek() == False);
}

Flow TO_BOOL(Activation& now, uint32_t /*arg*/) {
  return push_truth(now, 1, is_true(now.thread, now.peek()));
}

Flow COMPARE_OP(Activation& now, uint32_t arg) {
  constexpr uint32_t kWantsBool = 16;
  Ref result =
      KR_TRY(compare(now.thread, static_cast<KrComparison>(arg >> 5), now.peek(2), now.peek(1)));
  const Flow flow = now.replace_top(2, std::move(result));
  return (arg & kWantsBool) != 0 && !now.peek().is_bool() ? TO_BOOL(now, 0) : flow;
}

Flow IS_OP(Activation& now, uint32_t arg) {
  return push_truth(now, 2, now.peek(2) == now.peek(1), arg != 0);
}

Flow CONTAINS_OP(Activation& now, uint32_t arg) {
  return push_truth(now, 2, contains(now.thread, now.peek(1), now.peek(2)), arg != 0);
}

Flow STORE_SUBSCR(Activation& now, uint32_t /*arg*/) {
  return finish(now, 3, set_item(now.thread, now.peek(2), now.peek(1), now.peek(3)));
}

Flow DELETE_SUBSCR(Activation& now, uint32_t /*arg*/) {
  return finish(now, 2, set_item(now.thread, now.peek(2), now.peek(1), Absent));
}

Flow BINARY_SLICE(Activation& now, uint32_t /*arg*/) {
  const Ref slice = KR_TRY(make_slice(now.thread, now.peek(2), now.peek(1), None));
  return now.replace_top(3, get_item(now.thread, now.peek(3), slice));
}

Flow STORE_SLICE(Activation& now, uint32_t /*arg*/) {
  const Ref slice = KR_TRY(make_slice(now.thread, now.peek(2), now.peek(1), None));
  return finish(now, 4, set_item(now.thread, now.peek(3), slice, now.peek(4)));
}

Flow LOAD_ATTR(Activation& now, uint32_t arg) {
  const Value name = now.name(arg >> 1);
  if ((arg & 1) == 0) {
    return now.replace_top(1, get_attribute(now.thread, now.peek(), name));
  }
  bool unbound = false;
  Ref method = load_method(now.thread, now.peek(), name, &unbound);
  return push_method(now, std::move(method), unbound);
}

Flow LOAD_SUPER_ATTR(Activation& now, uint32_t arg) {
  const bool has_arguments = (arg & 2) != 0;
  const Ref view = KR_TRY(call(now.thread, now.peek(3), now.topmost(has_arguments ? 2 : 0)));
  return push_attribute(now, 3, get_attribute(now.thread, view, now.name(arg >> 2)),
                        (arg & 1) != 0);
}

Flow LOAD_SPECIAL(Activation& now, uint32_t arg) {
  const Value names[] = {"__enter__"_name, "__exit__"_name, "__aenter__"_name, "__aexit__"_name};
  bool unbound = false;
  Ref method = load_special_method(now.thread, now.peek(), names[arg], &unbound);
  if (method.is_absent()) {
    return raise_no_context_manager(now.thread, now.peek(), arg, names[arg]);
  }
  return push_method(now, std::move(method), unbound);
}

Flow STORE_ATTR(Activation& now, uint32_t arg) {
  return finish(now, 2, set_attribute(now.thread, now.peek(1), now.name(arg), now.peek(2)));
}

Flow DELETE_ATTR(Activation& now, uint32_t arg) {
  return finish(now, 1, set_attribute(now.thread, now.peek(), now.name(arg), Absent));
}

Flow CALL_INTRINSIC_1(Activation& now, uint32_t arg) {
  return now.replace_top(1,
                         call_intrinsic(now.thread, static_cast<KrIntrinsic>(arg), now.peek(), {}));
}

Flow CALL_INTRINSIC_2(Activation& now, uint32_t arg) {
  const auto which = static_cast<KrIntrinsic>(KR_BINARY_INTRINSICS + arg);
  return now.replace_top(2, call_intrinsic(now.thread, which, now.peek(2), now.peek(1)));
}

}  // namespace krait::semantics
