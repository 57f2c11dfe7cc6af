// The errors of encoding, decoding and translating, which point at a run of their input.
#include <cstdio>

#include "containers/common.h"
#include "exceptions/classes.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

enum Action { kEncode, kDecode, kTranslate, kActionCount };

constexpr const char* kVerbs[kActionCount] = {"encode", "decode", "translate"};

// The three classes have the same fields at the same offsets.
Field encoding_field;
Field object_field;
Field start_field;
Field end_field;
Field reason_field;

Status expect_str(Thread& thread, Items arguments, size_t index) {
  if (!arguments[index].is_str()) {
    return raise(thread, TypeError, "argument {} must be str, not {}", index + 1,
                 arguments[index].is_none() ? "None" : type_name(class_of(arguments[index])));
  }
  return Ok;
}

Ref to_input(Thread& thread, Action action, Items arguments, size_t index) {
  const Value input = arguments[index];
  if (action != kDecode) {
    KR_TRY(expect_str(thread, arguments, index));
  } else if (!input.is_bytes()) {
    const Buffer buffer = KR_TRY(Buffer::of(thread, input));
    return make_bytes(thread, buffer.bytes());
  }
  return input;
}

template <const Field& kField>
Status set_position(Thread& thread, ExceptionObject& self, Value position) {
  if (position.is_absent()) {
    return raise(thread, TypeError, "can't delete numeric/char attribute");
  }
  kField.set(self, KR_TRY(make_int(thread, KR_TRY(to_int64(thread, position)))));
  return Ok;
}

template <const Field& kField>
Ref get_position(ExceptionObject& self) {
  const Ref position = kField.get(self);
  return position ? Value(position) : Value::from_small_int(0);
}

// The arguments are (encoding, object, start, end, reason); a translation has no encoding.
template <Action kAction>
Status initialize(Thread& thread, ExceptionObject& self, Arguments arguments) {
  KR_TRY(initialize_exception(thread, self, arguments));
  constexpr size_t kObject = kAction == kTranslate ? 0 : 1;
  if (arguments.size() != kObject + 4) {
    return raise(thread, TypeError, "function takes exactly {} arguments ({} given)", kObject + 4,
                 arguments.size());
  }
  KR_TRY(expect_str(thread, arguments, 0));
  const Ref input = KR_TRY(to_input(thread, kAction, arguments, kObject));
  KR_TRY(set_position<start_field>(thread, self, arguments[kObject + 1]));
  KR_TRY(set_position<end_field>(thread, self, arguments[kObject + 2]));
  KR_TRY(expect_str(thread, arguments, kObject + 3));
  encoding_field.set(self, kAction == kTranslate ? Absent : arguments[0]);
  object_field.set(self, input);
  reason_field.set(self, arguments[kObject + 3]);
  return Ok;
}

std::string describe_unit(Value input, size_t position) {
  char text[32];
  if (input.is_bytes()) {
    std::snprintf(text, sizeof text, "byte 0x%02x",
                  static_cast<uint8_t>(bytes_data(input)[position]));
    return text;
  }
  const uint32_t character = input.as<Str>().at(position);
  if (character <= 0xff) {
    std::snprintf(text, sizeof text, "character '\\x%02x'", character);
  } else if (character <= 0xffff) {
    std::snprintf(text, sizeof text, "character '\\u%04x'", character);
  } else {
    std::snprintf(text, sizeof text, "character '\\U%08x'", character);
  }
  return text;
}

// Such as "byte 0xff in position 3".
Ref describe_place(Thread& thread, ExceptionObject& self, Value input) {
  const int64_t start = KR_TRY(to_int64(thread, get_position<start_field>(self)));
  const uint64_t end = KR_TRY(to_int64(thread, get_position<end_field>(self)));
  const auto last = static_cast<int64_t>(end - 1);
  const size_t length = input.is_bytes() ? bytes_data(input).size() : input.as<Str>().length;
  if (start == last && static_cast<size_t>(start) < length) {
    return format(thread, "{} in position {}", describe_unit(input, start), start);
  }
  return format(thread, "{} in position {}-{}", input.is_bytes() ? "bytes" : "characters", start,
                last);
}

template <Action kAction>
Ref describe(Thread& thread, ExceptionObject& self) {
  if (!object_field.get(self)) {
    return make_str(thread, "");
  }
  // These two may run code that changes the input, so that is read afterwards.
  const Ref reason = KR_TRY(str_of(thread, reason_field.get_or_none(self)));
  const Ref encoding = KR_TRY(str_of(thread, encoding_field.get_or_none(self)));
  const Ref input = object_field.get(self);
  if (!input) {
    return raise(thread, TypeError, "UnicodeError 'object' attribute is not set");
  }
  if (kAction == kDecode ? !input.is_bytes() : !input.is_str()) {
    return raise(thread, TypeError, "UnicodeError 'object' attribute must be a {}",
                 kAction == kDecode ? "bytes" : "string");
  }
  const Ref place = KR_TRY(describe_place(thread, self, input));
  if (kAction == kTranslate) {
    return format(thread, "can't {} {}: {}", kVerbs[kAction], place, reason);
  }
  return format(thread, "'{}' codec can't {} {}: {}", encoding, kVerbs[kAction], place, reason);
}

template <Action kAction>
void define_members(const TypeBuilder& type) {
  encoding_field.define(type, "encoding");
  object_field.define(type, "object");
  reason_field.define(type, "reason");
  // The properties replace these two fields' own descriptors, which would take any value.
  start_field.define(type, "start");
  end_field.define(type, "end");
  type.property("start", nullptr, named<get_position<start_field>>,
                named<set_position<start_field>>);
  type.property("end", nullptr, named<get_position<end_field>>, named<set_position<end_field>>);
  type.special("__init__(self, /, *args, **kwargs)", named<initialize<kAction>>);
  type.special("__str__(self, /)", named<describe<kAction>>);
}

}  // namespace

void define_unicode_encode_error(const TypeBuilder& type) {
  define_members<kEncode>(type);
}
void define_unicode_decode_error(const TypeBuilder& type) {
  define_members<kDecode>(type);
}
void define_unicode_translate_error(const TypeBuilder& type) {
  define_members<kTranslate>(type);
}

}  // namespace krait
