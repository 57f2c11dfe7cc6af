// What may be passed for a parameter of each C type, and the C value that it becomes.
#include "calls.h"

namespace krait::ctypes {
namespace {

Ref make_argument(Thread& thread, char code, Value value) {
  RefTo<Argument> argument = KR_TRY(create<Argument>(thread));
  argument->code = code;
  argument->source = KR_TRY(store_simple(thread, code, false, argument->bytes, value));
  return argument;
}

// The class that an array, a pointer or a `byref` leads to; else null.
Value pointee_of(Value value) {
  if (is_native<Argument>(value)) {
    const Argument& argument = value.as<Argument>();
    return argument.code == 'P' && is_native<Data>(argument.source) ? type_of(argument.source)
                                                                    : Value();
  }
  return is_native<Data>(value) ? Value(value.as<Data>().info().element) : Value();
}

bool is_address(Value value) {
  if (is_native<Argument>(value)) {
    return simple_type(value.as<Argument>().code) == &ffi_type_pointer;
  }
  const TypeInfo* info = find_info(type_of(value));
  return info != nullptr && !info->is_aggregate() &&
         (info->code == 0 || std::strchr("zZP", info->code) != nullptr);
}

// These give Absent for a value that does not suit.
Ref convert_to_address(Thread& thread, char code, Value value) {
  const bool suits =
      code == 'P' ? is_address(value) : code_of(pointee_of(value)) == (code == 'z' ? 'c' : 'u');
  if (suits || value.is_none()) {
    return value;
  }
  if ((value.is_bytes() && code != 'Z') || (value.is_str() && code != 'z')) {
    return make_argument(thread, value.is_str() ? 'Z' : 'z', value);
  }
  return value.is_int() && code == 'P' ? make_argument(thread, code, value) : Ref(Absent);
}

Ref convert_to_pointer(Thread& thread, Value element, Value value) {
  const Value pointee = pointee_of(value);
  if (value.is_none() || (element && pointee && is_subtype(pointee, element))) {
    return value;
  }
  return element && has_type(value, element) ? make_reference(thread, value.as<Data>(), 0)
                                             : Ref(Absent);
}

// An int or a str that has no declared type must not be cut short.
Status check_is_whole(Thread& thread, Value value) {
  if (value.is_str() && str_to_wide(value).find(L'\0') != std::wstring::npos) {
    return raise(thread, ValueError, "embedded null character");
  }
  uint64_t scratch = 0;
  const KrLimbs limbs = value.is_int() ? int_limbs(value, &scratch) : KrLimbs{};
  if (limbs.count > 1 || (limbs.negative && limbs.data[0] > uint64_t{1} << 63)) {
    return raise(thread, OverflowError, "int too long to convert");
  }
  return Ok;
}

}  // namespace

Ref make_reference(Thread& thread, Data& target, int64_t offset) {
  RefTo<Argument> argument = KR_TRY(create<Argument>(thread));
  const char* address = target.memory + offset;
  std::memcpy(argument->bytes, &address, sizeof address);
  argument->source = target;
  return argument;
}

Ref convert_parameter(Thread& thread, Value cls, Value value) {
  KR_TRY(check_stack(thread, " while processing _as_parameter_"));
  const TypeInfo& info = *KR_TRY(require_info(thread, cls, "abstract class"));
  if (KR_TRY(is_instance(thread, value, cls))) {
    return value;
  }
  Ref converted = Absent;
  if (info.kind == Kind::kPointer) {
    converted = convert_to_pointer(thread, info.element, value);
  } else if (info.code != 0) {
    const bool takes_address = std::strchr("zZP", info.code) != nullptr;
    converted = takes_address ? convert_to_address(thread, info.code, value)
                              : make_argument(thread, info.code, value);
  }
  if (converted && !converted.is_absent()) {
    return converted;
  }
  Ref refusal = take_exception(thread);
  if (const Ref stand_in = KR_TRY(find_attribute(thread, value, "_as_parameter_"_name));
      !stand_in.is_absent()) {
    return convert_parameter(thread, cls, stand_in);
  }
  if (refusal) {
    return restore_exception(thread, std::move(refusal));
  }
  if (info.code == 0 && is_native<Argument>(value) && pointee_of(value)) {
    return raise(thread, TypeError, "expected {} instance instead of pointer to {}", type_name(cls),
                 type_name(pointee_of(value)));
  }
  return info.code != 0
             ? raise(thread, TypeError, "'{!t}' object cannot be interpreted as ctypes.{}", value,
                     type_name(cls))
             : raise(thread, TypeError, "expected {} instance instead of {!t}", type_name(cls),
                     value);
}

Result<Passed> prepare_argument(Thread& thread, Value value, size_t position) {
  KR_TRY(check_stack(thread, " while processing _as_parameter_"));
  if (is_native<Argument>(value)) {
    return Passed{simple_type(value.as<Argument>().code), value.as<Argument>().bytes, value};
  }
  if (is_native<Data>(value)) {
    Data& data = value.as<Data>();
    if (data.info().kind == Kind::kArray) {
      return prepare_argument(thread, KR_TRY(make_reference(thread, data, 0)), position);
    }
    return Passed{KR_TRY(passing_type(thread, data.info())), data.memory, value};
  }
  if (value.is_none() || value.is_int() || value.is_bytes() || value.is_str()) {
    KR_TRY(check_is_whole(thread, value));
    const char code = value.is_int() ? 'i' : (value.is_str() ? 'Z' : 'z');
    return prepare_argument(thread, KR_TRY(make_argument(thread, code, value)), position);
  }
  const Ref stand_in = KR_TRY(find_attribute(thread, value, "_as_parameter_"_name));
  if (stand_in.is_absent()) {
    return raise(thread, TypeError, "Don't know how to convert parameter {}", position);
  }
  return prepare_argument(thread, stand_in, position);
}

void define_arguments(const ModuleBuilder& module) {
  const TypeBuilder type =
      define_native_type<Argument>(module.thread(), "_ctypes.CArgObject", nullptr);
  type.property("_obj", "What it refers to.", [](Argument& self) { return self.source; });
  type.special("__repr__(self, /)", [](Thread& thread, Argument& self) -> Ref {
    const bool is_pointer = simple_type(self.code) == &ffi_type_pointer;
    const Ref value = KR_TRY(load_simple(thread, is_pointer ? 'Q' : self.code, false, self.bytes));
    const Ref shown =
        KR_TRY(is_pointer ? format_value(thread, value, "#x"_name) : repr_of(thread, value));
    return format(thread, "<cparam '{}' ({})>", std::string_view(&self.code, 1), shown);
  });
  module.function("byref(obj, offset=0, /)",
                  "A pointer to a C value that serves only as an argument.",
                  [](Thread& thread, Data& target, std::optional<int64_t> offset) {
                    return make_reference(thread, target, offset.value_or(0));
                  });
}

}  // namespace krait::ctypes
