// The `%` operator of str, bytes and bytearray.
#include <climits>

#include "numbers/float.h"
#include "numbers/formatting.h"
#include "text/text.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

class PercentFormatter {
 public:
  PercentFormatter(Thread& thread, const Text& pattern, Value operand)
      : thread_(thread), pattern_(pattern), operand_(operand) {
    remaining_ = operand.is_tuple() ? operand.as<Tuple>().items() : Items(&operand_, 1);
  }

  Ref run() {
    while (true) {
      const size_t mark = pattern_.find('%', position_);
      out_.append(pattern_.slice(position_, std::min(mark, pattern_.length)));
      if (mark == kNotFound) {
        break;
      }
      position_ = mark + 1;
      if (take('%')) {
        out_.append_character('%');
      } else {
        KR_TRY(write_field());
      }
    }
    if (!remaining_.empty() && !has_mapping()) {
      return raise(thread_, TypeError, "not all arguments converted during {} formatting",
                   pattern_.is_str() ? "string" : "bytes");
    }
    return pattern_.make(thread_, out_);
  }

 private:
  bool has_mapping() const {
    return has_special(operand_, Special::GetItem) && !operand_.is_tuple() && !operand_.is_str() &&
           (pattern_.is_str() || !(operand_.is_bytes() || operand_.is<ByteArray>()));
  }

  uint32_t peek() const { return position_ < pattern_.length ? pattern_[position_] : 0; }

  bool take(uint32_t wanted) {
    const bool found = peek() == wanted;
    position_ += found ? 1 : 0;
    return found;
  }

  Value next_argument() {
    if (remaining_.empty()) {
      raise(thread_, TypeError, "not enough arguments for format string");
      return {};
    }
    return std::exchange(remaining_, remaining_.from(1))[0];
  }

  // After "%(key)", the key's value is the one argument left.
  Status read_key() {
    if (!has_mapping()) {
      return raise(thread_, TypeError, "format requires a mapping");
    }
    const size_t start = position_;
    for (size_t depth = 1; depth != 0; ++position_) {
      if (position_ == pattern_.length) {
        return raise(thread_, ValueError, "incomplete format key");
      }
      depth += static_cast<int>(peek() == '(') - static_cast<int>(peek() == ')');
    }
    const TextView name = pattern_.slice(start, position_ - 1);
    const Ref key = KR_TRY(pattern_.is_str() ? str_from_view(thread_, name)
                                             : make_bytes(thread_, name.bytes()));
    looked_up_ = KR_TRY(get_item(thread_, operand_, key));
    remaining_ = Items(&looked_up_, 1);
    return Ok;
  }

  // Digits, or a `*` that stands for the next argument.
  Result<int64_t> read_number(const char* name, int64_t largest) {
    int64_t number = 0;
    if (take('*')) {
      const Value argument = KR_TRY(next_argument());
      if (!argument.is_int()) {
        return raise(thread_, TypeError, "* wants int");
      }
      number = KR_TRY(to_int64(thread_, argument));
      if (largest == INT_MAX && (number > INT_MAX || number < INT_MIN)) {
        return raise(thread_, OverflowError, "Python int too large to convert to C int");
      }
    } else {
      for (; digit_value(peek()) < 10 && number <= largest; ++position_) {
        number = number * 10 + digit_value(peek());
      }
    }
    if (number > largest || number < -largest) {
      return raise(thread_, ValueError, "{} too big", name);
    }
    return number;
  }

  // %[flags][width][.precision][length]type
  Result<FormatSpec> read_spec() {
    FormatSpec spec;
    bool pads_with_zeros = false;
    while (true) {
      if (take('-')) {
        spec.align = '<';
      } else if (take('+')) {
        spec.sign = '+';
      } else if (take(' ')) {
        spec.sign = spec.sign == '+' ? '+' : ' ';
      } else if (take('#')) {
        spec.alternate = true;
      } else if (take('0')) {
        pads_with_zeros = true;
      } else {
        break;
      }
    }
    const int64_t width = KR_TRY(read_number("width", kLongestText));
    spec.width = std::abs(width);
    spec.align = width < 0 ? '<' : spec.align;
    if (take('.')) {
      spec.precision = std::max<int64_t>(KR_TRY(read_number("precision", INT_MAX)), 0);
    }
    position_ += peek() == 'h' || peek() == 'l' || peek() == 'L' ? 1 : 0;
    if (position_ == pattern_.length) {
      return raise(thread_, ValueError, "incomplete format");
    }
    spec.type = pattern_[position_++];
    if (pads_with_zeros && spec.align != '<' &&
        TextView(std::string_view("abcrs")).find(spec.type) == kNotFound) {
      spec.fill = '0';
      spec.align = '=';
    }
    return spec;
  }

  Status write_field() {
    if (take('(')) {
      KR_TRY(read_key());
    }
    FormatSpec spec = KR_TRY(read_spec());
    const Value value = KR_TRY(next_argument());
    switch (spec.type) {
      case 'd':
      case 'i':
      case 'u':
      case 'o':
      case 'x':
      case 'X':
        return write_int(thread_, out_, KR_TRY(as_integer(value, spec.type)), spec);
      case 'e':
      case 'E':
      case 'f':
      case 'F':
      case 'g':
      case 'G':
        write_double(out_, KR_TRY(as_double(value)), spec);
        return Ok;
      case 'c': {
        const uint32_t character = KR_TRY(as_character(value));
        write_padded(out_, TextView(&character, 1, sizeof character), spec);
        return Ok;
      }
      default: {
        const Ref shown = KR_TRY(as_text(value, std::exchange(spec.type, 's')));
        Text text;
        text.load(shown);
        write_padded(out_, text, spec);
        return Ok;
      }
    }
  }

  Ref as_text(Value value, uint32_t type) {
    const bool in_str = pattern_.is_str();
    if (type == 'a' || type == 'r') {
      return type == 'r' && in_str ? repr_of(thread_, value) : ascii_of(thread_, value);
    }
    if (type == 's' && in_str) {
      return str_of(thread_, value);
    }
    if (in_str || (type != 's' && type != 'b')) {
      const char shown = type >= ' ' && type < 0x7F ? static_cast<char>(type) : '?';
      return raise(thread_, ValueError, "unsupported format character '{}' (0x{}) at index {}",
                   std::string_view(&shown, 1),
                   KR_TRY(int_digits(thread_, Value::from_small_int(type), 16)), position_ - 1);
    }
    Ref bytes = value.is_bytes() ? Ref(value) : KR_TRY(call_bytes_method(thread_, value));
    if (bytes.is_absent() && !is_bytes_like(value)) {
      return raise(thread_, TypeError,
                   "%b requires a bytes-like object, or an object that implements __bytes__, not "
                   "'{!t}'",
                   value);
    }
    return bytes.is_absent() ? collect_bytes(thread_, value, "bytes") : bytes;
  }

  Ref as_integer(Value value, uint32_t type) {
    const bool is_decimal = type == 'd' || type == 'i' || type == 'u';
    if (value.is_int()) {
      return value;
    }
    if (is_decimal && has_special(value, Special::Int)) {
      return checked_int_result(thread_, call_special(thread_, Special::Int, value), "__int__");
    }
    if (has_special(value, Special::Index)) {
      return to_index(thread_, value);
    }
    const auto shown = static_cast<char>(type);
    return raise(thread_, TypeError, "%{} format: {} is required, not {!t}",
                 std::string_view(&shown, 1), is_decimal ? "a real number" : "an integer", value);
  }

  Result<double> as_double(Value value) {
    const Result<double> number = to_double(thread_, value);
    if (!number.ok() && !pattern_.is_str() && catch_exception(thread_, Exception)) {
      return raise(thread_, TypeError, "float argument required, not {!t}", value);
    }
    return number;
  }

  Result<uint32_t> as_character(Value value) {
    const bool in_str = pattern_.is_str();
    const char* wanted =
        in_str ? "an int or a unicode character" : "an integer in range(256) or a single byte";
    if (in_str ? value.is_str() : value.is_bytes() || value.is<ByteArray>()) {
      Text text;
      text.load(value);
      if (text.length == 1) {
        return text[0];
      }
      const char* kind = value.is_bytes() ? "bytes object" : "bytearray object";
      return raise(thread_, TypeError, "%c requires {}, not a {} of length {}", wanted,
                   in_str ? "string" : kind, text.length);
    }
    if (!has_special(value, Special::Index)) {
      return raise(thread_, TypeError, "%c requires {}, not {}", wanted,
                   KR_TRY(name_for_errors(thread_, class_of(value))));
    }
    const int64_t code = clamp_to_int64(KR_TRY(to_index(thread_, value)));
    if (code < 0 || code > (in_str ? kLastCharacter : 0xFF)) {
      return raise(thread_, OverflowError, "%c arg not in range({})", in_str ? "0x110000" : "256");
    }
    return static_cast<uint32_t>(code);
  }

  Thread& thread_;
  const Text& pattern_;
  size_t position_ = 0;
  Value operand_;
  Items remaining_;
  Ref looked_up_;
  StrBuilder out_;
};

Ref interpolate(Thread& thread, Self self, Value operand) {
  return PercentFormatter(thread, *self, operand).run();
}

Ref interpolate_reflected(Thread& thread, Value self, Value pattern) {
  if (!pattern.has_kind(self.object()->kind & ~KR_KIND_SUBCLASS)) {
    return NotImplemented;
  }
  Text text;
  text.load(pattern);
  return interpolate(thread, &text, self);
}

}  // namespace

void define_percent_operator(const TypeBuilder& type) {
  type.special("__mod__(self, value, /)", named<interpolate>);
  type.special("__rmod__(self, value, /)", named<interpolate_reflected>);
}

}  // namespace krait
