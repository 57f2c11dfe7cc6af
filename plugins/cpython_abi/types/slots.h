// A type's slots, by their numbers in typeslots.h, and how they meet Krait's special methods.
//
// A *wrapper* is a special method that calls an extension's slot. A *bounce* is a slot that calls
// one of Krait's special methods.
#pragma once

#include "bridge/excursion.h"

namespace krait::cpython {

inline constexpr int kSlotCount = Py_tp_token + 1;

// Null if the number is no slot's, or if the type lacks that table.
void** place_of_slot(const PyTypeObject* type, int slot);

inline void* slot_of(const PyTypeObject* type, int slot) {
  void** const place = place_of_slot(type, slot);
  return place != nullptr ? *place : nullptr;
}

// Adds a wrapper for each slot that the type has, before it inherits any. Names that its dict has
// already are left alone.
Status add_wrappers(Thread& thread, PyTypeObject* type, Type& owner);

// Fills in the slots of the twin of one of Krait's types.
void set_bounces(Type& type, PyTypeObject* twin);
// See ForeignHeap::note_special.
void update_bounces(Type& type, Value name);
// Whether the slot only leads to Krait.
bool is_bounce(int slot, const PyTypeObject* type);
// Whether it is the one that looks the method up in the object's own class.
bool is_dynamic_bounce(int slot, const PyTypeObject* type);

// The slots of built-in types that need only the C struct.
void set_quick_slots(PyTypeObject* type);

// The buffer protocol, in both directions.
int lend_krait_buffer(PyObject* object, Py_buffer* buffer, int request);
void return_krait_buffer(PyObject* object, Py_buffer* buffer);
void lend_c_buffers(Layout& layout);

}  // namespace krait::cpython
