// Building containers and strings, and taking sequences apart.
#include <algorithm>

#include "support.h"

namespace krait::semantics {
namespace {

// Pushes the iterator's next `count` items in order. `total` and `starred` are for the message.
Status push_items(Activation& now, Value iterator, size_t count, size_t total, bool starred) {
  for (size_t i = 0; i < count; ++i) {
    Ref item = KR_TRY(next_item(now.thread, iterator));
    if (item.is_absent()) {
      return raise(now.thread, ValueError, "not enough values to unpack (expected {}{}, got {})",
                   starred ? "at least " : "", total, i);
    }
    now.place(std::move(item));
  }
  return Ok;
}

Ref iterator_to_unpack(Thread& thread, Value source) {
  Ref iterator = get_iterator(thread, source);
  if (!iterator && catch_not_iterable(thread, source)) {
    return raise(thread, TypeError, "cannot unpack non-iterable {!t} object", source);
  }
  return iterator;
}

Error raise_too_many(Thread& thread, Value source, size_t expected) {
  if (source.has_exact_kind(KR_KIND_LIST) || source.has_exact_kind(KR_KIND_TUPLE) ||
      source.has_exact_kind(KR_KIND_DICT)) {
    return raise(thread, ValueError, "too many values to unpack (expected {}, got {})", expected,
                 KR_TRY(length_of(thread, source)));
  }
  return raise(thread, ValueError, "too many values to unpack (expected {})", expected);
}

}  // namespace

Flow BUILD_TUPLE(Activation& now, uint32_t arg) {
  return now.replace_top(arg, make_tuple(now.thread, now.topmost(arg)));
}

Flow BUILD_LIST(Activation& now, uint32_t arg) {
  return now.replace_top(arg, make_list(now.thread, now.topmost(arg)));
}

Flow BUILD_SET(Activation& now, uint32_t arg) {
  Ref set = KR_TRY(make_set(now.thread));
  for (const Value item : now.topmost(arg)) {
    KR_TRY(set_add(now.thread, set, item));
  }
  return now.replace_top(arg, std::move(set));
}

Flow BUILD_MAP(Activation& now, uint32_t arg) {
  Ref dict = KR_TRY(make_dict(now.thread));
  const Items items = now.topmost(size_t{2} * arg);
  for (size_t i = 0; i < items.size(); i += 2) {
    KR_TRY(dict_set(now.thread, dict, items[i], items[i + 1]));
  }
  return now.replace_top(items.size(), std::move(dict));
}

Flow BUILD_SLICE(Activation& now, uint32_t arg) {
  const Items bounds = now.topmost(arg);
  return now.replace_top(arg,
                         make_slice(now.thread, bounds[0], bounds[1], arg == 3 ? bounds[2] : None));
}

// In these five, the container lies `arg` places below the operands.

Flow LIST_APPEND(Activation& now, uint32_t arg) {
  const Ref item = now.pop();
  return list_append(now.thread, now.peek(arg), item);
}

Flow LIST_EXTEND(Activation& now, uint32_t arg) {
  const Ref items = now.pop();
  const Status status = list_extend(now.thread, now.peek(arg), items);
  if (!status.ok() && catch_not_iterable(now.thread, items)) {
    return raise(now.thread, TypeError, "Value after * must be an iterable, not {!t}", items);
  }
  return status;
}

// The set may be `__conditional_annotations__`, which a program can replace.
Flow SET_ADD(Activation& now, uint32_t arg) {
  const Ref item = now.pop();
  if (!now.peek(arg).has_kind(KR_KIND_SET)) [[unlikely]] {
    return raise(now.thread, TypeError, "expected a set, not {!t}", now.peek(arg));
  }
  return set_add(now.thread, now.peek(arg), item);
}

Flow SET_UPDATE(Activation& now, uint32_t arg) {
  const Ref items = now.pop();
  return set_update(now.thread, now.peek(arg), items);
}

Flow MAP_ADD(Activation& now, uint32_t arg) {
  const Ref value = now.pop();
  const Ref key = now.pop();
  return dict_set(now.thread, now.peek(arg), key, value);
}

Flow DICT_UPDATE(Activation& now, uint32_t arg) {
  const Ref mapping = now.pop();
  const Status status = dict_update(now.thread, now.peek(arg), mapping);
  if (!status.ok() && catch_exception(now.thread, AttributeError)) {
    return raise(now.thread, TypeError, "'{!t}' object is not a mapping", mapping);
  }
  return status;
}

// The first item ends up on top.
Flow UNPACK_SEQUENCE(Activation& now, uint32_t arg) {
  const Ref source = now.pop();
  const Ref iterator = KR_TRY(iterator_to_unpack(now.thread, source));
  KR_TRY(push_items(now, iterator, arg, arg, false));
  if (!KR_TRY(next_item(now.thread, iterator)).is_absent()) {
    return raise_too_many(now.thread, source, arg);
  }
  std::reverse(now.top - arg, now.top);
  return Flow::kNext;
}

Flow UNPACK_EX(Activation& now, uint32_t arg) {
  const size_t before = arg & 255;
  const size_t after = arg >> 8;
  const Ref iterator = KR_TRY(iterator_to_unpack(now.thread, now.pop()));
  KR_TRY(push_items(now, iterator, before, before + after, true));
  const Ref tuple = KR_TRY(to_tuple(now.thread, iterator));
  const Items rest = tuple_items(tuple);
  if (rest.size() < after) {
    return raise(now.thread, ValueError,
                 "not enough values to unpack (expected at least {}, got {})", before + after,
                 before + rest.size());
  }
  now.place(KR_TRY(make_list(now.thread, rest.first(rest.size() - after))));
  for (const Value item : rest.from(rest.size() - after)) {
    now.place(item);
  }
  std::reverse(now.top - (before + 1 + after), now.top);
  return Flow::kNext;
}

Flow CONVERT_VALUE(Activation& now, uint32_t arg) {
  constexpr Ref (*kConversions[])(Thread&, Value) = {str_of, repr_of, ascii_of};
  return now.replace_top(1, kConversions[arg - 1](now.thread, now.peek()));
}

Flow FORMAT_SIMPLE(Activation& now, uint32_t /*arg*/) {
  return now.replace_top(1, format_value(now.thread, now.peek(), {}));
}

Flow FORMAT_WITH_SPEC(Activation& now, uint32_t /*arg*/) {
  return now.replace_top(2, format_value(now.thread, now.peek(2), now.peek(1)));
}

Flow BUILD_STRING(Activation& now, uint32_t arg) {
  return now.replace_top(arg, concatenate_strs(now.thread, now.topmost(arg)));
}

Flow BUILD_INTERPOLATION(Activation& now, uint32_t arg) {
  const Items parts = now.topmost(2 + (arg & 1));
  const Value specification = parts.size() == 3 ? parts[2] : Value();
  return now.replace_top(
      parts.size(), make_interpolation(now.thread, parts[0], parts[1], arg >> 2, specification));
}

Flow BUILD_TEMPLATE(Activation& now, uint32_t /*arg*/) {
  return now.replace_top(2, make_template(now.thread, now.peek(2), now.peek(1)));
}

}  // namespace krait::semantics
