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

// Null if it has none.
KR_ALWAYS_INLINE Record* find_record(const void* object) {
  if (world().arenas.has(object)) [[likely]] {
    return const_cast<Record*>(static_cast<const Record*>(object)) - 1;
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
void forget_object(void* object);

// Null, with no exception, on failure.
KR_ALWAYS_INLINE void* allocate_object(size_t size) {
  const size_t total = sizeof(Record) + size;
  const uint8_t size_class = size < PY_SSIZE_T_MAX ? size_class_of(total) : 0;
  if (size_class == 0) [[unlikely]] {
    return size < PY_SSIZE_T_MAX ? std::malloc(std::max<size_t>(size, 1)) : nullptr;
  }
  void* block = take_cached_block(total);
  if (block == nullptr && (block = allocate_memory(round_up_to_step(total))) == nullptr) {
    return nullptr;
  }
  return new (block) Record{.size_class = size_class} + 1;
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
void remove_from_unpaired(Record& record);

}  // namespace krait::cpython
