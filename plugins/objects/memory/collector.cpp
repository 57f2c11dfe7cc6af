// The cycle collector. Reference counting frees everything but cycles, and this finds those.
//
// Take a generation, and subtract from each object's count the references that come from inside
// the generation. An object with some count left is held from outside: by a frame, by native code
// or by an older object. Whatever those do not reach is garbage. So no list of roots is needed.
#include "memory/collector.h"

#include "memory/finalizers.h"
#include "memory/traversal.h"
#include "memory/weak_references.h"
#include "model.h"
#include "types/hierarchy.h"
#include "types/specials.h"

namespace krait {

CollectorSettings collector_settings;

namespace {

GcLink older_generations[kGenerationCount - 1];
GcLink frozen;
GcLink exempt;
int64_t collections_since[kGenerationCount];  // of the next younger generation
size_t long_lived = 0;                        // survivors of the last full collection
size_t promoted_since = 0;                    // objects that have joined them
bool is_collecting = false;

GcLink& list_of(int generation) {
  return generation == 0 ? world().young : older_generations[generation - 1];
}

// While the collector counts, an object's `previous` holds the references not yet accounted for.
uintptr_t& outside_references(KrObject& object) {
  return reinterpret_cast<uintptr_t&>(GcLink::of(object).previous);
}

bool is_in_doubt(const KrObject& object) {
  return (object.flags & kBeingCollected) != 0;
}

// A null slot is yet to be filled in.
bool may_be_in_cycle(Value value) {
  return !value ||
         (value.is_heap() && (value.object()->flags & (kHasLink | kUntracked)) == kHasLink);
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
      if ((object.flags & kPaired) != 0) [[unlikely]] {
        outside_references(object) += world().foreign->further_references(object);
      }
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

// Unreachable objects, which keep kBeingCollected. Each walk through them mostly waits for memory,
// so the few that need attention get a list of their own on the way in.
struct Garbage {
  void add(KrObject& object) {
    const bool is_notable = (object.flags & kWeaklyReferenced) != 0 || has_last_words(object) ||
                            Value(object).is_type();
    GcLink::of(object).append_to(is_notable ? notable : plain);
    ++count;
  }

  ObjectList plain;
  ObjectList notable;
  size_t count = 0;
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
// A resource may need its weak references in order to close, as a GzipFile does.
void clear_weak_references_to(GcLink& objects, bool spares_resources) {
  WeakCallbacks callbacks;
  for_each_object(objects, [&](KrObject& object) {
    if (spares_resources && has_last_words(object) && is_resource(object)) {
      callbacks.detach_those_with_callbacks(object);
    } else {
      callbacks.detach_all(object);
    }
  });
  callbacks.call();
}

void clear_spared_weak_references(GcLink& objects) {
  WeakCallbacks callbacks;
  for_each_object(objects, [&](KrObject& object) {
    if (is_resource(object)) {
      callbacks.detach_all(object);
    }
  });
  callbacks.call();
}

// Clearing one object may free any other. Whatever outlives that joins the survivors.
void break_cycles(Garbage& garbage, GcLink& survivors) {
  // Caches borrow from a class's dict, which may be cleared before the class is.
  for_each_object(garbage.notable, [](KrObject& object) {
    if (Value(object).is_type()) {
      invalidate(Value(object).as<Type>());
      forget_special_closures(Value(object).as<Type>());
    }
  });
  move_all(garbage.notable, garbage.plain);
  work_through(garbage.plain, survivors, [](KrObject& object) {
    object.flags &= ~kBeingCollected;
    if ((collector_settings.debug_flags & kSaveAll) != 0) {
      (void)list_append(*world().thread, collector_settings.saved_garbage, object);
    } else {
      clear_object(object);
    }
  });
}

size_t dispose_of(Garbage& garbage, GcLink& survivors) {
  clear_weak_references_to(garbage.notable, true);
  ObjectList finalized;
  if (run_finalizers(garbage.notable, finalized)) {
    clear_spared_weak_references(finalized);
    // They may have made some of it reachable again.
    garbage.count = 0;
    move_all(garbage.plain, finalized);
    separate_garbage(finalized, survivors, garbage);
    clear_weak_references_to(garbage.notable, false);
  } else {
    move_all(finalized, garbage.notable);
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
  make_empty(exempt);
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

  if (world().foreign != nullptr) {
    world().foreign->prepare_collection();
  }
  ObjectList candidates;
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

RefVector tracked_objects(std::optional<int> generation) {
  RefVector objects;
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

void exempt_from_collection(Items kept) {
  move_all(world().young, exempt);
  for (const Value object : kept) {
    move_to(world().young, *object.object());
  }
  restart_countdown();
}

std::array<GcLink*, kListCount> lists_of_objects() {
  return {&exempt, &frozen, &list_of(2), &list_of(1), &list_of(0)};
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
