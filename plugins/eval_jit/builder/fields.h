// The words of the object model that compiled code reads and writes.
#pragma once

#include <layouts/internals.h>

#include <cstddef>

namespace krait::jit {

// Sets of places in memory. A value that has been loaded is reused until its region is written.
using Regions = uint64_t;
inline constexpr Regions kFixed = 0;
inline constexpr Regions kHeaders = 1 << 0;  // kinds, flags and keys, which only other code changes
inline constexpr Regions kListShapes = 1 << 1;
inline constexpr Regions kListItems = 1 << 2;
inline constexpr Regions kDictValues = 1 << 3;
inline constexpr Regions kOrders = 1 << 4;    // of inline values
inline constexpr Regions kUnshared = 1 << 5;  // each load is made anew
inline constexpr Regions kEverything = ~Regions{0};
// A release that is merely prepared for other code writes all but this.
inline constexpr Regions kByCallsAlone = kUnshared;

// Objects of different classes can alias no more than words at different offsets do.
constexpr Regions region_at(size_t offset) {
  constexpr size_t kFirst = 6;
  return Regions{1} << (kFirst + offset / sizeof(Value) % (64 - kFirst));
}

struct Field {
  int32_t offset;
  uint8_t width;
  Regions region;
};

constexpr Field word_at(size_t offset, Regions region) {
  return {static_cast<int32_t>(offset), sizeof(Value), region};
}
constexpr Field changing_word_at(size_t offset) {
  return word_at(offset, region_at(offset));
}

namespace field {

#define KR_FIELD(name, owner, member, region)              \
  inline constexpr Field name {                            \
    offsetof(owner, member), sizeof(owner::member), region \
  }
#define KR_CHANGING_FIELD(name, owner, member) \
  KR_FIELD(name, owner, member, region_at(offsetof(owner, member)))

KR_FIELD(kKind, KrObject, kind, kHeaders);
KR_FIELD(kFlags, KrObject, flags, kHeaders);
KR_FIELD(kInlineCapacity, KrObject, inline_capacity, kHeaders);
KR_FIELD(kClass, KrObject, type, kHeaders);

KR_FIELD(kListSlots, List, slots, kListShapes);
KR_FIELD(kListSize, List, size, kListShapes);
KR_FIELD(kListCapacity, List, capacity, kListShapes);
KR_FIELD(kListAbsence, List, absence, kHeaders);
KR_FIELD(kTupleSize, Tuple, size, kFixed);
KR_FIELD(kStrLength, Str, length, kFixed);
KR_FIELD(kStrWidth, Str, width, kFixed);
KR_FIELD(kBytesSize, Bytes, size, kFixed);
KR_FIELD(kDictSize, Dict, size, kHeaders);
KR_FIELD(kDictUsed, Dict, used, kHeaders);
KR_FIELD(kDictEntries, Dict, entries, kHeaders);
KR_FIELD(kRangeStart, Range, start, kFixed);
KR_FIELD(kRangeStop, Range, stop, kFixed);
KR_FIELD(kRangeStep, Range, step, kFixed);
KR_CHANGING_FIELD(kIteratorSequence, SequenceIterator, sequence);
KR_CHANGING_FIELD(kIteratorIndex, SequenceIterator, index);
KR_CHANGING_FIELD(kIteratorNext, RangeIterator, next);
KR_FIELD(kIteratorStep, RangeIterator, step, kFixed);
KR_CHANGING_FIELD(kIteratorRemaining, RangeIterator, remaining);
KR_CHANGING_FIELD(kCellValue, KrCell, value);

KR_FIELD(kFunctionCode, Function, code, kHeaders);
KR_FIELD(kFunctionGlobals, Function, globals, kFixed);
KR_FIELD(kFunctionBuiltins, Function, builtins, kFixed);
KR_FIELD(kFunctionClosure, Function, closure, kHeaders);
KR_FIELD(kMethodFunction, KrMethod, function, kFixed);
KR_FIELD(kMethodSelf, KrMethod, self, kFixed);
KR_FIELD(kNativeOfFunction, NativeFunction, native, kFixed);
KR_FIELD(kSelfOfFunction, NativeFunction, self, kHeaders);
KR_FIELD(kNativeOfMethod, NativeMethod, native, kFixed);
KR_FIELD(kWrappedFunction, FunctionWrapper, function, kHeaders);
KR_FIELD(kGetter, Property, getter, kHeaders);
KR_FIELD(kSetter, Property, setter, kHeaders);
KR_FIELD(kResumableState, Resumable, state, kHeaders);

KR_FIELD(kCaller, KrFrame, caller, kUnshared);
KR_FIELD(kBackend, KrFrame, backend, kUnshared);
KR_FIELD(kBackendState, KrFrame, backend_state, kUnshared);
KR_FIELD(kBackendWord, KrFrame, backend_word, kUnshared);
KR_FIELD(kFrameFunction, KrFrame, function, kFixed);
KR_FIELD(kFrameCode, KrFrame, code, kFixed);
KR_FIELD(kFrameGlobals, KrFrame, globals, kFixed);
KR_FIELD(kFrameLocals, KrFrame, locals, kFixed);
KR_FIELD(kFrameObject, KrFrame, object, kUnshared);
KR_FIELD(kFrameFlags, KrFrame, flags, kUnshared);
KR_FIELD(kPosition, KrFrame, position, kUnshared);
KR_FIELD(kStackDepth, KrFrame, stack_depth, kUnshared);

KR_FIELD(kInnermostFrame, ThreadState, frame, kUnshared);
KR_FIELD(kInterrupts, ThreadState, interrupts, kUnshared);
KR_FIELD(kStackLimit, ThreadState, stack_limit, kUnshared);
KR_FIELD(kCallsLeft, ThreadState, calls_left, kUnshared);
KR_FIELD(kFrameTop, ThreadState, frame_top, kUnshared);
KR_FIELD(kFrameLimit, ThreadState, frame_limit, kUnshared);

#undef KR_FIELD
#undef KR_CHANGING_FIELD

constexpr Field slot(size_t index) {
  return word_at(offsetof(KrFrame, slots) + index * sizeof(Value), kUnshared);
}
constexpr Field tuple_item(size_t index) {
  return word_at(sizeof(Tuple) + index * sizeof(Value), kFixed);
}
constexpr Field scratch_word(size_t index) {
  return word_at(index * sizeof(Value), kUnshared);
}

}  // namespace field
}  // namespace krait::jit
