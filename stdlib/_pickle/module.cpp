// The module `_pickle`: its errors, `PickleBuffer`, and how both directions find a global.
#include <krait/exception_class.h>
#include <krait/view.h>

#include "format.h"

namespace krait::pickle {
namespace {

Value pickle_error;

// Contiguous memory as plain bytes, where `memoryview.cast` would refuse its order or its shape.
struct RawBytes : Object {
  View view;

  void lend_buffer(KrBuffer& buffer) const {
    buffer = {buffer.owner, view.data, view.byte_count, 1, "B", view.writable};
  }
  void return_buffer() {}
};

Ref view_of(Thread& thread, Value object) {
  return call(thread, KR_TRY(imported(thread, "builtins", "memoryview"_name)), {object});
}

Ref lend(Thread& thread, PickleBuffer& self) {
  if (!self.view) {
    return raise(thread, ValueError, "operation forbidden on released PickleBuffer object");
  }
  return view_of(thread, Ref(self.view));
}

Ref new_buffer(Thread& thread, Value cls, Value object) {
  RefTo<PickleBuffer> self = KR_TRY(create<PickleBuffer>(thread, cls));
  self->view = KR_TRY(view_of(thread, object));
  return self;
}

void define_module(const ModuleBuilder& module) {
  module.attribute("__doc__", "The native part of `pickle`.");
  define_exception_class(module, pickle_error, "_pickle.PickleError",
                         "The base of this module's errors.", {builtin_exception(Exception)});
  define_exception_class(module, pickling_error, "_pickle.PicklingError",
                         "An object cannot be pickled.", {pickle_error});
  define_exception_class(module, unpickling_error, "_pickle.UnpicklingError",
                         "A pickle is damaged.", {pickle_error});
  const TypeBuilder type = module.type<PickleBuffer>(
      "pickle.PickleBuffer", "Memory that may travel outside a pickle.", KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, buffer, /)", named<new_buffer>);
  type.special("__buffer__(self, flags, /)", named<lend>);
  type.special("__release_buffer__(self, buffer, /)",
               [](Thread& thread, Value /*self*/, Value view) {
                 return call_method(thread, "release"_name, {view});
               });
  type.method("raw(self, /)", "Return a memoryview of the plain bytes.", named<raw_view>);
  type.method("release(self, /)", "Give the memory back.",
              [](PickleBuffer& self) { self.view.reset(); });
  define_native_type<RawBytes>(module.thread(), "_pickle.RawBytes", nullptr);
  define_pickler(module);
  define_unpickler(module);
}

}  // namespace

Ref raw_view(Thread& thread, PickleBuffer& buffer) {
  Ref view = KR_TRY(lend(thread, buffer));
  if (KR_TRY(get_attribute(thread, view, "contiguous"_name)) != True) {
    return raise(thread, BufferError, "cannot extract raw buffer from non-contiguous buffer");
  }
  if (Ref cast = call_method(thread, "cast"_name, {view, "B"_name});
      !catch_exception(thread, TypeError)) {
    return cast;
  }
  const RefTo<RawBytes> raw = KR_TRY(create<RawBytes>(thread));
  raw->view = KR_TRY(View::of(thread, view));
  return view_of(thread, raw);
}

Ref imported(Thread& thread, std::string_view module, Value name) {
  return get_attribute(thread, KR_TRY(import_module(thread, module)), name);
}

Ref follow_path(Thread& thread, Value start, Value names) {
  Ref reached = start;
  for (const Value name : tuple_items(names)) {
    reached = KR_TRY(get_attribute(thread, reached, KR_TRY(intern_any(thread, name))));
  }
  return reached;
}

Ref import_by_name(Thread& thread, Value name) {
  KR_TRY(call(thread, KR_TRY(imported(thread, "builtins", "__import__"_name)), {name}));
  return get_item(thread, KR_TRY(imported(thread, "sys", "modules"_name)), name);
}

Ref split_name(Thread& thread, Value name) {
  const Ref split = KR_TRY(get_attribute(thread, builtin_type(KR_KIND_STR), "split"_name));
  return to_tuple(thread, KR_TRY(call(thread, split, {name, "."_name})));
}

Ref call_unpacked(Thread& thread, Value callable, Items first, Value arguments, Value keywords) {
  if (!keywords && tuple_items(arguments).empty()) {
    return call(thread, callable, first);
  }
  RefVector values(first.begin(), first.end());
  values.insert(values.end(), tuple_items(arguments).begin(), tuple_items(arguments).end());
  const size_t positional_count = values.size();
  std::vector<Value> names;
  Value name;
  Value value;
  for (size_t cursor = 0; keywords && dict_next(keywords, &cursor, &name, &value);) {
    if (!name.is_str()) {
      return raise(thread, TypeError, "keywords must be strings");
    }
    names.push_back(name);
    values.emplace_back(value);
  }
  const Ref name_tuple = names.empty() ? Ref() : KR_TRY(make_tuple(thread, Items(names)));
  return call(thread, callable, {values.data(), positional_count, name_tuple});
}

Ref copy_memo(Thread& thread, Value memo) {
  if (!memo.is_dict()) {
    return raise(thread, TypeError, "'memo' attribute must be a dict");
  }
  return call(thread, builtin_type(KR_KIND_DICT), {memo});
}

Ref intern_any(Thread& thread, Value name) {
  if (str_characters(name).width == 1) {
    return intern(thread, KR_TRY(str_text(thread, name)));
  }
  const Ref plain = KR_TRY(str_from_characters(thread, str_characters(name)));
  return call(thread, KR_TRY(imported(thread, "sys", "intern"_name)), {plain});
}

Status translate_name(Thread& thread, Value name_table, Value module_table, Ref& module,
                      Ref& name) {
  const Ref names = KR_TRY(imported(thread, "_compat_pickle", name_table));
  const Ref modules = KR_TRY(imported(thread, "_compat_pickle", module_table));
  const Ref key = KR_TRY(make_tuple(thread, {module, name}));
  if (const Ref pair = KR_TRY(call_method(thread, "get"_name, {names, key})); !pair.is_none()) {
    module = KR_TRY(get_item(thread, pair, Value::from_small_int(0)));
    name = KR_TRY(get_item(thread, pair, Value::from_small_int(1)));
  } else {
    module = KR_TRY(call_method(thread, "get"_name, {modules, module, module}));
  }
  if (!module.is_str() || !name.is_str()) {
    return raise(thread, RuntimeError, "_compat_pickle's tables must hold strings");
  }
  return Ok;
}

Ref full_type_name(Thread& thread, Value object) {
  const Ref module = KR_TRY(get_attribute(thread, type_of(object), "__module__"_name));
  Ref name = KR_TRY(get_attribute(thread, type_of(object), "__qualname__"_name));
  if (KR_TRY(equals(thread, module, "builtins"_name)) ||
      KR_TRY(equals(thread, module, "__main__"_name))) {
    return name;
  }
  return format(thread, "{}.{}", module, name);
}

}  // namespace krait::pickle

KRAIT_MODULE(_pickle, module) {
  krait::pickle::define_module(module);
}
