// Struct sequences: tuples whose items have names, such as `time.struct_time`. Further fields may
// be reached by name alone; they are stored as `__slots__` are.
#include <unordered_map>

#include "containers/sequence.h"
#include "text/text_view.h"

namespace krait {
namespace {

struct Description {
  RefVector names;
  size_t item_count = 0;

  size_t first_index_of(Value name) const {
    return std::find(names.begin(), names.end(), name) - names.begin();
  }

  // How many items, the last ones, have lost their name to a later field.
  size_t unnamed_count() const {
    return std::count_if(names.begin() + item_count, names.end(),
                         [&](Value name) { return first_index_of(name) < item_count; });
  }
};

// The types are never freed, and cannot be subclassed.
Description& description_of(Value type) {
  static auto* const descriptions = new std::unordered_map<uint64_t, Description>;
  return (*descriptions)[type.bits];
}

Value field(Tuple& self, size_t index) {
  return index < self.size ? self.items()[index]
                           : field_at(self, class_of(self).slot_offsets[index - self.size]);
}

// The descriptor of one field.
struct Field : Object {
  Value owner;
  size_t index = 0;

  Value name() const { return description_of(owner).names[index]; }
};

Ref get_field(Thread& thread, Field& self, Value instance) {
  if (instance.is_none()) {
    return self;
  }
  if (type_of(instance) != self.owner) {
    return raise(thread, TypeError,
                 "descriptor '{}' for '{}' objects doesn't apply to a '{!t}' object", self.name(),
                 type_name(self.owner), instance);
  }
  return field(instance.as<Tuple>(), self.index);
}

Status refuse_change(Thread& thread) {
  return raise(thread, AttributeError, "readonly attribute");
}

Error raise_wrong_length(Thread& thread, Value cls, size_t given) {
  const Description& description = description_of(cls);
  const bool is_short = given < description.item_count;
  const bool is_exact = description.item_count == description.names.size();
  const char* bound = is_short ? "an at least" : "an at most";
  return raise(thread, TypeError, "{}() takes {} {}-sequence ({}-sequence given)", type_name(cls),
               is_exact ? "a" : bound, is_short ? description.item_count : description.names.size(),
               given);
}

Ref construct(Thread& thread, Value cls, Value sequence, Value extras) {
  const Description& description = description_of(cls);
  const Ref iterator = get_iterator(thread, sequence);
  if (!iterator && catch_exception(thread, TypeError)) {
    return raise(thread, TypeError, "constructor requires a sequence");
  }
  const Ref given = KR_TRY(to_tuple(thread, KR_TRY(iterator)));
  if (!extras.is_absent() && !extras.is_dict()) {
    return raise(thread, TypeError, "{}() takes a dict as second arg, if any", type_name(cls));
  }
  RefVector values(tuple_items(given).begin(), tuple_items(given).end());
  if (values.size() < description.item_count || values.size() > description.names.size()) {
    return raise_wrong_length(thread, cls, values.size());
  }
  size_t used = 0;
  while (values.size() < description.names.size()) {
    const Value name = description.names[values.size()];
    const Ref value = extras.is_absent() ? Ref(Absent) : KR_TRY(dict_get(thread, extras, name));
    used += value.is_absent() ? 0 : 1;
    const size_t namesake = description.first_index_of(name);
    values.emplace_back(value.or_else(namesake < values.size() ? values[namesake] : None));
  }
  if (!extras.is_absent() && used < dict_size(extras)) {
    return raise(thread, TypeError, "{}() got duplicate or unexpected field name(s)",
                 type_name(cls));
  }
  return make_struct_sequence(thread, cls, values);
}

Ref represent(Thread& thread, Tuple& self) {
  const Description& description = description_of(class_of(self));
  StrBuilder text;
  text.append(class_of(self).display_name);
  text.append("(");
  for (size_t i = 0; i < self.size; ++i) {
    text.append(i == 0 ? "" : ", ");
    text.append(description.names[i].as<Str>());
    text.append("=");
    KR_TRY(text.append_repr(thread, self.items()[i]));
  }
  text.append(")");
  return text.finish(thread);
}

Ref reduce(Thread& thread, Tuple& self) {
  const Description& description = description_of(class_of(self));
  const Ref extras = KR_TRY(make_dict(thread));
  for (size_t i = self.size; i < description.names.size(); ++i) {
    KR_TRY(dict_set(thread, extras, description.names[i], field(self, i)));
  }
  const Ref items = KR_TRY(make_tuple(thread, self.items()));
  return make_reduction(thread, class_of(self), {items, extras});
}

Ref replace_fields(Thread& thread, Tuple& self, Arguments arguments) {
  if (!arguments.empty()) {
    return raise(thread, TypeError, "__replace__() takes no positional arguments");
  }
  if (description_of(class_of(self)).unnamed_count() != 0) {
    return raise(thread, TypeError,
                 "__replace__() is not supported for {!t} because it has unnamed field(s)", self);
  }
  const Ref changes = KR_TRY(make_dict(thread));
  KR_TRY(for_each_keyword(
      arguments, [&](Value name, Value value) { return dict_set(thread, changes, name, value); }));
  RefVector values;
  for (const Ref& name : description_of(class_of(self)).names) {
    const Ref changed = KR_TRY(dict_pop(thread, changes, name));
    values.emplace_back(changed.or_else(field(self, values.size())));
  }
  if (dict_size(changes) != 0) {
    const Ref unexpected = KR_TRY(call(thread, builtin<List>(), {changes}));
    return raise(thread, TypeError, "Got unexpected field name(s): {!r}", unexpected);
  }
  return make_struct_sequence(thread, class_of(self), values);
}

Status add_fields(Thread& thread, Type& type, Items names, size_t item_count) {
  description_of(type) = {{names.begin(), names.end()}, item_count};
  for (size_t i = 0; i < names.size(); ++i) {
    const RefTo<Field> descriptor = KR_TRY(allocate<Field>(thread));
    descriptor->owner = type;
    descriptor->index = i;
    KR_TRY(define_attribute(thread, type, KR_TRY(str_text(thread, names[i])).data(), descriptor));
    if (i >= item_count) {
      type.slot_offsets.push_back(type.data_offset + (i - item_count) * sizeof(Value));
    }
  }
  return Ok;
}

}  // namespace

Value make_struct_sequence_type(Thread& thread, const char* name, const char* doc, Items fields,
                                size_t item_count) {
  const size_t data_size = (fields.size() - item_count) * sizeof(Value);
  const KrTypeSpec spec{sizeof(KrTypeSpec), 0, name, doc, Value(builtin<Tuple>()), data_size};
  const TypeBuilder type(thread, make_type(thread, &spec));
  if (!type.owner() || !add_fields(thread, type.owner().as<Type>(), fields, item_count).ok()) {
    return {};
  }
  type.constructor("__new__(cls, /, sequence, dict={})", named<construct>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__reduce__(self, /)", named<reduce>);
  type.method("__replace__(self, /, *args, **changes)", "Return a copy with some fields changed.",
              named<replace_fields>);
  type.attribute("n_sequence_fields", item_count);
  type.attribute("n_fields", fields.size());
  const size_t unnamed_count = description_of(type.owner()).unnamed_count();
  type.attribute("n_unnamed_fields", unnamed_count);
  type.attribute("__match_args__", make_tuple(thread, fields.first(item_count - unnamed_count)));
  return is_raising(thread) ? Value() : type.owner();
}

Ref make_struct_sequence(Thread& thread, Value type, Items values) {
  const size_t item_count = description_of(type).item_count;
  RefTo<Tuple> self = KR_TRY(allocate_as<Tuple>(thread, type, item_count * sizeof(Value)));
  self->size = item_count;
  copy_retaining(values.first(item_count), self->slots());
  for (size_t i = item_count; i < values.size(); ++i) {
    replace(field_at(*self, type.as<Type>().slot_offsets[i - item_count]), values[i]);
  }
  return self;
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Field>(thread, "field_descriptor", nullptr);
  type.special("__get__(self, instance, owner=None, /)", named<get_field>);
  type.special("__set__(self, instance, value, /)", named<refuse_change>);
  type.special("__delete__(self, instance, /)", named<refuse_change>);
  type.special("__repr__(self, /)", [](Thread& thread, Field& self) {
    return format(thread, "<member '{}' of '{}' objects>", self.name(), type_name(self.owner));
  });
  type.property("__name__", nullptr, [](Field& self) { return self.name(); });
  type.property("__objclass__", nullptr, [](Field& self) { return self.owner; });
}

}  // namespace krait
