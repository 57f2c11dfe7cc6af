// `frame.f_locals` for a function: a mapping that reads and writes the frame's variables.
#include "containers/common.h"
#include "frames/frames.h"

namespace krait {
namespace {

struct LocalsProxy : Object {
  RefTo<FrameObject> frame;

  void traverse(Visitor& visit) { visit(frame); }
};

// The index of the variable; or -1. A comprehension's variable may have the name of another, so
// one that is bound comes first. Hidden variables can be read, but not written.
Result<int64_t> find_variable(Thread& thread, LocalsProxy& self, Value key, bool is_for_reading) {
  KR_TRY(hash_of(thread, key));
  const KrCode& code = self.frame->code.as<Code>();
  for (size_t i = 0; i < code.variable_count; ++i) {
    if (!KR_TRY(equals(thread, code.variable_names[i], key)) || self.frame->frame == nullptr) {
      continue;
    }
    if (is_for_reading ? static_cast<bool>(variable_value(*self.frame->frame, i))
                       : (code.variable_kinds[i] & KR_VARIABLE_HIDDEN) == 0) {
      return static_cast<int64_t>(i);
    }
  }
  return -1;
}

// Absent if there is none.
Ref find(Thread& thread, LocalsProxy& self, Value key) {
  if (const int64_t index = KR_TRY(find_variable(thread, self, key, true)); index >= 0) {
    return variable_value(*self.frame->frame, index);
  }
  const Ref extras = self.frame->extra_locals;
  return extras ? dict_get(thread, extras, key) : Ref(Absent);
}

Ref get(Thread& thread, LocalsProxy& self, Value key) {
  Ref value = KR_TRY(find(thread, self, key));
  if (value.is_absent()) {
    return raise(thread, KeyError, "local variable '{!r}' is not defined", key);
  }
  return value;
}

Status set(Thread& thread, LocalsProxy& self, Value key, Value value) {
  FrameObject& object = *self.frame;
  const int64_t index = KR_TRY(find_variable(thread, self, key, false));
  if (index < 0) {
    if (!object.extra_locals) {
      object.extra_locals = KR_TRY(make_dict(thread));
    }
    return dict_set(thread, Ref(object.extra_locals), key, value);
  }
  // The instruction in progress may have borrowed the old value from its slot.
  KrValue& place = variable_place(*object.frame, index);
  const bool changes_slot = &place == &object.frame->slots[index] && Value(place) != value;
  if (changes_slot && Value(place).is_heap()) {
    if (!object.former_values) {
      object.former_values = KR_TRY(make_list(thread, {}));
    }
    KR_TRY(list_append(thread, object.former_values, place));
  }
  if (const KrBackend* owner = object.frame->backend; owner && changes_slot && !object.owns_frame) {
    if (const auto warn_owner = optional_entry(*owner, &KrBackend::before_variable_write)) {
      warn_owner(object.frame, index);
    }
  }
  replace(place, value);
  return Ok;
}

// Only names that are no variables can be removed. `fallback` may be Absent.
Ref pop(Thread& thread, LocalsProxy& self, Value key, Value fallback) {
  if (KR_TRY(find_variable(thread, self, key, false)) >= 0) {
    return raise(thread, ValueError, "cannot remove local variables from FrameLocalsProxy");
  }
  const Ref extras = self.frame->extra_locals;
  const Ref value = extras ? KR_TRY(dict_pop(thread, extras, key)) : Ref(Absent);
  if (value.is_absent() && fallback.is_absent()) {
    return raise_with(thread, KeyError, key);
  }
  return value.or_else(fallback);
}

Ref snapshot(Thread& thread, LocalsProxy& self) {
  KrFrame* frame = self.frame->frame;
  return frame != nullptr ? copy_variables(thread, *frame, self.frame) : make_dict(thread);
}

// The keys, values or items, as a list.
template <detail::Literal kView>
Ref list_of(Thread& thread, LocalsProxy& self) {
  const Ref dict = KR_TRY(snapshot(thread, self));
  const Ref view = KR_TRY(call_method(thread, operator""_name<kView>(), {dict}));
  return call(thread, builtin<List>(), {view});
}

// A dict for a dict or a proxy; else NotImplemented.
Ref as_dict(Thread& thread, Value value) {
  if (is_native<LocalsProxy>(value)) {
    return snapshot(thread, value.as<LocalsProxy>());
  }
  return value.is_dict() ? value : NotImplemented;
}

Ref merge(Thread& thread, LocalsProxy& self, Value other) {
  const Ref dict = KR_TRY(as_dict(thread, other));
  if (dict == NotImplemented) {
    return dict;
  }
  const Ref keys = KR_TRY(call_method(thread, "keys"_name, {dict}));
  KR_TRY(for_each(thread, keys, [&](Value key) -> Status {
    return set(thread, self, key, KR_TRY(get_item(thread, dict, key)));
  }));
  return self;
}

Status update(Thread& thread, LocalsProxy& self, Value other) {
  if (KR_TRY(merge(thread, self, other)) == NotImplemented) {
    return raise(thread, TypeError, "update() argument must be dict or another FrameLocalsProxy");
  }
  return Ok;
}

Ref unite(Thread& thread, Value left, Value right) {
  const Ref first = KR_TRY(as_dict(thread, left));
  const Ref second = KR_TRY(as_dict(thread, right));
  return first == NotImplemented || second == NotImplemented
             ? Ref(NotImplemented)
             : binary_operation(thread, KR_OR, first, second);
}

Ref equal(Thread& thread, LocalsProxy& self, Value other) {
  if (is_native<LocalsProxy>(other)) {
    return Value::from_bool(self.frame == other.as<LocalsProxy>().frame);
  }
  return other.is_dict() ? compare(thread, KR_EQUAL, KR_TRY(snapshot(thread, self)), other)
                         : Ref(NotImplemented);
}

Ref set_default(Thread& thread, LocalsProxy& self, Value key, Value fallback) {
  const Ref value = KR_TRY(find(thread, self, key));
  if (value.is_absent()) {
    KR_TRY(set(thread, self, key, fallback.or_else(None)));
  }
  return value.or_else(fallback.or_else(None));
}

void define_operators(const TypeBuilder& type) {
  type.special("__getitem__(self, key, /)", named<get>);
  type.special("__setitem__(self, key, value, /)", named<set>);
  type.special("__delitem__(self, key, /)", [](Thread& thread, LocalsProxy& self, Value key) {
    return Status(static_cast<bool>(pop(thread, self, key, Absent)));
  });
  type.special("__contains__(self, key, /)",
               [](Thread& thread, LocalsProxy& self, Value key) -> Result<bool> {
                 return !KR_TRY(find(thread, self, key)).is_absent();
               });
  type.special("__len__(self, /)", [](Thread& thread, LocalsProxy& self) -> Result<size_t> {
    return dict_size(KR_TRY(snapshot(thread, self)));
  });
  type.special("__iter__(self, /)", [](Thread& thread, LocalsProxy& self) -> Ref {
    return get_iterator(thread, KR_TRY(list_of<"keys">(thread, self)));
  });
  type.special("__reversed__(self, /)", [](Thread& thread, LocalsProxy& self) -> Ref {
    Ref keys = KR_TRY(list_of<"keys">(thread, self));
    KR_TRY(call_method(thread, "reverse"_name, {keys}));
    return keys;
  });
  type.special("__repr__(self, /)", [](Thread& thread, LocalsProxy& self) {
    return guarded_repr(thread, self, "{...}",
                        [&]() -> Ref { return repr_of(thread, KR_TRY(snapshot(thread, self))); });
  });
  type.special("__eq__(self, value, /)", named<equal>);
  type.attribute("__hash__", None);
  type.binary_operator<unite>("__or__(self, value, /)", "__ror__(self, value, /)");
  type.special("__ior__(self, value, /)", named<merge>);
}

}  // namespace

Ref make_locals_proxy(Thread& thread, Value frame) {
  if (!frame.is<FrameObject>()) {
    return raise(thread, TypeError, "expect frame, not {!t}", frame);
  }
  RefTo<LocalsProxy> proxy = KR_TRY(allocate<LocalsProxy>(thread));
  proxy->frame = frame.as<FrameObject>();
  return proxy;
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<LocalsProxy>(
      thread, "FrameLocalsProxy", "The variables of a frame, as a mapping.", KR_TYPE_MAPPING);
  define_operators(type);
  type.constructor("__new__(cls, frame, /)", [](Thread& thread, Value /*cls*/, Value frame) {
    return make_locals_proxy(thread, frame);
  });
  type.method("keys(self, /)", "Return a list of the names.", named<list_of<"keys">>);
  type.method("values(self, /)", "Return a list of the values.", named<list_of<"values">>);
  type.method("items(self, /)", "Return a list of (name, value).", named<list_of<"items">>);
  type.method("copy(self, /)", "Return a dict of the variables.", named<snapshot>);
  type.method("update(self, other, /)", "Assign the entries of a dict.", named<update>);
  type.method("get(self, key, default=None, /)", "Return the value for key, or else default.",
              [](Thread& thread, LocalsProxy& self, Value key, Value fallback) -> Ref {
                const Ref value = KR_TRY(find(thread, self, key));
                return value.or_else(fallback.or_else(None));
              });
  type.method("setdefault(self, key, default=None, /)",
              "Return the value for key, after assigning default if it has none.",
              named<set_default>);
  type.method("pop(self, key, default=None, /)", "Remove and return an entry that is no variable.",
              named<pop>);
}

}  // namespace krait
