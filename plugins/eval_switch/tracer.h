// Runs instructions for a traced thread, and reports what a debugger or a profiler wants to know.
#pragma once

#include <semantics/semantics.h>

namespace krait {

extern const KrBackend switch_backend;

class Tracer {
 public:
  // `instruction` is the backend's current one, which `step_to` changes.
  Tracer(semantics::Activation& now, Instruction& instruction)
      : now_(now), instruction_(instruction) {}

  // Does the instruction at `position`, or the one that a trace function jumps to instead.
  semantics::Flow step_to(uint32_t position);

  // These report the thread's exception, which a failing trace function replaces with its own.
  void note_throw();  // into a suspended generator
  void note_exception();
  void note_unwinding();

 private:
  void go_to(uint32_t position);
  bool starts_line(const struct Lines& lines, const Instruction& previous) const;
  Status report(KrTraceEvent event, Value value = None);
  void report_while_raising(KrTraceEvent event, Value value);
  Status report_stop_iteration(Value value);
  semantics::Flow execute();
  semantics::Flow call();

  semantics::Activation& now_;
  Instruction& instruction_;
};

}  // namespace krait
