// iter and next, and their asynchronous counterparts.
#include "containers/common.h"
#include "exceptions/stop_iteration.h"

namespace krait {
namespace {

// `iter(function, sentinel)`. Both are null once it is exhausted.
struct CallableIterator : Object {
  Ref function;
  Ref sentinel;

  void traverse(Visitor& visit) { visit(function, sentinel); }
};

// `anext(iterator, default)`: turns StopAsyncIteration into the result `fallback`.
struct NextAwaitable : Object {
  Ref awaitable;
  Ref fallback;
  bool is_started = false;  // if so, `awaitable` has been replaced by what it runs

  void traverse(Visitor& visit) { visit(awaitable, fallback); }
};

Ref iterate(Thread& thread, Value object, Value sentinel) {
  if (sentinel.is_absent()) {
    return get_iterator(thread, object);
  }
  if (!is_callable(object)) {
    return raise(thread, TypeError, "iter(v, w): v must be callable");
  }
  RefTo<CallableIterator> iterator = KR_TRY(allocate<CallableIterator>(thread));
  iterator->function = object;
  iterator->sentinel = sentinel;
  return iterator;
}

Ref call_until_sentinel(Thread& thread, CallableIterator& self) {
  if (!self.function) {
    return Absent;
  }
  KR_TRY(check_stack(thread));
  Ref item = call(thread, Ref(self.function), {});
  if (!item && !catch_exception(thread, StopIteration)) {
    return Error{};
  }
  if (item && self.sentinel && !KR_TRY(equals(thread, Ref(self.sentinel), item))) {
    return item;
  }
  self.function.reset();
  self.sentinel.reset();
  return Absent;
}

// This calls `__next__` directly, so that a StopIteration keeps its value.
Ref advance(Thread& thread, Value iterator, Value fallback) {
  if (!has_special(iterator, Special::Next)) {
    return raise(thread, TypeError, "'{!t}' object is not an iterator", iterator);
  }
  if (!fallback.is_absent()) {
    return KR_TRY(next_item(thread, iterator)).or_else(fallback);
  }
  if (iterator.is_exact<Generator>()) {
    bool finished = false;
    Ref result = KR_TRY(send_value(thread, iterator, None, &finished));
    return finished ? raise_stop_iteration(thread, result) : std::move(result);
  }
  Ref item = call_special(thread, Special::Next, iterator);
  return item.is_absent() ? raise_stop_iteration(thread, None) : std::move(item);
}

Ref iterate_asynchronously(Thread& thread, Value iterable) {
  if (!has_special(iterable, Special::AIter)) {
    return raise(thread, TypeError, "'{!t}' object is not an async iterable", iterable);
  }
  Ref iterator = KR_TRY(call_special(thread, Special::AIter, iterable));
  if (!has_special(iterator, Special::ANext)) {
    return raise(thread, TypeError, "aiter() returned not an async iterator of type '{!t}'",
                 iterator);
  }
  return iterator;
}

Ref advance_asynchronously(Thread& thread, Value iterator, Value fallback) {
  if (!has_special(iterator, Special::ANext)) {
    return raise(thread, TypeError, "'{!t}' object is not an async iterator", iterator);
  }
  Ref awaitable = KR_TRY(call_special(thread, Special::ANext, iterator));
  if (fallback.is_absent()) {
    return awaitable;
  }
  RefTo<NextAwaitable> wrapper = KR_TRY(allocate<NextAwaitable>(thread));
  wrapper->awaitable = std::move(awaitable);
  wrapper->fallback = fallback;
  return wrapper;
}

// Calls a method of what the awaitable runs.
Ref forward(Thread& thread, NextAwaitable& self, Value name, Items arguments) {
  KR_TRY(check_stack(thread));
  if (!self.is_started) {
    self.awaitable = KR_TRY(get_awaitable(thread, Ref(self.awaitable), 0));
    self.is_started = true;
  }
  const Ref receiver = self.awaitable;
  Ref result;
  if (name != "send"_name || !arguments[0].is_none() || receiver.is<Coroutine>()) {
    result = call(thread, KR_TRY(get_attribute(thread, receiver, name)), arguments);
  } else {
    result = advance(thread, receiver, Absent);
  }
  if (!result && catch_exception(thread, StopAsyncIteration)) {
    return raise_stop_iteration(thread, self.fallback);
  }
  return result;
}

void define_callable_iterator(Thread& thread) {
  const TypeBuilder type = define_type<CallableIterator>(thread, "callable_iterator", nullptr);
  type.iterator(named<call_until_sentinel>);
  type.special("__reduce__(self, /)", [](Thread& thread, CallableIterator& self) {
    return self.function ? reduce_to_builtin(thread, "iter"_name, {self.function, self.sentinel})
                         : reduce_to_builtin(thread, "iter"_name, {world().empty_tuple});
  });
}

void define_next_awaitable(Thread& thread) {
  const TypeBuilder type = define_type<NextAwaitable>(thread, "anext_awaitable", nullptr);
  type.special("__await__(self, /)", [](Value self) { return self; });
  type.iterator([](Thread& thread, NextAwaitable& self) {
    return forward(thread, self, "send"_name, {None});
  });
  type.method("send(self, arg, /)", "Resume the awaitable with a value.",
              [](Thread& thread, NextAwaitable& self, Value value) {
                return forward(thread, self, "send"_name, {value});
              });
  type.method("throw(self, /, *args)", "Raise an exception inside the awaitable.",
              [](Thread& thread, NextAwaitable& self, Arguments arguments) {
                return forward(thread, self, "throw"_name, arguments);
              });
  type.method(
      "close(self, /)", "Raise GeneratorExit inside the awaitable.",
      [](Thread& thread, NextAwaitable& self) { return forward(thread, self, "close"_name, {}); });
}

}  // namespace

KR_AT_BOOT(thread) {
  define_callable_iterator(thread);
  define_next_awaitable(thread);

  const Builder module = builtins_module(thread);
  module.function("iter(object, sentinel=<unrepresentable>, /)",
                  "Return an iterator over object; or one that calls it until it gives sentinel.",
                  named<iterate>);
  module.function("next(iterator, default=<unrepresentable>, /)",
                  "Return the next item. At the end, return default or raise StopIteration.",
                  named<advance>);
  module.function("aiter(async_iterable, /)", "Return an asynchronous iterator.",
                  named<iterate_asynchronously>);
  module.function("anext(aiterator, default=<unrepresentable>, /)",
                  "Return an awaitable for the next item, or for default at the end.",
                  named<advance_asynchronously>);
}

}  // namespace krait
