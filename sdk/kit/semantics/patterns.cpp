// The `match` statement. A pattern that fails gives None, and one that matches a tuple of parts.
#include "support.h"

namespace krait::semantics {
namespace {

Flow push_trait(Activation& now, KrTypeTrait trait) {
  return now.push(Value::from_bool((type_traits(type_of(now.peek())) & trait) != 0));
}

// False if `key` is in the set already.
Result<bool> add_new(Thread& thread, Value seen, Value key) {
  if (KR_TRY(contains(thread, seen, key))) {
    return false;
  }
  KR_TRY(set_add(thread, seen, key));
  return true;
}

Ref match_keys(Thread& thread, Value subject, Items keys) {
  const Ref values = KR_TRY(make_list(thread, {}));
  const Ref seen = KR_TRY(make_set(thread));
  // Asking through `get` keeps a defaultdict from making up an entry. The set is the sentinel.
  const Ref missing = KR_TRY(make_set(thread));
  for (const Value key : keys) {
    if (!KR_TRY(add_new(thread, seen, key))) {
      return raise(thread, ValueError, "mapping pattern checks duplicate key ({!r})", key);
    }
    const Ref value = KR_TRY(call_method(thread, "get"_name, {subject, key, missing}));
    if (value == missing) {
      return None;
    }
    KR_TRY(list_append(thread, values, value));
  }
  return to_tuple(thread, values);
}

// The attributes that the positional parts stand for. None stands for the subject itself.
Ref positional_names(Thread& thread, Value cls, size_t count) {
  Ref names = KR_TRY(find_attribute(thread, cls, "__match_args__"_name));
  if (names.is_absent()) {
    const bool matches_self = (type_traits(cls) & KR_TYPE_MATCHES_SELF) != 0;
    if (matches_self && count == 1) {
      return make_tuple(thread, {None});
    }
    return raise(thread, TypeError, "{}() accepts {} positional sub-pattern{} ({} given)",
                 type_name(cls), matches_self ? 1 : 0, matches_self ? "" : "s", count);
  }
  if (!names.has_exact_kind(KR_KIND_TUPLE)) {
    return raise(thread, TypeError, "{}.__match_args__ must be a tuple (got {!t})", type_name(cls),
                 names);
  }
  const Items all = tuple_items(names);
  if (all.size() < count) {
    return raise(thread, TypeError, "{}() accepts {} positional sub-pattern{} ({} given)",
                 type_name(cls), all.size(), all.size() == 1 ? "" : "s", count);
  }
  for (const Value name : all.first(count)) {
    if (!name.has_exact_kind(KR_KIND_STR)) {
      return raise(thread, TypeError, "__match_args__ elements must be strings (got {!t})", name);
    }
  }
  return make_tuple(thread, all.first(count));
}

Ref match_class(Thread& thread, Value subject, Value cls, size_t count, Value keywords) {
  if (!cls.is_type()) {
    return raise(thread, TypeError, "called match pattern must be a class");
  }
  if (!KR_TRY(is_instance(thread, subject, cls))) {
    return None;
  }
  Ref names = keywords;
  if (count != 0) {
    names = KR_TRY(
        binary_operation(thread, KR_ADD, KR_TRY(positional_names(thread, cls, count)), names));
  }
  const Ref values = KR_TRY(make_list(thread, {}));
  const Ref seen = KR_TRY(make_set(thread));
  for (const Value name : tuple_items(names)) {
    if (!KR_TRY(add_new(thread, seen, name))) {
      return raise(thread, TypeError, "{}() got multiple sub-patterns for attribute {!r}",
                   type_name(cls), name);
    }
    Ref value = subject;
    if (!name.is_none()) {
      const Ref interned = KR_TRY(intern(thread, KR_TRY(str_text(thread, name))));
      value = KR_TRY(find_attribute(thread, subject, interned));
    }
    if (value.is_absent()) {
      return None;
    }
    KR_TRY(list_append(thread, values, value));
  }
  return to_tuple(thread, values);
}

}  // namespace

Flow MATCH_SEQUENCE(Activation& now, uint32_t /*arg*/) {
  return push_trait(now, KR_TYPE_SEQUENCE);
}
Flow MATCH_MAPPING(Activation& now, uint32_t /*arg*/) {
  return push_trait(now, KR_TYPE_MAPPING);
}

Flow GET_LEN(Activation& now, uint32_t /*arg*/) {
  return now.push(make_int(now.thread, KR_TRY(length_of(now.thread, now.peek()))));
}

Flow MATCH_KEYS(Activation& now, uint32_t /*arg*/) {
  return now.push(match_keys(now.thread, now.peek(2), tuple_items(now.peek(1))));
}

Flow MATCH_CLASS(Activation& now, uint32_t arg) {
  return now.replace_top(3, match_class(now.thread, now.peek(3), now.peek(2), arg, now.peek(1)));
}

}  // namespace krait::semantics
