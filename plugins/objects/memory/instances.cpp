// The life of an instance of a subclass, whose layout is known only through its type.
#include "memory/traversal.h"
#include "model.h"

namespace krait {
namespace {

void destruct_native_parts(KrObject& object, Type& type) {
  for (size_t i = type.layers.size(); i-- > 0;) {
    if (type.layers[i].destroy != nullptr) {
      announce_other_code();
      type.layers[i].destroy(&object);
    }
  }
  if (type.layout.destruct != nullptr) {
    type.layout.destruct(&object);
  }
}

KR_ALWAYS_INLINE void destruct(KrObject& object, Type& type) {
  for_each_field(object, type, [](KrValue& field) { kr_release(field); });
  if (!type.has_only_fields) {
    destruct_native_parts(object, type);
  }
  kr_release(Value(type));
}

// A cached block is small, and whole steps of it are cleared sooner than `memset` is called.
KR_ALWAYS_INLINE void clear_block(char* block, size_t size) {
  if (size_class_of(size) == 0) {
    std::memset(block, 0, size);
    return;
  }
  for (size_t done = 0; done < size; done += kSizeClassStep) {
    std::memset(block + done, 0, kSizeClassStep);
    asm("");  // or the compiler makes the loop a call after all
  }
}

}  // namespace

KrObject* allocate_subclass_instance(Thread& thread, Type& type, size_t payload) {
  const bool tracked = type.has(kTrackedInstances);
  const size_t prefix = tracked ? sizeof(GcLink) : 0;
  const size_t capacity = type.has_shape ? type.shape.next_capacity() : 0;
  const size_t inline_size = type.has_shape ? InlineValues::size_for(capacity) : 0;
  const size_t size = prefix + type.instance_size + round_up_to_word(payload) + inline_size;

  char* block = static_cast<char*>(allocate_block(thread, size));
  if (block == nullptr) {
    return nullptr;
  }
  clear_block(block, size);
  auto* object = reinterpret_cast<KrObject*>(block + prefix);
  const uint8_t flags = tracked ? kHasLink : 0;
  *object = {1,    type.instance_kind, flags, size_class_of(size), static_cast<uint8_t>(capacity),
             &type};
  ++type.header.reference_count;
  if (tracked) {
    track(thread, *object);
  }
  return object;
}

void destroy_subclass_instance(KrObject* object) {
  if (heap_type_of(*object).special(Special::Del) != nullptr) [[unlikely]] {
    if (finalize_before_destruction(*object)) {
      return;
    }
  }
  Type& type = heap_type_of(*object);  // the finalizer may have changed `__class__`
  if ((object->flags & kHasLink) != 0) [[likely]] {
    destroy_tracked(*object, [&] { destruct(*object, type); });
    return;
  }
  if ((object->flags & kObserved) != 0 && !leave_observers(*object)) {
    return;
  }
  const uint8_t size_class = object->size_class;
  destruct(*object, type);
  free_block(object, size_class);
}

void traverse_object(KrObject& object, Visitor& visit) {
  Type& type = heap_type_of(object);
  if (type.layout.traverse != nullptr) {
    type.layout.traverse(&object, visit);
  }
  if (type.destroy != destroy_subclass_instance) {
    return;
  }
  for_each_field(object, type, [&](KrValue& field) { visit(field); });
  for (const NativeLayer& layer : type.layers) {
    if (layer.traverse != nullptr) {
      layer.traverse(&object, &visit);
    }
  }
  if (type.has(kHeapType)) {
    Value copy = type;
    visit(copy);
  }
}

void drop_reference(KrVisitor* /*visitor*/, KrValue* reference) {
  replace(*reference, {});
}

void visit_kept_value(KrVisitor* visitor, Value value) {
  if (visitor->visit != drop_reference && value.is_heap()) {
    visitor->visit(visitor, &value);
  }
}

void clear_object(KrObject& object) {
  if ((object.flags & kPaired) != 0) {
    world().foreign->clear(object);
  }
  Visitor drop{{drop_reference}};
  Type& type = heap_type_of(object);
  if (type.has_shape && object.inline_capacity != 0) {
    InlineValues(object).count() = 0;
  }
  for_each_field(object, type, [&](KrValue& field) { drop(field); });
  for (const NativeLayer& layer : type.layers) {
    if (layer.clear != nullptr) {
      layer.clear(&object);
    } else if (layer.traverse != nullptr) {
      layer.traverse(&object, &drop);
    }
  }
  if (type.layout.clear != nullptr) {
    type.layout.clear(&object);
  } else if (type.layout.traverse != nullptr) {
    type.layout.traverse(&object, drop);
  }
}

}  // namespace krait
