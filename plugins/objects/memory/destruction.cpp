// Finalizers, and the queue that keeps destruction from recursing.
#include "memory/collector.h"
#include "model.h"

namespace krait {
namespace {

bool is_taken_over(KrObject& object) {
  return (object.flags & kPaired) != 0 && world().foreign->takes_over(object);
}

}  // namespace

GcLink* postponed_objects = nullptr;

void run_finalizer(KrObject& object) {
  const Value self = object;
  if ((object.flags & kFinalized) != 0 || !has_special(self, Special::Del)) {
    return;
  }
  object.flags |= kFinalized;
  Thread& thread = *world().thread;
  Ref pending = take_exception(thread);
  const Ref finalizer = find_in_type(class_of(self), "__del__"_name);
  if (!call_special(thread, Special::Del, self)) {
    if (self.is<Generator>()) {
      report_ignored(thread, "Exception ignored while closing generator {!r}", self);
    } else if (self.is<Coroutine>()) {
      report_ignored(thread, "Exception ignored while finalizing coroutine {!r}", self);
    } else if (finalizer.is<NativeMethod>()) {
      report_ignored(thread, "Exception ignored while finalizing {!r}", self);
    } else {
      report_ignored(thread, "Exception ignored while calling deallocator {!r}", finalizer);
    }
  }
  restore_exception(thread, std::move(pending));
}

void report_ignored(Thread& thread, const char* pattern, Value subject) {
  Ref exception = take_exception(thread);
  const Ref context = format(thread, pattern, subject);
  restore_exception(thread, std::move(exception));
  report_unraisable(thread, context ? Value(context) : "Exception ignored"_name);
}

bool leave_observers(KrObject& object) {
  announce_other_code();
  if (is_taken_over(object)) {
    return false;
  }
  if ((object.flags & kHasLink) != 0) {  // code is about to run, and may start a collection
    GcLink& link = GcLink::of(object);
    link.unlink();
    link = {&link, &link};
  }
  if ((object.flags & kWeaklyReferenced) != 0) {
    clear_weak_references(object);
  }
  if ((object.flags & kPaired) != 0) {
    world().foreign->part(object);
  }
  return true;
}

bool finalize_before_destruction(KrObject& object) {
  announce_other_code();
  if (is_taken_over(object)) {
    return true;
  }
  object.reference_count = 1;
  run_finalizer(object);
  return --object.reference_count != 0;
}

void disarm_destructors() {
  constexpr auto kDoNothing = +[](KrObject* /*object*/) {};
  Type* pending = &builtin<Object>();
  pending->next_pending = nullptr;
  pending->destroy = kDoNothing;
  while (const Type* type = pending) {
    pending = type->next_pending;
    for (const SubclassLink* link = type->subclasses; link != nullptr; link = link->next) {
      if (std::exchange(link->subclass->destroy, kDoNothing) != kDoNothing) {
        link->subclass->next_pending = std::exchange(pending, link->subclass);
      }
    }
  }
}

void postpone_destruction(KrObject& object) {
  GcLink& link = GcLink::of(object);
  link.next = std::exchange(postponed_objects, &link);
}

void destroy_postponed() {
  ++world().destruction_depth;
  while (GcLink* link = postponed_objects) {
    postponed_objects = link->next;
    *link = {link, link};  // `destroy` unlinks it once more
    link->object().type->destroy(&link->object());
  }
  --world().destruction_depth;
}

}  // namespace krait
