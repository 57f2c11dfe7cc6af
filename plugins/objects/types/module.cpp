// Modules, and `types.SimpleNamespace`: objects that are little more than their dict.
#include "containers/common.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

struct Namespace : Object {
  Ref attributes;

  void traverse(Visitor& visit) { visit(attributes); }
};

Ref allocate_module(Thread& thread, Value cls) {
  Ref attributes = KR_TRY(make_dict(thread));
  RefTo<Module> module = KR_TRY(allocate_as<Module>(thread, cls));
  module->attributes = std::move(attributes);
  module->flags |= kHasDict;
  return module;
}

Status initialize(Thread& thread, Module& self, Value name, Value doc) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "module() argument 'name' must be str, not {!t}", name);
  }
  KR_TRY(dict_set(thread, self.attributes, "__name__"_name, name));
  KR_TRY(dict_set(thread, self.attributes, "__doc__"_name, doc.or_else(None)));
  for (const Value key : {"__package__"_name, "__loader__"_name, "__spec__"_name}) {
    KR_TRY(dict_set(thread, self.attributes, key, None));
  }
  return Ok;
}

Ref get(Thread& thread, Module& self, Value given_name) {
  const Ref name = KR_TRY(attribute_name(thread, given_name));
  Ref found = plain_get_attribute(thread, self, name);
  const Ref fallback =
      found && !found.is_absent() ? Value() : find_name(self.attributes, "__getattr__"_name);
  if (fallback && (found || catch_exception(thread, AttributeError))) {
    return call(thread, fallback, {given_name});
  }
  return found;
}

// `importlib` knows what a module's spec and loader mean.
Ref repr(Thread& thread, Module& self) {
  const Ref modules = KR_TRY(sys_attribute(thread, "modules"));
  if (const Ref importlib =
          modules.is_dict() ? find_name(modules, "_frozen_importlib"_name) : Value();
      importlib.is<Module>()) {
    return call_method(thread, "_module_repr"_name, {importlib, Value(self)});
  }
  const Ref name = find_name(self.attributes, "__name__"_name);
  const Value shown = name ? Value(name) : "?"_name;
  if (const Ref file = find_name(self.attributes, "__file__"_name); file.is_str()) {
    return format(thread, "<module {!r} from {!r}>", shown, file);
  }
  return format(thread, "<module {!r}>", shown);
}

Ref directory(Thread& thread, Module& self) {
  const Ref names = KR_TRY(get_attribute(thread, self, "__dict__"_name));
  if (!names.is_dict()) {
    return raise(thread, TypeError, "<module>.__dict__ is not a dictionary");
  }
  if (const Ref custom = find_name(names, "__dir__"_name)) {
    return call(thread, custom, {});
  }
  return call(thread, builtin<List>(), {names});
}

Value annotate_function(Module& self) {
  return or_none(find_name(self.attributes, "__annotate__"_name));
}

Status set_annotate_function(Thread& thread, Module& self, Value function) {
  if (function.is_absent()) {
    return raise(thread, TypeError, "cannot delete __annotate__ attribute");
  }
  if (!function.is_none()) {
    if (!is_callable(function)) {
      return raise(thread, TypeError, "__annotate__ must be callable or None");
    }
    KR_TRY(dict_pop(thread, self.attributes, "__annotations__"_name));
  }
  return dict_set(thread, self.attributes, "__annotate__"_name, function);
}

Ref annotations(Thread& thread, Module& self) {
  if (const Value known = find_name(self.attributes, "__annotations__"_name)) {
    return known;
  }
  Ref computed = KR_TRY(evaluate_annotations(thread, Ref(annotate_function(self))));
  // A module that is still running may have more to come.
  if (!KR_TRY(is_being_imported(thread, self))) {
    KR_TRY(dict_set(thread, self.attributes, "__annotations__"_name, computed));
  }
  return computed;
}

Status set_annotations(Thread& thread, Module& self, Value value) {
  if (value.is_absent() && !find_name(self.attributes, "__annotations__"_name)) {
    return raise_with(thread, AttributeError, "__annotations__"_name);
  }
  KR_TRY(set_item(thread, self.attributes, "__annotations__"_name, value));
  KR_TRY(dict_pop(thread, self.attributes, "__annotate__"_name));
  return Ok;
}

Status fill_namespace(Thread& thread, Namespace& self, Value initial, Arguments rest) {
  const Ref dict = KR_TRY(instance_dict(thread, self));
  if (!initial.is_absent()) {
    const Ref entries = KR_TRY(call(thread, builtin<Dict>(), {initial}));
    KR_TRY(for_each(thread, entries, [&](Value name) -> Status {
      return name.is_str() ? Ok : raise(thread, TypeError, "keywords must be strings");
    }));
    KR_TRY(dict_update(thread, dict, entries));
  }
  for (size_t i = 0; i < keyword_count(rest); ++i) {
    KR_TRY(dict_set(thread, dict, tuple_items(rest.keywords)[i], rest.end()[i]));
  }
  return Ok;
}

Ref describe_namespace(Thread& thread, Namespace& self) {
  const bool is_exact = &class_of(self) == &builtin<Namespace>();
  const std::string title = is_exact ? "namespace" : class_of(self).display_name;
  return guarded_repr(thread, self, title + "(...)", [&]() -> Ref {
    const Ref dict = KR_TRY(instance_dict(thread, self));
    std::string text;
    size_t cursor = 0;
    for (Value key, value; dict_next(dict, &cursor, &key, &value);) {
      const Ref part = KR_TRY(format(thread, "{}={!r}", Ref(key), Ref(value)));
      text += text.empty() ? "" : ", ";
      text += KR_TRY(str_text(thread, part));
    }
    return format(thread, "{}({})", title, text);
  });
}

Ref namespaces_equal(Thread& thread, Namespace& self, Value other) {
  if (!is_native<Namespace>(other)) {
    return NotImplemented;
  }
  const Ref left = KR_TRY(instance_dict(thread, self));
  const Ref right = KR_TRY(instance_dict(thread, *other.object()));
  return compare(thread, KR_EQUAL, left, right);
}

Ref replace_in_namespace(Thread& thread, Namespace& self, Arguments changes) {
  if (!changes.empty()) {
    return raise(thread, TypeError, "__replace__() takes no positional arguments");
  }
  Ref copy = KR_TRY(call(thread, Ref(class_of(self)), {}));
  if (!is_native<Namespace>(copy)) {
    return raise(thread, TypeError,
                 "expect types.SimpleNamespace type, but {}() returned '{}' object",
                 KR_TRY(name_for_errors(thread, class_of(self))),
                 KR_TRY(name_for_errors(thread, class_of(copy))));
  }
  KR_TRY(fill_namespace(thread, copy.as<Namespace>(), Ref(KR_TRY(instance_dict(thread, self))),
                        changes));
  return copy;
}

void define_namespace(Thread& thread) {
  const TypeBuilder type = define_type<Namespace>(
      thread, "types.SimpleNamespace", "An object that holds attributes.", KR_TYPE_SUBCLASSABLE);
  define_dict_property(type);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return allocate_as<Namespace>(thread, cls); });
  type.special("__init__(self, mapping_or_iterable=(), /, **kwargs)", named<fill_namespace>);
  type.special("__repr__(self, /)", named<describe_namespace>);
  type.special("__eq__(self, value, /)", named<namespaces_equal>);
  type.attribute("__hash__", None);
  type.special("__reduce__(self, /)", [](Thread& thread, Namespace& self) -> Ref {
    return make_reduction(thread, class_of(self), {}, KR_TRY(instance_dict(thread, self)));
  });
  type.method("__replace__(self, /, *args, **changes)",
              "Return a copy with some attributes changed.", named<replace_in_namespace>);
}

}  // namespace

Ref make_module(Thread& thread, Value name) {
  Ref module = KR_TRY(allocate_module(thread, builtin<Module>()));
  KR_TRY(initialize(thread, module.as<Module>(), name, None));
  return module;
}

Ref make_namespace(Thread& thread) {
  return allocate<Namespace>(thread);
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Module>(thread, "module", "A namespace of imported code.",
                                               KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)", named<allocate_module>);
  type.special("__init__(self, /, name, doc=None)", named<initialize>);
  type.special("__getattribute__(self, name, /)", named<get>);
  type.special("__repr__(self, /)", named<repr>);
  type.special("__dir__(self, /)", named<directory>);
  type.property("__dict__", nullptr, [](Module& self) { return self.attributes; });
  type.property("__annotate__", nullptr, named<annotate_function>, named<set_annotate_function>);
  type.property("__annotations__", nullptr, named<annotations>, named<set_annotations>);
  define_namespace(thread);
}

}  // namespace krait
