// A module that watches and reads feedback, as an optimizing backend would. It is also a backend,
// which lends every frame to `quicken`.
#include <krait/module.h>
#include <layouts/id.h>
#include <layouts/internals.h>

namespace {

using namespace krait;

// ---- Watchers ----

struct Counter : Watcher {
  void notice_change() noexcept override { ++notices; }

  int64_t notices = 0;
};

struct Watch : Object {
  Counter counter;
};

void define_watch(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Watch>("onlooker.Watch", "Counts its notices.");
  type.constructor("__new__(cls, /)",
                   [](Thread& thread, Value cls) { return create<Watch>(thread, cls); });
  type.property("notices", nullptr, [](Watch& self) { return self.counter.notices; });
  type.method("of_class(self, cls, /)", nullptr,
              [](Watch& self, Value cls) { watch_class(cls.as<Type>(), self.counter); });
  type.method("of_function(self, function, /)", nullptr, [](Watch& self, Value function) {
    watch_function(function.as<Function>(), self.counter);
  });
  type.method("of_name(self, dict, name, /)", nullptr, [](Watch& self, Value dict, Value name) {
    return watch_name(dict.as<Dict>(), name, self.counter);
  });
}

// ---- Feedback ----

// A list, which ends in Ellipsis if there were more. A dead object is None.
Ref show(Thread& thread, const SeenObjects& seen) {
  Ref list = KR_TRY(make_list(thread, {}));
  for (size_t i = 0; i < seen.count; ++i) {
    KR_TRY(list_append(thread, list, seen_at(seen, i) ? seen_at(seen, i) : None));
  }
  KR_TRY(seen.has_more ? list_append(thread, list, Ellipsis) : Ok);
  return list;
}

Ref show(Thread& thread, const OperandFeedback& operand) {
  return make_tuple(thread,
                    {Value::from_small_int(operand.forms), KR_TRY(show(thread, operand.classes))});
}

Ref show_site(Thread& thread, Value code, int64_t offset) {
  const Feedback* feedback = code.as<Code>().feedback.get();
  if (feedback == nullptr) {
    return None;
  }
  if (const auto* site = feedback->find<OperatorFeedback>(offset / 2)) {
    return make_tuple(thread,
                      {KR_TRY(show(thread, site->left)), KR_TRY(show(thread, site->right))});
  }
  if (const auto* site = feedback->find<CallFeedback>(offset / 2)) {
    return make_tuple(thread,
                      {KR_TRY(show(thread, site->callees)), KR_TRY(show(thread, site->codes))});
  }
  const auto* site = feedback->find<SubjectFeedback>(offset / 2);
  return site != nullptr ? show(thread, site->subject) : Ref(None);
}

// ---- Lending ----

const KrBackend* borrower = nullptr;
uint32_t turns_of_a_loan = 0;
const KrCode* followed = nullptr;
std::vector<uint32_t>& arrivals = *new std::vector<uint32_t>;  // the offsets of that code's frames

bool start(KrThread* thread) {
  borrower = load_backend(*thread, "quicken");
  return borrower != nullptr;
}

KrEvent run(KrThread* thread, KrEvent event) {
  KrFrame& frame = *thread->frame;
  if (frame.code == followed) {
    arrivals.push_back(2 * frame.position);
  }
  frame.backend = borrower;
  frame.backend_word = turns_of_a_loan;
  return event;
}

Ref list_arrivals(Thread& thread) {
  Ref list = KR_TRY(make_list(thread, {}));
  for (const uint32_t offset : std::exchange(arrivals, {})) {
    KR_TRY(list_append(thread, list, Value::from_small_int(offset)));
  }
  return list;
}

bool initialize(KrThread* thread, KrValue value) {
  const ModuleBuilder module(*thread, value);
  if (!intern_static_names(*thread).ok()) {
    return false;
  }
  define_watch(module);
  module.function("want_feedback(code, is_wanted, /)", nullptr, [](Value code, Value is_wanted) {
    return want_feedback(code.as<Code>(), is_wanted == True);
  });
  module.function("site(code, offset, /)", nullptr, named<show_site>);
  module.function("heat(code, /)", nullptr, [](Value code) { return code.as<Code>().heat; });
  module.function("lend(code, turns, /)", nullptr, [](Value code, int64_t turns) {
    followed = &code.as<Code>();
    turns_of_a_loan = turns;
    arrivals.clear();
  });
  module.function("arrivals()", nullptr, named<list_arrivals>);
  return !is_raising(*thread);
}

const KrBackend backend{KR_EVAL_SERVICE, "lender", start, run};
const KrModuleService module_service{KR_MODULE_SERVICE, initialize};
const KrService* const provided[] = {&backend.service, &module_service.service};
const KrRequirement required[] = {require_objects(), require_internals(), require_runtime()};

}  // namespace

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "onlooker",
                                      .version = "1",
                                      .layout_id = KRAIT_LAYOUT_ID,
                                      .provided = provided,
                                      .provided_count = std::size(provided),
                                      .required = required,
                                      .required_count = std::size(required)};
