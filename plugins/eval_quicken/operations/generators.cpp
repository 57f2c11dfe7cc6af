// Generators and coroutines. A suspended one waits at its yield, just as a caller waits at a call,
// so resuming it and yielding from it are two switches of `frame` and `ip`.
#include "machine/frames.h"
#include "operations/containers.h"
#include "operations/meaning.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

struct ReturnAnyGenerator {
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

// All that the frame owns moves to the generator, so nothing is left to release.
struct ReturnGenerator {
  static constexpr const char* kName = "RETURN_GENERATOR";
  static constexpr Form kForms = kDiscard;
  using Otherwise = ReturnAnyGenerator;
  KR_OPERATION run(auto /*self*/) {
    Resumable* const generator = frame->flags == kCalledInline ? allocate() : nullptr;
    if (generator == nullptr) {
      return kDeclined;
    }
    wait_here(kForResult);
    generator->adopt(*frame);
    thread->frame_top = reinterpret_cast<KrValue*>(frame);
    ++thread->calls_left;
    switch_to_waiting(thread->frame = frame->caller);
    deliver_quickly(*generator);
    return kDone;
  }

  KR_ALWAYS_INLINE static Resumable* allocate() {
    const size_t size = current_code().frame_words * sizeof(Value);
    if ((frame->code->flags & KR_CODE_COROUTINE) != 0) {
      return thread->origin_depth == 0 ? allocate_quickly<Coroutine>(size) : nullptr;
    }
    return (frame->code->flags & KR_CODE_ASYNC_GENERATOR) == 0 ? allocate_quickly<Generator>(size)
                                                               : nullptr;
  }
};

// A coroutine that has not started is its own awaitable.
struct Await {
  static constexpr const char* kName = "GET_AWAITABLE";
  static constexpr Form kForms = 0;
  using Otherwise = CallMeaning<true>;
  KR_OPERATION run(auto self) {
    const Value value = self.a();
    return is_exactly<Coroutine>(value) && value.as<Resumable>().state == Resumable::kCreated
               ? self.finish(value)
               : kDeclined;
  }
};

struct Delegate {
  static constexpr const char* kName = "GET_YIELD_FROM_ITER";
  static constexpr Form kForms = 0;
  using Otherwise = CallMeaning<true>;
  KR_OPERATION run(auto self) {
    return is_exactly<Generator>(self.a()) ? self.finish(self.a()) : kDeclined;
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
  const KrFrame& own = generator.frame();
  return is_waiting && own.backend == &backend &&
         static_cast<const Code*>(own.code)->first_operation != nullptr && thread->calls_left > 0 &&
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

struct AnySend {
  static constexpr const char* kName = "SEND";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto self) {
    if (Send::run(self) == kDone) {
      return kDone;
    }
    if (!has_patience()) {
      return kDeclined;
    }
    const Value sent = slot(ip->result);
    bool has_finished = false;
    const Value result = send_value(calling_out(), self.a(), sent, &has_finished).leak();
    drop(sent);
    if (!result) {
      return self.fail();
    }
    self.store(result);
    jump_if(!has_finished);
    return kDone;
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
const Specialization kAwait = kSpecialization<Await>;
const Specialization kDelegate = kSpecialization<Delegate>;
const Specialization kAnySend = kSpecialization<AnySend>;
const Specialization kYield = kSpecialization<Yield>;
const Specialization kEndSend = kSpecialization<EndSend>;

Choice choose_generator_loop(Site& /*site*/) {
  return choose<NextInGenerator>();
}

Choice choose_send(Site& /*site*/) {
  return takes_sends(operand_a()) ? choose<Send>() : give_up("neither a generator nor a coroutine");
}

}  // namespace krait::quicken
