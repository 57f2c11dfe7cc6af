// Structures, unions and their fields. The library's `ctypes._layout` decides where each field
// goes.
#include <algorithm>

#include "ctypes.h"

namespace krait::ctypes {
namespace {

Ref make_field(Thread& thread, Value /*cls*/, Value name, Value type, int64_t size, int64_t offset,
               int64_t /*index*/, bool is_internal, Value bit_count, Value bit_offset) {
  if (!is_internal) {
    return raise(thread, TypeError, "cannot create _ctypes.CField object");
  }
  if (!name.is_str()) {
    return raise(thread, TypeError, "CField() argument 'name' must be str, not {!t}", name);
  }
  TypeInfo* info = find_info(type);
  if (info == nullptr) {
    return raise(thread, TypeError, "type of field {!r} must be a C type", name);
  }
  if (offset < 0 || size != static_cast<int64_t>(info->size)) {
    return raise(thread, ValueError,
                 "field {!r} has a negative offset, or its size does not match type size", name);
  }
  RefTo<Field> field = KR_TRY(create<Field>(thread));
  field->name = KR_TRY(intern(thread, KR_TRY(str_text(thread, name))));
  field->cls = type;
  field->offset = offset;
  field->size = size;
  if (!bit_count.is_absent_or_none()) {
    if (info->code == 0 || std::strchr("bBhHiIlLqQ?", info->code) == nullptr) {
      return raise(thread, TypeError, "bit fields not allowed for type {}", type_name(type));
    }
    field->bit_count = KR_TRY(to_int64(thread, bit_count));
    field->bit_offset = KR_TRY(to_int64(thread, bit_offset.or_else(None)));
    if (field->bit_count - 1 >= 8 * field->size ||
        field->bit_offset > 8 * field->size - field->bit_count) {
      return raise(thread, ValueError, "bit field {!r} overflows its type ({} + {} > {})", name,
                   field->bit_offset, field->bit_count, 8 * field->size);
    }
  }
  return field;
}

Result<char*> locate(Thread& thread, const Field& self, Value instance) {
  if (!is_native<Data>(instance) || self.offset + self.size > instance.as<Data>().size) {
    return raise(thread, TypeError, "not a ctype instance");
  }
  return instance.as<Data>().memory + self.offset;
}

// The code of the characters, if the field is an array of them; else zero.
char text_code(const Field& self) {
  const TypeInfo& info = *find_info(self.cls);
  const char code = info.kind == Kind::kArray ? code_of(info.element) : 0;
  return code == 'c' || code == 'u' ? code : 0;
}

Result<uint64_t> load_unit(Thread& thread, const Field& self, const char* memory) {
  const TypeInfo& info = *find_info(self.cls);
  return to_bits(thread, KR_TRY(load_simple(thread, info.code == '?' ? 'B' : info.code,
                                            info.is_swapped, memory)));
}

Ref get(Thread& thread, Field& self, Value instance) {
  if (instance.is_none()) {
    return self;
  }
  char* memory = KR_TRY(locate(thread, self, instance));
  if (self.bit_count == 0) {
    const char code = text_code(self);
    return code != 0 ? load_text(thread, code, memory, self.size)
                     : load(thread, instance.as<Data>(), self.cls, memory);
  }
  const uint64_t top = KR_TRY(load_unit(thread, self, memory))
                       << (64 - self.bit_offset - self.bit_count);
  const size_t unused = 64 - self.bit_count;
  const char code = code_of(self.cls);
  if (code == '?') {
    return Value::from_bool(top >> unused != 0);
  }
  return code >= 'a' ? make_int(thread, static_cast<int64_t>(top) >> unused)
                     : make_unsigned(thread, top >> unused);
}

Status set(Thread& thread, Field& self, Value instance, Value value) {
  char* memory = KR_TRY(locate(thread, self, instance));
  if (value.is_absent()) {
    return raise(thread, TypeError, "can't delete attribute");
  }
  if (self.bit_count == 0) {
    const char code = text_code(self);
    if (code == 'c' && value.is_bytes()) {
      const Ref string = KR_TRY(make_bytes(thread, bytes_data(value).data()));  // up to a zero
      return store_text(thread, code, memory, self.size, string);
    }
    return code != 0 ? store_text(thread, code, memory, self.size, value)
                     : store(thread, instance.as<Data>(), self.cls, memory, value);
  }
  const TypeInfo& info = *find_info(self.cls);
  const uint64_t bits =
      info.code == '?' ? KR_TRY(is_true(thread, value)) : KR_TRY(to_bits(thread, value));
  const uint64_t mask = UINT64_MAX >> (64 - self.bit_count) << self.bit_offset;
  const uint64_t unit =
      (KR_TRY(load_unit(thread, self, memory)) & ~mask) | (bits << self.bit_offset & mask);
  KR_TRY(store_simple(thread, info.code == '?' ? 'B' : info.code, info.is_swapped, memory,
                      KR_TRY(make_unsigned(thread, unit))));
  return Ok;
}

Ref represent(Thread& thread, Field& self) {
  const Ref head = KR_TRY(format(thread, "<ctypes.CField {!r} type={}, ofs={}", self.name,
                                 type_name(self.cls), self.offset));
  return self.bit_count == 0 ? format(thread, "{}, size={}>", head, self.size)
                             : format(thread, "{}, bit_size={}, bit_offset={}>", head,
                                      self.bit_count, self.bit_offset);
}

// Makes the fields of an anonymous member those of the class itself.
Status lift_fields(Thread& thread, Value cls, const Field& member, size_t offset) {
  for (const Ref& each : find_info(member.cls)->fields) {
    const Field& inner = each.as<Field>();
    if (inner.is_anonymous) {
      KR_TRY(lift_fields(thread, cls, inner, offset + inner.offset));
      continue;
    }
    const RefTo<Field> copy = KR_TRY(create<Field>(thread));
    const KrObject header = *copy;
    *copy = inner;
    static_cast<KrObject&>(*copy) = header;
    copy->offset += offset;
    KR_TRY(set_attribute(thread, cls, copy->name, copy));
  }
  return Ok;
}

Status lift_anonymous_fields(Thread& thread, Value cls) {
  const Ref names = KR_TRY(find_attribute(thread, cls, "_anonymous_"_name));
  return names.is_absent() ? Ok : for_each(thread, names, [&](Value name) -> Status {
    const Ref field = KR_TRY(call_method(thread, "getattr"_name,
                                         {KR_TRY(import_module(thread, "builtins")), cls, name}));
    if (!is_native<Field>(field)) {
      return raise(thread, AttributeError, "'{}' is specified in _anonymous_ but not in _fields_",
                   name);
    }
    if (!find_info(field.as<Field>().cls)->is_aggregate()) {
      return raise(thread, AttributeError, "type object '{}' has no attribute '_fields_'",
                   type_name(field.as<Field>().cls));
    }
    field.as<Field>().is_anonymous = true;
    return lift_fields(thread, cls, field.as<Field>(), field.as<Field>().offset);
  });
}

Status initialize(Thread& thread, Data& self, Arguments arguments) {
  const RefVector fields = self.info().fields;
  if (arguments.size() > fields.size()) {
    return raise(thread, TypeError, "too many initializers");
  }
  const Items keywords = arguments.keywords ? tuple_items(arguments.keywords) : Items();
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Value name = fields[i].as<Field>().name;
    if (arguments.keywords && KR_TRY(contains(thread, arguments.keywords, name))) {
      return raise(thread, TypeError, "duplicate values for field {!r}", name);
    }
    KR_TRY(set_attribute(thread, self, name, arguments[i]));
  }
  for (size_t i = 0; i < keywords.size(); ++i) {
    const Ref name = KR_TRY(intern(thread, KR_TRY(str_text(thread, keywords[i]))));
    KR_TRY(set_attribute(thread, self, name, arguments.end()[i]));
  }
  return Ok;
}

}  // namespace

// Until `_fields_` is set, a class is like its base.
Status describe_aggregate(Thread& thread, Value cls, TypeInfo& info) {
  if (TypeInfo* base = find_info(KR_TRY(get_attribute(thread, cls, "__base__"_name)))) {
    base->is_final = true;
    info.size = base->size;
    info.alignment = base->alignment;
    info.format = base->format;
    info.fields = base->fields;
    info.has_pointers = base->has_pointers;
  }
  return Ok;
}

Status set_fields(Thread& thread, Value cls, Value fields) {
  TypeInfo& info = *KR_TRY(require_info(thread, cls, "ctypes state is not initialized"));
  if (info.is_final) {
    return raise(thread, AttributeError, "_fields_ is final");
  }
  const Ref base = KR_TRY(get_attribute(thread, cls, "__base__"_name));
  const Value is_structure = Value::from_bool(info.kind == Kind::kStructure);
  const Ref library = KR_TRY(import_module(thread, "ctypes._layout"));
  const Ref layout = KR_TRY(call_method(
      thread, "get_layout"_name,
      {library, cls, fields, is_structure, find_info(base) != nullptr ? Value(base) : None}));
  const Ref added = KR_TRY(to_tuple(thread, KR_TRY(get_attribute(thread, layout, "fields"_name))));
  const int64_t size = KR_TRY(to_int64(thread, KR_TRY(get_attribute(thread, layout, "size"_name))));
  const int64_t alignment =
      KR_TRY(to_int64(thread, KR_TRY(get_attribute(thread, layout, "align"_name))));
  const Ref format =
      KR_TRY(str_of(thread, KR_TRY(get_attribute(thread, layout, "format_spec"_name))));
  for (const Value field : tuple_items(added)) {
    if (!is_native<Field>(field)) {
      return raise(thread, TypeError, "fields must be of type CField, got {!t}", field);
    }
    TypeInfo& member = *find_info(field.as<Field>().cls);
    member.is_final = true;
    info.has_pointers |= member.has_pointers;
  }
  if (std::exchange(info.is_final, true)) {
    return raise(thread, AttributeError, "Structure or union cannot contain itself");
  }
  info.size = size;
  info.alignment = alignment;
  info.format = KR_TRY(str_text(thread, format));
  for (const Value field : tuple_items(added)) {
    info.fields.emplace_back(field);
    KR_TRY(set_attribute(thread, cls, field.as<Field>().name, field));
  }
  return lift_anonymous_fields(thread, cls);
}

void define_aggregates(const ModuleBuilder& module) {
  for (const Kind kind : {Kind::kStructure, Kind::kUnion}) {
    TypeBuilder(module.thread(), root_class(kind))
        .special("__init__(self, /, *args, **kwargs)", named<initialize>);
  }
  const TypeBuilder type =
      module.type<Field>("ctypes.CField", "A field of a structure or a union.");
  type.constructor(
      "__new__(cls, /, *, name, type, byte_size, byte_offset, index, _internal_use, bit_size=None, "
      "bit_offset=None)",
      named<make_field>);
  type.special("__get__(self, instance, owner=None, /)", named<get>);
  type.special("__set__(self, instance, value, /)", named<set>);
  type.special("__delete__(self, instance, /)", named<set>);
  type.special("__repr__(self, /)", named<represent>);
  type.property("name", nullptr, [](Field& self) { return self.name; });
  type.property("type", nullptr, [](Field& self) { return self.cls; });
  for (const char* name : {"offset", "byte_offset"}) {
    type.property(name, nullptr, [](Field& self) { return self.offset; });
  }
  type.property("byte_size", nullptr, [](Field& self) { return self.size; });
  type.property("size", "The bytes; or for a bit field, its width << 16 | its bit offset.",
                [](Field& self) {
                  return self.bit_count != 0 ? self.bit_count << 16 | self.bit_offset : self.size;
                });
  type.property("bit_size", nullptr, [](Thread& thread, Field& self) -> Ref {
    return self.bit_count != 0
               ? make_unsigned(thread, self.bit_count)
               : binary_operation(thread, KR_MULTIPLY, KR_TRY(make_unsigned(thread, self.size)),
                                  Value::from_small_int(8));
  });
  type.property("bit_offset", nullptr, [](Field& self) { return self.bit_offset; });
  type.property("is_bitfield", nullptr, [](Field& self) { return self.bit_count != 0; });
  type.property("is_anonymous", nullptr, [](Field& self) { return self.is_anonymous; });
}

}  // namespace krait::ctypes
