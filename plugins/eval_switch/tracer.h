// Runs instructions for a traced thread, and reports what a debugger or a profiler wants to know.
#pragma once

#include <semantics/semantics.h>

namespace krait {

extern const KrBackend switch_backend;

struct Notes;

class Tracer {
 public:
  // `instruction` is the backend's current one, which `step_to` changes.
  Tracer(semantics::Activation& now, Instruction& instruction)
      : now_(now), instruction_(instruction) {}

  // Does the instruction at `position`, or the one that a trace function jumps to instead.
  semantics::Flow step_to(uint32_t position);

  // Reports the thread's exception, which a failing trace function replaces with its own.
  void note_exception(KrTraceEvent event);
  // The handler at `position` is about to get the exception, which is on the stack.
  void note_handler(uint32_t position);

 private:
  void go_to(uint32_t position);
  bool was_moved() const { return now_.frame.position != instruction_.position; }
  Notes& notes();
  bool starts_line(const Instruction& previous);
  bool is_unheard(KrTraceEvent event);
  Status report(KrTraceEvent event, Items values = {});
  Status deliver(KrTraceEvent event, Items values);
  void report_while_raising(KrTraceEvent event, Items values);
  Status report_stop_iteration(KrTraceEvent event, Value value);
  Status report_branch(bool is_taken, uint32_t destination);

  semantics::Flow execute();
  semantics::Flow execute_and_report();
  semantics::Flow call();
  semantics::Flow call_super();
  semantics::Flow advance_iterator();
  semantics::Flow end_send();
  semantics::Flow end_async_for();
  semantics::Flow report_outcome_of_branch(semantics::Flow flow);

  semantics::Activation& now_;
  Instruction& instruction_;
  Notes* notes_ = nullptr;
};

}  // namespace krait
