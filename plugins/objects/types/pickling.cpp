// How `object` takes an instance apart for `pickle` and `copy`.
#include "containers/common.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

Error raise_unpicklable(Thread& thread, Value self) {
  return raise(thread, TypeError, "cannot pickle '{!t}' object", self);
}

// `copyreg` keeps the names in `__slotnames__`, which a class may also set itself.
Ref slot_names(Thread& thread, Type& type) {
  if (const Value known = find_name(type.attributes, "__slotnames__"_name)) {
    if (!known.is_none() && !known.is_list()) {
      return raise(thread, TypeError, "{}.__slotnames__ should be a list or None, not {!t}",
                   type.display_name, known);
    }
    return known.is_none() ? make_tuple(thread, {}) : to_tuple(thread, known);
  }
  if (!type.has(kHeapType)) {
    return world().empty_tuple;
  }
  const Ref copyreg = KR_TRY(import_module(thread, "copyreg"));
  const Ref names = KR_TRY(call_method(thread, "_slotnames"_name, {copyreg, Value(type)}));
  if (!names.is_none() && !names.is_list()) {
    return raise(thread, TypeError, "copyreg._slotnames didn't return a list or None");
  }
  return names.is_none() ? make_tuple(thread, {}) : to_tuple(thread, names);
}

// The `__dict__` or None; paired with a dict of the slots, if any is set.
Ref default_state(Thread& thread, Value self) {
  Ref attributes = None;
  if (class_of(self).dict_offset != 0 && !self.is_type()) {
    const Value dict = KR_TRY(instance_dict(thread, *self.object()));
    attributes = dict_size(dict) != 0 ? dict : None;
  }
  const Ref names = KR_TRY(slot_names(thread, class_of(self)));
  const Ref slots = KR_TRY(make_dict(thread));
  for (const Value given : tuple_items(names)) {
    const Ref name = KR_TRY(attribute_name(thread, given));
    if (const Ref value = KR_TRY(find_attribute(thread, self, name)); !value.is_absent()) {
      KR_TRY(dict_set(thread, slots, name, value));
    }
  }
  return dict_size(slots) == 0 ? attributes : make_pair(thread, attributes, slots);
}

// A tuple of the positional arguments for `__new__`, and a dict of the keywords or null. Both are
// null if the class does not say.
struct NewArguments {
  Ref positional;
  Ref keywords;
};

Result<NewArguments> split_new_arguments(Thread& thread, Value both) {
  if (!both.is_tuple()) {
    return raise(thread, TypeError, "__getnewargs_ex__ should return a tuple, not '{!t}'", both);
  }
  const Items parts = tuple_items(both);
  if (parts.size() != 2) {
    return raise(thread, ValueError, "__getnewargs_ex__ should return a tuple of len 2, not {}",
                 parts.size());
  }
  if (!parts[0].is_tuple() || !parts[1].is_dict()) {
    const bool is_first = !parts[0].is_tuple();
    return raise(thread, TypeError,
                 "{} item of the tuple returned by __getnewargs_ex__ must be a {}, not '{!t}'",
                 is_first ? "first" : "second", is_first ? "tuple" : "dict",
                 parts[is_first ? 0 : 1]);
  }
  return NewArguments{parts[0], dict_size(parts[1]) != 0 ? parts[1] : Value()};
}

Result<NewArguments> new_arguments(Thread& thread, Value self) {
  Ref method = KR_TRY(find_special_method(thread, self, "__getnewargs_ex__"_name));
  if (!method.is_absent()) {
    return split_new_arguments(thread, KR_TRY(call(thread, method, {})));
  }
  method = KR_TRY(find_special_method(thread, self, "__getnewargs__"_name));
  if (method.is_absent()) {
    return NewArguments{};
  }
  const Ref positional = KR_TRY(call(thread, method, {}));
  if (!positional.is_tuple()) {
    return raise(thread, TypeError, "__getnewargs__ should return a tuple, not '{!t}'", positional);
  }
  return NewArguments{positional};
}

// The default state leaves out what a native base holds, so something else must carry that.
Ref state_of_instance(Thread& thread, Value self, bool has_new_arguments) {
  const Ref method = KR_TRY(get_attribute(thread, self, "__getstate__"_name));
  const Value plain = find_in_type(builtin<Object>(), "__getstate__"_name);
  const bool is_default = method.is<NativeFunction>() && plain.is<NativeMethod>() &&
                          method.as<NativeFunction>().native == plain.as<NativeMethod>().native;
  const bool is_carried = has_new_arguments || self.is_list() || self.is_dict();
  const bool has_native_part =
      &native_base(class_of(self)) != &builtin<Object>() || class_of(self).twin_offset != 0;
  if (is_default && !is_carried && has_native_part) {
    return raise_unpicklable(thread, self);
  }
  return call(thread, method, {});
}

Ref reduce_through_new(Thread& thread, Value self) {
  const Ref cls = class_of(self);
  Type& base = native_base(cls.as<Type>());
  if (&base != &builtin<Object>() && !overrides(base, builtin<Object>(), "__new__"_name)) {
    return raise_unpicklable(thread, self);
  }
  const NewArguments given = KR_TRY(new_arguments(thread, self));
  std::vector<Value> arguments{cls};
  if (given.keywords) {
    arguments.insert(arguments.end(), {Value(given.positional), Value(given.keywords)});
  } else if (given.positional) {
    const Items positional = tuple_items(given.positional);
    arguments.insert(arguments.end(), positional.begin(), positional.end());
  }
  const Ref packed = KR_TRY(make_tuple(thread, arguments));
  const Ref state = KR_TRY(state_of_instance(thread, self, static_cast<bool>(given.positional)));
  const Ref items = self.is_list() ? KR_TRY(get_iterator(thread, self)) : Ref(None);
  const Ref entries =
      self.is_dict()
          ? KR_TRY(get_iterator(thread, KR_TRY(call_method(thread, "items"_name, {self}))))
          : Ref(None);
  const Ref copyreg = KR_TRY(import_module(thread, "copyreg"));
  const Ref maker = KR_TRY(
      get_attribute(thread, copyreg, given.keywords ? "__newobj_ex__"_name : "__newobj__"_name));
  return make_tuple(thread, {maker, packed, state, items, entries});
}

Ref reduce(Thread& thread, Value self, int64_t protocol) {
  if (protocol >= 2) {
    return reduce_through_new(thread, self);
  }
  const Ref copyreg = KR_TRY(import_module(thread, "copyreg"));
  const Ref number = KR_TRY(make_int(thread, protocol));
  return call_method(thread, "_reduce_ex"_name, {copyreg, self, number});
}

// A class's own `__reduce__` serves for every protocol.
Ref reduce_for_protocol(Thread& thread, Value self, int64_t protocol) {
  if (overrides(class_of(self), builtin<Object>(), "__reduce__"_name)) {
    return call_method(thread, "__reduce__"_name, {self});
  }
  return reduce(thread, self, protocol);
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder type = extend_type<Object>(thread);
  type.method("__getstate__(self, /)", "Return the attributes to pickle.", named<default_state>);
  type.method("__reduce__(self, /)", "Say how to rebuild the object.",
              [](Thread& thread, Value self) { return reduce(thread, self, 0); });
  type.method("__reduce_ex__(self, protocol, /)", "Say how to rebuild the object in a protocol.",
              named<reduce_for_protocol>);
}

}  // namespace krait
