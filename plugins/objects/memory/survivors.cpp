// The objects that are still alive at exit, because a registry, a boot module or a daemon thread
// holds them. They are finalized where they are, while everything that they need is still whole.
#include <unordered_set>

#include "memory/collector.h"
#include "memory/finalizers.h"
#include "memory/traversal.h"
#include "memory/weak_references.h"

namespace krait {
namespace {

// Finalizers may leave new objects behind, and could do so for ever.
constexpr int kMostRounds = 4;

using ObjectSet = std::unordered_set<const KrObject*>;

template <class Action>
void for_each_tracked(Action action) {
  for (GcLink* const list : lists_of_objects()) {
    for_each_object(*list, action);
  }
}

// Through these, nearly anything leads to nearly everything.
bool leads_to_globals(Value object) {
  return object.is_type() || object.is<Module>() || object.is<Function>() ||
         object.is<FrameObject>() || object.is<NativeFunction>();
}

// The roots, and what they hold as data.
ObjectSet data_of(std::vector<KrObject*> pending) {
  ObjectSet found(pending.begin(), pending.end());
  CallingVisitor visitor([&](KrObject& held) {
    if ((held.flags & kHasLink) != 0 && found.insert(&held).second) {
      pending.push_back(&held);
    }
  });
  while (!pending.empty()) {
    KrObject& next = *pending.back();
    pending.pop_back();
    if ((next.flags & kHasLink) != 0 && !leads_to_globals(next)) {
      traverse_object(next, visitor);
    }
  }
  return found;
}

// Nobody can read another thread's stacks. But as in a collection, what they hold has more
// references than the tracked objects account for. Counting down the real counts needs no memory.
std::vector<KrObject*> objects_held_from_outside() {
  const auto adjust_counts = [](uint32_t step) {
    CallingVisitor visitor([step](KrObject& held) { held.reference_count += step; });
    for_each_tracked([&](KrObject& object) { traverse_object(object, visitor); });
  };
  size_t count = 0;
  for_each_tracked([&](KrObject& /*object*/) { ++count; });
  std::vector<KrObject*> found;
  found.reserve(count);  // so that nothing throws while the counts are wrong
  adjust_counts(-1);
  for_each_tracked([&](KrObject& object) {
    if (object.reference_count != 0) {
      found.push_back(&object);
    }
  });
  adjust_counts(1);
  return found;
}

// A socket or a database connection has nothing to flush, and may be in the middle of a call.
bool may_have_data(KrObject& object) {
  Type& type = heap_type_of(object);
  return is_resource(object) && (find_in_type(type, "flush"_name) ||
                                 !find_in_type(type, "__del__"_name).is<NativeMethod>());
}

std::vector<KrObject*> heap_objects(Items values) {
  std::vector<KrObject*> objects;
  for (const Value value : values) {
    if (value.is_heap()) {
      objects.push_back(value.object());
    }
  }
  return objects;
}

// False if there was nothing to do. What a stopped thread was using is not done with, so only its
// data is saved: its generators are not closed, and its tasks are not reported as abandoned.
bool finalize_round(Items spared, bool unfinished_work) {
  std::vector<KrObject*> due;
  for_each_tracked([&](KrObject& object) {
    if (has_last_words(object) && (object.flags & kInherited) == 0) {
      due.push_back(&object);
    }
  });
  const ObjectSet left_alone = data_of(heap_objects(spared));
  std::erase_if(due, [&](const KrObject* object) { return left_alone.contains(object); });
  if (unfinished_work && !due.empty()) {
    const ObjectSet in_use = data_of(objects_held_from_outside());
    std::erase_if(
        due, [&](KrObject* object) { return in_use.contains(object) && !may_have_data(*object); });
  }
  ObjectList chosen;
  for (KrObject* const object : due) {
    move_to(chosen, *object);
  }
  return run_finalizers(chosen, world().young);
}

// Null if the object has none.
Value globals_in(Value object) {
  if (object.is<Module>()) {
    return object.as<Module>().attributes;
  }
  return object.is<Function>() ? object.as<Function>().globals : Value();
}

}  // namespace

void finalize_survivors(Items spared, bool unfinished_work) {
  collector_settings.callbacks = Value();  // they would find their modules torn down
  try {
    int rounds_left = kMostRounds;
    while (rounds_left > 0 && finalize_round(spared, unfinished_work)) {
      --rounds_left;
    }
  } catch (const std::bad_alloc&) {
    raise_no_memory(*world().thread);
    report_unraisable(*world().thread, "Exception ignored while finalizing objects at exit"_name);
  }
}

void mark_inherited_objects() {
  for_each_tracked([](KrObject& object) {
    if (has_last_words(object)) {  // writing to any other would copy its page for nothing
      object.flags |= kInherited;
    }
  });
}

// Weak references lose their callbacks first, since those would find no globals.
void empty_surviving_modules(Thread& thread, Items spared) {
  ObjectList all;
  for (GcLink* const list : lists_of_objects()) {
    move_all(*list, all);
  }
  for_each_object(all, [](KrObject& object) {
    if (Value(object).is<WeakReference>()) {
      Value(object).as<WeakReference>().detach();
    }
  });
  work_through(all, world().young, [&](KrObject& object) {
    if (const Ref globals = globals_in(object);
        globals && std::ranges::count(spared, globals) == 0) {
      clear_object(*globals.object());
    }
  });
  collect_garbage(thread, true);
}

}  // namespace krait
