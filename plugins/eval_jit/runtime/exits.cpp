#include "runtime/exits.h"

#include <krait/instructions.h>

#include "runtime/making.h"
#include "tiers/lessons.h"

namespace krait::jit {
namespace {

// An exit has only so many steps, so rebuilding needs no memory for itself.
template <class T>
class Bounded {
 public:
  Bounded() {}  // which leaves the items unwritten

  void push(T item) { items_[count_++] = item; }
  std::span<T> all() { return {items_, count_}; }
  std::span<T> pop(size_t count) { return {items_ + (count_ -= count), count}; }

 private:
  union {
    T items_[kMostSteps];
  };
  size_t count_ = 0;
};

class Rebuilder {
 public:
  Rebuilder(ThreadState& thread, Version& version, uint32_t exit, const uint64_t* registers,
            const uint64_t* stack)
      : thread_(thread),
        version_(version),
        exit_(version.tables.exits[exit]),
        records_(version.tables.frames_of(exit_)),
        registers_(registers),
        stack_(stack) {}

  // It runs no other code, and releases nothing.
  void rebuild() {
    Ref pending = take_exception(thread_);
    find_frames();
    for (const PlacedStep& step : version_.tables.steps_of(exit_)) {
      put(step, step.source == PlacedStep::kUnmade ? make(step) : read(step));
    }
    restore_exception(thread_, std::move(pending));
  }

  Outcome finish() {
    learn_from_exit(version_, exit_);
    for (const Value value : releases_.all()) {
      kr_release(value);
    }
    const FrameRecord& record = records_.back();
    if (lacks_memory_ || record.waiting == Waiting::kRaising) {
      kr_release(result_);
      if (lacks_memory_) {
        no_memory(thread_);
      }
      return {Value(), Outcome::kWaits};
    }
    if (record.waiting != Waiting::kForNothing) {
      return {result_, Outcome::kWaits};
    }
    thread_.frame->position = record.resume;
    const bool has_ended =
        decode_instruction(record.code->bytecode, record.resume).position != record.position;
    return {has_ended ? Value::from_small_int(record.position) : Value(),
            exit_.reason == Reason::kNoRoom ? Outcome::kLacksRoom : Outcome::kLeft};
  }

 private:
  void find_frames() {
    const size_t pushed = std::ranges::count(records_, true, &FrameRecord::is_pushed);
    KrFrame* frame = thread_.frame;
    for (size_t i = pushed; i-- > 0; frame = frame->caller) {
      frames_[i] = frame;
    }
    for (size_t i = 0; i < records_.size(); ++i) {
      const FrameRecord& record = records_[i];
      frames_[i] = i < pushed ? frames_[i] : push_blank_frame(*record.code);
      frames_[i]->position = record.position;
      frames_[i]->stack_depth = record.depth;
      frames_[i]->backend_word = static_cast<uint32_t>(record.waiting);
    }
  }

  // The entry has checked that there is room.
  KrFrame* push_blank_frame(Code& code) {
    KrFrame* const frame = new (thread_.frame_top)
        KrFrame{.caller = thread_.frame, .backend = &backend, .code = &code};
    std::fill_n(frame->slots, code.variable_count, Value());
    thread_.frame_top += code.frame_words;
    thread_.frame = frame;
    --thread_.calls_left;
    return frame;
  }

  Value read(const PlacedStep& step) {
    const uint64_t bits = step.source == PlacedStep::kRegister ? registers_[step.index]
                          : step.source == PlacedStep::kSpillSlot
                              ? stack_[step.index]
                              : version_.tables.constants[step.index];
    if (step.is_float) {
      return box(step, std::bit_cast<double>(bits));
    }
    const Value value = Value::from_bits(bits);
    kr_retain(step.needs_retaining ? value : None);
    return value;
  }

  // One float is one object, however many entries have it.
  Value box(const PlacedStep& step, double number) {
    if (KrValue immediate; kr_float_to_immediate(number, &immediate)) {
      return immediate;
    }
    for (const Box& box : boxes_.all()) {
      if (box.step->source == step.source && box.step->index == step.index) {
        return Ref(box.value).leak();
      }
    }
    const Value boxed = or_none(make_boxed_float(thread_, number));
    boxes_.push({&step, boxed});
    return boxed;
  }

  Value make(const PlacedStep& step) {
    const std::span<Value> parts = parts_.pop(step.index);
    const Value object =
        lacks_memory_ ? Value() : make_of_parts(thread_, parts.data(), parts.size(), step.unmade);
    for (const Value part :
         object ? Items() : counted_parts({parts.data(), parts.size()}, step.unmade)) {
      releases_.push(part);
    }
    return or_none(object);
  }

  // What cannot be made is None, and the frame then raises MemoryError.
  Value or_none(Value made) {
    lacks_memory_ |= !made;
    return made ? made : None;
  }

  void put(const PlacedStep& step, Value value) {
    KrFrame& frame = *frames_[step.frame];
    switch (step.destination) {
      case Destination::kSlot:
        frame.slots[step.slot] = value;
        return;
      case Destination::kFunction:
        frame.function = value;
        frame.globals = value.as<Function>().globals;
        return;
      case Destination::kPart:
        return parts_.push(value);
      case Destination::kRelease:
        return releases_.push(value);
      case Destination::kResult:
        result_ = value;
        return;
    }
  }

  struct Box {
    const PlacedStep* step;
    Value value;
  };

  ThreadState& thread_;
  Version& version_;
  Exit& exit_;
  const std::span<const FrameRecord> records_;
  const uint64_t* const registers_;
  const uint64_t* const stack_;
  KrFrame* frames_[kMostFrames];
  Bounded<Value> parts_;
  Bounded<Value> releases_;
  Bounded<Box> boxes_;
  Value result_;
  bool lacks_memory_ = false;
};

// Most deaths need no rebuilding, so nothing is made for that until one does.
class Listener final : public DestructionListener {
 public:
  Listener(ThreadState& thread, uint32_t exit, const uint64_t* stack, const void* address)
      : thread_(thread), exit_(exit), stack_(stack), address_(address) {}

  void prepare_for_other_code() noexcept override {
    rebuilder_.emplace(thread_, *find_version(address_), exit_, nullptr, stack_).rebuild();
  }

  bool has_rebuilt() const { return rebuilder_.has_value(); }

  [[gnu::noinline]] Outcome finish() {
    if (!has_rebuilt()) {
      if (!find_version(address_)->is_discarded) {
        return {Value(), Outcome::kEnded};
      }
      prepare_for_other_code();
    }
    return rebuilder_->finish();
  }

 private:
  ThreadState& thread_;
  const uint32_t exit_;
  const uint64_t* const stack_;
  const void* const address_;
  std::optional<Rebuilder> rebuilder_;
};

}  // namespace

Outcome leave(ThreadState& thread, uint32_t exit, const uint64_t* registers, const uint64_t* stack,
              const void* address) {
  Rebuilder rebuilder(thread, *find_version(address), exit, registers, stack);
  rebuilder.rebuild();
  return rebuilder.finish();
}

// A function or a dict that dies may discard code, with no other code running.
Outcome destroy_unprepared(ThreadState& thread, uint32_t exit, KrObject& object,
                           const uint64_t* stack) {
  Listener listener(thread, exit, stack, __builtin_return_address(0));
  const uint64_t discards = discard_count;
  World& shared = world();
  shared.destruction_listener = &listener;
  object.type->destroy(&object);
  shared.destruction_listener = nullptr;
  if (listener.has_rebuilt() || discard_count != discards) [[unlikely]] {
    return listener.finish();
  }
  return {Value(), Outcome::kEnded};
}

}  // namespace krait::jit
