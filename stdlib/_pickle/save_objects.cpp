// Pickles other objects: by name, or as the call that `__reduce__` describes.
#include "saver.h"

namespace krait::pickle {

Error Saver::add_note(Value owner, const char* place, Value detail) {
  Ref exception = take_exception(thread_);
  const Ref type = full_type_name(thread_, owner);
  const Ref where = type ? format(thread_, place, detail) : Ref();
  if (const Ref note = where ? format(thread_, "when serializing {} {}", type, where) : Ref()) {
    call_method(thread_, "add_note"_name, {exception, note});
  }
  return restore_exception(thread_, std::move(exception));  // it matters more than the note
}

Status Saver::save_object(Value object) {
  if (!reducer_override_.is_absent()) {
    if (const Ref reduction = KR_TRY(call(thread_, reducer_override_, {object}));
        reduction != NotImplemented) {
      return save_reduction(object, reduction);
    }
  }
  const Value type = type_of(object);
  for (const Value singleton : {None, Ellipsis, NotImplemented}) {
    if (object == type_of(singleton)) {
      return save_call(object, builtin_type(KR_KIND_TYPE), {singleton});
    }
  }
  if (type == builtin_type(KR_KIND_TYPE) || type == builtin_type(KR_KIND_FUNCTION)) {
    return save_global(object, Absent);
  }
  if (dispatch_table_.is_absent()) {
    dispatch_table_ = KR_TRY(imported(thread_, "copyreg", "dispatch_table"_name));
  }
  const Ref reducer = dispatch_table_.has_exact_kind(KR_KIND_DICT)
                          ? dict_get(thread_, dispatch_table_, type)
                          : get_item(thread_, dispatch_table_, type);
  if (!catch_exception(thread_, KeyError) && !KR_TRY(reducer).is_absent()) {
    return save_reduction(object, KR_TRY(call(thread_, reducer, {object})));
  }
  if (object.is_type()) {
    return save_global(object, Absent);
  }
  const Value protocol = Value::from_small_int(protocol_);
  for (const Value name : {"__reduce_ex__"_name, "__reduce__"_name}) {
    if (const Ref method = KR_TRY(find_attribute(thread_, object, name)); !method.is_absent()) {
      const Items arguments(&protocol, name == "__reduce__"_name ? 0 : 1);
      return save_reduction(object, KR_TRY(call(thread_, method, arguments)));
    }
  }
  return raise(thread_, pickling_error, "Can't pickle {} object",
               KR_TRY(full_type_name(thread_, object)));
}

// ---- Reductions ----

Status Saver::save_call(Value object, Value callable, Items arguments) {
  return save_reduce_tuple(object, {callable, KR_TRY(make_tuple(thread_, arguments))});
}

Status Saver::save_reduction(Value object, Value reduction) {
  if (reduction.is_str()) {
    return save_global(object, reduction);
  }
  if (!reduction.is_tuple()) {
    raise(thread_, pickling_error, "__reduce__ must return a string or tuple, not {}",
          KR_TRY(full_type_name(thread_, reduction)));
  } else if (save_reduce_tuple(object, tuple_items(reduction)).ok()) {
    return Ok;
  }
  return add_note(object, "object");
}

Status Saver::save_reduce_tuple(Value object, Items parts) {
  if (parts.size() < 2 || parts.size() > 6) {
    return raise(thread_, pickling_error,
                 "tuple returned by __reduce__ must contain 2 through 6 elements");
  }
  const auto part = [&](size_t index) { return index < parts.size() ? parts[index] : None; };
  const auto require = [&](bool is_met, size_t index, const char* kind) -> Status {
    constexpr const char* kOrdinals[] = {"first", "second", "third", "fourth", "fifth", "sixth"};
    return is_met ? Ok
                  : raise(thread_, pickling_error,
                          "{} item of the tuple returned by __reduce__ must be {}, not {}",
                          kOrdinals[index], kind, KR_TRY(full_type_name(thread_, parts[index])));
  };
  const Value state = part(2);
  const Value state_setter = part(5);
  KR_TRY(require(is_callable(part(0)), 0, "callable"));
  KR_TRY(require(part(1).is_tuple(), 1, "a tuple"));
  for (const size_t index : {3, 4}) {
    KR_TRY(
        require(part(index).is_none() ||
                    !KR_TRY(find_special_method(thread_, part(index), "__next__"_name)).is_absent(),
                index, "an iterator"));
  }
  KR_TRY(require(state_setter.is_none() || is_callable(state_setter), 5, "callable"));

  KR_TRY(save_construction(object, part(0), part(1)));
  if (!replace_if_remembered(object, kPop, 1)) {
    KR_TRY(remember(object));
  }
  KR_TRY(part(3).is_none() ? Ok : save_appends(object, part(3)));
  KR_TRY(part(4).is_none() ? Ok : save_entries(object, part(4)));
  if (state.is_none()) {
    return Ok;
  }
  if (!state_setter.is_none()) {
    KR_TRY(save_part(state_setter, object, "state setter"));
    KR_TRY(save(object));
  }
  KR_TRY(save_part(state, object, "state"));
  if (state_setter.is_none()) {
    out_.put(kBuild);
    return Ok;
  }
  for (const Opcode opcode : {kTuple2, kReduce, kPop}) {
    out_.put(opcode);
  }
  return Ok;
}

// Two functions of `copyreg` stand for `cls.__new__`, which has instructions of its own.
Status Saver::save_construction(Value object, Value callable, Value arguments) {
  const Ref name =
      protocol_ >= 2 ? KR_TRY(find_attribute(thread_, callable, "__name__"_name)) : Ref(None);
  const bool has_keywords = name.is_str() && KR_TRY(equals(thread_, name, "__newobj_ex__"_name));
  if (!has_keywords && !(name.is_str() && KR_TRY(equals(thread_, name, "__newobj__"_name)))) {
    KR_TRY(save_part(callable, object, "reconstructor"));
    KR_TRY(save_part(arguments, object, "reconstructor arguments"));
    out_.put(kReduce);
    return Ok;
  }
  const Items items = tuple_items(arguments);
  if (has_keywords ? items.size() != 3 : items.empty()) {
    return raise(thread_, pickling_error, "{} expected {}, got {}", name,
                 has_keywords ? "3 arguments" : "at least 1 argument", items.size());
  }
  const auto reject = [&](const char* ordinal, const char* kind, Value given) -> Error {
    return raise(thread_, pickling_error, "{} argument to {}() must be a {}, not {}", ordinal, name,
                 kind, KR_TRY(full_type_name(thread_, given)));
  };
  const Value cls = items[0];
  if (!cls.is_type()) {
    return reject("first", "class", cls);
  }
  if (!has_keywords) {
    if (const Ref actual = KR_TRY(get_attribute(thread_, object, "__class__"_name));
        actual != cls) {
      return raise(thread_, pickling_error, "first argument to {}() must be {!r}, not {!r}", name,
                   actual, cls);
    }
    KR_TRY(save_part(cls, object, "class"));
    KR_TRY(save_part(KR_TRY(make_tuple(thread_, items.from(1))), object, "__new__ arguments"));
    out_.put(kNewObject);
    return Ok;
  }
  if (!items[1].is_tuple() || !items[2].is_dict()) {
    return items[1].is_tuple() ? reject("third", "dict", items[2])
                               : reject("second", "tuple", items[1]);
  }
  if (protocol_ >= 4) {
    KR_TRY(save_part(cls, object, "class"));
    KR_TRY(save_part(items[1], object, "__new__ arguments"));
    KR_TRY(save_part(items[2], object, "__new__ arguments"));
    out_.put(kNewObjectWithKeywords);
    return Ok;
  }
  const Ref partial = KR_TRY(imported(thread_, "functools", "partial"_name));
  const Ref allocate = KR_TRY(get_attribute(thread_, cls, "__new__"_name));
  const Ref maker = KR_TRY(call_unpacked(thread_, partial, {allocate, cls}, items[1], items[2]));
  return save_construction(object, maker, KR_TRY(make_tuple(thread_, {})));
}

// ---- Globals ----

// The module in which `path` leads to the object.
Ref Saver::find_module_name(Value object, Value name, Value path) {
  if (KR_TRY(contains(thread_, path, "<locals>"_name))) {
    return raise(thread_, pickling_error, "Can't pickle local object {!r}", object);
  }
  Ref module_name = KR_TRY(find_attribute(thread_, object, "__module__"_name));
  if (module_name.is_absent_or_none()) {
    module_name = "__main__"_name;
    const Ref modules = KR_TRY(imported(thread_, "sys", "modules"_name));
    const Ref candidates = KR_TRY(to_tuple(thread_, modules));
    for (const Value candidate : tuple_items(candidates)) {
      const Ref module = KR_TRY(call_method(thread_, "get"_name, {modules, candidate}));
      if (!module.is_none() && !KR_TRY(equals(thread_, candidate, "__main__"_name)) &&
          !KR_TRY(equals(thread_, candidate, "__mp_main__"_name)) &&
          follow_path(thread_, module, path) == object) {
        return candidate;
      }
      KR_TRY(Status(!is_raising(thread_) || catch_exception(thread_, AttributeError)));
    }
  }
  const Ref module = import_by_name(thread_, module_name);
  if (is_raising(thread_, ImportError) || is_raising(thread_, ValueError)) {
    return raise_instead(thread_, pickling_error, "Can't pickle {!r}: {}", object,
                         Value(thread_.exception));
  }
  const Ref found = follow_path(thread_, KR_TRY(module), path);
  if (is_raising(thread_, AttributeError)) {
    return raise_instead(thread_, pickling_error, "Can't pickle {!r}: it's not found as {}.{}",
                         object, module_name, name);
  }
  if (KR_TRY(found) != object) {
    return raise(thread_, pickling_error, "Can't pickle {!r}: it's not the same object as {}.{}",
                 object, module_name, name);
  }
  return module_name;
}

Status Saver::save_global_lines(Ref module, Ref name) {
  if (protocol_ < 3 && pickler_.fixes_imports) {
    KR_TRY(translate_name(thread_, "REVERSE_NAME_MAPPING"_name, "REVERSE_IMPORT_MAPPING"_name,
                          module, name));
  }
  out_.put(kGlobalLines);
  for (const Ref* text : {&module, &name}) {
    const Ref line =
        call_method(thread_, "encode"_name, {*text, protocol_ < 3 ? "ascii"_name : "utf-8"_name});
    if (is_raising(thread_, UnicodeEncodeError)) {
      return raise_instead(thread_, pickling_error,
                           "can't pickle {} identifier {!r} using pickle protocol {}",
                           text == &module ? "module" : "global", *text, protocol_);
    }
    out_.put(KR_TRY(Buffer::of(thread_, KR_TRY(line))).bytes());
    out_.put("\n");
  }
  return Ok;
}

Status Saver::save_global(Value object, Value given_name) {
  Ref name = given_name;
  if (name.is_absent()) {
    name = KR_TRY(find_attribute(thread_, object, "__qualname__"_name));
  }
  if (name.is_absent()) {
    name = KR_TRY(get_attribute(thread_, object, "__name__"_name));
  }
  const Ref path = KR_TRY(split_name(thread_, name));
  const Ref module = KR_TRY(find_module_name(object, name, path));
  if (protocol_ >= 2) {
    const Ref registry = KR_TRY(imported(thread_, "copyreg", "_extension_registry"_name));
    const Ref key = KR_TRY(make_tuple(thread_, {module, name}));
    if (KR_TRY(contains(thread_, registry, key))) {
      const int64_t code = KR_TRY(to_int64(thread_, KR_TRY(get_item(thread_, registry, key))));
      if (code <= 0 || code > INT32_MAX) {
        return raise(thread_, RuntimeError, "extension code {} is out of range", code);
      }
      const int rank = (code > UINT8_MAX ? 1 : 0) + (code > UINT16_MAX ? 1 : 0);
      out_.put(static_cast<Opcode>(kExtension1 + rank), code, size_t{1} << rank);
      return Ok;
    }
  }
  if (protocol_ >= 4) {
    KR_TRY(save(module));
    KR_TRY(save(name));
    out_.put(kGlobal);
    return remember(object);
  }
  // Older protocols reach a nested name by calls of `getattr`.
  const Items attributes = tuple_items(path).from(1);
  for (size_t count = 0; count < attributes.size(); ++count) {
    KR_TRY(save(KR_TRY(imported(thread_, "builtins", "getattr"_name))));
    out_.put(protocol_ < 2 ? "(" : "");
  }
  KR_TRY(save_global_lines(module, tuple_items(path)[0]));
  for (const Value attribute : attributes) {
    KR_TRY(save(attribute));
    out_.put(protocol_ < 2 ? kTuple : kTuple2);
    out_.put(kReduce);
  }
  return remember(object);
}

}  // namespace krait::pickle
