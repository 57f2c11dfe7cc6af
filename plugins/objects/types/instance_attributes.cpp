#include "types/instance_attributes.h"

#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

KrValue& dict_field(KrObject& instance) {
  return field_at(instance, heap_type_of(instance).dict_offset);
}

// The name's place among the inline values, which it is given if it has none; or -1.
int inline_index(KrObject& instance, Value name) {
  Type& type = heap_type_of(instance);
  if (!type.has_shape || Value(dict_field(instance))) {
    return -1;
  }
  std::vector<Ref>& names = type.shape.names;
  int index = type.shape.index_of(name);
  if (index < 0 && names.size() < Shape::kMostNames) {
    index = static_cast<int>(names.size());
    names.emplace_back(name);
    // Caches may rely on no instance having this name. Subclasses have shapes of their own.
    renew_version(type);
  }
  return index < instance.inline_capacity ? index : -1;
}

bool has_native_dict(const Type& type) {
  const Type* native = &type;
  while (native->is_written_in_python()) {
    native = native->base;
  }
  return native->dict_offset != 0;
}

Status replace_dict(Thread& thread, Value self, Value dict) {
  if (class_of(self).dict_offset == 0 || self.is_type() || self.is<Module>()) {
    return raise(thread, AttributeError, "attribute '__dict__' of '{!t}' objects is not writable",
                 self);
  }
  if (dict.is_absent() && has_native_dict(class_of(self))) {
    return raise(thread, TypeError, "cannot delete __dict__");
  }
  const Ref replacement = dict.is_absent() ? KR_TRY(make_dict(thread)) : Ref(dict);
  if (!replacement.is_dict()) {
    return raise(thread, TypeError, "__dict__ must be set to a dictionary, not a '{!t}'", dict);
  }
  KR_TRY(instance_dict(thread, *self.object()));
  replace(dict_field(*self.object()), replacement);
  return Ok;
}

}  // namespace

// From here on the instance keeps its attributes in the dict alone, so the two cannot disagree.
Value instance_dict(Thread& thread, KrObject& object) {
  if (const Value existing = dict_field(object)) {
    return existing;
  }
  Ref dict = make_dict(thread);
  if (!dict) {
    return {};
  }
  if (object.inline_capacity != 0) {
    const InlineValues values(object);
    const std::vector<Ref>& names = heap_type_of(object).shape.names;
    for (size_t i = 0; i < values.count(); ++i) {
      const uint8_t index = values.order()[i];
      if (!dict_set(thread, dict, names[index], values[index]).ok()) {
        return {};
      }
    }
    for (size_t i = 0; i < object.inline_capacity; ++i) {
      replace(values[i], {});
    }
    object.inline_capacity = 0;
  }
  object.flags |= kHasDict;
  return dict_field(object) = dict.leak();
}

Status store_own_attribute(Thread& thread, KrObject& instance, Value name, Value value) {
  const int index = inline_index(instance, name);
  if (index < 0) {
    const Ref dict = KR_TRY(instance_dict(thread, instance));
    return dict_set(thread, dict, name, value);
  }
  const InlineValues values(instance);
  if (!Value(values[index])) {
    values.note_added(static_cast<uint8_t>(index));
  }
  replace(values[index], value);
  return Ok;
}

Ref remove_own_attribute(Thread& thread, KrObject& instance, Value name) {
  if (const Ref dict = dict_field(instance)) {
    return dict_pop(thread, dict, name);
  }
  const Type& type = heap_type_of(instance);
  if (!find_own_attribute(instance, type, name)) {
    return Absent;
  }
  const int index = type.shape.index_of(name);
  const InlineValues values(instance);
  const uint8_t* end = std::remove(values.order(), values.order() + values.count(), index);
  values.count() = static_cast<uint8_t>(end - values.order());
  return Ref::adopt(std::exchange(values[index], Value()));
}

void define_dict_property(const TypeBuilder& type) {
  type.property(
      "__dict__", "The object's own attributes.",
      [](Thread& thread, Value self) -> Ref {
        if (class_of(self).dict_offset == 0) {
          return raise(thread, AttributeError, "This object has no __dict__");
        }
        // Writing to a class's dict directly would go unnoticed by the caches.
        const Value dict = KR_TRY(instance_dict(thread, *self.object()));
        return self.is_type() ? make_mapping_proxy(thread, dict) : Ref(dict);
      },
      named<replace_dict>);
}

}  // namespace krait
