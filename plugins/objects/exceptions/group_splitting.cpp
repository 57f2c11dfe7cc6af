// Splitting a tree of exceptions by a condition, and joining the parts again after `except*`.
#include <unordered_set>

#include "containers/common.h"
#include "containers/list.h"
#include "exceptions/exception.h"
#include "exceptions/groups.h"

namespace krait {
namespace {

// Either may be None.
struct Parts {
  Ref match = None;
  Ref rest = None;
};

// A group like `original` that has the exceptions in the list `members`; None if there are none.
Ref derive(Thread& thread, ExceptionObject& original, Value members) {
  if (list_items(members).empty()) {
    return None;
  }
  Ref derived = KR_TRY(call_method(thread, "derive"_name, {original, members}));
  if (!is_exception_group(derived)) {
    return raise(thread, TypeError, "derive must return an instance of BaseExceptionGroup");
  }
  auto& group = derived.as<ExceptionObject>();
  if (original.traceback) {
    group.traceback = original.traceback;
  }
  group.context = original.context;
  group.cause = original.cause;
  group.suppress_context = true;
  const Ref notes = KR_TRY(find_attribute(thread, original, "__notes__"_name));
  if (!notes.is_absent() && has_special(notes, Special::GetItem) && !notes.is_dict()) {
    KR_TRY(set_attribute(thread, derived, "__notes__"_name, KR_TRY(list_from(thread, notes))));
  }
  return derived;
}

// `matches(exception)` returns a Result<bool>.
template <class Condition>
Result<Parts> split(Thread& thread, Value exception, const Condition& matches, bool wants_rest) {
  KR_TRY(check_stack(thread, " while splitting an exception group"));
  if (KR_TRY(matches(exception))) {
    return Parts{.match = exception};
  }
  if (!is_exception_group(exception)) {
    return Parts{.rest = wants_rest ? exception : None};
  }
  const Ref members = members_of(exception);
  const Ref matched = KR_TRY(make_list(thread, {}));
  const Ref unmatched = KR_TRY(make_list(thread, {}));
  for (const Value member : tuple_items(members)) {
    const Parts parts = KR_TRY(split(thread, member, matches, wants_rest));
    KR_TRY(parts.match.is_none() ? Ok : list_append(thread, matched, parts.match));
    KR_TRY(parts.rest.is_none() ? Ok : list_append(thread, unmatched, parts.rest));
  }
  Parts whole;
  whole.match = KR_TRY(derive(thread, exception.as<ExceptionObject>(), matched));
  whole.rest = KR_TRY(derive(thread, exception.as<ExceptionObject>(), unmatched));
  return whole;
}

// The classes that `expected`, a class or a tuple, names. It must outlive the result.
Items classes_in(const Value& expected) {
  return expected.is_tuple() ? tuple_items(expected) : Items(&expected, 1);
}

bool names_exception_classes(Value expected) {
  const Items classes = classes_in(expected);
  return std::all_of(classes.begin(), classes.end(), is_exception_class);
}

Result<Parts> split_by(Thread& thread, Value group, Value condition, bool wants_rest) {
  const bool is_predicate = is_callable(condition) && !condition.is_type();
  if (!is_predicate && !names_exception_classes(condition)) {
    return raise(thread, TypeError,
                 "expected an exception type, a tuple of exception types, or a callable (other "
                 "than a class)");
  }
  const auto matches = [&](Value exception) -> Result<bool> {
    if (is_predicate) {
      return is_true(thread, KR_TRY(call(thread, condition, {exception})));
    }
    return exception_matches(exception, condition);
  };
  return split(thread, group, matches, wants_rest);
}

Status check_star_clause(Thread& thread, Value expected) {
  if (!names_exception_classes(expected)) {
    return raise(thread, TypeError,
                 "catching classes that do not inherit from BaseException is not allowed");
  }
  for (const Value type : classes_in(expected)) {
    if (is_subtype(type, builtin_exception(BaseExceptionGroup))) {
      return raise(thread, TypeError,
                   "catching ExceptionGroup with except* is not allowed. Use except instead.");
    }
  }
  return Ok;
}

Ref make_unnamed_group(Thread& thread, Value members) {
  return call(thread, builtin_exception(BaseExceptionGroup), {""_name, members});
}

// A clause always receives a group, so a lone exception is wrapped in one.
Ref wrap(Thread& thread, Value exception) {
  Ref group = KR_TRY(make_unnamed_group(thread, KR_TRY(make_tuple(thread, {exception}))));
  if (thread.frame != nullptr) {
    restore_exception(thread, std::move(group));
    add_traceback(thread, thread.frame);
    return take_exception(thread);
  }
  return group;
}

Result<Parts> call_split(Thread& thread, Value group, Value expected) {
  const Ref pair = KR_TRY(call_method(thread, "split"_name, {group, expected}));
  if (!pair.is_exact<Tuple>()) {
    return raise(thread, TypeError, "{!t}.split must return a tuple, not {!t}", group, pair);
  }
  const Items items = tuple_items(pair);
  if (items.size() < 2) {
    return raise(thread, TypeError, "{!t}.split must return a 2-tuple, got tuple of size {}", group,
                 items.size());
  }
  for (const Value part : items.first(2)) {
    if (!part.is_none() && !part.is<ExceptionObject>()) {
      return raise(thread, TypeError, "{!t}.split must return exceptions or None, not {!t}", group,
                   part);
    }
  }
  return Parts{items[0], items[1]};
}

// Splitting copies these three, and a fresh `raise` changes the traceback.
bool is_part_of(const ExceptionObject& part, const ExceptionObject& whole) {
  return part.traceback == whole.traceback && part.cause == whole.cause &&
         part.context == whole.context;
}

Status collect_leaves(Thread& thread, Value exception, std::unordered_set<uint64_t>& leaves) {
  KR_TRY(check_stack(thread, " while joining exception groups"));
  if (!is_exception_group(exception)) {
    leaves.insert(exception.bits);
    return Ok;
  }
  const Ref members = members_of(exception);
  for (const Value member : tuple_items(members)) {
    KR_TRY(collect_leaves(thread, member, leaves));
  }
  return Ok;
}

}  // namespace

Ref split_group(Thread& thread, Value group, Value condition) {
  const Parts parts = KR_TRY(split_by(thread, group, condition, true));
  return make_pair(thread, parts.match, parts.rest);
}

Ref select_subgroup(Thread& thread, Value group, Value condition) {
  return KR_TRY(split_by(thread, group, condition, false)).match;
}

Ref split_exception_group(Thread& thread, Value exception, Value expected) {
  KR_TRY(check_star_clause(thread, expected));
  Parts parts;
  if (exception_matches(exception, expected)) {
    parts.match = is_exception_group(exception) ? Ref(exception) : KR_TRY(wrap(thread, exception));
  } else if (is_exception_group(exception)) {
    parts = KR_TRY(call_split(thread, exception, expected));
  } else {
    parts.rest = exception;
  }
  return make_pair(thread, parts.rest, parts.match);
}

Ref prepare_reraise_star(Thread& thread, Value original, Value list) {
  const Ref outcomes = KR_TRY(make_tuple(thread, list_items(list)));
  if (!is_exception_group(original)) {
    // At most one clause has run.
    return tuple_items(outcomes).empty() ? None : tuple_items(outcomes)[0];
  }
  const Ref raised = KR_TRY(make_list(thread, {}));
  std::unordered_set<uint64_t> reraised;
  for (const Value outcome : tuple_items(outcomes)) {
    if (outcome.is<ExceptionObject>()) {
      KR_TRY(is_part_of(outcome.as<ExceptionObject>(), original.as<ExceptionObject>())
                 ? collect_leaves(thread, outcome, reraised)
                 : list_append(thread, raised, outcome));
    }
  }
  // What was raised again goes back into the shape of the original tree.
  const auto was_reraised = [&](Value leaf) -> Result<bool> {
    return reraised.contains(leaf.bits);
  };
  const Ref survivors = KR_TRY(split(thread, original, was_reraised, false)).match;
  KR_TRY(survivors.is_none() ? Ok : list_append(thread, raised, survivors));
  const Items all = list_items(raised);
  if (all.size() > 1) {
    return make_unnamed_group(thread, raised);
  }
  return all.empty() ? None : all[0];
}

}  // namespace krait
