// LOAD_ATTR of a module or a class, and LOAD_SUPER_ATTR.
#include "operations/attribute_places.h"
#include "operations/attribute_results.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

struct LoadFromModule {
  static constexpr const char* kName = "LOAD_ATTR_MODULE";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    const Value module = self.a();
    if (!is_exactly<Module>(module) ||
        module.as<Module>().attributes.as<Dict>().version != ip->version) {
      return kDeclined;
    }
    return self.finish(retained(*ip->place), module);
  }
};

// The version of the metaclass lies where other operations have their constant.
KR_ALWAYS_INLINE bool is_cached_class(Value type) {
  return is_object(type) && heap_type_of(*type.object()).version == ip->constant.bits &&
         type.as<Type>().version == ip->version;
}

struct LoadFromClass {
  static constexpr const char* kName = "LOAD_ATTR_CLASS";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    return is_cached_class(self.a()) ? finish_with(self, unbound(ip->cached), self.a()) : kDeclined;
  }

  // What the attribute is when it is read from the class; null if that takes a call.
  KR_ALWAYS_INLINE static Value unbound(Value attribute) {
    if (!is_object(attribute)) {
      return attribute;
    }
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
    if (!is_cached_class(self.a())) {
      return kDeclined;
    }
    const Value function = Value(ip->cached).as<ClassMethod>().function;
    return function.is_exact<Function>() ? finish_with_method(self, function) : kDeclined;
  }
};

// [ super | class | self ] becomes [ method | self ].
struct LoadSuperMethod {
  static constexpr const char* kName = "LOAD_SUPER_ATTR_METHOD";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto self) {
    Value* const operands = slots_from(ip->a);
    const Value super = operands[0];
    const Value start = operands[1];
    if (super != *world().types[kSuperKind] || start != Value(ip->constant)) {
      return kDeclined;
    }
    const Place* known = ip->places->find(class_of(operands[2]));
    const Value method = known != nullptr ? known->value : find_method();
    if (!method) {
      return kDeclined;
    }
    operands[0] = retained(method);
    operands[1] = operands[2];
    drop(super);
    drop(start);
    return self.proceed();
  }

  // It is found only if the class is among the type's ancestors, which keeps that alive.
  [[gnu::noinline]] static Value find_method() {
    const Value self = slot(ip->a + 2);
    const Value name = frame->code->names[ip->general.argument >> 2];
    const Value method = self.is_type() ? Value() : find_after(class_of(self), ip->constant, name);
    if (!binds_as_method(method)) {
      return {};
    }
    ip->places->offer(class_of(self), {.kind = Place::kMethod, .value = method});
    return method;
  }
};

}  // namespace

Choice choose_for_module(Value module, Value name) {
  Dict& dict = module.as<Module>().attributes.as<Dict>();
  const int64_t index = dict_index_of(dict, name);
  if (index < 0 || find_in_type(class_of(module), name)) {
    return give_up("a module's attribute that is not in its dict");
  }
  ip->version = keys_version(dict);
  ip->place = &dict.entries[index].value;
  return choose<LoadFromModule>();
}

Choice choose_for_class(Type& type, Value name) {
  Type& metaclass = class_of(type);
  if (metaclass.special(Special::GetAttribute) !=
      world().types[KR_KIND_TYPE]->special(Special::GetAttribute)) {
    return give_up("the metaclass overrides attribute access");
  }
  const Value attribute = find_in_type(type, name);
  const Value in_metaclass = find_in_type(metaclass, name);
  if (!attribute || (in_metaclass && (class_of(in_metaclass).special(Special::Set) != nullptr ||
                                      class_of(in_metaclass).has(kHeapType)))) {
    return give_up("an attribute of the metaclass");
  }
  ip->constant.bits = watched_version(metaclass);
  ip->version = watched_version(type);
  ip->cached = attribute;
  if (attribute.is_exact<ClassMethod>() && (ip->form & kForCall) != 0) {
    return choose<LoadClassMethod>();
  }
  return LoadFromClass::unbound(attribute) ? choose<LoadFromClass>() : give_up("a descriptor");
}

Choice choose_load_super_attribute(Site& site) {
  if (slot(ip->a) != *world().types[kSuperKind] || (site.argument & 1) == 0 ||
      slot(ip->a + 2).is_type()) {
    return give_up("not a call of an instance's method");
  }
  ip->constant = slot(ip->a + 1);
  ip->places = PlaceList::create();
  return ip->places != nullptr && LoadSuperMethod::find_method() ? choose<LoadSuperMethod>()
                                                                 : give_up("not a plain method");
}

}  // namespace krait::quicken
