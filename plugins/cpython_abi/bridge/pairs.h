// An object that has crossed is a pair of a Krait half and a C half, which die together.
//
// One half holds a count on the other. When the holder's own count reaches zero while the other is
// still in use, they change roles. So a pointer that C has borrowed lasts as long as the object.
#pragma once

#include "bridge/records.h"
#include "bridge/twin_table.h"

namespace krait::cpython {

// For tests: how many pairs there are, and how many aliases.
inline size_t pair_count = 0;

KR_ALWAYS_INLINE PyObject*& twin_field(KrObject& object, uint32_t offset) {
  return *reinterpret_cast<PyObject**>(reinterpret_cast<char*>(&object) + offset);
}

// The object has kPaired.
KR_ALWAYS_INLINE PyObject* twin_of(KrObject& object) {
  if (const uint32_t offset = heap_type_of(object).twin_offset) {
    return twin_field(object, offset);
  }
  return Value(object).is_type() ? static_cast<PyObject*>(Value(object).as<Type>().twin)
                                 : twin_table.find(object);
}

inline bool is_paired(Value value) {
  return value.is_heap() && (value.object()->flags & kPaired) != 0;
}

// Null if the C object has no Krait half.
inline Value known_value_of(PyObject* object) {
  const Record* const record = find_record(object);
  return record != nullptr && !record->has(kHasStandIn) ? record->twin : Value();
}

enum class Holder : uint8_t { kKrait, kC };

// Makes a pair, which takes over one count on the half that is not the holder. Neither has a twin
// yet, though the C half may have a stand-in. It may throw std::bad_alloc.
void join(KrObject& value, PyObject* object, Holder holder);
// The second half of that, once the Krait half can find its twin, for two that need no care.
KR_ALWAYS_INLINE void note_joined(KrObject& value, Record& record, Holder holder) {
  value.flags |= kPaired;
  record.twin = value;
  record.flags |= holder == Holder::kC ? kOwnsTwin : 0;
  ++pair_count;
}
// All of it, for an exact str, dict or tuple, and a C half that is not among the unpaired objects.
KR_ALWAYS_INLINE void join_builtin(KrObject& value, PyObject* object, Record& record,
                                   Holder holder) {
  twin_table.add(value, object);
  note_joined(value, record, holder);
}
// Undoes that, and returns the Krait half. The count between them is left to the caller.
Value separate(PyObject* object, Record& record);
// For an object that Krait has just stored, since some extensions then drop their reference with
// no test for zero. False if it is no pair.
bool let_krait_hold(PyObject* object);
// The opposite, for a Krait half that has lost its last count while C uses the other.
void hand_over(KrObject& value, PyObject* object);
// The number of references to an object, from both sides.
size_t count_references(PyObject* object);

// The object model's calls: see ForeignHeap.
bool take_over(KrObject& value);
void part_from(KrObject& value);
bool try_to_part_from(KrObject& value);

Status define_stand_ins(Thread& thread);
void give_stand_ins();
void traverse_twin(KrObject& value, Visitor& visit);
void clear_twin(KrObject& value);

// From then on, nothing is freed.
inline bool has_shut_down = false;

}  // namespace krait::cpython
