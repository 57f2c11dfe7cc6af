#include "text/format_spec.h"

#include <krait/character_tables.h>

namespace krait {
namespace {

bool is_one_of(uint32_t character, std::string_view choices) {
  return std::any_of(choices.begin(), choices.end(),
                     [&](char choice) { return static_cast<uint32_t>(choice) == character; });
}

// Takes the first character if it is one of `choices`. Zero if it is not.
char take(TextView& text, std::string_view choices) {
  if (text.empty() || !is_one_of(text[0], choices)) {
    return 0;
  }
  const auto taken = static_cast<char>(text[0]);
  text = text.from(1);
  return taken;
}

Result<char> take_grouping(Thread& thread, TextView& text) {
  const char grouping = take(text, ",_");
  if (grouping != 0 && take(text, grouping == ',' ? "_" : ",") != 0) {
    return raise(thread, ValueError, "Cannot specify both ',' and '_'.");
  }
  return grouping;
}

Status check_grouping(Thread& thread, const FormatSpec& spec) {
  char misplaced = spec.type == 'n' ? spec.fraction_grouping : '\0';
  if (spec.grouping != 0 && spec.type != 0 && !is_one_of(spec.type, "deEfFgG%") &&
      (spec.grouping == ',' || !is_one_of(spec.type, "boxX"))) {
    misplaced = spec.grouping;
  }
  if (misplaced == 0) {
    return Ok;
  }
  return raise(thread, ValueError, "Cannot specify '{}' with '{}'.",
               std::string_view(&misplaced, 1), KR_TRY(show_format_code(thread, spec.type)));
}

// Null if a str can be formatted so.
const char* unsuitable_for_str(const FormatSpec& spec) {
  if (spec.sign != 0) {
    return spec.sign == ' ' ? "Space" : "Sign";
  }
  if (spec.drops_negative_zero) {
    return "Negative zero coercion (z)";
  }
  if (spec.alternate) {
    return "Alternate form (#)";
  }
  return spec.align == '=' ? "'=' alignment" : nullptr;
}

}  // namespace

Result<int64_t> take_decimal(Thread& thread, TextView& text) {
  int64_t number = -1;
  for (; !text.empty() && characters::decimal_value(text[0]) >= 0; text = text.from(1)) {
    if (__builtin_mul_overflow(std::max<int64_t>(number, 0), 10, &number) ||
        __builtin_add_overflow(number, characters::decimal_value(text[0]), &number)) {
      return raise(thread, ValueError, "Too many decimal digits in format string");
    }
  }
  return number;
}

Result<FormatSpec> parse_format_spec(Thread& thread, TextView text, Value subject,
                                     uint32_t default_type, char default_align) {
  FormatSpec spec;
  TextView rest = text;
  const bool has_fill = rest.length >= 2 && is_one_of(rest[1], "<>=^");
  if (has_fill) {
    spec.fill = rest[0];
    rest = rest.from(1);
  }
  const char align = take(rest, "<>=^");
  spec.align = align != 0 ? align : default_align;
  spec.sign = take(rest, "+- ");
  spec.drops_negative_zero = take(rest, "z") != 0;
  spec.alternate = take(rest, "#") != 0;
  if (!has_fill && take(rest, "0") != 0) {
    spec.fill = '0';
    spec.align = align == 0 && default_align == '>' ? '=' : spec.align;
  }
  spec.width = std::max<int64_t>(KR_TRY(take_decimal(thread, rest)), 0);
  spec.grouping = KR_TRY(take_grouping(thread, rest));
  if (take(rest, ".") != 0) {
    spec.precision = KR_TRY(take_decimal(thread, rest));
    spec.fraction_grouping = KR_TRY(take_grouping(thread, rest));
    if (spec.precision < 0 && spec.fraction_grouping == 0) {
      return raise(thread, ValueError, "Format specifier missing precision");
    }
  }
  if (rest.length > 1) {
    return raise(thread, ValueError, "Invalid format specifier '{}' for object of type '{!t}'",
                 KR_TRY(str_from_view(thread, text)), subject);
  }
  if (spec.width > static_cast<int64_t>(kLongestText)) {
    return no_memory(thread);
  }
  spec.type = rest.empty() ? default_type : rest[0];
  KR_TRY(check_grouping(thread, spec));
  return spec;
}

Ref show_format_code(Thread& thread, uint32_t code) {
  StrBuilder text;
  if (code > ' ' && code < 0x80) {
    text.append_character(code);
  } else {
    text.append("\\x");
    text.append_hex(code, (35 - __builtin_clz(code | 1)) / 4);
  }
  return text.finish(thread);
}

Error raise_unknown_format_code(Thread& thread, uint32_t type, Value subject) {
  return raise(thread, ValueError, "Unknown format code '{}' for object of type '{!t}'",
               KR_TRY(show_format_code(thread, type)), subject);
}

Padding padding_for(const FormatSpec& spec, int64_t length) {
  const size_t total = std::max<int64_t>(spec.width - length, 0);
  if (spec.align == '^') {
    return {total / 2, total - total / 2};
  }
  return spec.align == '<' ? Padding{0, total} : Padding{total, 0};
}

void write_padded(StrBuilder& out, TextView text, const FormatSpec& spec) {
  if (spec.precision >= 0 && spec.type == 's') {
    text.length = std::min<size_t>(text.length, spec.precision);
  }
  const Padding padding = padding_for(spec, static_cast<int64_t>(text.length));
  out.append_repeated(spec.fill, padding.before);
  out.append(text);
  out.append_repeated(spec.fill, padding.after);
}

Status write_formatted_str(Thread& thread, StrBuilder& out, Value str, TextView specification) {
  const FormatSpec spec = KR_TRY(parse_format_spec(thread, specification, str, 's', '<'));
  if (spec.type != 's') {
    return raise_unknown_format_code(thread, spec.type, str);
  }
  if (const char* option = unsuitable_for_str(spec)) {
    return raise(thread, ValueError, "{} not allowed in string format specifier", option);
  }
  write_padded(out, str.as<Str>(), spec);
  return Ok;
}

}  // namespace krait
