// Generators and coroutines. A suspended one waits at its yield, just as a caller waits at a call,
// so resuming it and yielding from it are two switches of `frame` and `ip`.
#include "machine/frames.h"
#include "operations/meaning.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

struct ReturnAnyGenerator {
  KR_OPERATION run(auto& self) {
    wait_here(self, kForResult);  // the generator's copy of the frame goes on from here
    const Value generator = make_generator(*self.thread, self.frame).leak();
    if (!generator) {
      return self.fail();
    }
    self.aside(return_from_frame, generator);
    return kDone;
  }
};

// All that the frame owns moves to the generator, so nothing is left to release.
struct ReturnGenerator {
  static constexpr const char* kName = "RETURN_GENERATOR";
  static constexpr Form kForms = kDiscard;
  using Otherwise = ReturnAnyGenerator;
  KR_OPERATION run(auto& self) {
    Resumable* const generator = self.frame->flags == kCalledInline ? allocate(self) : nullptr;
    if (generator == nullptr) {
      return kDeclined;
    }
    wait_here(self, kForResult);
    generator->adopt(*self.frame);
    self.thread->frame_top = reinterpret_cast<KrValue*>(&*self.frame);
    ++self.thread->calls_left;
    self.thread->frame = self.frame->caller;
    switch_to_waiting(self, self.thread->frame);
    deliver_quickly(self, *generator);
    return kDone;
  }

  KR_ALWAYS_INLINE static Resumable* allocate(Machine& machine) {
    const size_t size = machine.code().frame_words * sizeof(Value);
    if ((machine.frame->code->flags & KR_CODE_COROUTINE) != 0) {
      return machine.thread->origin_depth == 0 ? allocate_quickly<Coroutine>(*machine.thread, size)
                                               : nullptr;
    }
    return (machine.frame->code->flags & KR_CODE_ASYNC_GENERATOR) == 0
               ? allocate_quickly<Generator>(*machine.thread, size)
               : nullptr;
  }
};

// A coroutine that has not started is its own awaitable.
struct Await {
  static constexpr const char* kName = "GET_AWAITABLE";
  static constexpr Form kForms = 0;
  using Otherwise = CallMeaning<true>;
  KR_OPERATION run(auto& self) {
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
  KR_OPERATION run(auto& self) {
    return is_exactly<Generator>(self.a()) ? self.finish(self.a()) : kDeclined;
  }
};

struct Yield {
  static constexpr const char* kName = "YIELD_VALUE";
  static constexpr Form kForms = kConstantA | kOwnedA | kDiscard;
  KR_OPERATION run(auto& self) {
    const Value value = self.take_a();
    wait_here(self, kForResult);
    self.frame->stack_depth = self.ip->result - self.frame->code->variable_count;
    if ((self.frame->flags & kCalledInline) == 0) {
      self.stop(KR_EVENT_YIELDED, value);
      return kDone;
    }
    Resumable::holding(*self.frame).suspend(*self.thread);
    switch_to_waiting(self, self.thread->frame);
    self.store_result(value);
    self.ip = self.ip->target();
    return kDone;
  }
};

// The general path has the errors for a generator that is running or has finished.
KR_ALWAYS_INLINE bool can_resume(Machine& machine, Resumable& generator, Value sent) {
  const bool is_waiting = generator.state == Resumable::kSuspended ||
                          (generator.state == Resumable::kCreated && sent.is_none());
  const KrFrame& own = generator.frame();
  const KrBackend* const owner = machine.frame->backend;
  return is_waiting && own.backend == owner && is_open_to(*own.code, owner) &&
         machine.thread->calls_left > 0 && !is_interrupted(*machine.thread);
}

KR_ALWAYS_INLINE Outcome resume(Machine& machine, Resumable& generator, Value sent,
                                Waiting reason) {
  wait_here(machine, reason);
  generator.enter(*machine.thread);
  switch_to_waiting(machine, &generator.frame());
  machine.frame->flags |= kCalledInline;
  machine.store_result(sent);
  ++machine.ip;
  return kDone;
}

struct NextInGenerator {
  static constexpr const char* kName = "FOR_ITER_GEN";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto& self) {
    const Value generator = self.a();
    if (!is_exactly<Generator>(generator) || !can_resume(self, generator.as<Resumable>(), None)) {
      return kDeclined;
    }
    return resume(self, generator.as<Resumable>(), None, kForEffect);
  }
};

KR_ALWAYS_INLINE bool takes_sends(Value receiver) {
  return is_exactly<Generator>(receiver) || is_exactly<Coroutine>(receiver);
}

struct Send {
  static constexpr const char* kName = "SEND_GEN";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto& self) {
    const Value receiver = self.a();
    const Value sent = self.slot(self.ip->result);
    if (!takes_sends(receiver) || !can_resume(self, receiver.as<Resumable>(), sent)) {
      return kDeclined;
    }
    return resume(self, receiver.as<Resumable>(), sent, kForResult);
  }
};

struct AnySend {
  static constexpr const char* kName = "SEND";
  static constexpr Form kForms = 0;
  using Cache = GeneralCache;
  KR_OPERATION run(auto& self, Cache& cache) {
    if (Send::run(self) == kDone) {
      return kDone;
    }
    if (!cache.has_patience()) {
      return kDeclined;
    }
    const Value sent = self.slot(self.ip->result);
    bool has_finished = false;
    const Value result = send_value(self.calling_out(), self.a(), sent, &has_finished).leak();
    self.drop(sent);
    if (!result) {
      return self.fail();
    }
    self.store(result);
    self.jump_if(!has_finished);
    return kDone;
  }
};

// [ receiver | result ] becomes [ result ].
struct EndSend {
  static constexpr const char* kName = "END_SEND";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto& self) {
    self.drop(self.a());
    return self.finish(self.slot(self.ip->a + 1));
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

Choice choose_send(Machine& machine, Site& /*site*/) {
  return takes_sends(machine.operand_a())
             ? choose<Send>()
             : give_up("only generators and coroutines are resumed on a quick path");
}

}  // namespace krait::quicken
