// type: the class of classes.
#include "model.h"
#include "types/hierarchy.h"
#include "types/instance_attributes.h"

namespace krait {
namespace {

Ref get_class_attribute(Thread& thread, Type& self, Value given_name) {
  const Ref name = KR_TRY(attribute_name(thread, given_name));
  Type& metaclass = class_of(self);
  if (const Value descriptor = find_data_descriptor(metaclass, name);
      descriptor && has_special(descriptor, Special::Get)) {
    return bind_attribute(thread, descriptor, self, metaclass);
  }
  if (const Value attribute = find_in_type(self, name)) {
    return bind_attribute(thread, attribute, {}, self);
  }
  const Value inherited = find_in_type(metaclass, name);
  return inherited ? bind_attribute(thread, inherited, self, metaclass) : Ref(Absent);
}

Status check_mutable(Thread& thread, Type& self, Value name) {
  if (!self.has(kHeapType) || self.has(kFrozen)) {
    return raise(thread, TypeError, "cannot set {!r} attribute of immutable type '{}'", name,
                 self.display_name);
  }
  return Ok;
}

// For the attributes that every class must have.
Status check_assignable(Thread& thread, Type& self, Value name, Value value) {
  KR_TRY(check_mutable(thread, self, name));
  if (value.is_absent()) {
    return raise(thread, TypeError, "cannot delete {!r} attribute of immutable type '{}'", name,
                 self.display_name);
  }
  return name == "__annotate__"_name ? Ok : audit_write(thread, self, name, value);
}

Status store(Thread& thread, Type& self, Value name, Value value) {
  const bool was_there = KR_TRY(store_in_type(thread, self, name, value));
  if (name.as<Str>().special != 0 && world().foreign != nullptr) {
    world().foreign->note_special(self, name);
  }
  return value.is_absent() && !was_there ? raise_missing_attribute(thread, self, name) : Ok;
}

Status set_class_attribute(Thread& thread, Type& self, Value given_name, Value value) {
  const Ref name = KR_TRY(attribute_name(thread, given_name));
  KR_TRY(check_mutable(thread, self, name));
  if (const Value descriptor = find_data_descriptor(class_of(self), name)) {
    return store_through_descriptor(thread, descriptor, self, value);
  }
  return store(thread, self, name, value);
}

Status check_name(Thread& thread, Type& self, Value attribute, Value value) {
  KR_TRY(check_assignable(thread, self, attribute, value));
  if (!value.is_str()) {
    return raise(thread, TypeError, "can only assign string to {}.{}, not '{!t}'",
                 self.display_name, attribute, value);
  }
  return Ok;
}

Status set_name(Thread& thread, Type& self, Value name) {
  KR_TRY(check_name(thread, self, "__name__"_name, name));
  const std::string_view text = KR_TRY(str_text(thread, name));
  if (text.find('\0') != std::string_view::npos) {
    return raise(thread, ValueError, "type name must not contain null characters");
  }
  self.display_name = text.data();
  self.name = name;
  return Ok;
}

Ref module_name(Thread& thread, Type& self) {
  if (self.has(kHeapType)) {
    const Value name = find_name(self.attributes, "__module__"_name);
    return name ? Ref(name) : raise_with(thread, AttributeError, "__module__"_name);
  }
  const std::string_view name = self.display_name;
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? Ref("builtins"_name) : intern(thread, name.substr(0, dot));
}

Ref doc(Thread& thread, Type& self) {
  if (self.doc != nullptr) {
    return make_str(thread, self.doc);
  }
  const Value text = find_name(self.attributes, "__doc__"_name);
  return text ? bind_attribute(thread, text, {}, self) : Ref(None);
}

Ref abstract_methods(Thread& thread, Type& self) {
  const Value names = find_name(self.attributes, "__abstractmethods__"_name);
  if (!names || !self.has(kHeapType)) {
    return raise_with(thread, AttributeError, "__abstractmethods__"_name);
  }
  return names;
}

Status set_abstract_methods(Thread& thread, Type& self, Value names) {
  KR_TRY(check_mutable(thread, self, "__abstractmethods__"_name));
  const bool has_any = !names.is_absent() && KR_TRY(is_true(thread, names));
  self.flags = (self.flags & ~kAbstract) | (has_any ? uint32_t{kAbstract} : 0);
  tell_twin(self.header);
  return store(thread, self, "__abstractmethods__"_name, names);
}

Ref annotate_function(Thread& thread, Type& self) {
  if (!self.has(kHeapType)) {
    return raise_missing_attribute(thread, self, "__annotate__"_name);
  }
  for (const Value name : {"__annotate__"_name, "__annotate_func__"_name}) {
    if (const Value function = find_name(self.attributes, name)) {
      return bind_attribute(thread, function, {}, self);
    }
  }
  return None;
}

Status set_annotate_function(Thread& thread, Type& self, Value function) {
  KR_TRY(check_assignable(thread, self, "__annotate__"_name, function));
  if (!function.is_none()) {
    if (!is_callable(function)) {
      return raise(thread, TypeError, "__annotate__ must be callable or None");
    }
    KR_TRY(store_in_type(thread, self, "__annotations_cache__"_name, Absent));
  }
  return store(thread, self, "__annotate_func__"_name, function);
}

Ref annotations(Thread& thread, Type& self) {
  if (!self.has(kHeapType)) {
    return raise_missing_attribute(thread, self, "__annotations__"_name);
  }
  for (const Value name : {"__annotations__"_name, "__annotations_cache__"_name}) {
    if (const Value known = find_name(self.attributes, name)) {
      return bind_attribute(thread, known, {}, self);
    }
  }
  const Ref function = KR_TRY(get_attribute(thread, self, "__annotate__"_name));
  Ref computed = KR_TRY(evaluate_annotations(thread, function));
  KR_TRY(store(thread, self, "__annotations_cache__"_name, computed));
  return computed;
}

Status set_annotations(Thread& thread, Type& self, Value value) {
  KR_TRY(check_mutable(thread, self, "__annotations__"_name));
  const bool is_explicit = static_cast<bool>(find_name(self.attributes, "__annotations__"_name));
  KR_TRY(store(thread, self, is_explicit ? "__annotations__"_name : "__annotations_cache__"_name,
               value));
  KR_TRY(store_in_type(thread, self, "__annotate_func__"_name, Absent));
  KR_TRY(store_in_type(thread, self, "__annotate__"_name, Absent));
  return Ok;
}

Ref subclasses(Thread& thread, Type& self) {
  std::vector<Value> alive;
  for (const Type* subclass : subclasses_of(self)) {
    if (subclass->header.reference_count != 0 && subclass->mro) {
      alive.emplace_back(*subclass);
    }
  }
  return make_list(thread, alive);
}

Status initialize(Thread& thread, Type& /*self*/, Arguments arguments) {
  if (arguments.size() != 1 && arguments.size() != 3) {
    return raise(thread, TypeError, "type.__init__() takes 1 or 3 arguments");
  }
  return Ok;
}

void define_properties(const TypeBuilder& type) {
  type.property(
      "__name__", nullptr, [](Type& self) { return self.name; }, named<set_name>);
  type.property(
      "__qualname__", nullptr, [](Type& self) { return self.qualified_name; },
      [](Thread& thread, Type& self, Value name) -> Status {
        KR_TRY(check_name(thread, self, "__qualname__"_name, name));
        self.qualified_name = name;
        return Ok;
      });
  type.property("__module__", nullptr, named<module_name>,
                [](Thread& thread, Type& self, Value name) -> Status {
                  KR_TRY(check_assignable(thread, self, "__module__"_name, name));
                  KR_TRY(store_in_type(thread, self, "__firstlineno__"_name, Absent));
                  return store(thread, self, "__module__"_name, name);
                });
  type.property("__doc__", nullptr, named<doc>,
                [](Thread& thread, Type& self, Value text) -> Status {
                  KR_TRY(check_assignable(thread, self, "__doc__"_name, text));
                  return store(thread, self, "__doc__"_name, text);
                });
  type.property(
      "__bases__", nullptr, [](Type& self) { return self.bases; },
      [](Thread& thread, Type& self, Value bases) -> Status {
        KR_TRY(check_assignable(thread, self, "__bases__"_name, bases));
        return assign_bases(thread, self, bases);
      });
  type.property(
      "__type_params__", nullptr,
      [](Type& self) {
        const Value parameters = find_name(self.attributes, "__type_params__"_name);
        return parameters && self.has(kHeapType) ? parameters : world().empty_tuple;
      },
      [](Thread& thread, Type& self, Value parameters) -> Status {
        KR_TRY(check_assignable(thread, self, "__type_params__"_name, parameters));
        return store(thread, self, "__type_params__"_name, parameters);
      });
  type.property("__base__", nullptr,
                [](Type& self) { return self.base != nullptr ? Value(*self.base) : None; });
  type.property("__mro__", nullptr, [](Type& self) { return or_none(self.mro); });
  type.property("__dict__", nullptr, [](Thread& thread, Type& self) {
    return make_mapping_proxy(thread, self.attributes);
  });
  type.property("__abstractmethods__", nullptr, named<abstract_methods>,
                named<set_abstract_methods>);
  type.property("__annotate__", nullptr, named<annotate_function>, named<set_annotate_function>);
  type.property("__annotations__", nullptr, named<annotations>, named<set_annotations>);
}

}  // namespace

Ref full_name(Thread& thread, Type& type) {
  const Ref module = module_name(thread, type);
  if (!module && !catch_exception(thread, AttributeError)) {
    return Error{};
  }
  if (!module.is_str() || module.as<Str>().has_same_text("builtins"_name.as<Str>())) {
    return type.qualified_name;
  }
  return format(thread, "{}.{}", module, type.qualified_name);
}

Ref name_for_errors(Thread& thread, Type& type) {
  const Value module = find_name(type.attributes, "__module__"_name);
  const bool is_main = module.is_str() && module.as<Str>().has_same_text("__main__"_name.as<Str>());
  return is_main ? type.qualified_name : full_name(thread, type);
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Type>(
      thread, "type", "type(object) is the object's class; type(name, bases, dict) makes one.",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  publish(type);
  define_properties(type);

  type.constructor("__new__(cls, /, *args, **kwargs)", named<make_class>);
  type.special("__init__(self, /, *args, **kwargs)", named<initialize>);
  type.special("__call__(self, /, *args, **kwargs)", named<instantiate>);
  type.special("__getattribute__(self, name, /)", named<get_class_attribute>);
  type.special("__setattr__(self, name, value, /)", named<set_class_attribute>);
  type.special("__delattr__(self, name, /)", [](Thread& thread, Type& self, Value name) {
    return set_class_attribute(thread, self, name, Absent);
  });
  type.special("__repr__(self, /)", [](Thread& thread, Type& self) -> Ref {
    return format(thread, "<class '{}'>", KR_TRY(full_name(thread, self)));
  });
  type.binary_operator<make_union>("__or__(self, value, /)", "__ror__(self, value, /)");
  type.class_method("__prepare__(cls, /, *args, **kwargs)",
                    "Return the namespace for a class body to run in.",
                    [](Thread& thread) { return make_dict(thread); });
  type.method("mro(self, /)", "Return the order in which attributes are looked up.",
              named<linearize>);
  type.method("__subclasses__(self, /)", "Return the direct subclasses.", named<subclasses>);
}

}  // namespace krait
