#include "machine/tracing.h"

#include <layouts/listeners.h>
#include <semantics/tracer.h>

#include "machine/frames.h"
#include "machine/hand_over.h"
#include "settings.h"

namespace krait::quicken {
namespace {

using semantics::Activation;
using semantics::Flow;
using semantics::Tracer;

// The fallback reports single instructions, and takes a frame to the next loop's header when it is
// to go back to the plain translation or to another backend.
KR_ALWAYS_INLINE bool must_leave(const Thread& thread, Translation& translation) {
  if (std::exchange(translation.listened_in, thread.trace_epoch) != thread.trace_epoch) {
    translation.listened = listeners_service->events_for(*translation.code);
  }
  return !thread.is_traced || (translation.listened & semantics::only(KR_TRACE_INSTRUCTION)) != 0 ||
         !is_welcome(translation);
}

// `previous` is null if any line that starts there has been reported.
void leave_at(Machine& machine, const Activation& now, uint32_t position, Value previous = {}) {
  machine.frame->position = position;
  machine.frame->stack_depth = now.depth();
  lend_for_a_turn(machine, previous);
}

// Null if the frame cannot start there.
Operation* entry_after(Translation& translation, uint32_t position, Value previous) {
  const KrCode& code = *translation.code;
  const bool starts_line = previous && translation.notes->starts_line(
                                           decode_instruction(code.bytecode, previous.small_int()),
                                           decode_instruction(code.bytecode, position).position);
  return translation.entry_at(starts_line ? label_of_line(code, position) : position);
}

// One visit to a mark that is not silent. Nothing is deferred there, so the frame is portable.
class Visit {
 public:
  Visit(Machine& machine, Translation& translation, const MarkCache& mark)
      : machine_(machine),
        translation_(translation),
        instruction_{static_cast<KrOpcode>(mark.opcode), translation.site_of(*machine.ip).argument,
                     machine.ip->position},
        now_(machine.calling_out(), *machine.frame, size_t{translation.site_of(*machine.ip).depth}),
        tracer_(now_, instruction_, *translation.notes) {}

  void start_line() {
    if (machine_.thread->is_traced && !tracer_.report_line().ok()) {
      return fail();
    }
    return tracer_.was_moved() || is_leaving() ? leave_here() : pass_mark(machine_);
  }

  void announce() {
    if (!tracer_.announce().ok()) {
      return fail();
    }
    if (tracer_.was_moved()) {
      return leave_for(machine_.frame->position);
    }
    switch (instruction_.opcode) {
      case KR_RESUME:
        return go_on_to(instruction_.next());
      case KR_JUMP_FORWARD:
      case KR_JUMP_BACKWARD:
        return go_on_to(instruction_.target());
      default:
        return pass_mark(machine_);
    }
  }

  void end_branch(bool is_taken) {
    if (is_taken && instruction_.opcode == KR_FOR_ITER) {
      now_.top[-1] = None;  // for END_FOR, which here has no operation
    }
    if (machine_.thread->is_traced && !tracer_.report_outcome(is_taken).ok()) {
      return fail();
    }
    go_on_to(is_taken ? instruction_.target() : instruction_.next());
  }

  // Does the work of the next operation too, unless that would report nothing from inside.
  void stand_in() {
    if (is_call(instruction_.opcode) && semantics::is_python_function(now_.peek(popped_by(
                                            instruction_.opcode, instruction_.argument)))) {
      return announce();
    }
    ++machine_.ip;
    if (instruction_.opcode != KR_FOR_ITER || now_.peek().has_kind(KR_KIND_GENERATOR) ||
        class_of(now_.peek()).has(kHeapType)) {
      conclude(machine_, now_, tracer_.execute_and_report());
    }
  }

  void leave_here() { leave_at(machine_, now_, machine_.frame->position); }
  void leave_after() { leave_for(instruction_.next()); }

  static void pass_mark(Machine& machine) {
    machine.jump_if((machine.ip->form & kJumpIfTrue) != 0);
  }

 private:
  bool is_leaving() { return must_leave(*machine_.thread, translation_); }
  void fail() { follow(machine_, Flow::kRaise, now_.top); }
  void go_on_to(uint32_t position) {
    return is_leaving() ? leave_for(position) : pass_mark(machine_);
  }
  void leave_for(uint32_t position) {
    leave_at(machine_, now_, position, Value::from_small_int(instruction_.position));
  }

  Machine& machine_;
  Translation& translation_;
  Instruction instruction_;
  Activation now_;
  Tracer tracer_;
};

[[gnu::noinline]] void visit_mark(Machine& machine) {
  Translation& translation = machine.translation();
  auto& mark = machine.ip->cache<MarkCache>();
  const uint64_t epoch = machine.thread->trace_epoch;
  const bool is_leaving = must_leave(*machine.thread, translation);
  if (!is_leaving && (mark.events & translation.listened &
                      ~translation.notes->unheard_at(machine.ip->position, epoch)) == 0) {
    mark.silent_in = epoch;
    return Visit::pass_mark(machine);
  }
  Visit visit(machine, translation, mark);
  switch (mark.kind) {
    case Mark::kLine:
      return visit.start_line();
    case Mark::kBefore:
      return is_leaving ? visit.leave_here() : visit.announce();
    case Mark::kInstead:
      return is_leaving ? visit.leave_here() : visit.stand_in();
    case Mark::kAfter:
      return visit.leave_after();
    case Mark::kNotTaken:
    case Mark::kTaken:
      return visit.end_branch(mark.kind == Mark::kTaken);
  }
}

struct VisitMark {
  KR_OPERATION run(auto& self) {
    self.aside(visit_mark);
    return kDone;
  }
};

struct PassMark {
  static constexpr const char* kName = "MARK";
  static constexpr Form kForms = kJumpIfTrue;
  using Cache = MarkCache;
  using Otherwise = VisitMark;
  KR_OPERATION run(auto& self, const Cache& cache) {
    if (cache.silent_in != self.thread->trace_epoch) [[unlikely]] {
      return kDeclined;
    }
    self.jump_if(self.has(kJumpIfTrue));
    return kDone;
  }
};

// Null if the code is still too cold, or memory runs out.
Translation* translate_if_warm(Machine& machine) {
  Code& code = machine.code();
  if (is_cold(machine, code)) {
    code.add_heat();
    return nullptr;
  }
  try {
    Translation& translation = ensure_translation(code, traced_backend);
    translate(translation);
    return &translation;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

// Stops, if the frame is to go to another backend.
void enter_traced_or_pass_on(Machine& machine, Value previous) {
  const KrBackend* const chosen = chosen_backend(machine.code());
  Translation* translation = find_translation(machine.code(), traced_backend);
  if (chosen != &backend && machine.frame->backend != &backend &&
      (translation == nullptr || !has_standing_loan(*translation))) {
    return hand_to_chosen(machine, previous);
  }
  if (translation == nullptr || !translation->is_made) {
    translation = translate_if_warm(machine);
  }
  if (translation == nullptr) {
    machine.frame->backend_word = std::max<uint32_t>(settings.warm_up, 2);
    return lend(machine, previous);
  }
  translation->loan = {chosen != &backend ? chosen : nullptr};
  open_if_possible(*translation);
  machine.ip = entry_after(*translation, machine.frame->position, previous);
  if (machine.ip == nullptr || must_leave(*machine.thread, *translation)) {
    lend_for_a_turn(machine, previous);
  }
}

}  // namespace

const Specialization kMark = kSpecialization<PassMark>;

void start_traced(Machine& machine, Value previous) {
  const bool is_new = machine.frame->position == 0;
  if (is_new && is_open_to(machine.code(), &traced_backend)) {
    machine.ip = first_operation(machine.code());
  } else {
    enter_traced_or_pass_on(machine, previous);
  }
  if (machine.ip == &halt) {
    return;
  }
  machine.frame->backend = &traced_backend;
  // The start has to be reported before an interrupt is served, which is the fallback's order.
  if (is_new && is_interrupted(*machine.thread)) [[unlikely]] {
    lend_for_a_turn(machine, previous);
  }
}

bool catch_traced(Machine& machine, uint32_t depth, bool is_new) {
  Translation& translation = machine.translation();
  Activation now(*machine.thread, *machine.frame, depth);
  Instruction raiser = decode_instruction(machine.code().bytecode, machine.ip->position);
  Tracer tracer(now, raiser, *translation.notes);
  if (machine.thread->is_traced) {
    tracer.note_exception(is_new ? KR_TRACE_RAISE : KR_TRACE_RERAISE);
  }
  const std::optional<uint32_t> handler = semantics::unwind(now, raiser.position);
  if (machine.thread->is_traced) {
    handler ? tracer.note_handler(*handler) : tracer.note_exception(KR_TRACE_UNWIND);
  }
  if (!handler) {
    return false;
  }
  const Value previous = Value::from_small_int(raiser.position);
  machine.ip = entry_after(translation, *handler, previous);
  if (machine.ip == nullptr || must_leave(*machine.thread, translation)) {
    leave_at(machine, now, *handler, previous);
  }
  return true;
}

void report_if_thrown(Machine& machine) {
  const Site& site = machine.site();
  if (machine.thread->is_traced &&
      (site.opcode == KR_YIELD_VALUE || site.opcode == KR_RETURN_GENERATOR)) {
    Activation now(machine.calling_out(), *machine.frame, size_t{site.floor});
    Instruction suspended{site.opcode, site.argument, machine.ip->position};
    Tracer(now, suspended, *machine.translation().notes).note_exception(KR_TRACE_THROW);
  }
}

}  // namespace krait::quicken
