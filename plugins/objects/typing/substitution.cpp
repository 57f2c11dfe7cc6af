// Type variables inside aliases: finding them, and `dict[str, T][int]`.
#include "typing/typing.h"

namespace krait {
namespace {

bool is_nested_list(Value argument) {
  return argument.is_tuple() || argument.is_list();
}

Result<bool> is_type_parameter(Thread& thread, Value argument) {
  return !KR_TRY(find_attribute(thread, argument, "__typing_subst__"_name)).is_absent();
}

// The type variables of an argument that is itself an alias.
Ref parameters_within(Thread& thread, Value argument) {
  Ref found = KR_TRY(find_attribute(thread, argument, "__parameters__"_name));
  return found.is_tuple() ? found : Ref(world().empty_tuple);
}

// Replaces each `*tuple[a, b]` of a fixed length with `a, b`.
Ref flatten(Thread& thread, Value given) {
  RefVector flat;
  for (const Value item : given.is_tuple() ? tuple_items(given) : Items(&given, 1)) {
    const Ref inner =
        item.is_type()
            ? Ref(None)
            : KR_TRY(find_attribute(thread, item, "__typing_unpacked_tuple_args__"_name));
    const Items parts = inner.is_tuple() ? tuple_items(inner) : Items();
    if (inner.is_tuple() && (parts.empty() || parts[parts.size() - 1] != Ellipsis)) {
      flat.insert(flat.end(), parts.begin(), parts.end());
    } else {
      flat.emplace_back(item);
    }
  }
  return make_tuple(thread, flat);
}

// One value for each parameter. That of a TypeVarTuple is a tuple.
class Substitution {
 public:
  Substitution(Thread& thread, Items parameters, Items values)
      : thread_(thread), parameters_(parameters), values_(values) {}

  Ref apply_to_all(Value arguments) {
    KR_TRY(check_stack(thread_));
    const Ref items = KR_TRY(to_tuple(thread_, arguments));
    RefVector results;
    for (const Value argument : tuple_items(items)) {
      const Ref result = KR_TRY(apply_to(argument));
      if (!KR_TRY(is_starred_variable(argument))) {
        results.push_back(result);
      } else if (result.is_tuple()) {
        results.insert(results.end(), tuple_items(result).begin(), tuple_items(result).end());
      } else {
        return raise(thread_, TypeError,
                     "expected __typing_subst__ of {!t} objects to return a tuple, not {!t}",
                     argument, result);
      }
    }
    return arguments.is_list() ? make_list(thread_, results) : make_tuple(thread_, results);
  }

 private:
  Result<bool> is_starred_variable(Value argument) const {
    const Ref mark =
        argument.is_type()
            ? Ref(False)
            : KR_TRY(find_attribute(thread_, argument, "__typing_is_unpacked_typevartuple__"_name));
    return is_true(thread_, mark.or_else(False));
  }

  // An unknown parameter stands for itself.
  Value value_of(Value parameter) const {
    const Value* found = std::find(parameters_.begin(), parameters_.end(), parameter);
    return found != parameters_.end() ? values_[found - parameters_.begin()] : parameter;
  }

  Ref apply_to(Value argument) {
    if (argument.is_type()) {
      return argument;
    }
    if (is_nested_list(argument)) {
      return apply_to_all(argument);
    }
    if (KR_TRY(is_type_parameter(thread_, argument))) {
      return call_method(thread_, "__typing_subst__"_name, {argument, value_of(argument)});
    }
    const Ref inner = KR_TRY(parameters_within(thread_, argument));
    std::vector<Value> given;
    for (const Value parameter : tuple_items(inner)) {
      const Value value = value_of(parameter);
      const bool is_many = has_special(parameter, Special::Iter) && value.is_tuple();
      const Items items = is_many ? tuple_items(value) : Items(&value, 1);
      given.insert(given.end(), items.begin(), items.end());
    }
    return tuple_items(inner).empty()
               ? Ref(argument)
               : get_item(thread_, argument, KR_TRY(make_tuple(thread_, given)));
  }

  Thread& thread_;
  Items parameters_;
  Items values_;
};

}  // namespace

Ref collect_type_parameters(Thread& thread, Items arguments) {
  KR_TRY(check_stack(thread));
  RefVector found;
  for (const Value argument : arguments) {
    Ref inner;
    if (argument.is_type()) {
      continue;  // a bare generic class keeps its own parameters
    }
    if (KR_TRY(is_type_parameter(thread, argument))) {
      inner = make_tuple(thread, {argument});
    } else if (is_nested_list(argument)) {
      inner = collect_type_parameters(thread, tuple_items(KR_TRY(to_tuple(thread, argument))));
    } else {
      inner = parameters_within(thread, argument);
    }
    for (const Value parameter : tuple_items(KR_TRY(Value(inner)))) {
      if (std::find(found.begin(), found.end(), parameter) == found.end()) {
        found.emplace_back(parameter);
      }
    }
  }
  return make_tuple(thread, found);
}

Ref substitute_type_parameters(Thread& thread, Value alias, Value arguments, Value given) {
  const Ref parameters = KR_TRY(collect_type_parameters(thread, tuple_items(arguments)));
  const size_t expected = tuple_items(parameters).size();
  if (expected == 0) {
    return raise(thread, TypeError, "{!r} is not a generic class", alias);
  }
  Ref values = KR_TRY(flatten(thread, given));
  for (const Value parameter : tuple_items(parameters)) {
    const Ref prepare = KR_TRY(find_attribute(thread, parameter, "__typing_prepare_subst__"_name));
    if (!prepare.is_absent_or_none()) {
      values = KR_TRY(call(thread, prepare, {alias, values}));
      values = values.is_tuple() ? values : KR_TRY(make_tuple(thread, {values}));
    }
  }
  if (const size_t actual = tuple_items(values).size(); actual != expected) {
    return raise(thread, TypeError, "Too {} arguments for {!r}; actual {}, expected {}",
                 actual > expected ? "many" : "few", alias, actual, expected);
  }
  return Substitution(thread, tuple_items(parameters), tuple_items(values)).apply_to_all(arguments);
}

}  // namespace krait
