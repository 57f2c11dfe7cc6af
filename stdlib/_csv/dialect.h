// What the reader and the writer of `_csv` share.
#pragma once

#include <krait/module.h>
#include <krait/str_builder.h>

#include <string>

namespace krait::csv {

enum Quoting : int64_t { kMinimal, kAll, kNonNumeric, kNever, kStrings, kNotNull };

inline constexpr char32_t kNoCharacter = UINT32_MAX;

struct Dialect : Object {
  char32_t delimiter = ',';
  char32_t quote = '"';
  char32_t escape = kNoCharacter;
  Ref terminator;
  int64_t quoting = kMinimal;
  bool doubles_quotes = true;
  bool skips_initial_space = false;
  bool is_strict = false;
};

inline Value error_class;
inline int64_t field_limit = 131072;

// From the arguments of `reader` or `writer` that follow the first.
RefTo<Dialect> dialect_from(Thread& thread, Value base, Arguments settings);

std::u32string characters_of(Value str);

inline Ref str_from(Thread& thread, char32_t character) {
  return str_from_characters(thread, {&character, 1, sizeof character});
}

void define_reader(const ModuleBuilder& module);
void define_writer(const ModuleBuilder& module);

}  // namespace krait::csv
