// Small parts that the built-in containers and iterators share.
#pragma once

#include "model.h"

namespace krait {

// Builds the repr of a container from its punctuation and the reprs of its items.
class ReprWriter {
 public:
  explicit ReprWriter(Thread& thread) : thread_(thread) {}

  // Writes a comma before each item but the first.
  Status item(Value value);
  Status entry(Value key, Value value);
  // `open` and `close` are strs.
  Ref enclose(Value open, Value close);

 private:
  Thread& thread_;
  RefVector pieces_{1};  // the first is kept for the opening
};

inline bool has_keywords(const Arguments& arguments) {
  return static_cast<bool>(arguments.keywords);
}

// Calls `body(name, value)`, which returns a Status, for each keyword argument.
template <class Body>
Status for_each_keyword(const Arguments& arguments, Body body) {
  if (has_keywords(arguments)) {
    const Value* value = arguments.end();
    for (const Value name : arguments.keywords.as<Tuple>().items()) {
      KR_TRY(body(name, *value++));
    }
  }
  return Ok;
}

inline bool overrides(Type& type, Type& base, Value name) {
  return find_in_type(type, name) != find_in_type(base, name);
}

// For the `__new__` of `base`. A subclass with an `__init__` of its own may be given keywords.
Status refuse_keywords(Thread& thread, Type& base, Value cls, const Arguments& arguments);
Status check_argument_count(Thread& thread, const char* function, size_t count, size_t least,
                            size_t most);

// Through `__index__`. A value that does not fit becomes the nearest that does.
Result<int64_t> to_clamped_int64(Thread& thread, Value value);

inline Ref make_pair(Thread& thread, Value first, Value second) {
  RefTo<Tuple> pair = KR_TRY(allocate_tuple_for(thread, {first, second}));
  pair->slots()[0] = Ref(first).leak();
  pair->slots()[1] = Ref(second).leak();
  return pair;
}

// A result for `__reduce__`: `(callable, arguments)`, and `state` unless it is null.
Ref make_reduction(Thread& thread, Value callable, Items arguments, Value state = {});
// The same, with the function of this name in `builtins` as the callable.
Ref reduce_to_builtin(Thread& thread, Value name, Items arguments, Value state = {});
// Reduces an iterator to `iter` of a list of what `copy`, a duplicate of it, has left.
Ref reduce_to_remainder(Thread& thread, Value copy);

}  // namespace krait
