// Making classes: the `class` statement, and `type(name, bases, namespace)`.
#include "exceptions/exception.h"
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

// `callable(*positional, **keywords)`, with the keywords of `source`.
Ref call_with_keywords_of(Thread& thread, Value callable, Items positional, Arguments source) {
  std::vector<Value> values(positional.begin(), positional.end());
  values.insert(values.end(), source.end(), source.end() + keyword_count(source));
  return call(thread, callable, {values.data(), positional.size(), source.keywords});
}

// Names in a class's dict are interned, which is how its special methods are recognized.
Ref copy_namespace(Thread& thread, Value source) {
  const Ref snapshot = KR_TRY(make_dict(thread));
  KR_TRY(dict_update(thread, snapshot, source));
  Ref copy = KR_TRY(make_dict(thread));
  size_t cursor = 0;
  for (Value key, value; dict_next(snapshot, &cursor, &key, &value);) {
    const Ref name = key.is_str() ? KR_TRY(intern_str(thread, key)) : Ref(key);
    KR_TRY(dict_set(thread, copy, name, value));
  }
  return copy;
}

Status name_class(Thread& thread, Type& type, Value name) {
  const std::string_view text = KR_TRY(str_text(thread, name));
  if (text.find('\0') != std::string_view::npos) {
    return raise(thread, ValueError, "type name must not contain null characters");
  }
  type.name = name;
  type.display_name = text.data();
  const Ref qualified = KR_TRY(dict_pop(thread, type.attributes, "__qualname__"_name));
  if (!qualified.is_absent() && !qualified.is_str()) {
    return raise(thread, TypeError, "type __qualname__ must be a str, not {!t}", qualified);
  }
  type.qualified_name = qualified.or_else(name);
  if (!find_name(type.attributes, "__module__"_name) && thread.frame != nullptr) {
    if (const Value module = find_name(thread.frame->globals, "__name__"_name)) {
      KR_TRY(dict_set(thread, type.attributes, "__module__"_name, module));
    }
  }
  return Ok;
}

// A plain function under one of these names is not an ordinary method.
template <class Wrapper>
Status wrap_implicitly(Thread& thread, Value attributes, Value name) {
  const Ref function = find_name(attributes, name);
  if (!function.is<Function>()) {
    return Ok;
  }
  return dict_set(thread, attributes, name, KR_TRY(call(thread, builtin<Wrapper>(), {function})));
}

Status fill_cell(Thread& thread, Value cell, Value name, Value content) {
  if (cell.is<Cell>()) {
    replace(cell.as<Cell>().value, content);
  } else if (!cell.is_absent()) {
    return raise(thread, TypeError, "{} must be a nonlocal cell, not {!r}", name, type_of(cell));
  }
  return Ok;
}

Status complete_attributes(Thread& thread, Type& type) {
  const Value attributes = type.attributes;
  KR_TRY(wrap_implicitly<StaticMethod>(thread, attributes, "__new__"_name));
  KR_TRY(wrap_implicitly<ClassMethod>(thread, attributes, "__init_subclass__"_name));
  KR_TRY(wrap_implicitly<ClassMethod>(thread, attributes, "__class_getitem__"_name));
  if (const Ref doc = find_name(attributes, "__doc__"_name); !doc) {
    KR_TRY(dict_set(thread, attributes, "__doc__"_name, None));
  } else if (doc.is_str()) {
    KR_TRY(str_text(thread, doc));  // as in CPython, it must be valid text
  }
  if (find_name(attributes, "__eq__"_name) && !find_name(attributes, "__hash__"_name)) {
    KR_TRY(dict_set(thread, attributes, "__hash__"_name, None));
  }
  return Ok;
}

Status warn_of_odd_names(Thread& thread, Type& type) {
  size_t cursor = 0;
  for (Value name, value; dict_next(type.attributes, &cursor, &name, &value);) {
    if (!name.is_str()) {
      return warn(thread, builtin_exception(RuntimeWarning),
                  KR_TRY(format(thread, "non-string key in the __dict__ of class {}", type.name)));
    }
  }
  return Ok;
}

Status tell_attributes_their_names(Thread& thread, Type& type) {
  std::vector<std::pair<Ref, Ref>> interested;
  size_t cursor = 0;
  for (Value name, value; dict_next(type.attributes, &cursor, &name, &value);) {
    if (find_in_type(class_of(value), "__set_name__"_name)) {
      interested.emplace_back(name, value);
    }
  }
  for (const auto& [name, value] : interested) {
    const Ref method = KR_TRY(find_special_method(thread, value, "__set_name__"_name));
    if (!method.is_absent() && !call(thread, method, {type, name})) {
      return raise_with_note(thread, "Error calling __set_name__ on '{!t}' instance {!r} in '{}'",
                             value, name, type.display_name);
    }
  }
  return Ok;
}

Status tell_base(Thread& thread, Type& type, Arguments arguments) {
  if (const Items mro = tuple_items(type.mro); std::ranges::count(mro, Value(type)) == 0) {
    return raise(thread, TypeError,
                 "super(type, obj): obj (type {}) is not an instance or subtype of type ({}).",
                 type.name, type.name);
  }
  const Ref hook = find_after(type, type, "__init_subclass__"_name);
  if (hook) {
    const Ref bound = KR_TRY(bind_attribute(thread, hook, {}, type));
    KR_TRY(call_with_keywords_of(thread, bound, {}, arguments));
  }
  return Ok;
}

Status check_class_arguments(Thread& thread, Arguments arguments) {
  if (arguments.size() != 3) {
    return raise(thread, TypeError, "type.__new__() takes exactly 3 arguments ({} given)",
                 arguments.size());
  }
  const KrKind kinds[] = {KR_KIND_STR, KR_KIND_TUPLE, KR_KIND_DICT};
  for (size_t i = 0; i < 3; ++i) {
    if (!arguments[i].has_kind(kinds[i])) {
      return raise(thread, TypeError, "type.__new__() argument {} must be {}, not {!t}", i + 1,
                   type_name(builtin_type(kinds[i])), arguments[i]);
    }
  }
  for (const Value base : arguments[1].as<Tuple>().items()) {
    if (!base.is_type() &&
        !KR_TRY(find_attribute(thread, base, "__mro_entries__"_name)).is_absent()) {
      return raise(thread, TypeError,
                   "type() doesn't support MRO entry resolution; use types.new_class()");
    }
  }
  return Ok;
}

// Replaces each base that is no class with its `__mro_entries__`. Gives `given` if there is none.
Ref resolve_bases(Thread& thread, Value given) {
  RefVector bases;
  bool has_changed = false;
  for (const Value base : given.as<Tuple>().items()) {
    const Ref method =
        base.is_type() ? Ref(Absent) : KR_TRY(find_attribute(thread, base, "__mro_entries__"_name));
    if (method.is_absent()) {
      bases.emplace_back(base);
      continue;
    }
    const Ref entries = KR_TRY(call(thread, method, {given}));
    if (!entries.is_tuple()) {
      return raise(thread, TypeError, "__mro_entries__ must return a tuple");
    }
    bases.insert(bases.end(), tuple_items(entries).begin(), tuple_items(entries).end());
    has_changed = true;
  }
  return has_changed ? make_tuple(thread, bases) : Ref(given);
}

Ref prepare_namespace(Thread& thread, Value metaclass, Value name, Value bases, Arguments rest) {
  const Ref prepare = KR_TRY(find_attribute(thread, metaclass, "__prepare__"_name));
  if (prepare.is_absent()) {
    return make_dict(thread);
  }
  Ref mapping = KR_TRY(call_with_keywords_of(thread, prepare, {name, bases}, rest));
  if (!has_special(mapping, Special::GetItem)) {
    return raise(thread, TypeError, "{}.__prepare__() must return a mapping, not {!t}",
                 metaclass.is_type() ? type_name(metaclass) : "<metaclass>", mapping);
  }
  return mapping;
}

Ref build_class(Thread& thread, Value body, Value name, Value metaclass, Arguments rest) {
  if (!body.is<Function>()) {
    return raise(thread, TypeError, "__build_class__: func must be a function");
  }
  if (!name.is_str()) {
    return raise(thread, TypeError, "__build_class__: name is not a string");
  }
  const Ref given_bases = KR_TRY(make_tuple(thread, rest));
  const Ref bases = KR_TRY(resolve_bases(thread, given_bases));
  const Items base_items = tuple_items(bases);
  Ref maker = metaclass.or_else(base_items.empty() ? builtin<Type>() : class_of(base_items[0]));
  if (maker.is_type()) {
    maker = KR_TRY(winning_metaclass(thread, maker, base_items));
  }

  const Ref mapping = KR_TRY(prepare_namespace(thread, maker, name, bases, rest));
  const Ref cell = KR_TRY(run_with_locals(thread, body, mapping));
  if (bases != given_bases) {
    KR_TRY(set_item(thread, mapping, "__orig_bases__"_name, given_bases));
  }
  Ref result = KR_TRY(call_with_keywords_of(thread, maker, {name, bases, mapping}, rest));

  if (result.is_type() && cell.is<Cell>() && Value(cell.as<Cell>().value) != result) {
    if (const Ref content = cell.as<Cell>().value) {
      return raise(thread, TypeError, "__class__ set to {!r} defining {!r} as {!r}", content, name,
                   result);
    }
    return raise(thread, RuntimeError,
                 "__class__ not set defining {!r} as {!r}. Was __classcell__ propagated to "
                 "type.__new__?",
                 name, result);
  }
  return result;
}

}  // namespace

Ref make_class(Thread& thread, Value metaclass, Arguments arguments) {
  KR_TRY(check_class_arguments(thread, arguments));
  const Ref bases = tuple_items(arguments[1]).empty()
                        ? KR_TRY(make_tuple(thread, {builtin<Object>()}))
                        : Ref(arguments[1]);
  const Ref winner = KR_TRY(winning_metaclass(thread, metaclass, tuple_items(bases)));
  if (winner != metaclass && find_in_type(winner.as<Type>(), "__new__"_name) !=
                                 find_in_type(builtin<Type>(), "__new__"_name)) {
    const Ref constructor = KR_TRY(get_attribute(thread, winner, "__new__"_name));
    return call_with_first(thread, constructor, winner, arguments);
  }
  Type& base = *KR_TRY(best_base(thread, tuple_items(bases)));
  Ref attributes = KR_TRY(copy_namespace(thread, arguments[2]));

  RefTo<Type> type = KR_TRY(allocate_as<Type>(thread, winner));
  type->version = ++world().last_version;
  type->flags = kHeapType | kTrackedInstances | uint32_t{KR_TYPE_SUBCLASSABLE};
  type->attributes = std::move(attributes);
  type->bases = bases;
  inherit_layout(*type, base);
  KR_TRY(name_class(thread, *type, arguments[0]));
  // The cells leave the dict first, since a slot may have the name of either.
  const Ref class_cell = KR_TRY(dict_pop(thread, type->attributes, "__classcell__"_name));
  const Ref dict_cell = KR_TRY(dict_pop(thread, type->attributes, "__classdictcell__"_name));
  KR_TRY(lay_out_class(thread, *type));
  KR_TRY(fill_cell(thread, class_cell, "__classcell__"_name, type));
  KR_TRY(fill_cell(thread, dict_cell, "__classdictcell__"_name, type->attributes));
  KR_TRY(complete_attributes(thread, *type));
  KR_TRY(ready_type(thread, *type));
  KR_TRY(warn_of_odd_names(thread, *type));
  KR_TRY(tell_attributes_their_names(thread, *type));
  KR_TRY(tell_base(thread, *type, arguments));
  return type;
}

KR_AT_BOOT(thread) {
  builtins_module(thread).function("__build_class__(func, name, /, *bases, metaclass=None, **kwds)",
                                   "Run a class body and make its class.", named<build_class>);
}

}  // namespace krait
