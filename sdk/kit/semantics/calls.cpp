// Making and calling functions. A call finds this on the stack:
//
//   [ callable | its first argument, or null | the other arguments... ]
#include <algorithm>
#include <vector>

#include "support.h"

namespace krait::semantics {
namespace {

// A Python function is not called from here: its frame is pushed, for the backend to run.
Flow invoke(Activation& now, size_t operands, Value callable, const Arguments& arguments) {
  if (!callable.has_exact_kind(KR_KIND_FUNCTION)) {
    return now.replace_top(operands, call(now.thread, callable, arguments));
  }
  KR_TRY(push_frame(now.thread, callable, arguments));
  now.drop(operands);
  return Flow::kCall;
}

// Splits a bound method into its function and its first argument.
void unbind(KrValue* operands) {
  if (!Value(operands[1]) && Value(operands[0]).has_exact_kind(KR_KIND_METHOD)) {
    const KrMethod& method = Value(operands[0]).as<KrMethod>();
    operands[1] = Ref(method.self).leak();
    replace(operands[0], method.function);
  }
}

Flow call_from_stack(Activation& now, size_t count, Value keywords) {
  KrValue* operands = now.top - count - 2;
  unbind(operands);
  const KrValue* first = Value(operands[1]) ? operands + 1 : operands + 2;
  const size_t positional = now.top - first - (keywords ? tuple_items(keywords).size() : 0);
  return invoke(now, count + 2, operands[0], {first, positional, keywords});
}

// "module.function()", for messages.
Ref describe_callable(Thread& thread, Value callable) {
  const Ref name = KR_TRY(find_attribute(thread, callable, "__qualname__"_name));
  if (name.is_absent()) {
    return str_of(thread, callable);
  }
  const Ref module = KR_TRY(find_attribute(thread, callable, "__module__"_name));
  if (module.is_absent_or_none() || KR_TRY(equals(thread, module, "builtins"_name))) {
    return format(thread, "{}()", name);
  }
  return format(thread, "{}.{}()", module, name);
}

// `callable(first, *positional, **keywords)`. `first` and `keywords` may be null.
Flow spread_and_invoke(Activation& now, Value callable, Value first, Items positional,
                       Value keywords) {
  const size_t keyword_count = keywords ? dict_size(keywords) : 0;
  // The instruction's operands keep these alive, and nothing else refers to its dict.
  KrValue nearby[24];
  const size_t room = 1 + positional.size() + 2 * keyword_count;
  std::vector<KrValue> distant(room > std::size(nearby) ? room : 0);
  KrValue* const values = distant.empty() ? nearby : distant.data();
  KrValue* next = values;
  if (first) {
    *next++ = first;
  }
  next = std::copy(positional.begin(), positional.end(), next);
  const size_t count = next - values;
  KrValue* const names = next + keyword_count;
  for (size_t i = 0, cursor = 0; i < keyword_count; ++i) {
    dict_next(keywords, &cursor, names + i, next + i);
    if (!Value(names[i]).is_str()) {
      return raise(now.thread, TypeError, "keywords must be strings");
    }
  }
  const Ref tuple =
      keyword_count != 0 ? KR_TRY(make_tuple(now.thread, {names, keyword_count})) : Ref();
  return invoke(now, 4, callable, {values, count, tuple});
}

// A subclass of dict is read as one, unless it has an order of its own.
Result<bool> iterates_as_dict(Thread& thread, Value mapping) {
  if (mapping.has_exact_kind(KR_KIND_DICT) || !mapping.is_dict()) {
    return mapping.is_dict();
  }
  const Ref own = KR_TRY(get_attribute(thread, type_of(mapping), "__iter__"_name));
  return own == KR_TRY(get_attribute(thread, builtin_type(KR_KIND_DICT), "__iter__"_name));
}

}  // namespace

Flow CALL(Activation& now, uint32_t arg) {
  return call_from_stack(now, arg, {});
}

Flow CALL_KW(Activation& now, uint32_t arg) {
  const Ref keywords = now.pop();
  return call_from_stack(now, arg, keywords);
}

// [ callable | null | an iterable of arguments | a dict of keywords, or null ]
Flow CALL_FUNCTION_EX(Activation& now, uint32_t /*arg*/) {
  const Value callable = now.peek(4);
  const Value keywords = now.peek(1);
  const Ref positional = to_tuple(now.thread, now.peek(2));
  if (!positional && catch_not_iterable(now.thread, now.peek(2))) {
    return raise(now.thread, TypeError, "{} argument after * must be an iterable, not {!t}",
                 KR_TRY(describe_callable(now.thread, callable)), now.peek(2));
  }
  const Items items = tuple_items(KR_TRY(Value(positional)));
  const bool is_method = callable.has_exact_kind(KR_KIND_METHOD);
  if (!is_method && (!keywords || dict_size(keywords) == 0)) {
    return invoke(now, 4, callable, items);
  }
  try {
    const KrMethod whole = is_method ? callable.as<KrMethod>() : KrMethod{{}, callable, Value()};
    return spread_and_invoke(now, whole.function, whole.self, items, keywords);
  } catch (const std::bad_alloc&) {
    return no_memory(now.thread);
  }
}

Flow DICT_MERGE(Activation& now, uint32_t arg) {
  const Value target = now.peek(arg + 1);
  const Value callable = now.peek(arg + 4);
  const Ref source = now.pop();
  if (source.has_exact_kind(KR_KIND_DICT) && dict_size(target) == 0) {
    return dict_update(now.thread, target, source);
  }
  const auto add = [&](Value name, Value value) -> Status {
    if (!KR_TRY(dict_get(now.thread, target, name)).is_absent()) {
      return raise(now.thread, TypeError, "{} got multiple values for keyword argument '{}'",
                   KR_TRY(describe_callable(now.thread, callable)), name);
    }
    return dict_set(now.thread, target, name, value);
  };
  if (KR_TRY(iterates_as_dict(now.thread, source))) {
    size_t cursor = 0;
    for (Value key, value; dict_next(source, &cursor, &key, &value);) {
      KR_TRY(add(Ref(key), Ref(value)));
    }
    return Flow::kNext;
  }
  const Ref list_keys = KR_TRY(find_attribute(now.thread, source, "keys"_name));
  if (list_keys.is_absent()) {
    return raise(now.thread, TypeError, "{} argument after ** must be a mapping, not {!t}",
                 KR_TRY(describe_callable(now.thread, callable)), source);
  }
  const Ref keys = KR_TRY(to_tuple(now.thread, KR_TRY(call(now.thread, list_keys, {}))));
  for (const Value name : tuple_items(keys)) {
    KR_TRY(add(name, KR_TRY(get_item(now.thread, source, name))));
  }
  return Flow::kNext;
}

Flow MAKE_FUNCTION(Activation& now, uint32_t /*arg*/) {
  return now.replace_top(1, make_function(now.thread, now.peek(), now.frame.globals));
}

Flow SET_FUNCTION_ATTRIBUTE(Activation& now, uint32_t arg) {
  Ref function = now.pop();
  set_function_attribute(function, arg, now.peek());
  return now.replace_top(1, std::move(function));
}

}  // namespace krait::semantics
