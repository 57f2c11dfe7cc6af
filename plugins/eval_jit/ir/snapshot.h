// How to put frames into portable form at one point of compiled code. A snapshot lists the frames,
// outermost first, and then steps that fill in what they lack. Whatever a frame in memory already
// holds is left out.
#pragma once

#include <layouts/callables.h>

#include <span>

namespace krait::jit {

struct Node;

// Where a frame stands. For one that is portable and names this backend, it is the `backend_word`.
enum class Waiting : uint8_t {
  kForNothing,  // it goes on at `resume`
  kRaising,     // the instruction has failed
  kForResult,   // the instruction's operands are gone, and the callee's result takes their place
  kForEffect,   // a store: its target is on the stack, and goes with the result
  kForInitializer,  // the instance is on the stack, and the result must be None
  kForOperator,     // both operands are on the stack, in case the result is NotImplemented
  kSuspended        // at a yield, or at the start of a generator
};

// An object that nothing has needed to see yet, and so is only its parts. Raw words are in
// brackets.
enum class Unmade : uint8_t {
  kNo,
  kTuple,          // the items
  kList,           // the items
  kDict,           // keys and values in turn; the keys are distinct strs
  kSlice,          // start, stop, step
  kRange,          // [start], [stop], [step]
  kRangeIterator,  // [next], [stop], [step]
  kListIterator,   // [index], the list
  kTupleIterator,  // [index], the tuple
  kEnumerate,      // [count], an unmade iterator, the class
  kZip             // unmade iterators, the class
};

struct FrameRecord {
  Code* code;
  uint32_t position;
  uint32_t resume;
  uint32_t depth;
  Waiting waiting;
  bool is_pushed;  // else it is an inlined call that has no frame yet

  bool operator==(const FrameRecord& other) const = default;
};

// What a step does with its value.
enum class Destination : uint8_t {
  kSlot,
  kFunction,
  kPart,     // of the next unmade object
  kRelease,  // once the frames are whole
  kResult    // that the innermost frame has been waiting for
};

struct Step {
  Node* value;  // null if the step makes an object of the last `part_count` parts
  Unmade unmade;
  uint16_t part_count;
  bool needs_retaining;
  Destination destination;
  uint8_t frame;
  uint16_t slot;
};

// Code that would need more in one snapshot is not compiled.
inline constexpr size_t kMostFrames = 8;
inline constexpr size_t kMostSteps = 200;

struct Snapshot {
  std::span<FrameRecord> frames;
  std::span<Step> steps;
};

}  // namespace krait::jit
