// What a class adds to the layout of its base: `__slots__`, `__dict__` and weak references.
#include "calls/natives.h"
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

struct Additions {
  bool dict = false;
  bool weak_references = false;
  RefVector slots;
};

// The compiler's rule for `__private` names.
Ref mangle(Thread& thread, Value class_name, Value name) {
  const std::string_view text = KR_TRY(str_text(thread, name));
  std::string_view owner = KR_TRY(str_text(thread, class_name));
  owner.remove_prefix(std::min(owner.find_first_not_of('_'), owner.size()));
  if (!text.starts_with("__") || text.ends_with("__") || owner.empty()) {
    return intern_str(thread, name);
  }
  return intern_str(thread, KR_TRY(format(thread, "_{}{}", owner, text)));
}

Status add_slot_name(Thread& thread, Type& type, Value given, Additions& additions) {
  if (!given.is_str()) {
    return raise(thread, TypeError, "__slots__ items must be strings, not '{!t}'", given);
  }
  const Ref name = KR_TRY(mangle(thread, type.name, given));
  if (KR_TRY(call_method(thread, "isidentifier"_name, {name})) != True) {
    return raise(thread, TypeError, "__slots__ must be identifiers");
  }
  if (name == "__dict__"_name) {
    if (std::exchange(additions.dict, true) || type.dict_offset != 0) {
      return raise(thread, TypeError, "__dict__ slot disallowed: we already got one");
    }
  } else if (name == "__weakref__"_name) {
    if (std::exchange(additions.weak_references, true) || type.has(KR_TYPE_WEAKLY_REFERABLE)) {
      return raise(thread, TypeError, "__weakref__ slot disallowed: we already got one");
    }
  } else if (find_name(type.attributes, name)) {
    return raise(thread, ValueError, "{!r} in __slots__ conflicts with class variable", name);
  } else {
    additions.slots.push_back(name);
  }
  return Ok;
}

bool is_variable_sized(const Type& type) {
  const uint8_t kind = type.instance_kind & ~KR_KIND_SUBCLASS;
  return kind == KR_KIND_INT || kind == KR_KIND_TUPLE || kind == KR_KIND_BYTES;
}

Result<Additions> find_additions(Thread& thread, Type& type) {
  Additions additions;
  const Ref slots = find_name(type.attributes, "__slots__"_name);
  if (!slots) {
    additions.dict = true;
    additions.weak_references = !is_variable_sized(type);
    return additions;
  }
  const Ref names = KR_TRY(slots.is_str() ? make_tuple(thread, {slots}) : to_tuple(thread, slots));
  if (names.as<Tuple>().size != 0 && is_variable_sized(type)) {
    return raise(thread, TypeError, "nonempty __slots__ not supported for subtype of '{}'",
                 type.base->display_name);
  }
  for (const Value name : names.as<Tuple>().items()) {
    KR_TRY(add_slot_name(thread, type, name, additions));
  }
  // A fixed order gives two classes with the same slots the same layout.
  std::sort(additions.slots.begin(), additions.slots.end(), [](Value left, Value right) {
    return order_of_strs(left.as<Str>(), right.as<Str>()) < 0;
  });
  for (const Value base : type.bases.as<Tuple>().items()) {
    additions.dict |= base.as<Type>().dict_offset != 0;
    additions.weak_references |= base.as<Type>().has(KR_TYPE_WEAKLY_REFERABLE);
  }
  return additions;
}

// Fields are released in the order of `slot_offsets`, and this one is to be number `rank`.
uint32_t add_field(Type& type, size_t rank) {
  type.slot_offsets.insert(type.slot_offsets.begin() + static_cast<ptrdiff_t>(rank),
                           type.instance_size);
  return std::exchange(type.instance_size, type.instance_size + sizeof(Value));
}

// All classes share the definitions of `__dict__` and `__weakref__`, which a hidden type holds.
struct SharedDescriptors : Object {};

Status share_descriptor(Thread& thread, Type& type, Value name) {
  if (find_name(type.attributes, name)) {
    return Ok;
  }
  const auto& model = find_name(builtin<SharedDescriptors>().attributes, name).as<NativeProperty>();
  return dict_set(thread, type.attributes, name,
                  KR_TRY(make_native_property(thread, type, model.getter, model.setter)));
}

// Expects the names that the compiler saw assigned through `self`.
void start_shape(Type& type) {
  Shape& shape = type.shape;
  const Shape& inherited = type.base->shape;
  shape.names.assign(inherited.names.begin(), inherited.names.begin() + inherited.declared);
  const Value own = find_name(type.attributes, "__static_attributes__"_name);
  for (const Value name : own.is_tuple() ? tuple_items(own) : Items()) {
    const bool is_new = name.is_exact<Str>() && name.as<Str>().is_interned &&
                        shape.index_of(name) < 0 && !find_name(type.attributes, name);
    if (is_new && shape.names.size() < Shape::kMostNames) {
      shape.names.emplace_back(name);
    }
  }
  shape.declared = static_cast<uint8_t>(shape.names.size());
  shape.spare = Shape::kFirstSpare;
}

}  // namespace

Status lay_out_class(Thread& thread, Type& type) {
  const Additions additions = KR_TRY(find_additions(thread, type));
  size_t rank = 0;  // a class's own slots go before those of its bases
  for (const Ref& name : additions.slots) {
    const Ref descriptor =
        KR_TRY(make_slot_descriptor(thread, type, name, add_field(type, rank++)));
    KR_TRY(dict_set(thread, type.attributes, name, descriptor));
  }
  if (additions.dict && type.dict_offset == 0) {
    type.dict_offset = add_field(type, type.slot_offsets.size());
    type.has_shape = type.layout.payload_size == nullptr;
    KR_TRY(share_descriptor(thread, type, "__dict__"_name));
  }
  if (additions.weak_references && !type.has(KR_TYPE_WEAKLY_REFERABLE)) {
    type.flags |= KR_TYPE_WEAKLY_REFERABLE;
    KR_TRY(share_descriptor(thread, type, "__weakref__"_name));
  }
  type.has_only_fields = &native_base(type) == &builtin<Object>();
  if (type.has_shape) {
    start_shape(type);
  }
  return Ok;
}

KR_AT_BOOT(thread) {
  const TypeBuilder holder = extend_type<SharedDescriptors>(thread);
  define_dict_property(holder);
  holder.property("__weakref__", "The first weak reference to the object, or None.",
                  named<first_weak_reference>);
  // They apply to any object, and the holder never becomes a type that programs can see.
  for (const Value name : {"__dict__"_name, "__weakref__"_name}) {
    const Value descriptor = find_name(builtin<SharedDescriptors>().attributes, name);
    const auto& property = descriptor.as<NativeProperty>();
    for (Native* native : std::initializer_list<Native*>{property.getter, property.setter}) {
      if (native != nullptr) {
        native->owner = builtin<Object>();
      }
    }
  }
}

}  // namespace krait
