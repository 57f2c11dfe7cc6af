#include "bridge/bare_instances.h"

#include "bridge/destruction.h"
#include "types/types.h"

namespace krait::cpython {
namespace {

void (*destroy_any_instance)(KrObject*) = nullptr;

// The result has the pair's count if C is to hold it.
KR_ALWAYS_INLINE Value pair_bare(Thread& thread, PyObject* object, Record& record, Holder holder) {
  constexpr size_t kSize = sizeof(Float) + sizeof(PyObject*);
  Type& type = krait_type_of(Py_TYPE(object));
  const bool is_tracked = type.has(kTrackedInstances);
  const size_t prefix = is_tracked ? sizeof(GcLink) : 0;
  void* const block =
      is_tracked ? allocate_block(thread, sizeof(GcLink) + kSize) : allocate_block(thread, kSize);
  if (block == nullptr) [[unlikely]] {
    return {};
  }
  const uint8_t flags = (is_tracked ? kHasLink : 0) | (record.has(kIsFinalized) ? kFinalized : 0);
  auto* const value = new (static_cast<char*>(block) + prefix)
      KrObject{1, type.instance_kind, flags, size_class_of(prefix + kSize), 0, &type};
  ++type.header.reference_count;
  if (!type.has_only_fields) {
    static_cast<Float*>(value)->value = as<PyFloatObject>(object).ob_fval;
  }
  if (is_tracked) {
    track(thread, *value);
    remove_from_unpaired(record);
  }
  note_weak_list(Py_TYPE(object));
  twin_field(*value, type.twin_offset) = object;
  note_joined(*value, record, holder);
  return *value;
}

void destroy_bare(KrObject* value) {
  Type& type = heap_type_of(*value);
  if ((value->flags & ~kHasLink) != kPaired || type.special(Special::Del) != nullptr) [[unlikely]] {
    return destroy_any_instance(value);
  }
  PyObject* const object = twin_field(*value, type.twin_offset);
  if (object->ob_refcnt != 1 || !world().arenas.has(object) || type.header.reference_count == 1) {
    return destroy_any_instance(value);
  }
  Record& record = record_before(object);
  record.twin = Value();
  record.flags &= kIsTracked | kIsFinalized;
  --pair_count;
  --type.header.reference_count;
  void* block = value;
  if ((value->flags & kHasLink) != 0) {
    GcLink::of(*value).unlink();
    ++world().allocations_left;
    block = &GcLink::of(*value);
  }
  free_block(block, value->size_class);
  object->ob_refcnt = 0;
  destroy_from_krait(object);
}

}  // namespace

void note_if_bare(Type& type) {
  const bool is_float = (type.instance_kind & ~KR_KIND_SUBCLASS) == KR_KIND_FLOAT;
  const bool has_only_twin = type.twin_offset == (is_float ? sizeof(Float) : sizeof(KrObject)) &&
                             type.instance_size == type.twin_offset + sizeof(PyObject*);
  if (has_only_twin && !type.has_shape && (type.has_only_fields || is_float)) {
    type.flags |= kBareInstances;
    destroy_any_instance = std::exchange(type.destroy, destroy_bare);
  }
}

[[gnu::noinline]] Value lend_bare(Thread& thread, PyObject* object, Record& record) {
  return pair_bare(thread, object, record, Holder::kC);
}

[[gnu::noinline]] Value adopt_bare(Thread& thread, PyObject* object, Record& record) {
  const Value value = pair_bare(thread, object, record, Holder::kKrait);
  if (!value) [[unlikely]] {
    Py_DECREF(object);
  }
  return value;
}

}  // namespace krait::cpython
