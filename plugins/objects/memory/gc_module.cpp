// The module `gc`.
#include "memory/collector.h"
#include "model.h"

namespace krait {
namespace {

Result<size_t> collect(Thread& thread, std::optional<int64_t> generation) {
  const int64_t oldest = generation.value_or(kGenerationCount - 1);
  if (oldest < 0 || oldest >= kGenerationCount) {
    return raise(thread, ValueError, "invalid generation");
  }
  return collect_generation(thread, static_cast<int>(oldest));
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
    static_cast<Gatherer*>(visitor)->found.emplace_back(*reference);
  }
  std::vector<Ref> found;
};

Ref referents(Thread& thread, Arguments objects) {
  Gatherer gatherer;
  for (const Value object : objects) {
    if (has_flag(object, kHasLink)) {
      traverse_object(*object.object(), gatherer);
    }
  }
  return make_list(thread, gatherer.found);
}

Ref referrers(Thread& thread, Arguments targets) {
  std::vector<Ref> holders = tracked_objects();
  std::erase_if(holders, [&](const Ref& holder) {
    Gatherer gatherer;
    traverse_object(*holder.object(), gatherer);
    const Items held = gatherer.found;
    return std::find_first_of(held.begin(), held.end(), targets.begin(), targets.end()) ==
           held.end();
  });
  return make_list(thread, holders);
}

void define(const Builder& module) {
  module.attribute("garbage", make_list(module.thread(), {}));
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
  module.function("get_objects()", "Return the objects that the collector tracks.",
                  [](Thread& thread) { return make_list(thread, tracked_objects()); });
  module.function("get_referents(*objs)", "Return what the objects refer to.", named<referents>);
  module.function("get_referrers(*objs)", "Return what refers to the objects.", named<referrers>);
  module.function("is_tracked(obj, /)", "Return whether the collector tracks the object.",
                  [](Value object) { return has_flag(object, kHasLink); });
  module.function("is_finalized(obj, /)", "Return whether the object's finalizer has run.",
                  [](Value object) { return has_flag(object, kFinalized); });
}

const ObjectModelModule gc_module("gc", define);

}  // namespace
}  // namespace krait
