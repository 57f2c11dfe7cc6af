// Generators and coroutines. A suspended one waits at its yield, just as a caller waits at a call,
// so resuming it and yielding from it are two switches of `frame` and `ip`.
#include "machine/frames.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

struct ReturnGenerator {
  static constexpr const char* kName = "RETURN_GENERATOR";
  static constexpr Form kForms = kDiscard;
  KR_OPERATION run(auto self) {
    wait_here(kForResult);  // the generator's copy of the frame goes on from here
    const Value generator = make_generator(*thread, frame).leak();
    if (!generator) {
      return self.fail();
    }
    return_from_frame(generator);
    return kDone;
  }
};

struct Yield {
  static constexpr const char* kName = "YIELD_VALUE";
  static constexpr Form kForms = kConstantA | kOwnedA | kDiscard;
  KR_OPERATION run(auto self) {
    const Value value = self.take_a();
    wait_here(kForResult);
    frame->stack_depth = ip->result - frame->code->variable_count;
    if ((frame->flags & kCalledInline) == 0) {
      stop(KR_EVENT_YIELDED, value);
      return kDone;
    }
    Resumable::holding(*frame).suspend(*thread);
    switch_to_waiting(thread->frame);
    store_result(value);
    ip = ip->target;
    return kDone;
  }
};

// The general path has the errors for a generator that is running or has finished.
KR_ALWAYS_INLINE bool can_resume(Resumable& generator, Value sent) {
  const bool is_waiting = generator.state == Resumable::kSuspended ||
                          (generator.state == Resumable::kCreated && sent.is_none());
  return is_waiting && generator.frame().backend == &backend && thread->calls_left > 0 &&
         !is_interrupted(*thread);
}

KR_ALWAYS_INLINE Outcome resume(Resumable& generator, Value sent, Waiting reason) {
  wait_here(reason);
  generator.enter(*thread);
  switch_to_waiting(&generator.frame());
  frame->flags |= kCalledInline;
  store_result(sent);
  ++ip;
  return kDone;
}

struct NextInGenerator {
  static constexpr const char* kName = "FOR_ITER_GEN";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto self) {
    const Value generator = self.a();
    if (!is_exactly<Generator>(generator) || !can_resume(generator.as<Resumable>(), None)) {
      return kDeclined;
    }
    return resume(generator.as<Resumable>(), None, kForEffect);
  }
};

KR_ALWAYS_INLINE bool takes_sends(Value receiver) {
  return is_exactly<Generator>(receiver) || is_exactly<Coroutine>(receiver);
}

struct Send {
  static constexpr const char* kName = "SEND_GEN";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto self) {
    const Value receiver = self.a();
    const Value sent = slot(ip->result);
    if (!takes_sends(receiver) || !can_resume(receiver.as<Resumable>(), sent)) {
      return kDeclined;
    }
    return resume(receiver.as<Resumable>(), sent, kForResult);
  }
};

// [ receiver | result ] becomes [ result ].
struct EndSend {
  static constexpr const char* kName = "END_SEND";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    drop(self.a());
    return self.finish(slot(ip->a + 1));
  }
};

}  // namespace

const Specialization kReturnGenerator = kSpecialization<ReturnGenerator>;
const Specialization kYield = kSpecialization<Yield>;
const Specialization kEndSend = kSpecialization<EndSend>;

Choice choose_generator_loop(Site& /*site*/) {
  return choose<NextInGenerator>();
}

Choice choose_send(Site& /*site*/) {
  return takes_sends(operand_a()) ? choose<Send>() : give_up("neither a generator nor a coroutine");
}

}  // namespace krait::quicken
