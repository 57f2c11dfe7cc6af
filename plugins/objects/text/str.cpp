// The type str, and the built-in functions ascii, chr, format and ord.
#include "numbers/int.h"
#include "text/format_spec.h"
#include "text/text.h"

namespace krait {
namespace {

Ref decode_object(Thread& thread, Value object, OptionalName encoding, OptionalName errors) {
  if (object.is_str()) {
    return raise(thread, TypeError, "decoding str is not supported");
  }
  if (!is_run_of_bytes(object)) {
    return raise(thread, TypeError, "decoding to str: need a bytes-like object, {!t} found",
                 object);
  }
  const Buffer buffer = KR_TRY(Buffer::of(thread, object));
  return decode_bytes(thread, buffer.bytes(), encoding.value_or("utf-8"),
                      errors.value_or("strict"));
}

Ref construct(Thread& thread, Value cls, Value object, OptionalName encoding, OptionalName errors) {
  Ref text;
  if (object.is_absent()) {
    text = str_from_view(thread, {});
  } else if (encoding || errors) {
    text = decode_object(thread, object, encoding, errors);
  } else {
    text = str_of(thread, object);
  }
  return !text || cls == builtin<Str>() ? text : str_as_subclass(thread, cls, text.as<Str>());
}

bool stands_for_itself(uint32_t character, uint32_t quote) {
  if (character < 0x7F) [[likely]] {
    return character >= ' ' && character != quote && character != '\\';
  }
  return characters::has(character, characters::kPrintable);
}

uint32_t choose_quote(TextView text) {
  return text.find('\'') != kNotFound && text.find('"') == kNotFound ? '"' : '\'';
}

void write_escape(StrBuilder& out, uint32_t character) {
  const size_t index = TextView(std::string_view("\t\n\r\\'")).find(character);
  if (index == kNotFound) {
    out.append_escape(character);
  } else {
    out.append_character('\\');
    out.append_character("tnr\\'"[index]);
  }
}

Ref character_from_code(Thread& thread, Value code) {
  const int64_t number = clamp_to_int64(KR_TRY(to_index(thread, code)));
  if (number < 0 || number > kLastCharacter) {
    return raise(thread, ValueError, "chr() arg not in range(0x110000)");
  }
  return str_from_character(thread, number);
}

Result<uint32_t> code_of_character(Thread& thread, Value character) {
  if (!character.is_str() && !character.is_bytes() && !character.is<ByteArray>()) {
    return raise(thread, TypeError, "ord() expected string of length 1, but {!t} found", character);
  }
  Text text;
  text.load(character);
  if (text.length != 1) {
    return raise(thread, TypeError, "ord() expected a character, but string of length {} found",
                 text.length);
  }
  return text[0];
}

Ref format_object(Thread& thread, Value value, Value specification) {
  if (!specification.is_absent() && !specification.is_str()) {
    return raise(thread, TypeError, "format() argument 2 must be str, not {!t}", specification);
  }
  return format_value(thread, value, specification.or_else({}));
}

Result<int64_t> hash_method(Thread& /*thread*/, Value self) {
  return str_hash(self.as<Str>());
}

}  // namespace

Ref str_repr(Thread& thread, const Str& str) {
  const TextView text = str;
  const uint32_t quote = choose_quote(text);
  StrBuilder out;
  out.append_character(quote);
  size_t start = 0;
  for (size_t i = 0; i < text.length; ++i) {
    if (!stands_for_itself(text[i], quote)) {
      out.append(text.slice(start, i));
      write_escape(out, text[i]);
      start = i + 1;
    }
  }
  out.append(text.from(start));
  out.append_character(quote);
  return out.finish(thread);
}

void write_bytes_repr(StrBuilder& out, std::string_view bytes, bool always_escapes_apostrophe) {
  const uint32_t quote = choose_quote(TextView(bytes));
  out.append_character('b');
  out.append_character(quote);
  for (const uint8_t byte : bytes) {
    if (byte < 0x80 && stands_for_itself(byte, always_escapes_apostrophe ? '\'' : quote)) {
      out.append_character(byte);
    } else {
      write_escape(out, byte);
    }
  }
  out.append_character(quote);
}

Ref ascii_of(Thread& thread, Value value) {
  RefTo<Str> text(KR_TRY(repr_of(thread, value)));
  if (text->is_ascii) {
    return text;
  }
  StrBuilder out;
  for (size_t i = 0; i < text->length; ++i) {
    if (text->at(i) < 0x80) {
      out.append_character(text->at(i));
    } else {
      out.append_escape(text->at(i));
    }
  }
  return out.finish(thread);
}

KR_AT_BOOT(thread) {
  const TypeBuilder type =
      define_type<Str>(thread, "str", "An immutable sequence of Unicode characters.",
                       KR_TYPE_SUBCLASSABLE | KR_TYPE_MATCHES_SELF);
  publish(type);
  type.constructor("__new__(cls, /, object='', encoding='utf-8', errors='strict')",
                   named<construct>);
  define_text_methods(type);
  define_str_case_methods(type);
  define_str_format_methods(type);
  define_str_translation_methods(type);

  define_hash<hash_method>(type);
  type.special("__repr__(self, /)", named<str_repr>);
  type.special("__str__(self, /)", named<exact_str>);
  type.special("__format__(self, format_spec, /)", named<format_with<write_formatted_str>>);
  type.special("__getnewargs__(self, /)", [](Thread& thread, Str& self) -> Ref {
    return make_tuple(thread, {KR_TRY(exact_str(thread, self))});
  });
  type.special("__sizeof__(self, /)", [](Str& self) { return sizeof self + self.payload_size(); });
  type.method("encode(self, /, encoding='utf-8', errors='strict')",
              "Return the bytes that stand for the text in an encoding.",
              [](Thread& thread, Value self, OptionalName encoding, OptionalName errors) {
                return encode_str(thread, self, encoding.value_or("utf-8"),
                                  errors.value_or("strict"));
              });

  const Builder module = builtins_module(thread);
  module.function("ascii(obj, /)", "Return repr(obj), with all that is not ASCII escaped.",
                  named<ascii_of>);
  module.function("chr(i, /)", "Return the character with this code point.",
                  named<character_from_code>);
  module.function("ord(character, /)", "Return the code point of a character, or a byte's value.",
                  named<code_of_character>);
  module.function("format(value, format_spec='', /)", "Format a value through its __format__.",
                  named<format_object>);
}

}  // namespace krait
