// RETURN_VALUE, to a caller or a resumer that waits inside the backend.
#include "machine/frames.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

// The end of a generator, or of a frame that something else knows of.
struct ReturnGenerally {
  KR_OPERATION run(auto& self) {
    const Value result = self.take_a();
    if (self.frame->flags != (kCalledInline | kInGenerator)) {
      self.aside(return_from_frame, result);
      return kDone;
    }
    KrFrame& ended = *self.frame;
    Resumable& generator = Resumable::holding(ended);
    generator.suspend(*self.thread);
    generator.state = Resumable::kFinished;
    switch_to_waiting(self, self.thread->frame);
    for (size_t i = ended.code->variable_count; i-- > 0;) {
      self.drop_if_any(ended.slots[i]);
    }
    self.drop(ended.function);
    self.overwrite(generator.handled.exception, Value());
    deliver_quickly(self, result);
    return kDone;
  }
};

// With a `kVariables` of zero, the code says how many there are.
template <size_t kVariables>
struct Return {
  static constexpr const char* kName = "RETURN_VALUE";
  static constexpr Form kForms = kConstantA | kOwnedA;
  using Otherwise = ReturnGenerally;
  KR_OPERATION run(auto& self) {
    if (self.frame->flags != kCalledInline) [[unlikely]] {
      return kDeclined;
    }
    const Value result = self.has(kConstantA | kOwnedA)
                             ? self.take_a()
                             : std::exchange(self.slot(self.ip->a), Value());
    KrFrame& ended = *self.frame;
    switch_to_waiting(self, ended.caller);
    self.thread->frame = self.frame;
    ++self.thread->calls_left;
    const size_t count = kVariables != 0 ? kVariables : ended.code->variable_count;
#pragma GCC unroll 4
    for (size_t left = count; left != 0; --left) {
      self.drop_if_any(ended.slots[left - 1]);
    }
    self.drop(ended.function);
    // Finalizers push frames of their own, so this one's memory is given up last.
    self.thread->frame_top = reinterpret_cast<KrValue*>(&ended);
    deliver_quickly(self, result);
    return kDone;
  }
};

}  // namespace

const Specialization& return_from(const KrCode& code) {
  static constexpr const Specialization* kByVariables[] = {
      &kSpecialization<Return<0>>, &kSpecialization<Return<1>>, &kSpecialization<Return<2>>,
      &kSpecialization<Return<3>>, &kSpecialization<Return<4>>};
  return *kByVariables[code.variable_count < std::size(kByVariables) ? code.variable_count : 0];
}

}  // namespace krait::quicken
