// Writing the state down, for an exit.
#include "builder/builder.h"

namespace krait::jit {
namespace {

class Recorder {
 public:
  explicit Recorder(Builder& b) : b_(b) {
    frames_.clear();
    steps_.clear();
  }

  Snapshot* record() {
    for (const Frame& frame : b_.state.frames) {
      record_frame(frame);
    }
    for (const Doomed& doomed : b_.state.doomed) {
      record_entry({doomed.node, Hold::kOwned}, Destination::kRelease);
    }
    const Snapshot snapshot{b_.graph.copy<FrameRecord>(frames_), b_.graph.copy<Step>(steps_)};
    return b_.graph.copy<Snapshot>({&snapshot, 1}).data();
  }

 private:
  void record_frame(const Frame& frame) {
    const bool has_result = &frame == &b_.frame() && frame.waiting > Waiting::kRaising;
    const auto depth = static_cast<uint32_t>(frame.stack.size() - (has_result ? 1 : 0));
    frames_.push_back(
        {&frame.scope->code, frame.position, frame.resume, depth, frame.waiting, frame.is_pushed});
    if (frame.scope->caller != nullptr) {
      record_entry(frame.function, Destination::kFunction);
    }
    size_t slot = 0;
    for (const Entry& entry : frame.variables) {
      // A frame that is pushed by the exit starts with null variables.
      if (frame.is_pushed ? !entry.is_stored : !b_.fact(entry).is(Fact::kNull)) {
        record_entry(entry, Destination::kSlot, slot);
      }
      ++slot;
    }
    for (const Entry& entry : std::span(frame.stack).first(depth)) {
      if (!entry.is_stored) {
        record_entry(entry, Destination::kSlot, slot);
      }
      ++slot;
    }
    if (has_result) {
      record_entry(frame.stack.back(), Destination::kResult);
    }
  }

  void record_entry(const Entry& entry, Destination destination, size_t slot = 0) {
    for (const Entry& part : entry.parts) {
      record_entry(part, Destination::kPart);
    }
    const bool needs_retaining =
        entry.node != nullptr && entry.hold != Hold::kOwned && b_.is_counted(entry.node);
    steps_.push_back({entry.node, entry.unmade, static_cast<uint16_t>(entry.parts.size()),
                      needs_retaining, destination, static_cast<uint8_t>(frames_.size() - 1),
                      static_cast<uint16_t>(slot)});
  }

  Builder& b_;
  std::vector<FrameRecord>& frames_ = b_.attempt.recorded_frames;
  std::vector<Step>& steps_ = b_.attempt.recorded_steps;
};

}  // namespace

Snapshot* Builder::take_snapshot() {
  return is_reachable() ? Recorder(*this).record() : nullptr;
}

}  // namespace krait::jit
