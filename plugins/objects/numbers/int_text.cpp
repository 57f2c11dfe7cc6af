// Converting ints to and from digits.
#include <gmp.h>
#include <krait/character_tables.h>

#include <bit>
#include <charconv>

#include "numbers/float.h"
#include "numbers/long_work.h"
#include "text/str.h"

namespace krait {
namespace {

constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view kSpaces = " \t\n\v\f\r";
constexpr size_t kLongestQuote = 200;

// A power of two converts in linear time, so it needs no limit.
bool exceeds_limit(size_t digits, int base) {
  const auto most = static_cast<size_t>(world().most_int_digits);
  return most != 0 && digits > most && !std::has_single_bit(static_cast<unsigned>(base));
}

size_t effort_of(size_t limbs, int base) {
  constexpr size_t kProductsInConversion = 2;
  return std::has_single_bit(static_cast<unsigned>(base)) ? 0 : limbs * kProductsInConversion;
}

Error raise_too_many_digits(Thread& thread, const std::string& detail) {
  return raise(thread, ValueError,
               "Exceeds the limit ({} digits) for integer string conversion{}; use "
               "sys.set_int_max_str_digits() to increase the limit",
               world().most_int_digits, detail);
}

// Zero if the text has no prefix such as "0x".
int base_of_prefix(std::string_view text) {
  if (text.size() < 2 || text[0] != '0') {
    return 0;
  }
  switch (text[1] | 0x20) {
    case 'b':
      return 2;
    case 'o':
      return 8;
    case 'x':
      return 16;
    default:
      return 0;
  }
}

// `digits` holds values, not characters.
Ref int_from_digits(Thread& thread, std::string_view digits, int base, bool negative) {
  if (exceeds_limit(digits.size(), base)) {
    return raise_too_many_digits(thread,
                                 ": value has " + std::to_string(digits.size()) + " digits");
  }
  const size_t most_bits = digits.size() * std::bit_width(base - 1U);
  if (most_bits < 63) {
    int64_t number = 0;
    for (const char digit : digits) {
      number = number * base + digit;
    }
    return make_int(thread, negative ? -number : number);
  }
  KR_TRY(check_scratch(thread, most_bits / 64));
  RefTo<Int> result = KR_TRY(allocate_int(thread, most_bits / 64 + 2));
  const size_t count =
      KR_TRY(call_gmp(thread, effort_of(most_bits / 64, base),
                      {Operand::output(result->limbs(), most_bits / 64 + 2),
                       Operand::input(digits.data(), digits.size())},
                      [base](const Operand* at) -> size_t {
                        return mpn_set_str(at[0].limbs(), at[1].bytes(), at[1].size, base);
                      }));
  return finish_int(std::move(result), count, negative);
}

// Absent if the text is malformed.
Ref parse_ascii(Thread& thread, std::string_view text, int base) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  const int announced = base_of_prefix(text);
  bool expects_digit = true;
  int digit_bound = base;
  if (announced != 0 && (base == 0 || base == announced)) {
    base = digit_bound = announced;
    text.remove_prefix(text.size() > 2 && text[2] == '_' ? 3 : 2);
  } else if (base == 0) {
    // As in source code, only zero may start with a zero.
    base = 10;
    digit_bound = text.starts_with('0') ? 1 : 10;
  }
  std::string digits;
  for (const char character : text) {
    const int digit = digit_value(character);
    if (digit < digit_bound) {
      digits.push_back(static_cast<char>(digit));
    } else if (character != '_' || expects_digit) {
      return Absent;
    }
    expects_digit = character == '_';
  }
  return expects_digit ? Ref(Absent) : int_from_digits(thread, digits, base, negative);
}

char ascii_equivalent(uint32_t character) {
  if (character < 0x80) {
    return static_cast<char>(character);
  }
  if (characters::has(character, characters::kSpace)) {
    return ' ';
  }
  const int digit = characters::decimal_value(character);
  return digit >= 0 ? kDigits[digit] : '?';
}

}  // namespace

int digit_value(uint32_t character) {
  if (character >= '0' && character <= '9') {
    return static_cast<int>(character - '0');
  }
  const uint32_t letter = (character | 0x20) - 'a';
  return letter < 26 ? static_cast<int>(letter) + 10 : 36;
}

Result<std::string> number_text(Thread& thread, Value text) {
  std::string ascii;
  if (text.is_str()) {
    const Str& str = text.as<Str>();
    ascii.resize(str.length);
    for (size_t i = 0; i < str.length; ++i) {
      ascii[i] = ascii_equivalent(str.at(i));
    }
  } else {
    ascii = KR_TRY(Buffer::of(thread, text)).bytes();
  }
  ascii.erase(ascii.find_last_not_of(kSpaces) + 1);
  ascii.erase(0, ascii.find_first_not_of(kSpaces));
  return ascii;
}

Ref parse_int(Thread& thread, Value text, int base) {
  Ref result = KR_TRY(parse_ascii(thread, KR_TRY(number_text(thread, text)), base));
  if (!result.is_absent()) {
    return result;
  }
  const Ref shown =
      text.is_str() ? Ref(text) : make_bytes(thread, KR_TRY(Buffer::of(thread, text)).bytes());
  const RefTo<Str> quoted(KR_TRY(repr_of(thread, KR_TRY(shown))));
  return raise(thread, ValueError, "invalid literal for int() with base {}: {}", base,
               KR_TRY(substring(thread, *quoted, 0, std::min(quoted->length, kLongestQuote))));
}

Result<std::string> int_digits(Thread& thread, Value integer, int base) {
  const IntView view(integer);
  if (view.count <= 1) {
    char buffer[64];
    return std::string(buffer, std::to_chars(buffer, std::end(buffer), view.limb(0), base).ptr);
  }
  const auto size = static_cast<mp_size_t>(view.count);
  // This is exact, or one too many.
  const size_t estimate = mpn_sizeinbase(view.limbs, size, base);
  if (exceeds_limit(estimate - 1, base)) {
    return raise_too_many_digits(thread, "");
  }
  KR_TRY(check_scratch(thread, view.count));
  std::vector<uint64_t> consumed(view.limbs, view.limbs + view.count);
  std::string digits(estimate + 66, '\0');
  digits.resize(KR_TRY(call_gmp(
      thread, effort_of(view.count, base),
      {Operand::output(digits.data(), digits.size()), Operand::input(consumed.data(), view.count)},
      [base](const Operand* at) {
        return mpn_get_str(at[0].bytes(), base, at[1].limbs(), at[1].limb_count());
      })));
  digits.erase(0, digits.find_first_not_of('\0'));
  if (exceeds_limit(digits.size(), base)) {
    return raise_too_many_digits(thread, "");
  }
  for (char& digit : digits) {
    digit = kDigits[digit];
  }
  return digits;
}

Ref int_repr(Thread& thread, Value integer) {
  if (integer.is_small_int()) [[likely]] {
    char buffer[20];
    const char* end = std::to_chars(buffer, std::end(buffer), integer.small_int()).ptr;
    return make_str(thread, std::string_view(buffer, end - buffer));
  }
  const std::string digits = KR_TRY(int_digits(thread, integer, 10));
  return make_str(thread, is_negative(integer) ? "-" + digits : digits);
}

}  // namespace krait
