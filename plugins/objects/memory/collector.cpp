// The cycle collector. Reference counting frees everything but cycles, and this finds those.
//
// Take a generation, and subtract from each object's count the references that come from inside
// the generation. An object with some count left is held from outside: by a frame, by native code
// or by an older object. Whatever those do not reach is garbage. So no list of roots is needed.
#include "memory/collector.h"

#include "memory/traversal.h"
#include "model.h"
#include "types/hierarchy.h"

namespace krait {

CollectorSettings collector_settings;

namespace {

GcLink older_generations[kGenerationCount - 1];
GcLink frozen;
int64_t collections_since[kGenerationCount];  // of the next younger generation
size_t long_lived = 0;                        // survivors of the last full collection
size_t promoted_since = 0;                    // objects that have joined them
bool is_collecting = false;

GcLink& list_of(int generation) {
  return generation == 0 ? world().young : older_generations[generation - 1];
}

void make_empty(GcLink& list) {
  list = {&list, &list};
}
bool is_empty(const GcLink& list) {
  return list.next == &list;
}

void move_all(GcLink& from, GcLink& to) {
  if (!is_empty(from)) {
    from.next->previous = to.previous;
    to.previous->next = from.next;
    from.previous->next = &to;
    to.previous = from.previous;
    make_empty(from);
  }
}

// The action must leave the list alone.
template <class Action>
void for_each_object(GcLink& list, Action action) {
  for (GcLink* link = list.next; link != &list; link = link->next) {
    action(link->object());
  }
}

// While the collector counts, an object's `previous` holds the references not yet accounted for.
uintptr_t& outside_references(KrObject& object) {
  return reinterpret_cast<uintptr_t&>(GcLink::of(object).previous);
}

bool is_in_doubt(const KrObject& object) {
  return (object.flags & kBeingCollected) != 0;
}

bool may_be_in_cycle(Value value) {
  return value.is_heap() && (value.object()->flags & (kHasLink | kUntracked)) == kHasLink;
}

// A tuple of plain values, such as the names of a code object, need never be looked at again.
bool can_untrack(KrObject& object) {
  return object.kind == KR_KIND_TUPLE &&
         std::ranges::none_of(static_cast<Tuple&>(object).items(), may_be_in_cycle);
}

struct Subtractor : DirectVisitor<Subtractor> {
  static void meet(KrObject& target) {
    if (is_in_doubt(target)) {
      --outside_references(target);
    }
  }
};

void count_outside_references(GcLink& list) {
  for (GcLink* last = &list; last->next != &list;) {
    GcLink& link = *last->next;
    KrObject& object = link.object();
    if (can_untrack(object)) {
      object.flags = (object.flags & ~kBeingCollected) | kUntracked;
      last->next = link.next;
      link = {&link, &link};
    } else {
      object.flags |= kBeingCollected;
      outside_references(object) = object.reference_count;
      last = &link;
    }
  }
  Subtractor subtractor;
  for_each_object(list, [&](KrObject& object) { subtractor.traverse(object); });
}

// Clears the doubt from all that a root reaches. Objects yet to be traversed are stacked through
// their `previous`, so marking needs neither memory nor recursion.
struct Marker : DirectVisitor<Marker> {
  void meet(KrObject& target) {
    if (is_in_doubt(target)) {
      target.flags &= ~kBeingCollected;
      GcLink& link = GcLink::of(target);
      link.previous = std::exchange(stack, &link);
    }
  }

  void mark_from(KrObject& root) {
    meet(root);
    while (GcLink* link = stack) {
      stack = link->previous;
      traverse(link->object());
    }
  }

  GcLink* stack = nullptr;
};

// Whether disposing of the object may run Python code that can see it whole.
bool has_last_words(KrObject& object) {
  const bool is_resumable =
      object.kind >= KR_KIND_GENERATOR && object.kind <= KR_KIND_ASYNC_GENERATOR;
  return has_special(object, Special::Del) && (object.flags & kFinalized) == 0 &&
         (!is_resumable || static_cast<Resumable&>(object).needs_finalizing());
}

// Unreachable objects, which keep kBeingCollected. Each walk through them mostly waits for memory,
// so the few that need attention are noted on the way in.
struct Garbage {
  Garbage() { make_empty(objects); }
  Garbage(const Garbage&) = delete;

  void add(KrObject& object) {
    GcLink::of(object).append_to(objects);
    ++count;
    if ((object.flags & kWeaklyReferenced) != 0 || has_last_words(object) ||
        Value(object).is_type()) [[unlikely]] {
      notable.emplace_back(object);
    }
  }

  GcLink objects;
  size_t count = 0;
  std::vector<Ref> notable;
};

// Empties `list` into `survivors` and `garbage`. Returns how many survived.
size_t separate_garbage(GcLink& list, GcLink& survivors, Garbage& garbage) {
  count_outside_references(list);
  Marker marker;
  for_each_object(list, [&](KrObject& object) {
    if (is_in_doubt(object) && outside_references(object) != 0) {
      marker.mark_from(object);
    }
  });
  size_t survived = 0;
  for (GcLink* link = list.next; link != &list;) {
    GcLink& current = *std::exchange(link, link->next);
    if (is_in_doubt(current.object())) {
      garbage.add(current.object());
    } else {
      current.append_to(survivors);
      ++survived;
    }
  }
  make_empty(list);
  return survived;
}

// A weak reference that is itself garbage gets no callback: the callback could reach the garbage.
void clear_weak_references_to(const Garbage& garbage) {
  std::vector<Ref> pending;
  for (const Ref& object : garbage.notable) {
    detach_weak_references(*object.object(), pending);
  }
  call_weak_callbacks(pending);
}

bool is_native_resource(Value object) {
  return object.has_kind(KR_KIND_OTHER) &&
         find_in_type(class_of(object), "__del__"_name).is<NativeMethod>();
}

// False if there were none. Files and the like are closed last, and newest first: a buffer is made
// after the file that it writes to, and must be flushed while that is open.
bool run_finalizers(const Garbage& garbage) {
  bool has_any = false;
  std::vector<KrObject*> resources;
  for (const Ref& object : garbage.notable) {
    if (has_last_words(*object.object())) {
      has_any = true;
      if (is_native_resource(object)) {
        resources.push_back(object.object());
      } else {
        run_finalizer(*object.object());
      }
    }
  }
  std::for_each(resources.rbegin(), resources.rend(), [](KrObject* each) { run_finalizer(*each); });
  return has_any;
}

// Clearing one object may free any other. Whatever outlives that joins the survivors.
void break_cycles(Garbage& garbage, GcLink& survivors) {
  // Caches borrow from a class's dict, which may be cleared before the class is.
  for (const Ref& object : garbage.notable) {
    if (object.is_type()) {
      invalidate(object.as<Type>());
    }
  }
  garbage.notable.clear();
  while (!is_empty(garbage.objects)) {
    GcLink& link = *garbage.objects.next;
    link.unlink();
    link.append_to(survivors);
    const Ref object = link.object();
    link.object().flags &= ~kBeingCollected;
    if ((collector_settings.debug_flags & kSaveAll) != 0) {
      (void)list_append(*world().thread, collector_settings.saved_garbage, object);
    } else {
      clear_object(link.object());
    }
  }
}

size_t dispose_of(Garbage& garbage, GcLink& survivors) {
  clear_weak_references_to(garbage);
  if (run_finalizers(garbage)) {
    // They may have made some of it reachable again.
    garbage.notable.clear();
    garbage.count = 0;
    GcLink finalized;
    make_empty(finalized);
    move_all(garbage.objects, finalized);
    separate_garbage(finalized, survivors, garbage);
    clear_weak_references_to(garbage);
  }
  break_cycles(garbage, survivors);
  return garbage.count;
}

// A full collection waits until the heap has grown by a quarter, which keeps the total work linear.
int generation_due() {
  const int64_t* thresholds = collector_settings.thresholds;
  if (collections_since[2] > thresholds[2] && promoted_since >= long_lived / 4) {
    return 2;
  }
  return collections_since[1] > thresholds[1] ? 1 : 0;
}

void restart_countdown() {
  world().allocations_left =
      world().collects_eagerly ? 1 : std::max<int64_t>(collector_settings.thresholds[0], 1);
}

}  // namespace

void start_collector() {
  make_empty(frozen);
  for (int generation = 0; generation < kGenerationCount; ++generation) {
    make_empty(list_of(generation));
  }
  restart_countdown();
}

size_t collect_generation(Thread& thread, int generation) {
  if (is_collecting) {
    restart_countdown();
    return 0;
  }
  is_collecting = true;
  Ref pending = take_exception(thread);
  announce_collection(thread, "start"_name, generation, 0);

  GcLink candidates;
  make_empty(candidates);
  Garbage garbage;
  for (int younger = generation; younger >= 0; --younger) {
    move_all(list_of(younger), candidates);
    collections_since[younger] = 0;
  }
  const int next = std::min(generation + 1, kGenerationCount - 1);
  const size_t survived = separate_garbage(candidates, list_of(next), garbage);
  if (next == generation) {
    long_lived = survived;
    promoted_since = 0;
  } else {
    ++collections_since[next];
    promoted_since += next == kGenerationCount - 1 ? survived : 0;
  }
  const size_t found = garbage.count == 0 ? 0 : dispose_of(garbage, list_of(next));
  ++generation_statistics[generation].collections;
  generation_statistics[generation].collected += static_cast<int64_t>(found);

  announce_collection(thread, "stop"_name, generation, found);
  restore_exception(thread, std::move(pending));
  restart_countdown();
  is_collecting = false;
  return found;
}

size_t collect_garbage(Thread& thread, bool everything) {
  if (everything) {
    return collect_generation(thread, kGenerationCount - 1);
  }
  if (!collector_settings.enabled || collector_settings.thresholds[0] == 0) {
    restart_countdown();
    return 0;
  }
  return collect_generation(thread, generation_due());
}

int64_t generation_count(int generation) {
  if (generation == 0) {
    return std::max<int64_t>(collector_settings.thresholds[0] - world().allocations_left, 0);
  }
  return collections_since[generation];
}

std::vector<Ref> tracked_objects(std::optional<int> generation) {
  std::vector<Ref> objects;
  for (int each = generation.value_or(0); each <= generation.value_or(kGenerationCount - 1);
       ++each) {
    for_each_object(list_of(each), [&](KrObject& object) { objects.emplace_back(object); });
  }
  return objects;
}

void freeze_objects() {
  for (int generation = 0; generation < kGenerationCount; ++generation) {
    move_all(list_of(generation), frozen);
  }
}

void unfreeze_objects() {
  move_all(frozen, list_of(kGenerationCount - 1));
}

size_t count_frozen_objects() {
  size_t count = 0;
  for_each_object(frozen, [&](KrObject& /*object*/) { ++count; });
  return count;
}

void forget_tracked_objects() {
  for (int generation = 0; generation < kGenerationCount; ++generation) {
    GcLink& list = list_of(generation);
    for (GcLink* link = list.next; link != &list;) {
      *std::exchange(link, link->next) = {};
    }
    make_empty(list);
  }
}

}  // namespace krait
