// The module `gc`.
#include "memory/collector.h"
#include "model.h"
#include "text/interning.h"

namespace krait {
namespace {

Result<size_t> collect(Thread& thread, std::optional<int64_t> generation) {
  const int64_t oldest = generation.value_or(kGenerationCount - 1);
  if (oldest < 0 || oldest >= kGenerationCount) {
    return raise(thread, ValueError, "invalid generation");
  }
  const size_t found = collect_generation(thread, static_cast<int>(oldest));
  if (oldest == kGenerationCount - 1) {
    give_back_unused_memory();
  }
  return found;
}

void set_threshold(int64_t first, std::optional<int64_t> second, std::optional<int64_t> third) {
  int64_t* thresholds = collector_settings.thresholds;
  thresholds[0] = std::clamp<int64_t>(first, 0, INT32_MAX);
  thresholds[1] = std::clamp<int64_t>(second.value_or(thresholds[1]), 0, INT32_MAX);
  thresholds[2] = std::clamp<int64_t>(third.value_or(thresholds[2]), 0, INT32_MAX);
  world().allocations_left = std::max<int64_t>(thresholds[0], 1);
}

template <class Count>
Ref per_generation(Thread& thread, Count count) {
  return make_tuple(thread, {Value::from_small_int(count(0)), Value::from_small_int(count(1)),
                             Value::from_small_int(count(2))});
}

bool has_flag(Value value, ObjectFlag flag) {
  return value.is_heap() && (value.object()->flags & flag) != 0;
}

struct Gatherer : Visitor {
  Gatherer() : Visitor{{gather}} {}
  static void gather(KrVisitor* visitor, KrValue* reference) {
    if (kr_is_heap(*reference)) {
      static_cast<Gatherer*>(visitor)->found.emplace_back(*reference);
    }
  }
  void add_referents(Value object) {
    traverse_object(*object.object(), *this);
    if (object.is<Function>()) {  // the collector has no need to see its code
      found.push_back(object.as<Function>().code);
    }
  }

  RefVector found;
};

Ref referents(Thread& thread, Arguments objects) {
  KR_TRY(audit(thread, {"gc.get_referents"_name, KR_TRY(make_tuple(thread, objects))}));
  Gatherer gatherer;
  for (const Value object : objects) {
    if (has_flag(object, kHasLink) || object.is_tuple()) {
      gatherer.add_referents(object);
    }
  }
  return make_list(thread, gatherer.found);
}

Ref referrers(Thread& thread, Arguments targets) {
  KR_TRY(audit(thread, {"gc.get_referrers"_name, KR_TRY(make_tuple(thread, targets))}));
  RefVector holders = tracked_objects();
  std::erase_if(holders, [&](const Ref& holder) {
    Gatherer gatherer;
    gatherer.add_referents(holder);
    const Items held = gatherer.found;
    return std::find_first_of(held.begin(), held.end(), targets.begin(), targets.end()) ==
           held.end();
  });
  return make_list(thread, holders);
}

Ref objects_in(Thread& thread, Value generation) {
  KR_TRY(audit(thread, {"gc.get_objects"_name,
                        generation.is_absent_or_none() ? Value::from_small_int(-1) : generation}));
  if (generation.is_absent_or_none()) {
    return make_list(thread, tracked_objects());
  }
  const int64_t number = KR_TRY(to_int64(thread, generation));
  if (number < 0) {
    return raise(thread, ValueError, "generation parameter cannot be negative");
  }
  if (number >= kGenerationCount) {
    return raise(thread, ValueError,
                 "generation parameter must be less than the number of available generations ({})",
                 kGenerationCount);
  }
  return make_list(thread, tracked_objects(number));
}

// Finalizers never keep garbage from being freed, so nothing is uncollectable.
Ref describe_counts(Thread& thread, Value name, int64_t number, int64_t collected) {
  Ref dict = KR_TRY(make_dict(thread));
  KR_TRY(dict_set(thread, dict, name, Value::from_small_int(number)));
  KR_TRY(dict_set(thread, dict, "collected"_name, Value::from_small_int(collected)));
  KR_TRY(dict_set(thread, dict, "uncollectable"_name, Value::from_small_int(0)));
  return dict;
}

Ref statistics(Thread& thread) {
  Ref list = KR_TRY(make_list(thread, {}));
  for (const auto [collections, collected] : generation_statistics) {
    KR_TRY(list_append(
        thread, list, KR_TRY(describe_counts(thread, "collections"_name, collections, collected))));
  }
  return list;
}

void define_debugging(const Builder& module) {
  collector_settings.callbacks = make_list(module.thread(), {}).leak();
  collector_settings.saved_garbage = make_list(module.thread(), {}).leak();
  module.attribute("callbacks", collector_settings.callbacks);
  module.attribute("garbage", collector_settings.saved_garbage);
  module.attribute("DEBUG_STATS", 1);
  module.attribute("DEBUG_COLLECTABLE", 2);
  module.attribute("DEBUG_UNCOLLECTABLE", 4);
  module.attribute("DEBUG_SAVEALL", kSaveAll);
  module.attribute("DEBUG_LEAK", kSaveAll | 4 | 2);
  module.function("set_debug(flags, /)",
                  "Set the debugging flags. Only DEBUG_SAVEALL has an effect.",
                  [](int64_t flags) { collector_settings.debug_flags = flags; });
  module.function("get_debug()", "Return the debugging flags.",
                  [] { return collector_settings.debug_flags; });
  module.function("get_stats()", "Return what each generation's collections have found.",
                  named<statistics>);
}

KR_BUILTIN_MODULE(gc, module) {
  define_debugging(module);
  module.function("_count_interned()", "For sys.getunicodeinternedsize.", named<count_interned>);
  module.function("freeze()", "Exempt all present objects from collection.", named<freeze_objects>);
  module.function("unfreeze()", "Undo freeze().", named<unfreeze_objects>);
  module.function("get_freeze_count()", "Return how many objects are frozen.",
                  named<count_frozen_objects>);
  module.function("collect(generation=2)", "Collect now, and return how many objects were garbage.",
                  named<collect>);
  module.function("enable()", "Turn automatic collection on.",
                  [] { collector_settings.enabled = true; });
  module.function("disable()", "Turn automatic collection off.",
                  [] { collector_settings.enabled = false; });
  module.function("isenabled()", "Return whether collection is automatic.",
                  [] { return collector_settings.enabled; });
  module.function("set_threshold(threshold0, threshold1=10, threshold2=10, /)",
                  "Set how often each generation is collected.", named<set_threshold>);
  module.function("get_threshold()", "Return the three thresholds.", [](Thread& thread) {
    return per_generation(thread, [](int age) { return collector_settings.thresholds[age]; });
  });
  module.function("get_count()", "Return each generation's progress towards its threshold.",
                  [](Thread& thread) { return per_generation(thread, generation_count); });
  module.function("get_objects(generation=None)", "Return the objects that the collector tracks.",
                  named<objects_in>);
  module.function("get_referents(*objs)", "Return what the objects refer to.", named<referents>);
  module.function("get_referrers(*objs)", "Return what refers to the objects.", named<referrers>);
  module.function(
      "is_tracked(obj, /)", "Return whether the collector tracks the object.",
      [](Value object) { return has_flag(object, kHasLink) && !has_flag(object, kUntracked); });
  module.function("is_finalized(obj, /)", "Return whether the object's finalizer has run.",
                  [](Value object) { return has_flag(object, kFinalized); });
}

}  // namespace

void announce_collection(Thread& thread, Value phase, int generation, size_t collected) {
  const Value callbacks = collector_settings.callbacks;
  for (size_t i = 0; callbacks && i < list_items(callbacks).size(); ++i) {
    const Ref callback = list_items(callbacks)[i];
    const Ref facts = describe_counts(thread, "generation"_name, generation, collected);
    if (!facts || !call(thread, callback, {phase, facts})) {
      report_ignored(thread, "Exception ignored while calling GC callback {!r}", callback);
    }
  }
}

}  // namespace krait
