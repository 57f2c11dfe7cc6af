// Reads JSON by recursive descent, straight from a str's characters.
#include <krait/str_builder.h>

#include <charconv>
#include <string>

#include "common.h"

namespace krait::json {
namespace {

// The options of a `JSONDecoder`.
struct Scanner : Object {
  bool is_strict = true;
  Ref object_hook;
  Ref pairs_hook;
  Ref parse_float;
  Ref parse_int;
  Ref parse_constant;

  void traverse(Visitor& visit) {
    visit(object_hook, pairs_hook, parse_float, parse_int, parse_constant);
  }
};

// Keys that have been read lately, from any document. Finding one here spares making and hashing
// it.
struct RecentKey {
  static constexpr size_t kLongest = 48;

  // Its place among `recent_keys`. The text is not empty.
  static RecentKey& slot_for(std::string_view text);

  KrValue str;  // owned
  std::string_view text;
};

RecentKey recent_keys[256];

RecentKey& RecentKey::slot_for(std::string_view text) {
  size_t mix = text.size();
  for (const size_t index : {size_t{0}, text.size() / 2, text.size() - 1}) {
    mix = mix * 37 + static_cast<uint8_t>(text[index]);
  }
  return recent_keys[mix % std::size(recent_keys)];
}

template <class Character>
class Parser {
 public:
  // `options` may be null if only `string` is called.
  Parser(Thread& thread, Value source, size_t position, const Scanner* options)
      : thread_(thread),
        source_(source),
        text_(static_cast<const Character*>(str_characters(source).data)),
        length_(str_characters(source).length),
        position_(position),
        options_(options) {}

  Ref with_position(Value result) const {
    return make_tuple(thread_, {KR_TRY(result), number_of(position_)});
  }

  // Where no value starts this raises StopIteration(position), which `json` turns into its error.
  Ref value() {
    if (accept('"')) {
      return string(options_->is_strict);
    }
    if (accept('{')) {
      return object();
    }
    if (accept('[')) {
      return array();
    }
    if (is_digit(peek()) || (peek() == '-' && is_digit(peek(1)))) {
      return number();
    }
    return word();
  }

  // The opening quote has been read.
  Ref string(bool is_strict) {
    const size_t start = position_;
    skip_plain_characters();
    return accept('"') ? slice(start, position_ - 1) : string_with_escapes(start, is_strict);
  }

 private:
  void skip_plain_characters() {
    position_ = skip_plain(text_ + position_, text_ + length_, UINT32_MAX) - text_;
  }

  KrCharacters between(size_t start, size_t end) const {
    return {text_ + start, end - start, sizeof(Character)};
  }

  Ref string_with_escapes(size_t start, bool is_strict) {
    StrBuilder decoded;
    size_t copied = start;
    for (; peek() != '"'; skip_plain_characters()) {
      if (position_ >= length_ || (peek() == '\\' && position_ + 1 == length_)) {
        return fail("Unterminated string starting at", start - 1);
      }
      if (peek() < ' ' && is_strict) {
        return fail("Invalid control character at", position_);
      }
      if (peek() == '\\') {
        decoded.append(between(copied, position_));
        decoded.append_character(KR_TRY(escape()));
        copied = position_;
      } else {
        ++position_;
      }
    }
    decoded.append(between(copied, position_++));
    return decoded.finish(thread_);
  }

  static bool is_digit(char32_t character) { return character >= '0' && character <= '9'; }
  static Value number_of(size_t index) {
    return Value::from_small_int(static_cast<int64_t>(index));
  }

  char32_t peek(size_t ahead = 0) const {
    return position_ + ahead < length_ ? text_[position_ + ahead] : 0;
  }

  bool accept(char32_t expected) {
    const bool is_next = peek() == expected;
    position_ += is_next ? 1 : 0;
    return is_next;
  }

  bool accept(std::string_view expected) {
    for (size_t index = 0; index < expected.size(); ++index) {
      if (peek(index) != static_cast<char32_t>(expected[index])) {
        return false;
      }
    }
    position_ += expected.size();
    return true;
  }

  void skip_space() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\t' || peek() == '\r') {
      ++position_;
    }
  }

  void skip_digits() {
    while (is_digit(peek())) {
      ++position_;
    }
  }

  Ref slice(size_t start, size_t end) const {
    return str_from_characters(thread_, between(start, end));
  }

  Error fail(const char* message, size_t position) const {
    const Ref module = KR_TRY(import_module(thread_, "json.decoder"));
    const Ref text = KR_TRY(make_str(thread_, message));
    raise_exception(thread_, KR_TRY(call_method(thread_, "JSONDecodeError"_name,
                                                {module, text, source_, number_of(position)})));
    return {};
  }

  // The four digits after "\u".
  Result<char32_t> code_unit() {
    char digits[4];
    for (size_t index = 0; index < 4; ++index) {
      digits[index] = peek(index) < 0x80 ? static_cast<char>(peek(index)) : '?';
    }
    uint32_t unit = 0;
    if (std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) {
      return fail("Invalid \\uXXXX escape", position_ - 1);
    }
    position_ += 4;
    return unit;
  }

  Result<char32_t> escape() {
    if (!accept("\\u")) {
      const size_t index =
          peek(1) < 0x80 ? kEscapeLetters.find(static_cast<char>(peek(1))) : std::string_view::npos;
      if (index == std::string_view::npos) {
        return fail("Invalid \\escape", position_);
      }
      position_ += 2;
      return kEscaped[index];
    }
    const char32_t first = KR_TRY(code_unit());
    const size_t after_first = position_;
    if ((first & 0xfc00) == 0xd800 && accept("\\u")) {
      const char32_t second = KR_TRY(code_unit());
      if ((second & 0xfc00) == 0xdc00) {
        return 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
      }
    }
    position_ = after_first;
    return first;
  }

  Ref word() {
    if (accept("null")) {
      return None;
    }
    if (accept("true")) {
      return True;
    }
    if (accept("false")) {
      return False;
    }
    const size_t start = position_;
    if (accept("NaN") || accept("Infinity") || accept("-Infinity")) {
      return call(thread_, options_->parse_constant, {KR_TRY(slice(start, position_))});
    }
    return raise_with(thread_, StopIteration, KR_TRY(make_unsigned(thread_, start)));
  }

  Ref number() {
    const size_t start = position_;
    accept('-');
    if (!accept('0')) {
      skip_digits();
    }
    const size_t integer_end = position_;
    if (is_digit(peek(1)) && accept('.')) {
      skip_digits();
    }
    const size_t marker_length = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(marker_length))) {
      position_ += marker_length;
      skip_digits();
    }
    return position_ == integer_end ? convert<int64_t>(start, options_->parse_int, KR_KIND_INT)
                                    : convert<double>(start, options_->parse_float, KR_KIND_FLOAT);
  }

  template <class Number>
  Ref convert(size_t start, Value converter, KrKind kind) const {
    if (converter == builtin_type(kind)) {
      char digits[32];
      const size_t count = position_ - start;
      Number number{};
      if (count <= sizeof digits &&
          std::from_chars(digits, std::copy_n(text_ + start, count, digits), number).ec ==
              std::errc()) {
        return to_python(thread_, number);
      }
    }
    return call(thread_, converter, {KR_TRY(slice(start, position_))});
  }

  // Calls `read_member` for each member, up to `closer`.
  template <class ReadMember>
  Status members(char32_t closer, const char* trailing_comma_message, ReadMember read_member) {
    skip_space();
    if (accept(closer)) {
      return Ok;
    }
    while (true) {
      KR_TRY(read_member());
      skip_space();
      if (accept(closer)) {
        return Ok;
      }
      const size_t comma = position_;
      if (!accept(',')) {
        return fail("Expecting ',' delimiter", comma);
      }
      skip_space();
      if (peek() == closer) {
        return fail(trailing_comma_message, comma);
      }
    }
  }

  Ref array() {
    KR_TRY(check_stack(thread_, " while decoding a JSON array from a unicode string"));
    Ref list = KR_TRY(make_list(thread_, {}));
    KR_TRY(members(']', "Illegal trailing comma before end of array",
                   [&]() -> Status { return list_append(thread_, list, KR_TRY(value())); }));
    return list;
  }

  Ref key() {
    if (!accept('"')) {
      return fail("Expecting property name enclosed in double quotes", position_);
    }
    const size_t start = position_;
    skip_plain_characters();
    const size_t length = std::exchange(position_, start) - start;
    if (sizeof(Character) != 1 || peek(length) != '"' || length == 0 ||
        length > RecentKey::kLongest) {
      return shared_key();
    }
    const std::string_view text(reinterpret_cast<const char*>(text_ + start), length);
    RecentKey& recent = RecentKey::slot_for(text);
    if (recent.text != text) {
      replace(recent.str, KR_TRY(shared_key()));
      recent.text = {static_cast<const char*>(str_characters(recent.str).data), length};
    }
    position_ = start + length + 1;
    return recent.str;
  }

  // Equal keys share one str, since most documents repeat a few keys many times.
  Ref shared_key() {
    Ref name = KR_TRY(string(options_->is_strict));
    if (!keys_) {
      keys_ = KR_TRY(make_dict(thread_));
    }
    Ref known = KR_TRY(dict_get(thread_, keys_, name));
    if (!known.is_absent()) {
      return known;
    }
    KR_TRY(dict_set(thread_, keys_, name, name));
    return name;
  }

  Ref object() {
    KR_TRY(check_stack(thread_, " while decoding a JSON object from a unicode string"));
    const bool wants_pairs = !options_->pairs_hook.is_none();
    const Ref result = KR_TRY(wants_pairs ? make_list(thread_, {}) : make_dict(thread_));
    KR_TRY(members('}', "Illegal trailing comma before end of object", [&]() -> Status {
      const Ref name = KR_TRY(key());
      skip_space();
      if (!accept(':')) {
        return fail("Expecting ':' delimiter", position_);
      }
      skip_space();
      const Ref item = KR_TRY(value());
      return wants_pairs ? list_append(thread_, result, KR_TRY(make_tuple(thread_, {name, item})))
                         : dict_set(thread_, result, name, item);
    }));
    const Value hook = wants_pairs ? options_->pairs_hook : options_->object_hook;
    return hook.is_none() ? result : call(thread_, hook, {result});
  }

  Thread& thread_;
  Value source_;
  const Character* text_;
  size_t length_;
  size_t position_;
  const Scanner* options_;
  Ref keys_;
};

// Calls `body` with the parser for this str's width.
template <class Body>
Ref parse(Thread& thread, Value source, int64_t position, const Scanner* options, Body body) {
  if (!source.is_str()) {
    return raise(thread, TypeError, "first argument must be a string, not {!t}", source);
  }
  switch (str_characters(source).width) {
    case 1:
      return body(Parser<uint8_t>(thread, source, position, options));
    case 2:
      return body(Parser<uint16_t>(thread, source, position, options));
    default:
      return body(Parser<uint32_t>(thread, source, position, options));
  }
}

Ref scan_value(Thread& thread, Scanner& self, Value source, int64_t position) {
  if (position < 0) {
    return raise(thread, ValueError, "idx cannot be negative");
  }
  return parse(thread, source, position, &self,
               [](auto parser) { return parser.with_position(parser.value()); });
}

Ref scan_string(Thread& thread, Value source, int64_t position, std::optional<bool> is_strict) {
  if (source.is_str() && static_cast<size_t>(position) > str_characters(source).length) {
    return raise(thread, ValueError, "end is out of bounds");
  }
  return parse(thread, source, position, nullptr, [&](auto parser) {
    return parser.with_position(parser.string(is_strict.value_or(true)));
  });
}

Ref new_scanner(Thread& thread, Value cls, Value context) {
  RefTo<Scanner> self = KR_TRY(create<Scanner>(thread, cls));
  self->is_strict = KR_TRY(is_true(thread, KR_TRY(get_attribute(thread, context, "strict"_name))));
  self->object_hook = KR_TRY(get_attribute(thread, context, "object_hook"_name));
  self->pairs_hook = KR_TRY(get_attribute(thread, context, "object_pairs_hook"_name));
  self->parse_float = KR_TRY(get_attribute(thread, context, "parse_float"_name));
  self->parse_int = KR_TRY(get_attribute(thread, context, "parse_int"_name));
  self->parse_constant = KR_TRY(get_attribute(thread, context, "parse_constant"_name));
  return self;
}

}  // namespace

void define_decoder(const ModuleBuilder& module) {
  const TypeBuilder type = define_native_type<Scanner>(
      module.thread(), "_json.Scanner", "Reads one JSON value, and returns it with its end.");
  type.constructor("__new__(cls, /, context)", named<new_scanner>);
  type.special("__call__(self, /, string, idx)", named<scan_value>);
  type.property("strict", nullptr, [](Scanner& self) { return self.is_strict; });
  type.property("object_hook", nullptr, [](Scanner& self) { return self.object_hook; });
  type.property("object_pairs_hook", nullptr, [](Scanner& self) { return self.pairs_hook; });
  type.property("parse_float", nullptr, [](Scanner& self) { return self.parse_float; });
  type.property("parse_int", nullptr, [](Scanner& self) { return self.parse_int; });
  type.property("parse_constant", nullptr, [](Scanner& self) { return self.parse_constant; });
  module.attribute("make_scanner", type.owner());
  module.function("scanstring(string, end, strict=True, /)",
                  "Read the JSON string whose opening quote is before end. Return it and its end.",
                  named<scan_string>);
}

}  // namespace krait::json
