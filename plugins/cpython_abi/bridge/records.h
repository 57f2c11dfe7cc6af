// What the bridge knows of a C object. A small object's record precedes it in its block. Large and
// static objects, and those that an extension allocates itself, have theirs in a table.
#pragma once

#include "bridge/python.h"

namespace krait::cpython {

enum RecordFlag : uint8_t {
  kIsTracked = 1 << 0,
  kIsFinalized = 1 << 1,
  kOwnsTwin = 1 << 2,  // it holds the pair's one count, on the Krait half
  kIsAlias = 1 << 3,   // `twin` is a shared str or the like that has another twin: they are no pair
  kHasStandIn = 1 << 4,  // `twin` only stands for it in the collector
  kNeedsCare = 1 << 5    // `value_of` must do more than read `twin`
};

struct Record {
  static constexpr uint32_t kNowhere = UINT32_MAX;

  Value twin;
  uint32_t place = kNowhere;  // in `unpaired_objects`
  uint8_t size_class = 0;
  uint8_t flags = 0;

  bool has(unsigned flag) const { return (flags & flag) != 0; }
};

static_assert(sizeof(Record) == alignof(std::max_align_t));

Record* find_outside_record(const void* object);

// For an object in an arena.
KR_ALWAYS_INLINE Record& record_before(const void* object) {
  return const_cast<Record*>(static_cast<const Record*>(object))[-1];
}

// Null if it has none.
KR_ALWAYS_INLINE Record* find_record(const void* object) {
  if (world().arenas.has(object)) [[likely]] {
    return &record_before(object);
  }
  return find_outside_record(object);
}

Record& add_outside_record(const void* object);
void remove_outside_record(const void* object, const Record& record);

// It may throw std::bad_alloc.
KR_ALWAYS_INLINE Record& record_of(const void* object) {
  Record* const known = find_record(object);
  return known != nullptr ? *known : add_outside_record(object);
}

// For a record that may have come to say nothing. It must not be used afterwards.
KR_ALWAYS_INLINE void tidy_record(const void* object, const Record& record) {
  if (record.size_class == 0 && record.flags == 0 && !record.twin) [[unlikely]] {
    remove_outside_record(object, record);
  }
}

// The memory holds a new object, or none, whatever it held before.
void forget_any_object(void* object);
KR_ALWAYS_INLINE void forget_object(void* object) {
  if (!world().arenas.has(object) || record_before(object).twin ||
      record_before(object).flags != 0) {
    forget_any_object(object);
  }
}

// Null, with no exception, on failure.
KR_ALWAYS_INLINE void* allocate_object(size_t size) {
  const size_t total = sizeof(Record) + size;
  const uint8_t size_class = size < PY_SSIZE_T_MAX ? size_class_of(total) : 0;
  if (size_class == 0) [[unlikely]] {
    return PyMem_Malloc(size);
  }
  void* block = take_cached_block(total);
  if (block == nullptr && (block = allocate_memory(round_up_to_step(total))) == nullptr) {
    return nullptr;
  }
  return new (block) Record{.size_class = size_class} + 1;
}

// For a small object that the bridge has allocated itself, and that is untracked and has no twin.
KR_ALWAYS_INLINE void free_small_object(PyObject* object) {
  if constexpr (size_class_of(sizeof(Record)) == 0) {
    PyObject_Free(object);
  } else {
    Record& record = record_before(object);
    free_block(&record, record.size_class);
  }
}

// The same for one that has a record, wherever that is.
KR_ALWAYS_INLINE void free_recorded_object(PyObject* object, Record& record) {
  record.size_class != 0 ? free_block(&record, record.size_class) : PyObject_Free(object);
}

// With a count of one, and the rest unwritten. `type` is no heap type. Null, with no exception.
KR_ALWAYS_INLINE PyObject* allocate_instance_of(PyTypeObject& type, size_t size) {
  auto* object = static_cast<PyObject*>(allocate_object(size));
  if (object != nullptr) [[likely]] {
    object->ob_refcnt_full = 1;
    object->ob_type = &type;
  }
  return object;
}

// The tracked objects that have no twin, so that the collector has not met them.
extern std::vector<PyObject*>& unpaired_objects;
void unlist_unpaired(Record& record);
KR_ALWAYS_INLINE void remove_from_unpaired(Record& record) {
  if (record.place != Record::kNowhere) {
    unlist_unpaired(record);
  }
}

}  // namespace krait::cpython
