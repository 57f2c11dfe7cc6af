// What the families of instructions share.
#pragma once

#include <semantics/semantics.h>

namespace krait::semantics {

// `mapping[key]`, but Absent in place of a KeyError. Only an exact dict skips `__getitem__`.
inline Ref find_item(Thread& thread, Value mapping, Value key) {
  if (mapping.has_exact_kind(KR_KIND_DICT)) {
    return dict_get(thread, mapping, key);
  }
  Ref item = get_item(thread, mapping, key);
  return !item && catch_exception(thread, KeyError) ? Ref(Absent) : std::move(item);
}

inline bool has_special_method(Thread& thread, Value object, Value name) {
  Ref pending = take_exception(thread);
  const bool found = !find_special_method(thread, object, name).is_absent();
  restore_exception(thread, std::move(pending));
  return found;
}

// Whether the TypeError being raised says that `value` cannot be iterated at all. If so, it is
// gone.
inline bool catch_not_iterable(Thread& thread, Value value) {
  return is_raising(thread, TypeError) && !has_special_method(thread, value, "__iter__"_name) &&
         !has_special_method(thread, value, "__getitem__"_name) &&
         catch_exception(thread, TypeError);
}

// Sets an attribute of the exception being raised, if that is of the expected class.
inline Error annotate_exception(Thread& thread, KrBuiltinException expected, Value name,
                                Value value) {
  if (!is_raising(thread, expected)) {
    return {};
  }
  Ref exception = take_exception(thread);
  KR_TRY(set_attribute(thread, exception, name, value));
  return restore_exception(thread, std::move(exception));
}

}  // namespace krait::semantics
