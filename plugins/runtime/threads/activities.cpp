// Putting a chain of calls aside. Whatever a call changes in the thread and restores as it returns
// must be swapped here, since the calls of different chains do not nest.
#include "threads/activities.h"

#include "backends/backends.h"
#include "import/import.h"
#include "threads/threads.h"
#include "tracing/tracing.h"

namespace krait {
namespace {

struct WholeActivity final : Activity {
  ~WholeActivity() override { replace(outermost_handled.exception, {}); }

  KrValue* frame_top = nullptr;
  KrValue* frame_limit = nullptr;
  FrameChunk* chunk = nullptr;
  KrHandledException outermost_handled{};  // unused by the thread's first activity
  KrHandledException* handled = &outermost_handled;
  std::vector<Value> in_repr;
  std::vector<Adoption> adoptions;
  ImportTimer* timer = nullptr;
  void* foreign_state = nullptr;
  uint32_t destruction_depth = 0;
  uint32_t unfinished_writes = 0;
  bool is_in_tracer = false;

  // These are as of when it was put aside.
  int32_t depth = 0;  // since the recursion limit may change meanwhile
  uint64_t backend_changes = 0;
};

void exchange_activities(Thread& given, Activity& old_activity, Activity& new_activity) {
  PythonThread& thread = python_thread(given);
  auto& leaving = static_cast<WholeActivity&>(old_activity);
  auto& arriving = static_cast<WholeActivity&>(new_activity);
  const auto pass = [&]<class Field>(Field& present, auto member) {
    leaving.*member = std::exchange(present, std::exchange(arriving.*member, Field()));
  };
  pass(thread.frame, &Activity::frame);
  pass(thread.stack_limit, &Activity::stack_limit);
  pass(thread.context, &Activity::context);
  pass(thread.frame_top, &WholeActivity::frame_top);
  pass(thread.frame_limit, &WholeActivity::frame_limit);
  pass(thread.chunk, &WholeActivity::chunk);
  pass(thread.handled, &WholeActivity::handled);
  pass(thread.in_repr, &WholeActivity::in_repr);
  pass(thread.adoptions, &WholeActivity::adoptions);
  pass(thread.foreign_state, &WholeActivity::foreign_state);
  pass(thread.unfinished_writes, &WholeActivity::unfinished_writes);
  pass(thread.is_in_tracer, &WholeActivity::is_in_tracer);
  pass(ImportTimer::innermost, &WholeActivity::timer);
  pass(world().destruction_depth, &WholeActivity::destruction_depth);
  leaving.depth = threads.recursion_limit - thread.calls_left;
  thread.calls_left = threads.recursion_limit - arriving.depth;

  // Backends are told of a change only for the frames that are on a thread at the time.
  leaving.backend_changes = count_backend_changes();
  thread.is_traced = false;
  update_tracing(thread);
  if (arriving.backend_changes != leaving.backend_changes) {
    have_backends_reconsider(thread);
  }
}

}  // namespace

const ActivitiesService activities_table{
    .service = KR_ACTIVITIES_SERVICE,
    .make = []() -> Activity* { return new (std::nothrow) WholeActivity; },
    .exchange = exchange_activities,
    .context_of = [](Thread& thread) -> Ref& { return python_thread(thread).context; },
    .is_context = is_context,
    .keeper_of = [](Thread& thread) -> Ref& { return python_thread(thread).keeper; }};

}  // namespace krait
