// LOAD_ATTR and LOAD_SUPER_ATTR. For a call they leave two results: a method and its `self`, or a
// callable and null.
#include "machine/frames.h"
#include "operations/attribute_places.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

constexpr Form kLoadForms = kOwnedA | kToLocal | kForCall;

// These are null if the instance has no such attribute after all.

KR_ALWAYS_INLINE Value read_inline(Value instance, size_t index, size_t offset) {
  return index < instance.object()->inline_capacity ? field(instance, offset) : Value();
}

KR_ALWAYS_INLINE Value read_from_dict(Value instance, Value name) {
  const Value dict = dict_of(instance);
  return dict ? find_name(dict, name) : Value();
}

// The class of a class's attribute may have gained a `__get__` since.
KR_ALWAYS_INLINE Value unless_descriptor(Value attribute) {
  return class_of(attribute).special(Special::Get) == nullptr ? attribute : Value();
}

KR_ALWAYS_INLINE bool has_dict(Value instance) {
  return is_object(instance) && (instance.object()->flags & kHasDict) != 0;
}

KR_ALWAYS_INLINE Outcome finish_with(auto self, Value attribute, Value owner) {
  return attribute ? self.finish(retained(attribute), owner) : kDeclined;
}

KR_ALWAYS_INLINE Outcome finish_with_method(auto self, Value method) {
  const Value receiver = self.take_a();
  Value* const results = slots_from(ip->result);
  ++method.object()->reference_count;
  results[0] = method;
  results[1] = receiver;
  return self.proceed();
}

struct LoadInline {
  static constexpr const char* kName = "LOAD_ATTR_INSTANCE_VALUE";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    const Value owner = self.a();
    return has_cached_type(owner) ? finish_with(self, read_inline(owner, ip->index, ip->c), owner)
                                  : kDeclined;
  }
};

struct LoadSlot {
  static constexpr const char* kName = "LOAD_ATTR_SLOT";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    const Value owner = self.a();
    return has_cached_type(owner) ? finish_with(self, field(owner, ip->c), owner) : kDeclined;
  }
};

// Instances of one class mostly have a name at the same place in their dicts.
struct LoadWithHint {
  static constexpr const char* kName = "LOAD_ATTR_WITH_HINT";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    const Value owner = self.a();
    const Value dict = has_cached_type(owner) ? dict_of(owner) : Value();
    if (!dict || ip->index >= dict.as<Dict>().used) {
      return kDeclined;
    }
    const DictEntry& entry = dict.as<Dict>().entries[ip->index];
    return entry.key == ip->constant ? self.finish(retained(entry.value), owner) : kDeclined;
  }
};

struct LoadMethod {
  static constexpr const char* kName = "LOAD_ATTR_METHOD";
  static constexpr Form kForms = kOwnedA | kForCall;
  KR_OPERATION run(auto self) {
    const Value owner = self.a();
    return has_cached_type(owner) && !has_dict(owner) ? finish_with_method(self, ip->cached)
                                                      : kDeclined;
  }
};

struct LoadClassValue {
  static constexpr const char* kName = "LOAD_ATTR_NONDESCRIPTOR";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    const Value owner = self.a();
    return has_cached_type(owner) && !has_dict(owner)
               ? finish_with(self, unless_descriptor(ip->cached), owner)
               : kDeclined;
  }
};

struct CallGetter {
  static constexpr const char* kName = "LOAD_ATTR_PROPERTY";
  static constexpr Form kForms = kOwnedA | kToLocal;
  KR_OPERATION run(auto self) {
    if (!has_cached_type(self.a())) {
      return kDeclined;
    }
    const Value getter = Value(ip->cached).as<Property>().getter;
    Callee callee;
    if (!getter.is_exact<Function>() || !callee.prepare(getter, 1)) {
      return kDeclined;
    }
    retained(getter);
    callee.parameters()[0] = self.take_a();
    return callee.enter(1);
  }
};

// Any type, through the shared table of places.
struct LoadPolymorphic {
  static constexpr const char* kName = "LOAD_ATTR_POLYMORPHIC";
  static constexpr Form kForms = kLoadForms;
  static inline constinit PlaceCache places{Access::kLoad};

  KR_OPERATION run(auto self) {
    const Value owner = self.a();
    const Value name = ip->constant;
    const Place& place = places.find(class_of(owner), name);
    if (self.has(kForCall) && place.kind == Place::kMethod) {
      const bool is_shadowed = has_dict(owner) && read_from_dict(owner, name);
      return is_shadowed ? kDeclined : finish_with_method(self, place.value);
    }
    if (place.kind == Place::kInline && !has_dict(owner)) {
      return finish_with(self, read_inline(owner, place.index, place.offset), owner);
    }
    switch (place.kind) {
      case Place::kInline:
      case Place::kDict:
        return finish_with(self, read_from_dict(owner, name), owner);
      case Place::kSlot:
        return finish_with(self, field(owner, place.offset), owner);
      case Place::kInClass:
        return has_dict(owner) ? kDeclined
                               : finish_with(self, unless_descriptor(place.value), owner);
      case Place::kNativeProperty:
        return self.finish_or_raise(
            call_body(place.value.as<NativeProperty>().getter->body, {owner}), owner);
      default:
        return kDeclined;
    }
  }
};

struct LoadFromModule {
  static constexpr const char* kName = "LOAD_ATTR_MODULE";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    const Value module = self.a();
    if (!is_exactly<Module>(module)) {
      return kDeclined;
    }
    const Dict& dict = module.as<Module>().attributes.as<Dict>();
    return dict.version == ip->version
               ? self.finish(retained(dict.entries[ip->entry].value), module)
               : kDeclined;
  }
};

// The attribute of a class whose metaclass is `type`.
struct LoadFromClass {
  static constexpr const char* kName = "LOAD_ATTR_CLASS";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    const Value type = self.a();
    if (!is_exactly<Type>(type) || type.as<Type>().version != ip->version) {
      return kDeclined;
    }
    return finish_with(self, unbound(ip->cached), type);
  }

  // What the attribute is when it is read from the class; null if that takes a call.
  KR_ALWAYS_INLINE static Value unbound(Value attribute) {
    if (is_exactly<StaticMethod>(attribute)) {
      return attribute.as<StaticMethod>().function;
    }
    return binds_as_method(attribute) ? attribute : unless_descriptor(attribute);
  }
};

struct LoadClassMethod {
  static constexpr const char* kName = "LOAD_ATTR_CLASS_METHOD";
  static constexpr Form kForms = kOwnedA | kForCall;
  KR_OPERATION run(auto self) {
    const Value type = self.a();
    if (!is_exactly<Type>(type) || type.as<Type>().version != ip->version) {
      return kDeclined;
    }
    const Value function = Value(ip->cached).as<ClassMethod>().function;
    return function.is_exact<Function>() ? finish_with_method(self, function) : kDeclined;
  }
};

// [ super | class | self ] becomes [ method | self ].
template <bool kIsForOneType>
struct LoadSuperMethod {
  static constexpr const char* kName =
      kIsForOneType ? "LOAD_SUPER_ATTR_METHOD" : "LOAD_SUPER_ATTR_POLYMORPHIC";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto self) {
    Value* const operands = slots_from(ip->a);
    const Value super = operands[0];
    const Value start = operands[1];
    const Value method = find_method(start, operands[2]);
    if (super != *world().types[kSuperKind] || !method) {
      return kDeclined;
    }
    operands[0] = retained(method);
    operands[1] = operands[2];
    drop(super);
    drop(start);
    return self.proceed();
  }

  KR_ALWAYS_INLINE static Value find_method(Value start, Value self) {
    if constexpr (kIsForOneType) {
      return start == ip->constant && has_cached_type(self) ? Value(ip->cached) : Value();
    }
    const Value method = self.is_type() ? Value() : find_after(class_of(self), start, ip->constant);
    return binds_as_method(method) ? method : Value();
  }
};

Choice choose_for_module(Value module, Value name) {
  Dict& dict = module.as<Module>().attributes.as<Dict>();
  const int64_t index = dict_index_of(dict, name);
  if (index < 0 || find_in_type(class_of(module), name)) {
    return give_up("a module's attribute that is not in its dict");
  }
  ip->version = keys_version(dict);
  ip->entry = index;
  return choose<LoadFromModule>();
}

Choice choose_for_class(Type& type, Value name) {
  const Value attribute = find_in_type(type, name);
  const Value in_metaclass = find_in_type(class_of(type), name);
  if (!attribute || (in_metaclass && class_of(in_metaclass).special(Special::Set) != nullptr)) {
    return give_up("an attribute of the metaclass");
  }
  ip->version = type.version;
  ip->cached = attribute;
  if (attribute.is_exact<ClassMethod>() && (ip->form & kForCall) != 0) {
    return choose<LoadClassMethod>();
  }
  return LoadFromClass::unbound(attribute) ? choose<LoadFromClass>() : give_up("a descriptor");
}

Choice choose_for_dict(Value owner, Value name) {
  const Value dict = dict_of(owner);
  const int64_t index = dict ? dict_index_of(dict.as<Dict>(), name) : -1;
  if (index < 0) {
    return give_up("the instance lacks the attribute");
  }
  ip->index = static_cast<uint16_t>(index);
  const bool can_hint = index == ip->index && dict.as<Dict>().entries[index].key == name;
  return can_hint ? choose<LoadWithHint>() : choose<LoadPolymorphic>();
}

}  // namespace

Choice choose_load_attribute(Site& site) {
  const Value owner = operand_a();
  const Value name = frame->code->names[site.argument >> 1];
  const bool is_for_call = (ip->form & kForCall) != 0;
  if (owner.is_exact<Module>()) {
    return choose_for_module(owner, name);
  }
  if (owner.is_exact<Type>()) {
    return choose_for_class(owner.as<Type>(), name);
  }
  Type& type = class_of(owner);
  const Place place = find_place(type, name, Access::kLoad);
  ip->constant = name;
  ip->version = type.version;
  ip->cached = place.value;
  ip->index = place.index;
  ip->c = place.offset;
  if (place.kind == Place::kElsewhere) {
    return give_up(place.reason);
  }
  if (place.kind == Place::kMethod && !is_for_call) {
    return give_up("a method that is not called at once");
  }
  if (place.kind == Place::kProperty) {
    return !is_for_call && is_plain_function(place.value.as<Property>().getter, 1)
               ? choose<CallGetter>()
               : give_up("a property that is called, or has no plain getter");
  }
  if (sees_several_types(site, type) || !is_object(owner) ||
      site.specialization == &kSpecialization<LoadWithHint>) {
    return choose<LoadPolymorphic>();
  }
  switch (place.kind) {
    case Place::kSlot:
      return choose<LoadSlot>();
    case Place::kInline:
      return has_dict(owner) ? choose_for_dict(owner, name) : choose<LoadInline>();
    case Place::kDict:
      return choose_for_dict(owner, name);
    case Place::kMethod:
      return has_dict(owner) ? choose<LoadPolymorphic>() : choose<LoadMethod>();
    case Place::kInClass:
      return has_dict(owner) ? give_up("a class's attribute, through an instance with a dict")
                             : choose<LoadClassValue>();
    default:
      return choose<LoadPolymorphic>();
  }
}

Choice choose_load_super_attribute(Site& site) {
  const Value start = slot(ip->a + 1);
  const Value self = slot(ip->a + 2);
  Type& type = class_of(self);
  if (slot(ip->a) != *world().types[kSuperKind] || (site.argument & 1) == 0 || self.is_type()) {
    return give_up("not a call of an instance's method");
  }
  // It is found only if `start` is among the type's ancestors, which keeps that alive.
  const Value name = frame->code->names[site.argument >> 2];
  const Value method = find_after(type, start, name);
  if (!binds_as_method(method)) {
    return give_up("not a plain method");
  }
  if (sees_several_types(site, type)) {
    ip->constant = name;
    return choose<LoadSuperMethod<false>>();
  }
  ip->constant = start;
  ip->version = type.version;
  ip->cached = method;
  return choose<LoadSuperMethod<true>>();
}

}  // namespace krait::quicken
