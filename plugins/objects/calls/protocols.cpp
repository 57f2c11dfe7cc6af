// Truth, hashing, length, items and iteration, for any object.
#include "generators/resumable.h"
#include "model.h"

namespace krait {

Result<bool> is_true(Thread& thread, Value value) {
  if (value.is_bool() || value.is_none()) {
    return value == True;
  }
  if (value.is_small_int()) {
    return value.small_int() != 0;
  }
  if (has_special(value, Special::Bool)) {
    const Ref truth = KR_TRY(call_special(thread, Special::Bool, value));
    if (!truth.is_bool()) {
      return raise(thread, TypeError, "__bool__ should return bool, returned {!t}", truth);
    }
    return truth == True;
  }
  return !has_special(value, Special::Len) || KR_TRY(length_of(thread, value)) != 0;
}

Result<int64_t> hash_of(Thread& thread, Value value) {
  if (value.is_exact_int()) {
    return int_hash(value);
  }
  if (value.is_immediate_float()) {
    return double_hash(value.immediate_float(), value);
  }
  const Type& type = class_of(value);
  if (type.layout.hash != nullptr && type.special(Special::Hash) == type.layout.hash_method) {
    return type.layout.hash(thread, value);
  }
  if (type.special(Special::Hash) == builtin<Object>().special(Special::Hash)) {
    return identity_hash(value);
  }
  KR_TRY(check_stack(thread, " while hashing"));
  if (!has_special(value, Special::Hash)) {
    return raise(thread, TypeError, "unhashable type: '{!t}'", value);
  }
  const Ref result = KR_TRY(call_special(thread, Special::Hash, value));
  if (!result.is_int()) {
    return raise(thread, TypeError, "__hash__ method should return an integer");
  }
  // A hash that fits in 64 bits is kept as it is, so that `hash(x) == x.__hash__()`.
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(result, &scratch);
  const uint64_t magnitude = limbs.count == 0 ? 0 : limbs.data[0];
  if (limbs.count > 1 || magnitude > uint64_t{INT64_MAX} + (limbs.negative ? 1 : 0)) {
    return int_hash(result);
  }
  const auto hash = static_cast<int64_t>(limbs.negative ? -magnitude : magnitude);
  return hash == -1 ? -2 : hash;
}

Result<int64_t> length_of(Thread& thread, Value value) {
  if (!has_special(value, Special::Len)) {
    return raise(thread, TypeError, "object of type '{!t}' has no len()", value);
  }
  Ref length = KR_TRY(call_special(thread, Special::Len, value));
  if (length.is_small_int() && length.small_int() >= 0) [[likely]] {
    return length.small_int();
  }
  length = KR_TRY(to_index(thread, length));
  if (uint64_t scratch = 0; int_limbs(length, &scratch).negative) {
    return raise(thread, ValueError, "__len__() should return >= 0");
  }
  Result<int64_t> fitted = to_int64(thread, length);
  if (!fitted.ok() && catch_exception(thread, OverflowError)) {
    return raise(thread, OverflowError, "cannot fit 'int' into an index-sized integer");
  }
  return fitted;
}

Result<int64_t> length_hint(Thread& thread, Value value, int64_t fallback) {
  if (has_special(value, Special::Len)) {
    Result<int64_t> length = length_of(thread, value);
    if (length.ok() || !catch_exception(thread, TypeError)) {
      return length;
    }
  }
  const Ref method = KR_TRY(find_special_method(thread, value, "__length_hint__"_name));
  const Ref hint = method.is_absent() ? Ref(NotImplemented) : call(thread, method, {});
  if (hint == NotImplemented || (!hint && catch_exception(thread, TypeError))) {
    return fallback;
  }
  if (!KR_TRY(hint).is_int()) {
    return raise(thread, TypeError, "__length_hint__ must be an integer, not {!t}", hint);
  }
  const int64_t length = KR_TRY(to_int64(thread, hint));
  if (length < 0) {
    return raise(thread, ValueError, "__length_hint__() should return >= 0");
  }
  return length;
}

Ref get_item(Thread& thread, Value container, Value key) {
  if (has_special(container, Special::GetItem)) [[likely]] {
    return call_special(thread, Special::GetItem, container, key);
  }
  if (!container.is_type()) {
    return raise(thread, TypeError, "'{!t}' object is not subscriptable", container);
  }
  if (container == builtin<Type>()) {
    return make_generic_alias(thread, container, key);
  }
  const Ref method = KR_TRY(find_attribute(thread, container, "__class_getitem__"_name));
  if (method.is_absent_or_none()) {
    return raise(thread, TypeError, "type '{}' is not subscriptable", type_name(container));
  }
  return call(thread, method, {key});
}

Status set_item(Thread& thread, Value container, Value key, Value value) {
  const bool deletes = value.is_absent();
  if (!has_special(container, deletes ? Special::DelItem : Special::SetItem)) {
    if (has_special(container, deletes ? Special::SetItem : Special::DelItem)) {
      return raise_with(thread, AttributeError, deletes ? "__delitem__"_name : "__setitem__"_name);
    }
    const bool is_sequence = has_special(container, Special::Len) && key.is_int();
    return raise(thread, TypeError, "'{!t}' object {} support item {}", container,
                 deletes && is_sequence ? "doesn't" : "does not",
                 deletes ? "deletion" : "assignment");
  }
  KR_TRY(deletes ? call_special(thread, Special::DelItem, container, key)
                 : call_special(thread, Special::SetItem, container, key, value));
  return Ok;
}

Result<bool> contains(Thread& thread, Value container, Value item) {
  if (has_special(container, Special::Contains)) [[likely]] {
    return is_true(thread, KR_TRY(call_special(thread, Special::Contains, container, item)));
  }
  const Ref iterator = get_iterator(thread, container);
  if (!iterator && catch_exception(thread, TypeError)) {
    return raise(thread, TypeError, "argument of type '{!t}' is not a container or iterable",
                 container);
  }
  KR_TRY(iterator);
  while (true) {
    const Ref candidate = KR_TRY(next_item(thread, iterator));
    if (candidate.is_absent() || KR_TRY(equals(thread, candidate, item))) {
      return !candidate.is_absent();
    }
    KR_TRY(poll_interrupts(thread));
  }
}

Ref get_iterator(Thread& thread, Value iterable) {
  if (!has_special(iterable, Special::Iter)) {
    if (has_special(iterable, Special::GetItem) && !class_of(iterable).has(KR_TYPE_ONLY_INDEXED)) {
      return make_index_iterator(thread, iterable);
    }
    return raise(thread, TypeError, "'{!t}' object is not iterable", iterable);
  }
  Ref iterator = KR_TRY(call_special(thread, Special::Iter, iterable));
  if (!has_special(iterator, Special::Next)) {
    return raise(thread, TypeError, "iter() returned non-iterator of type '{!t}'", iterator);
  }
  return iterator;
}

Ref next_item(Thread& thread, Value iterator) {
  if (iterator.is_exact<ListIterator>()) {
    SequenceIterator& cursor = iterator.as<ListIterator>();
    if (cursor.sequence && cursor.index < cursor.sequence.as<List>().size) {
      return cursor.sequence.as<List>().slots[cursor.index++];
    }
  }
  if (iterator.is_exact<Generator>()) {
    Step step = send_into(thread, iterator.as<Resumable>(), None);
    return step.has_returned ? Ref(Absent) : std::move(step.value);
  }
  if (!has_special(iterator, Special::Next)) [[unlikely]] {
    return raise(thread, TypeError, "'{!t}' object is not an iterator", iterator);
  }
  KR_TRY(check_stack(thread));
  Ref item = call_special(thread, Special::Next, iterator);
  if (!item && catch_exception(thread, StopIteration)) [[unlikely]] {
    return Absent;
  }
  return item;
}

}  // namespace krait
