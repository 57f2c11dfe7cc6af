// Takes format strings apart, for `string.Formatter`. Both iterators report a mistake only when
// they reach it.
#include <krait/character_tables.h>
#include <krait/module.h>

#include <algorithm>
#include <string>

namespace krait::string {
namespace {

using Text = std::u32string_view;

Result<std::u32string> characters_of(Thread& thread, Value str) {
  if (!str.is_str()) {
    return raise(thread, TypeError, "expected str, got {!t}", str);
  }
  const KrCharacters text = str_characters(str);
  const auto widen = [&](const auto* first) { return std::u32string(first, first + text.length); };
  return text.width == 1   ? widen(static_cast<const uint8_t*>(text.data))
         : text.width == 2 ? widen(static_cast<const uint16_t*>(text.data))
                           : widen(static_cast<const uint32_t*>(text.data));
}

Ref to_str(Thread& thread, Text text) {
  return str_from_characters(thread, {text.data(), text.size(), sizeof(char32_t)});
}

Text take(Text& rest, size_t length) {
  const Text front = rest.substr(0, length);
  rest.remove_prefix(front.size());
  return front;
}

struct Reader : Object {
  std::u32string text;
  Text rest;
};
struct FieldIterator : Reader {};
struct StepIterator : Reader {};

template <class T>
RefTo<T> start_reading(Thread& thread, Value str) {
  RefTo<T> self = KR_TRY(create<T>(thread));
  self->text = KR_TRY(characters_of(thread, str));
  self->rest = self->text;
  return self;
}

// ---- text{name!conversion:specification} ----

Result<Text> take_field_name(Thread& thread, Text& rest) {
  size_t end = rest.find_first_of(U"{}:![");
  while (end != Text::npos && rest[end] == '[') {
    end = rest.find_first_of(U"{}:![", rest.find(']', end));
  }
  if (end == Text::npos) {
    return raise(thread, ValueError, "expected '}}' before end of string");
  }
  if (rest[end] == '{') {
    return raise(thread, ValueError, "unexpected '{{' in field name");
  }
  return take(rest, end);
}

Ref take_conversion(Thread& thread, Text& rest) {
  if (!rest.starts_with('!')) {
    return None;
  }
  if (rest.size() == 1) {
    return raise(thread, ValueError, "end of string while looking for conversion specifier");
  }
  const Text conversion = take(rest, 2).substr(1);
  if (!rest.empty() && rest[0] != '}' && rest[0] != ':') {
    return raise(thread, ValueError, "expected ':' after conversion specifier");
  }
  return conversion[0] == 0 ? Ref(None) : to_str(thread, conversion);
}

// `rest` starts at the colon or at the closing brace.
Result<Text> take_specification(Thread& thread, Text& rest) {
  take(rest, rest.starts_with(':') ? 1 : 0);
  size_t depth = 0;
  for (size_t i = 0; i < rest.size(); ++i) {
    if (rest[i] == '}' && depth-- == 0) {
      return take(rest, i + 1).substr(0, i);
    }
    depth += rest[i] == '{' ? 1 : 0;
  }
  return raise(thread, ValueError, "unmatched '{{' in format spec");
}

Ref next_field(Thread& thread, FieldIterator& self) {
  Text& rest = self.rest;
  if (rest.empty()) {
    return Absent;
  }
  const size_t brace = std::min(rest.find_first_of(U"{}"), rest.size());
  const bool is_doubled = brace + 1 < rest.size() && rest[brace + 1] == rest[brace];
  const Ref literal = KR_TRY(to_str(thread, take(rest, brace + (is_doubled ? 1 : 0))));
  const Text mark = take(rest, 1);
  if (is_doubled || mark.empty()) {
    return make_tuple(thread, {literal, None, None, None});
  }
  if (mark[0] == '}' || rest.empty()) {
    return raise(thread, ValueError, "Single '{}' encountered in format string",
                 mark[0] == '}' ? "}" : "{");
  }
  const Ref name = KR_TRY(to_str(thread, KR_TRY(take_field_name(thread, rest))));
  const Ref conversion = KR_TRY(take_conversion(thread, rest));
  const Ref specification = KR_TRY(to_str(thread, KR_TRY(take_specification(thread, rest))));
  return make_tuple(thread, {literal, name, specification, conversion});
}

// ---- first.attribute[key] ----

// An int if the text is all digits, or else a str.
Ref to_key(Thread& thread, Text text) {
  int64_t number = 0;
  for (const char32_t character : text) {
    const int digit = characters::decimal_value(character);
    if (digit < 0) {
      return to_str(thread, text);
    }
    if (number > (INT64_MAX - digit) / 10) {
      return raise(thread, ValueError, "Too many decimal digits in format string");
    }
    number = number * 10 + digit;
  }
  return text.empty() ? to_str(thread, text) : make_int(thread, number);
}

Ref next_step(Thread& thread, StepIterator& self) {
  Text& rest = self.rest;
  if (rest.empty()) {
    return Absent;
  }
  const char32_t mark = take(rest, 1)[0];
  if (mark != '.' && mark != '[') {
    return raise(thread, ValueError, "Only '.' or '[' may follow ']' in format field specifier");
  }
  const Text step = take(rest, rest.find_first_of(mark == '.' ? U".[" : U"]"));
  if (mark == '[' && take(rest, 1).empty()) {
    return raise(thread, ValueError, "Missing ']' in format string");
  }
  if (step.empty()) {
    return raise(thread, ValueError, "Empty attribute in format string");
  }
  const Ref key = KR_TRY(mark == '.' ? to_str(thread, step) : to_key(thread, step));
  return make_tuple(thread, {Value::from_bool(mark == '.'), key});
}

Ref split_field_name(Thread& thread, Value name) {
  const RefTo<StepIterator> steps = KR_TRY(start_reading<StepIterator>(thread, name));
  const Ref first = KR_TRY(to_key(thread, take(steps->rest, steps->rest.find_first_of(U".["))));
  return make_tuple(thread, {first, steps});
}

}  // namespace
}  // namespace krait::string

KRAIT_MODULE(_string, module) {
  using namespace krait;
  using namespace krait::string;
  module.attribute("__doc__", "The parser behind `string.Formatter`.");
  define_native_type<FieldIterator>(module.thread(), "formatteriterator", nullptr)
      .iterator(named<next_field>);
  define_native_type<StepIterator>(module.thread(), "fieldnameiterator", nullptr)
      .iterator(named<next_step>);
  module.function("formatter_parser(format_string, /)",
                  "Iterate over (literal text, field name, format spec, conversion).",
                  named<start_reading<FieldIterator>>);
  module.function("formatter_field_name_split(field_name, /)",
                  "Return the first part, and an iterator over (is attribute, key) for the rest.",
                  named<split_field_name>);
}
