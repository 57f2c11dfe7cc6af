// A format such as "<2hd", compiled to a list of fields.
#pragma once

#include <krait/module.h>

#include <string>
#include <vector>

namespace krait::packing {

enum class Kind : uint8_t {
  kPadding,
  kSigned,
  kUnsigned,
  kPointer,
  kBool,
  kCharacter,
  kString,
  kPascalString,
  kFloat,
  kComplex
};

// `count` neighbouring values of one kind. A string is one value.
struct Field {
  Kind kind;
  char code;
  size_t offset;
  size_t size;  // of one value
  size_t count;
};

// Immutable, so Python code that runs while a value is converted cannot change it.
struct Format : Object {
  std::string text;
  std::vector<Field> fields;
  size_t size = 0;
  size_t value_count = 0;
  bool is_big_endian = false;
};

// `struct.error`.
inline Value error;

// `text` is a str or bytes.
RefTo<Format> compile(Thread& thread, Value text);
// `target` holds `format.size` zeros, and there are `format.value_count` values.
Status pack_values(Thread& thread, const Format& format, Items values, char* target);
Ref unpack_values(Thread& thread, const Format& format, const char* source);

}  // namespace krait::packing
