// Loops, generators and coroutines.
#include "support.h"

namespace krait::semantics {

Flow GET_ITER(Activation& now, uint32_t /*arg*/) {
  return now.replace_top(1, get_iterator(now.thread, now.peek()));
}

// At the end it pushes None, which the END_FOR that it jumps to drops.
Flow FOR_ITER(Activation& now, uint32_t /*arg*/) {
  Ref item = KR_TRY(next_item(now.thread, now.peek()));
  const bool has_ended = item.is_absent();
  now.place(has_ended ? Ref(None) : std::move(item));
  return has_ended ? Flow::kJump : Flow::kNext;
}

Flow END_FOR(Activation& now, uint32_t arg) {
  return POP_TOP(now, arg);
}
Flow POP_ITER(Activation& now, uint32_t arg) {
  return POP_TOP(now, arg);
}

Flow RETURN_GENERATOR(Activation& now, uint32_t /*arg*/) {
  now.place(KR_TRY(make_generator(now.thread, &now.frame)));
  return Flow::kReturn;
}

Flow YIELD_VALUE(Activation& /*now*/, uint32_t /*arg*/) {
  return Flow::kYield;
}

Flow GET_YIELD_FROM_ITER(Activation& now, uint32_t /*arg*/) {
  const bool in_coroutine =
      (now.frame.code->flags & (KR_CODE_COROUTINE | KR_CODE_ITERABLE_COROUTINE)) != 0;
  return now.replace_top(1, get_yield_from_iterator(now.thread, now.peek(), in_coroutine));
}

Flow GET_AWAITABLE(Activation& now, uint32_t arg) {
  return now.replace_top(1, get_awaitable(now.thread, now.peek(), arg));
}

Flow SEND(Activation& now, uint32_t /*arg*/) {
  bool finished = false;
  const Ref value = now.pop();
  now.place(KR_TRY(send_value(now.thread, now.peek(), value, &finished)));
  return finished ? Flow::kJump : Flow::kNext;
}

Flow END_SEND(Activation& now, uint32_t /*arg*/) {
  return now.replace_top(2, now.peek());
}

// An exception was thrown into a `yield from`. A StopIteration is the delegate's result.
Flow CLEANUP_THROW(Activation& now, uint32_t /*arg*/) {
  if (!exception_matches(now.peek(), builtin_exception(StopIteration))) {
    return RERAISE(now, 0);
  }
  Ref result = KR_TRY(get_attribute(now.thread, now.peek(), "value"_name));
  (void)now.replace_top(3, None);
  return now.push(std::move(result));
}

Flow GET_AITER(Activation& now, uint32_t /*arg*/) {
  return now.replace_top(1, get_async_iterator(now.thread, now.peek()));
}

Flow GET_ANEXT(Activation& now, uint32_t /*arg*/) {
  return now.push(get_async_next(now.thread, now.peek()));
}

Flow END_ASYNC_FOR(Activation& now, uint32_t /*arg*/) {
  if (!exception_matches(now.peek(), builtin_exception(StopAsyncIteration))) {
    return RERAISE(now, 0);
  }
  now.drop(2);
  return Flow::kNext;
}

}  // namespace krait::semantics
