// The methods that change case, and those that classify characters.
#include "text/text.h"

namespace krait {
namespace {

using characters::has;
using characters::Mapped;

enum class Case : uint8_t { kLower, kUpper, kFolded, kSwapped, kTitle, kCapitalized };

constexpr uint32_t kCapitalSigma = 0x3A3;
constexpr uint32_t kFinalSigma = 0x3C2;
constexpr uint8_t kCaseBit = 0x20;

// In bytes, only ASCII characters have properties.
bool has_property(const Text& text, uint32_t character, unsigned properties) {
  return (character < 0x80 || text.is_str()) && has(character, properties);
}

template <Case kCase>
void change_ascii_case(std::string_view source, char* out) {
  bool follows_letter = false;
  for (size_t i = 0; i < source.size(); ++i) {
    const auto byte = static_cast<uint8_t>(source[i]);
    const bool is_letter = static_cast<uint8_t>((byte | kCaseBit) - 'a') < 26;
    const bool wants_upper = kCase == Case::kUpper || (kCase == Case::kTitle && !follows_letter) ||
                             (kCase == Case::kCapitalized && i == 0) ||
                             (kCase == Case::kSwapped && (byte & kCaseBit) != 0);
    const int changed = wants_upper ? byte & ~kCaseBit : byte | kCaseBit;
    out[i] = static_cast<char>(is_letter ? changed : byte);
    follows_letter = is_letter;
  }
}

// Whether the nearest character in that direction that case does not ignore has a case.
bool has_cased_neighbour(TextView text, size_t index, int step) {
  for (index += step; index < text.length; index += step) {
    if (!has(text[index], characters::kCaseIgnorable)) {
      return has(text[index], characters::kCased);
    }
  }
  return false;
}

Mapped lower_at(TextView text, size_t index) {
  if (text[index] == kCapitalSigma && has_cased_neighbour(text, index, -1) &&
      !has_cased_neighbour(text, index, 1)) {
    return {{kFinalSigma}, 1};
  }
  return characters::to_lower(text[index]);
}

Mapped map_at(Case target, TextView text, size_t index) {
  const uint32_t character = text[index];
  switch (target) {
    case Case::kUpper:
      return characters::to_upper(character);
    case Case::kFolded:
      return characters::to_folded(character);
    case Case::kSwapped:
      if (has(character, characters::kUpper)) {
        return lower_at(text, index);
      }
      return has(character, characters::kLower) ? characters::to_upper(character)
                                                : Mapped{{character}, 1};
    case Case::kTitle:
      return index == 0 || !has(text[index - 1], characters::kCased)
                 ? characters::to_title(character)
                 : lower_at(text, index);
    case Case::kCapitalized:
      return index == 0 ? characters::to_title(character) : lower_at(text, index);
    default:
      return lower_at(text, index);
  }
}

Ref change_unicode_case(Thread& thread, Case target, TextView text) {
  StrBuilder result;
  result.reserve(text.length);
  for (size_t i = 0; i < text.length; ++i) {
    for (const char32_t character : map_at(target, text, i)) {
      result.append_character(character);
    }
  }
  return result.finish(thread);
}

template <Case kCase>
Ref change_case(Thread& thread, Self self) {
  if (!self->follows_ascii_rules()) {
    return change_unicode_case(thread, kCase, *self);
  }
  if (self->length <= 1) {
    // The shortest strs are shared.
    char single = 0;
    change_ascii_case<kCase>(self->bytes(), &single);
    return self->make(thread, TextView(&single, self->length, 1));
  }
  char* out = nullptr;
  Ref result = KR_TRY(self->make_blank(thread, self->length, out));
  change_ascii_case<kCase>(self->bytes(), out);
  return result;
}

bool all_have(const Text& text, size_t start, unsigned properties) {
  for (size_t i = start; i < text.length; ++i) {
    if (!has_property(text, text[i], properties)) {
      return false;
    }
  }
  return true;
}

template <unsigned kProperties>
bool consists_of(Self self) {
  return !self->empty() && all_have(*self, 0, kProperties);
}

bool is_all_space(Self self) {
  for (size_t i = 0; i < self->length; ++i) {
    if (!is_space((*self)[i], self->is_str())) {
      return false;
    }
  }
  return !self->empty();
}

template <unsigned kWanted, unsigned kOther>
bool is_in_case(Self self) {
  bool found = false;
  for (size_t i = 0; i < self->length; ++i) {
    if (has_property(*self, (*self)[i], kOther | characters::kTitle)) {
      return false;
    }
    found = found || has_property(*self, (*self)[i], kWanted);
  }
  return found;
}

bool is_title(Self self) {
  bool found = false;
  bool in_word = false;
  for (size_t i = 0; i < self->length; ++i) {
    const bool starts = has_property(*self, (*self)[i], characters::kUpper | characters::kTitle);
    const bool continues = !starts && has_property(*self, (*self)[i], characters::kLower);
    if (in_word ? starts : continues) {
      return false;
    }
    in_word = starts || continues;
    found = found || in_word;
  }
  return found;
}

bool is_identifier(Self self) {
  return !self->empty() && ((*self)[0] == '_' || has((*self)[0], characters::kXidStart)) &&
         all_have(*self, 1, characters::kXidContinue);
}

bool is_ascii(Self self) {
  return self->is_str() ? self->follows_ascii_rules() : self->combined_bits() < 0x80;
}

}  // namespace

void define_case_methods(const TypeBuilder& type) {
  using namespace characters;
  type.method("lower(self, /)", "Return a copy in lower case.", named<change_case<Case::kLower>>);
  type.method("upper(self, /)", "Return a copy in upper case.", named<change_case<Case::kUpper>>);
  type.method("swapcase(self, /)", "Return a copy with upper and lower case exchanged.",
              named<change_case<Case::kSwapped>>);
  type.method("title(self, /)", "Return a copy in which only each word's first letter is capital.",
              named<change_case<Case::kTitle>>);
  type.method("capitalize(self, /)", "Return a copy in which only the first letter is capital.",
              named<change_case<Case::kCapitalized>>);

  type.method("isalpha(self, /)", "Return whether the text is one or more letters.",
              named<consists_of<kAlpha>>);
  type.method("isalnum(self, /)", "Return whether the text is one or more letters and numerals.",
              named<consists_of<kAlpha | kDecimal | kDigit | kNumeric>>);
  type.method("isdigit(self, /)", "Return whether the text is one or more digits.",
              named<consists_of<kDigit>>);
  type.method("isspace(self, /)", "Return whether the text is whitespace, and not empty.",
              named<is_all_space>);
  type.method("islower(self, /)", "Return whether the text has lower case, and no other.",
              named<is_in_case<kLower, kUpper>>);
  type.method("isupper(self, /)", "Return whether the text has upper case, and no other.",
              named<is_in_case<kUpper, kLower>>);
  type.method("istitle(self, /)", "Return whether each word has one capital, at its start.",
              named<is_title>);
  type.method("isascii(self, /)", "Return whether every character is below 128.", named<is_ascii>);
}

void define_str_case_methods(const TypeBuilder& type) {
  type.method("casefold(self, /)", "Return a copy that suits comparisons that ignore case.",
              named<change_case<Case::kFolded>>);
  type.method("isdecimal(self, /)", "Return whether the text is one or more decimal digits.",
              named<consists_of<characters::kDecimal>>);
  type.method("isnumeric(self, /)", "Return whether the text is one or more numerals.",
              named<consists_of<characters::kNumeric>>);
  type.method("isidentifier(self, /)", "Return whether the text has the form of a Python name.",
              named<is_identifier>);
  type.method("isprintable(self, /)", "Return whether every character is visible, or is a space.",
              [](Self self) { return all_have(*self, 0, characters::kPrintable); });
}

}  // namespace krait
