// The built-in functions that search or order the items of an iterable.
#include "containers/common.h"
#include "containers/list.h"

namespace krait {
namespace {

// Whether the truth of some item is `wanted`.
Result<bool> has_truth(Thread& thread, Value iterable, bool wanted) {
  const Ref iterator = KR_TRY(get_iterator(thread, iterable));
  while (true) {
    const Ref item = KR_TRY(next_item(thread, iterator));
    if (item.is_absent()) {
      return false;
    }
    if ((item.is_bool() ? item == True : KR_TRY(is_true(thread, item))) == wanted) {
      return true;
    }
    KR_TRY(poll_interrupts(thread));
  }
}

// Keeps the first item whose key no other beats.
template <KrComparison kBeats>
class Contest {
 public:
  Contest(Thread& thread, Value key_function) : thread_(thread), key_function_(key_function) {}

  KR_ALWAYS_INLINE Status enter(Value item) {
    Ref key = key_function_.is_absent_or_none() ? Ref(item)
                                                : KR_TRY(call(thread_, key_function_, {item}));
    if (!best_ || KR_TRY(beats_best(key))) {
      best_key_ = std::move(key);
      best_ = item;
    }
    return Ok;
  }

  // Null if nothing was entered.
  Ref winner() { return std::move(best_); }

 private:
  KR_ALWAYS_INLINE Result<bool> beats_best(Value key) const {
    if (key.is_small_int() && best_key_.is_small_int()) {
      return holds(kBeats, key.small_int(), best_key_.small_int());
    }
    if (key.is_immediate_float() && best_key_.is_immediate_float()) {
      return holds(kBeats, key.immediate_float(), best_key_.immediate_float());
    }
    return compare_as_bool(thread_, kBeats, key, best_key_);
  }

  Thread& thread_;
  Value key_function_;
  Ref best_;
  Ref best_key_;
};

// The keywords are read by hand, so that a call without any needs no matching of arguments.
template <KrComparison kBeats>
Ref find_extreme(Thread& thread, Arguments arguments) {
  const char* name = kBeats == KR_LESS ? "min" : "max";
  if (arguments.empty()) {
    return raise(thread, TypeError, "{} expected at least 1 argument, got 0", name);
  }
  Value key = Absent;
  Value fallback = Absent;
  KR_TRY(for_each_keyword(arguments, [&](Value keyword, Value value) -> Status {
    if (keyword.as<Str>().has_same_text("key"_name.as<Str>())) {
      key = value;
    } else if (keyword.as<Str>().has_same_text("default"_name.as<Str>())) {
      fallback = value;
    } else {
      return raise(thread, TypeError, "{}() got an unexpected keyword argument '{}'", name,
                   keyword);
    }
    return Ok;
  }));

  Contest<kBeats> contest(thread, key);
  if (arguments.size() == 1) {
    KR_TRY(for_each(thread, arguments[0], [&](Value item) { return contest.enter(item); }));
  } else if (fallback.is_absent()) {
    for (const Value item : arguments) {
      KR_TRY(contest.enter(item));
    }
  } else {
    return raise(thread, TypeError,
                 "Cannot specify a default for {}() with multiple positional arguments", name);
  }
  if (Ref winner = contest.winner()) {
    return winner;
  }
  return fallback.is_absent() ? raise(thread, ValueError, "{}() iterable argument is empty", name)
                              : Ref(fallback);
}

Ref sorted(Thread& thread, Value iterable, Value key, std::optional<bool> reverse) {
  RefTo<List> list = KR_TRY(list_from(thread, iterable));
  KR_TRY(sort_list(thread, *list, key, reverse.value_or(false)));
  return list;
}

}  // namespace

KR_AT_BOOT(thread) {
  const Builder module = builtins_module(thread);
  module.function("any(iterable, /)", "Return whether some item is true.",
                  [](Thread& thread, Value iterable) { return has_truth(thread, iterable, true); });
  module.function("all(iterable, /)", "Return whether no item is false.",
                  [](Thread& thread, Value iterable) -> Result<bool> {
                    return !KR_TRY(has_truth(thread, iterable, false));
                  });
  module.function(
      "min(*args, **kwargs)",
      "Return the smallest item of one iterable, or the smallest of several arguments.\n\n"
      "The keyword key gives what to compare, and default the result for no items.",
      named<find_extreme<KR_LESS>>);
  module.function(
      "max(*args, **kwargs)",
      "Return the largest item of one iterable, or the largest of several arguments.\n\n"
      "The keyword key gives what to compare, and default the result for no items.",
      named<find_extreme<KR_GREATER>>);
  module.function("sorted(iterable, /, *, key=None, reverse=False)",
                  "Return a new list of the items, sorted as list.sort does.", named<sorted>);
}

}  // namespace krait
