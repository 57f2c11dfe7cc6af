// The methods of `ast.AST`. A subclass may declare fields of its own, so these go by `_fields` and
// `_field_types`, and not by the schema.
#include <set>

#include "trees/trees.h"

namespace krait {
namespace {

constexpr int kReprDepth = 3;

Items names_of_keywords(const Arguments& arguments) {
  return arguments.keywords ? tuple_items(arguments.keywords) : Items();
}

const char* name_of(Value node) {
  return type_name(type_of(node));
}

// `_fields` or `_attributes`, as a tuple.
Ref declared(Thread& thread, Value node, Value which) {
  return to_tuple(thread, KR_TRY(get_attribute(thread, type_of(node), which)));
}

Ref as_name(Thread& thread, Value name) {
  return name.is_str()
             ? intern_str(thread, name)
             : raise(thread, TypeError, "attribute name must be string, not '{!t}'", name);
}

Status set_field(Thread& thread, Value node, Value name, Value value) {
  return set_attribute(thread, node, KR_TRY(as_name(thread, name)), value);
}

Status deprecate(Thread& thread, Value message) {
  return warn(thread, builtin_exception(DeprecationWarning), KR_TRY(message));
}

enum class Default { kUnknown, kMissing, kNone, kEmptyList, kLoad };

// What stands in for a field that was not given. `types` is `_field_types`.
Result<Default> default_for(Thread& thread, Value types, Value field) {
  const Ref type = types.is_dict() ? KR_TRY(dict_get(thread, types, field)) : Ref(Absent);
  if (type.is_absent()) {
    return Default::kUnknown;
  }
  const NodeClass& load = node_classes.of(AstType::ExprContext)[0];
  if (type == *load.type.as<Type>().base) {
    return Default::kLoad;
  }
  const Value integer = builtin_type(KR_KIND_INT);
  if (type_of(type) == type_of(KR_TRY(binary_operation(thread, KR_OR, integer, None)))) {
    return Default::kNone;
  }
  const Ref alias = KR_TRY(make_generic_alias(thread, builtin_type(KR_KIND_LIST), integer));
  return type_of(type) == type_of(alias) ? Default::kEmptyList : Default::kMissing;
}

Status fill_in(Thread& thread, Value self, Value types, Value field) {
  switch (KR_TRY(default_for(thread, types, field))) {
    case Default::kUnknown:
      return deprecate(thread, format(thread,
                                      "Field {!r} is missing from {}._field_types. "
                                      "This will become an error in Python 3.15.",
                                      field, name_of(self)));
    case Default::kMissing:
      return deprecate(thread, format(thread,
                                      "{}.__init__ missing 1 required positional argument: {!r}. "
                                      "This will become an error in Python 3.15.",
                                      name_of(self), field));
    case Default::kEmptyList:
      return set_field(thread, self, field, KR_TRY(make_list(thread, {})));
    case Default::kLoad:
      return set_field(thread, self, field, node_classes.of(AstType::ExprContext)[0].singleton);
    default:
      return Ok;  // the class has the None
  }
}

Status check_keyword(Thread& thread, Value self, Value fields, Items given, Value name) {
  for (const Value field : given) {
    if (KR_TRY(equals(thread, field, name))) {
      return raise(thread, TypeError, "{} got multiple values for argument {!r}", name_of(self),
                   name);
    }
  }
  if (KR_TRY(contains(thread, fields, name)) ||
      KR_TRY(contains(thread, KR_TRY(declared(thread, self, "_attributes"_name)), name))) {
    return Ok;
  }
  return deprecate(thread, format(thread,
                                  "{}.__init__ got an unexpected keyword argument {!r}. "
                                  "Support for arbitrary keyword arguments is deprecated "
                                  "and will be removed in Python 3.15.",
                                  name_of(self), name));
}

Status initialize(Thread& thread, Value self, Arguments arguments) {
  const Ref tuple = KR_TRY(declared(thread, self, "_fields"_name));
  const Items fields = tuple_items(tuple);
  if (arguments.size() > fields.size()) {
    return raise(thread, TypeError, "{} constructor takes {}{} positional argument{}",
                 name_of(self), fields.empty() ? "" : "at most ", fields.size(),
                 fields.size() == 1 ? "" : "s");
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    KR_TRY(set_field(thread, self, fields[i], arguments[i]));
  }
  const Items keywords = names_of_keywords(arguments);
  for (size_t i = 0; i < keywords.size(); ++i) {
    KR_TRY(check_keyword(thread, self, tuple, fields.first(arguments.size()), keywords[i]));
    KR_TRY(set_field(thread, self, keywords[i], arguments[arguments.size() + i]));
  }
  for (const Value field : fields.from(arguments.size())) {
    if (keywords.empty() || !KR_TRY(contains(thread, arguments.keywords, field))) {
      const Ref types = KR_TRY(find_attribute(thread, type_of(self), "_field_types"_name));
      KR_TRY(types.is_absent() ? Ok : fill_in(thread, self, types, field));
    }
  }
  return Ok;
}

// The fields are restored from the state. None holds their place, so that `__init__` does not warn.
Ref reduce(Thread& thread, Value self) {
  const Ref state = KR_TRY(get_attribute(thread, self, "__dict__"_name));
  const Ref fields = KR_TRY(declared(thread, self, "_fields"_name));
  std::vector<Value> placeholders;
  for (const Value field : tuple_items(fields)) {
    if (!KR_TRY(contains(thread, state, field))) {
      break;
    }
    placeholders.push_back(None);
  }
  return make_tuple(thread,
                    {type_of(self), KR_TRY(make_tuple(thread, Items(placeholders))), state});
}

// `values` holds the fields that a copy would have.
Status check_complete(Thread& thread, Value self, Value fields, Value values) {
  const Ref types = KR_TRY(find_attribute(thread, type_of(self), "_field_types"_name));
  std::set<std::string> missing;
  for (const Value field : tuple_items(fields)) {
    if (!KR_TRY(contains(thread, values, field)) &&
        KR_TRY(default_for(thread, types, field)) != Default::kNone) {
      const Ref quoted = KR_TRY(repr_of(thread, field));
      missing.emplace(KR_TRY(str_text(thread, quoted)));
    }
  }
  std::string list;
  for (const std::string& name : missing) {
    list.append(list.empty() ? "" : ", ").append(name);
  }
  return missing.empty()
             ? Ok
             : raise(thread, TypeError, "{}.__replace__ missing {} keyword argument{}: {}.",
                     name_of(self), missing.size(), missing.size() == 1 ? "" : "s", list);
}

Ref replace_fields(Thread& thread, Value self, Arguments changes) {
  const Ref fields = KR_TRY(declared(thread, self, "_fields"_name));
  const Ref attributes = KR_TRY(declared(thread, self, "_attributes"_name));
  const Ref known = KR_TRY(binary_operation(thread, KR_ADD, fields, attributes));
  const Ref state = KR_TRY(get_attribute(thread, self, "__dict__"_name));
  const Ref kept = KR_TRY(make_dict(thread));
  for (const Value name : tuple_items(known)) {
    if (KR_TRY(contains(thread, state, name))) {
      KR_TRY(dict_set(thread, kept, KR_TRY(as_name(thread, name)),
                      KR_TRY(get_item(thread, state, name))));
    }
  }
  const Items keywords = names_of_keywords(changes);
  for (size_t i = 0; i < keywords.size(); ++i) {
    if (!KR_TRY(contains(thread, known, keywords[i]))) {
      return raise(thread, TypeError, "{}.__replace__ got an unexpected keyword argument {!r}.",
                   name_of(self), keywords[i]);
    }
    KR_TRY(dict_set(thread, kept, keywords[i], changes[i]));
  }
  KR_TRY(check_complete(thread, self, fields, kept));
  const Ref names = KR_TRY(to_tuple(thread, kept));
  const Ref values = KR_TRY(to_tuple(thread, KR_TRY(call_method(thread, "values"_name, {kept}))));
  return call(thread, type_of(self),
              {tuple_items(values).first(0), dict_size(kept) == 0 ? Value() : Value(names)});
}

Ref represent_node(Thread& thread, Value node, int depth);

Ref represent_item(Thread& thread, Value item, int depth) {
  return has_type(item, node_classes.root) ? represent_node(thread, item, depth - 1)
                                           : repr_of(thread, item);
}

// Of a list, only the first and the last item are shown.
Ref represent_field(Thread& thread, Value value, int depth) {
  if (!value.is_list() && !value.is_tuple()) {
    return represent_item(thread, value, depth);
  }
  const Ref tuple = KR_TRY(to_tuple(thread, value));
  const Items items = tuple_items(tuple);
  if (items.empty()) {
    return repr_of(thread, value);
  }
  Ref text = KR_TRY(represent_item(thread, items[0], depth));
  if (items.size() > 1) {
    text = KR_TRY(format(thread, items.size() > 2 ? "{}, ..., {}" : "{}, {}", text,
                         KR_TRY(represent_item(thread, items[items.size() - 1], depth))));
  }
  return format(thread, value.is_list() ? "[{}]" : "({})", text);
}

Ref represent_fields(Thread& thread, Value node, int depth) {
  const Ref fields = KR_TRY(declared(thread, node, "_fields"_name));
  RefVector parts;
  for (const Value field : tuple_items(fields)) {
    const Ref value = KR_TRY(get_attribute(thread, node, KR_TRY(as_name(thread, field))));
    parts.push_back(KR_TRY(format(thread, parts.empty() ? "{}={}" : ", {}={}", field,
                                  KR_TRY(represent_field(thread, value, depth)))));
  }
  return format(thread, "{}({})", name_of(node), KR_TRY(concatenate_strs(thread, parts)));
}

Ref represent_node(Thread& thread, Value node, int depth) {
  if (depth <= 0 || KR_TRY(enter_repr(thread, node))) {
    return format(thread, "{}(...)", name_of(node));
  }
  Ref text = represent_fields(thread, node, depth);
  leave_repr(thread, node);
  return text;
}

}  // namespace

void define_node_methods(const TypeBuilder& root) {
  root.special("__init__(self, /, *args, **kwargs)", named<initialize>);
  root.special("__reduce__(self, /)", named<reduce>);
  root.special("__repr__(self, /)",
               [](Thread& thread, Value self) { return represent_node(thread, self, kReprDepth); });
  root.method("__replace__(self, /, **fields)", "Return a copy with some fields changed.",
              named<replace_fields>);
}

}  // namespace krait
