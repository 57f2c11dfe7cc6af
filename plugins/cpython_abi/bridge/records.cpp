// The memory of C objects, and which of them are tracked.
#include "bridge/records.h"

#include <malloc.h>
#include <support/address_table.h>

#include "bridge/pairs.h"

namespace krait::cpython {
namespace {

// Never destroyed, since extensions' static objects free theirs as the process exits.
AddressTable<Record>& outside_records = *new AddressTable<Record>;

void forget(PyObject* object, Record& record) {
  remove_from_unpaired(record);
  if (record.twin) {  // it crossed while it was being destroyed
    kr_release(separate(object, record));
  }
  record.flags = 0;
}

[[gnu::noinline]] void forget_and_free(void* memory) {
  if (memory != nullptr) {
    forget_object(memory);
    world().arenas.has(memory) ? free_small_object(static_cast<PyObject*>(memory))
                               : PyMem_Free(memory);
  }
}

KR_ALWAYS_INLINE void track_object(void* object, Record& record) {
  if (!record.has(kIsTracked) && !record.twin) {
    unpaired_objects.push_back(static_cast<PyObject*>(object));
    record.place = unpaired_objects.size() - 1;
    if (--world().allocations_left == 0) [[unlikely]] {
      interrupt(running_thread(), kCollectionDue);
    }
  }
  record.flags |= kIsTracked;
}

// Without any, the object stays untracked, and a cycle through it is not collected.
[[gnu::noinline]] void track_with_new_memory(void* object) try {
  track_object(object, record_of(object));
} catch (const std::bad_alloc&) {
  return;
}

[[gnu::noinline]] void untrack_any(void* object) {
  if (Record* const record = find_record(object); record != nullptr && record->has(kIsTracked)) {
    remove_from_unpaired(*record);
    record->flags &= ~kIsTracked;
    tidy_record(object, *record);
  }
}

}  // namespace

std::vector<PyObject*>& unpaired_objects = *new std::vector<PyObject*>;

Record* find_outside_record(const void* object) {
  return outside_records.find(object);
}

Record& add_outside_record(const void* object) {
  auto made = std::make_unique<Record>();
  outside_records[object] = made.get();
  return *made.release();
}

void remove_outside_record(const void* object, const Record& record) {
  outside_records.erase(object);
  delete &record;
}

[[gnu::noinline]] void forget_any_object(void* object) {
  Record* const record = find_record(object);
  if (record != nullptr && (record->flags != 0 || record->twin || record->size_class == 0)) {
    forget(static_cast<PyObject*>(object), *record);
    tidy_record(object, *record);
  }
}

void unlist_unpaired(Record& record) {
  PyObject* const last = unpaired_objects.back();
  unpaired_objects.pop_back();
  if (record.place != unpaired_objects.size()) {
    unpaired_objects[record.place] = last;
    find_record(last)->place = record.place;
  }
  record.place = Record::kNowhere;
  ++world().allocations_left;
}

}  // namespace krait::cpython

using namespace krait;
using namespace krait::cpython;

void* PyObject_Malloc(size_t size) {
  return allocate_object(size);
}

void* PyObject_Calloc(size_t count, size_t item_size) {
  size_t size = 0;
  if (__builtin_mul_overflow(count, item_size, &size) || size >= PY_SSIZE_T_MAX) {
    return nullptr;
  }
  if (size_class_of(sizeof(Record) + size) == 0) {
    return PyMem_Calloc(size, 1);
  }
  void* const memory = allocate_object(size);
  return memory != nullptr ? std::memset(memory, 0, size) : nullptr;
}

void* PyObject_Realloc(void* memory, size_t size) {
  if (memory == nullptr) {
    return allocate_object(size);
  }
  const Record* const record = find_record(memory);
  if (record == nullptr) {
    return PyMem_Realloc(memory, size);
  }
  const size_t room = record->size_class != 0 ? record->size_class * kSizeClassStep - sizeof(Record)
                                              : malloc_usable_size(memory);
  const bool is_plain = record->size_class != 0 && record->flags == 0 && !record->twin;
  if (is_plain && size <= room && size > room / 2) {
    return memory;
  }
  void* const moved = allocate_object(size);
  if (moved != nullptr) {
    std::memcpy(moved, memory, std::min(size, room));
    PyObject_Free(memory);
  }
  return moved;
}

void PyObject_Free(void* memory) {
  if (world().arenas.has(memory)) [[likely]] {
    Record& record = record_before(memory);
    if (record.place == Record::kNowhere && !record.twin) [[likely]] {
      return free_block(&record, record.size_class);
    }
  }
  forget_and_free(memory);
}

void PyObject_GC_Del(void* memory) {
  PyObject_Free(memory);
}

void PyObject_GC_Track(void* object) {
  if (!world().arenas.has(object) || unpaired_objects.size() == unpaired_objects.capacity())
      [[unlikely]] {
    return track_with_new_memory(object);
  }
  track_object(object, record_before(object));
}

void PyObject_GC_UnTrack(void* object) {
  if (!world().arenas.has(object) || record_before(object).place != Record::kNowhere) {
    return untrack_any(object);
  }
  record_before(object).flags &= ~kIsTracked;
}

int PyObject_GC_IsTracked(PyObject* object) {
  const Record* const record = find_record(object);
  return record != nullptr && record->has(kIsTracked);
}

int PyObject_GC_IsFinalized(PyObject* object) {
  const Record* const record = find_record(object);
  return record != nullptr && record->has(kIsFinalized);
}
