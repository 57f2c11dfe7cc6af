// LOAD_ATTR of a module or a class, and LOAD_SUPER_ATTR.
#include "operations/attribute_places.h"
#include "operations/attribute_results.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

struct LoadFromModule {
  static constexpr const char* kName = "LOAD_ATTR_MODULE";
  static constexpr Form kForms = kLoadForms;
  struct Cache {
    uint64_t version;  // of the module's dict
    const KrValue* place;
  };
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value module = self.a();
    if (!is_exactly<Module>(module) ||
        module.as<Module>().attributes.as<Dict>().version != cache.version) {
      return kDeclined;
    }
    return self.finish(retained(*cache.place), module);
  }
};

struct ClassCache {
  TypeCache metaclass;
  uint64_t version;
  Value attribute;  // borrowed from the class

  KR_ALWAYS_INLINE bool suits(Value type) const {
    return metaclass.suits(type) && type.as<Type>().version == version;
  }
};

struct LoadFromClass {
  static constexpr const char* kName = "LOAD_ATTR_CLASS";
  static constexpr Form kForms = kLoadForms;
  using Cache = ClassCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    return cache.suits(self.a()) ? finish_with(self, as_read_from_class(cache.attribute), self.a())
                                 : kDeclined;
  }
};

struct LoadClassMethod {
  static constexpr const char* kName = "LOAD_ATTR_CLASS_METHOD";
  static constexpr Form kForms = kOwnedA | kForCall;
  using Cache = ClassCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    if (!cache.suits(self.a())) {
      return kDeclined;
    }
    const Value function = cache.attribute.as<ClassMethod>().function;
    return function.is_exact<Function>() ? finish_with_method(self, function) : kDeclined;
  }
};

// [ super | class | self ] becomes [ method | self ].
struct LoadSuperMethod {
  static constexpr const char* kName = "LOAD_SUPER_ATTR_METHOD";
  static constexpr Form kForms = 0;
  struct Cache {
    Value start;  // the class, which is only compared
    Value name;
    PlaceList* places;
  };
  KR_OPERATION run(auto& self, const Cache& cache) {
    Value* const operands = self.slots_from(self.ip->a);
    const Value super = operands[0];
    const Value start = operands[1];
    if (super != *world().types[kSuperKind] || start != cache.start) {
      return kDeclined;
    }
    const Place* known = cache.places->find(class_of(operands[2]));
    const Value method = known != nullptr ? known->value : find_method(cache, operands[2]);
    if (!method) {
      return kDeclined;
    }
    operands[0] = retained(method);
    operands[1] = operands[2];
    self.drop(super);
    self.drop(start);
    return self.proceed();
  }

  // It is found only if the class is among the type's ancestors, which keeps that alive.
  [[gnu::noinline]] static Value find_method(const Cache& cache, Value instance) {
    const Value method =
        instance.is_type() ? Value() : find_after(class_of(instance), cache.start, cache.name);
    if (!binds_as_method(method)) {
      return {};
    }
    cache.places->offer(class_of(instance), {.kind = Place::kMethod, .value = method});
    return method;
  }
};

}  // namespace

Choice choose_for_module(Value module, Value name) {
  Dict& dict = module.as<Module>().attributes.as<Dict>();
  const int64_t index = dict_index_of(dict, name);
  if (find_in_type(class_of(module), name)) {
    return give_up("the name belongs to the class of all modules, which is asked first");
  }
  if (index < 0) {
    return give_up("the module has no such variable, so its __getattr__ is called, or it raises");
  }
  return choose<LoadFromModule>({keys_version(dict), &dict.entries[index].value});
}

Choice choose_for_class(Machine& machine, Type& type, Value name) {
  Type& metaclass = class_of(type);
  if (!has_plain_access_to_classes(metaclass)) {
    return give_up("the metaclass has a __getattribute__ of its own");
  }
  const Value attribute = find_in_type(type, name);
  if (!attribute && !find_in_type(metaclass, name)) {
    return give_up("the class has no such name, so its metaclass's __getattr__ runs, or it raises");
  }
  if (!attribute || !leaves_attribute_to_class(metaclass, name)) {
    return give_up("the metaclass has this name, so that is searched each time");
  }
  const ClassCache cache{TypeCache::of(metaclass), watched_version(type), attribute};
  if (attribute.is_exact<ClassMethod>()) {
    return (machine.ip->form & kForCall) != 0
               ? choose<LoadClassMethod>(cache)
               : give_up("a classmethod is bound anew each time, unless it is called at once");
  }
  return as_read_from_class(attribute)
             ? choose<LoadFromClass>(cache)
             : give_up("the attribute has a __get__, which is called each time");
}

Choice choose_load_super_attribute(Machine& machine, Site& site) {
  if (machine.slot(machine.ip->a) != *world().types[kSuperKind]) {
    return give_up("the name `super` stands for something else here");
  }
  if (machine.slot(machine.ip->a + 2).is_type()) {
    return give_up("super() has no quick path for a class, as in __new__ or a classmethod");
  }
  if ((site.argument & 1) == 0) {
    return give_up("super() has a quick path only for a method called at once, without * or **");
  }
  const LoadSuperMethod::Cache cache{machine.slot(machine.ip->a + 1),
                                     machine.frame->code->names[site.argument >> 2],
                                     machine.translation().attach<PlaceList>()};
  return cache.places != nullptr &&
                 LoadSuperMethod::find_method(cache, machine.slot(machine.ip->a + 2))
             ? choose<LoadSuperMethod>(cache)
             : give_up("what super() finds is not an ordinary method");
}

}  // namespace krait::quicken
