// The module `_queue`: a queue between threads whose `put` never blocks or runs Python code, so a
// finalizer or a signal handler may call it.
#include <krait/exception_class.h>
#include <krait/waiting.h>

#include <deque>

namespace krait::queue {
namespace {

Value empty_error;

struct SimpleQueue : Object {
  SimpleQueue() { sem_init(&unclaimed, 0, 0); }
  ~SimpleQueue() { sem_destroy(&unclaimed); }

  std::deque<Ref, ReferenceAllocator<Ref>> items;  // guarded by the GIL
  sem_t unclaimed{};                               // counts the items that no `get` has claimed yet

  void traverse(Visitor& visit) {
    for (Ref& item : items) {
      visit(item);
    }
  }
};

void put(SimpleQueue& self, Value item) {
  self.items.emplace_back(item);
  sem_post(&self.unclaimed);
}

Result<Deadline> deadline_after(Thread& thread, Value timeout) {
  const double seconds = KR_TRY(to_double(thread, timeout));
  if (std::isnan(seconds) || seconds < 0) {
    return raise(thread, ValueError, "'timeout' must be a non-negative number");
  }
  if (seconds > Deadline::kMostSeconds) {
    return raise(thread, OverflowError, "timeout value is too large");
  }
  return Deadline(seconds);
}

// False if no item came in time.
Result<bool> claim_item(Thread& thread, SimpleQueue& self, bool blocks, Value timeout) {
  const bool is_timed = blocks && !timeout.is_absent_or_none();
  const Deadline deadline = is_timed ? KR_TRY(deadline_after(thread, timeout)) : Deadline();
  if (sem_trywait(&self.unclaimed) == 0) {
    return true;
  }
  return blocks ? wait_for(thread, self.unclaimed, deadline) : false;
}

Ref get(Thread& thread, SimpleQueue& self, std::optional<bool> blocks, Value timeout) {
  if (!KR_TRY(claim_item(thread, self, blocks.value_or(true), timeout))) {
    raise_exception(thread, KR_TRY(call(thread, empty_error, {})));
    return Error{};
  }
  Ref item = std::move(self.items.front());
  self.items.pop_front();
  return item;
}

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  if ((!arguments.empty() || arguments.keywords) &&
      KR_TRY(get_attribute(thread, cls, "__init__"_name)) ==
          KR_TRY(get_attribute(thread, native_type<SimpleQueue>, "__init__"_name))) {
    return raise(thread, TypeError, "SimpleQueue() takes no {} arguments",
                 arguments.empty() ? "keyword" : "positional");
  }
  return create<SimpleQueue>(thread, cls);
}

void define_module(const ModuleBuilder& module) {
  module.attribute("__doc__", "The native part of `queue`.");
  define_exception_class(module, empty_error, "_queue.Empty", "A queue had no item to give.",
                         {builtin_exception(Exception)});
  const TypeBuilder type =
      module.type<SimpleQueue>("_queue.SimpleQueue", "A first-in, first-out queue with no bound.",
                               KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.method("put(self, /, item, block=True, timeout=None)", "Add item. This never blocks.",
              named<put>);
  type.method("put_nowait(self, /, item)", "Add item.", named<put>);
  type.method("get(self, /, block=True, timeout=None)",
              "Remove and return the oldest item. Raise Empty if none comes in time.", named<get>);
  type.method("get_nowait(self, /)", "Remove and return the oldest item, or raise Empty.",
              [](Thread& thread, SimpleQueue& self) { return get(thread, self, false, None); });
  type.method("empty(self, /)", "Return whether there is no item just now.",
              [](SimpleQueue& self) { return self.items.empty(); });
  type.method("qsize(self, /)", "Return how many items there are just now.",
              [](SimpleQueue& self) { return self.items.size(); });
  type.class_method("__class_getitem__(cls, item, /)", "Return a generic alias.",
                    named<make_generic_alias>);
}

}  // namespace
}  // namespace krait::queue

KRAIT_MODULE(_queue, module) {
  krait::queue::define_module(module);
}
