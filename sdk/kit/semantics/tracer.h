// What each instruction of a traced thread reports to a debugger or a profiler, written once for
// every backend.
#pragma once

#include <semantics/semantics.h>
#include <semantics/trace_notes.h>

namespace krait::semantics {

// A function, or a method of one. The end of its call is for its own frame to report.
bool is_python_function(Value value);

// The frame is in portable form, and its `position` is that of the instruction.
class Tracer {
 public:
  // `instruction` is the backend's current one, which `step_to` changes.
  Tracer(Activation& now, Instruction& instruction, TraceNotes& notes)
      : now_(now), instruction_(instruction), notes_(notes) {}

  // Does the instruction at `position`, or the one that a trace function jumps to instead.
  Flow step_to(uint32_t position);

  // Reports the thread's exception, which a failing trace function replaces with its own.
  void note_exception(KrTraceEvent event);
  // The handler at `position` is about to get the exception, which is on the stack.
  void note_handler(uint32_t position);

  // ---- The parts of a step, for a backend that does most instructions in its own way ----

  Status report_line();
  // Before a RESUME, a return, a yield, a jump or a call.
  Status announce();
  // After a conditional jump or a FOR_ITER.
  Status report_outcome(bool is_taken);
  // Does the instruction, with any reports that have to come from inside it.
  Flow execute_and_report();
  // Whether a trace function has sent the frame to another line.
  bool was_moved() const { return now_.frame.position != instruction_.position; }

 private:
  struct Call {
    Ref callable;
    Ref first;  // argument, or Absent
  };

  void go_to(uint32_t position);
  bool is_unheard(KrTraceEvent event) const;
  Status report(KrTraceEvent event, Items values = {});
  Status deliver(KrTraceEvent event, Items values);
  void report_while_raising(KrTraceEvent event, Items values);
  Status report_stop_iteration(KrTraceEvent event, Value value);
  Status report_branch(bool is_taken, uint32_t destination);
  Flow report_outcome_of_branch(Flow flow);
  Call coming_call() const;

  Flow execute();
  Flow finish_step();
  Flow call();
  Flow call_super();
  Flow advance_iterator();
  Flow end_send();
  Flow end_async_for();

  Activation& now_;
  Instruction& instruction_;
  TraceNotes& notes_;
};

}  // namespace krait::semantics
