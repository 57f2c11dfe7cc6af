// Reprs, argument checks and pickling for the built-in containers.
#include "containers/common.h"

#include "numbers/int.h"

namespace krait {

Status ReprWriter::item(Value value) {
  if (pieces_.size() > 1) {
    pieces_.emplace_back(", "_name);
  }
  pieces_.push_back(KR_TRY(repr_of(thread_, Ref(value))));
  return Ok;
}

Status ReprWriter::entry(Value key, Value value) {
  const Ref held = value;
  KR_TRY(item(key));
  pieces_.emplace_back(": "_name);
  pieces_.push_back(KR_TRY(repr_of(thread_, held)));
  return Ok;
}

Ref ReprWriter::enclose(Value open, Value close) {
  pieces_.front() = open;
  pieces_.emplace_back(close);
  return concatenate_strs(thread_, pieces_);
}

Status refuse_keywords(Thread& thread, Type& base, Value cls, const Arguments& arguments) {
  if (has_keywords(arguments) && !overrides(cls.as<Type>(), base, "__init__"_name)) {
    return raise(thread, TypeError, "{}() takes no keyword arguments", type_name(base));
  }
  return Ok;
}

Status check_argument_count(Thread& thread, const char* function, size_t count, size_t least,
                            size_t most) {
  if (count >= least && count <= most) {
    return Ok;
  }
  const size_t limit = count < least ? least : most;
  const char* side = count < least ? "at least " : "at most ";
  return raise(thread, TypeError, "{} expected {}{} argument{}, got {}", function,
               least == most ? "" : side, limit, limit == 1 ? "" : "s", count);
}

Result<int64_t> to_clamped_int64(Thread& thread, Value value) {
  if (value.is_small_int()) {
    return value.small_int();
  }
  return clamp_to_int64(KR_TRY(to_index(thread, value)));
}

Ref make_reduction(Thread& thread, Value callable, Items arguments, Value state) {
  const Ref packed = KR_TRY(make_tuple(thread, arguments));
  return state ? make_tuple(thread, {callable, packed, state})
               : make_pair(thread, callable, packed);
}

Ref reduce_to_builtin(Thread& thread, Value name, Items arguments, Value state) {
  // The lookup may run Python code, which may exhaust the iterator that lent the arguments.
  const RefVector held(arguments.begin(), arguments.end());
  const Ref held_state = state;
  const Value builtins = thread.frame != nullptr ? frame_builtins(thread.frame)
                                                 : Value(world().builtins.as<Module>().attributes);
  const Ref function = get_item(thread, builtins, name);
  if (!function) {
    return catch_exception(thread, KeyError) ? raise_with(thread, AttributeError, name) : Error{};
  }
  return make_reduction(thread, function, held, held_state);
}

Ref reduce_to_remainder(Thread& thread, Value copy) {
  const Ref remainder = KR_TRY(make_list(thread, {}));
  KR_TRY(list_extend(thread, remainder, copy));
  return reduce_to_builtin(thread, "iter"_name, {remainder});
}

}  // namespace krait
