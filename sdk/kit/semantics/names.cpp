// Names that live in a mapping: globals, builtins, and the namespace of a module or a class.
#include "support.h"

namespace krait::semantics {
namespace {

Error raise_undefined(Thread& thread, Value name) {
  raise(thread, NameError, "name '{}' is not defined", name);
  return annotate_exception(thread, NameError, "name"_name, name);
}

Ref load_builtin(const Activation& now, Value name) {
  Ref value = KR_TRY(find_item(now.thread, frame_builtins(&now.frame), name));
  return value.is_absent() ? raise_undefined(now.thread, name) : std::move(value);
}

Ref load_global(const Activation& now, Value name) {
  Ref value = KR_TRY(find_item(now.thread, now.frame.globals, name));
  return value.is_absent() ? load_builtin(now, name) : std::move(value);
}

Ref namespace_of(const Activation& now) {
  const Value locals = now.frame.locals;
  if (!locals && (now.frame.code->flags & KR_CODE_OPTIMIZED) == 0) {
    return now.frame.globals;  // a module's code, called as a function
  }
  return locals ? Ref(locals) : raise(now.thread, SystemError, "no locals found");
}

Status store_in(Thread& thread, Value mapping, Value name, Value value) {
  return mapping.has_exact_kind(KR_KIND_DICT) ? dict_set(thread, mapping, name, value)
                                              : set_item(thread, mapping, name, value);
}

}  // namespace

Flow LOAD_GLOBAL(Activation& now, uint32_t arg) {
  now.place(KR_TRY(load_global(now, now.name(arg >> 1))));
  if ((arg & 1) != 0) {
    now.place({});
  }
  return Flow::kNext;
}

Flow STORE_GLOBAL(Activation& now, uint32_t arg) {
  return dict_set(now.thread, now.frame.globals, now.name(arg), now.pop());
}

Flow DELETE_GLOBAL(Activation& now, uint32_t arg) {
  const Ref removed = KR_TRY(dict_pop(now.thread, now.frame.globals, now.name(arg)));
  return removed.is_absent() ? raise_undefined(now.thread, now.name(arg)) : Ok;
}

Flow LOAD_NAME(Activation& now, uint32_t arg) {
  const Value name = now.name(arg);
  Ref value = KR_TRY(find_item(now.thread, KR_TRY(namespace_of(now)), name));
  if (value.is_absent()) {
    value = KR_TRY(dict_get(now.thread, now.frame.globals, name));
  }
  return now.push(value.is_absent() ? load_builtin(now, name) : std::move(value));
}

Flow STORE_NAME(Activation& now, uint32_t arg) {
  const Ref mapping = KR_TRY(namespace_of(now));
  return store_in(now.thread, mapping, now.name(arg), now.pop());
}

Flow DELETE_NAME(Activation& now, uint32_t arg) {
  if (set_item(now.thread, KR_TRY(namespace_of(now)), now.name(arg), Absent).ok()) {
    return Flow::kNext;
  }
  take_exception(now.thread);
  return raise_undefined(now.thread, now.name(arg));
}

Flow LOAD_LOCALS(Activation& now, uint32_t /*arg*/) {
  return now.push(namespace_of(now));
}

Flow LOAD_FROM_DICT_OR_GLOBALS(Activation& now, uint32_t arg) {
  Ref value = KR_TRY(find_item(now.thread, now.pop(), now.name(arg)));
  return now.push(value.is_absent() ? load_global(now, now.name(arg)) : std::move(value));
}

Flow LOAD_BUILD_CLASS(Activation& now, uint32_t /*arg*/) {
  Ref builder = KR_TRY(find_item(now.thread, frame_builtins(&now.frame), "__build_class__"_name));
  if (builder.is_absent()) {
    return raise(now.thread, NameError, "__build_class__ not found");
  }
  return now.push(std::move(builder));
}

Flow SETUP_ANNOTATIONS(Activation& now, uint32_t /*arg*/) {
  const Ref mapping = KR_TRY(namespace_of(now));
  if (!KR_TRY(find_item(now.thread, mapping, "__annotations__"_name)).is_absent()) {
    return Flow::kNext;
  }
  return store_in(now.thread, mapping, "__annotations__"_name, KR_TRY(make_dict(now.thread)));
}

}  // namespace krait::semantics
