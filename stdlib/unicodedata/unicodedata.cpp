// The module `unicodedata`. Names and normalization come from the plugin `unicode`.
//
// `ucd_3_2_0`, which IDNA is defined by, knows only the characters of Unicode 3.2, and gives their
// properties and normal forms as that version did. As in CPython, `digit` is today's.
#include <krait/abi/unicode.h>
#include <krait/module.h>
#include <strings.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "pieces.h"
#include "tables.h"

namespace krait::unicodedata {

struct Character {
  char32_t code;
};

}  // namespace krait::unicodedata

template <>
struct krait::Converter<krait::unicodedata::Character> : PassByValue<unicodedata::Character> {
  static Status load(Thread& thread, Value value, unicodedata::Character& out,
                     Parameter parameter) {
    if (!value.is_str() || str_characters(value).length != 1) {
      return parameter.reject(thread, "a unicode character", value);
    }
    std::memcpy(&out.code, str_characters(value).data, str_characters(value).width);
    return Ok;
  }
};

namespace krait::unicodedata {
namespace {

const KrUnicodeService* unicode = nullptr;

// Null if the table has no entry.
template <class Entry>
const Entry* find(std::span<const Entry> table, char32_t character) {
  const auto found = std::ranges::lower_bound(table, character, {}, &Entry::character);
  return found != table.end() && found->character == character ? &*found : nullptr;
}

Ref make_text(Thread& thread, const Text& text) {
  return str_from_characters(thread, {text.data(), text.size(), sizeof(uint32_t)});
}

Ref fall_back(Thread& thread, Value fallback, const char* complaint) {
  return fallback.is_absent() ? raise(thread, ValueError, complaint) : Ref(fallback);
}

Status append_normalized(Thread& thread, Text& out, KrNormalForm form, const Text& text) {
  const size_t start = out.size();
  for (size_t room = 0, length = text.size() + 8; room < length;) {
    room = length;
    out.resize(start + room);
    length = unicode->normalize(form, text.data(), text.size(), out.data() + start, room);
    if (length == SIZE_MAX) {
      return no_memory(thread);
    }
    out.resize(start + length);
  }
  return Ok;
}

// Hangul syllables decompose by rule, so the table leaves them out.
constexpr char32_t kFirstSyllable = 0xAC00;
constexpr char32_t kLastSyllable = 0xD7A3;

std::string decompose_syllable(uint32_t syllable) {
  uint32_t parts[3] = {};
  const size_t count = unicode->normalize(KR_NFD, &syllable, 1, parts, std::size(parts));
  char text[32];
  std::snprintf(text, sizeof text, "%04X %04X %04X", parts[0], parts[1], parts[2]);
  return {text, count == 3 ? size_t{14} : 9};
}

template <bool kIsOld>
struct Database {
  static const Run& properties(Character character) {
    const std::span<const Run> runs = kIsOld ? kOldRuns : kRuns;
    return *(std::ranges::upper_bound(runs, character.code, {}, &Run::character) - 1);
  }

  static bool knows(char32_t character) {
    return !kIsOld || std::string_view(properties({character}).category) != "Cn";
  }

  static Number number(Character character) {
    const Number* found = find(kIsOld ? kOldNumbers : kNumbers, character.code);
    return found != nullptr ? *found : Number{0, -1, -1};
  }

  static Ref decimal(Thread& thread, Character character, Value fallback) {
    const int value = number(character).decimal;
    return value >= 0 ? make_int(thread, value) : fall_back(thread, fallback, "not a decimal");
  }

  static Ref digit(Thread& thread, Character character, Value fallback) {
    const int value = Database<false>::number(character).digit;
    return value >= 0 ? make_int(thread, value) : fall_back(thread, fallback, "not a digit");
  }

  static Ref numeric(Thread& thread, Character character, Value fallback) {
    const Number found = number(character);
    return found.character != 0 ? make_float(thread, found.value)
                                : fall_back(thread, fallback, "not a numeric character");
  }

  static const char* category(Thread& /*thread*/, Character character) {
    return properties(character).category;
  }
  static const char* direction(Thread& /*thread*/, Character character) {
    return properties(character).direction;
  }
  static const char* width(Thread& /*thread*/, Character character) {
    return properties(character).width;
  }
  static int combining(Thread& /*thread*/, Character character) {
    return properties(character).combining_class;
  }
  static int mirrored(Thread& /*thread*/, Character character) {
    return properties(character).is_mirrored;
  }

  static std::string decomposition(Thread& /*thread*/, Character character) {
    if (character.code >= kFirstSyllable && character.code <= kLastSyllable) {
      return decompose_syllable(character.code);
    }
    const Decomposition* found =
        knows(character.code) ? find(kDecompositions, character.code) : nullptr;
    return found != nullptr ? found->text : "";
  }

  static Ref name(Thread& thread, Character character, Value fallback) {
    char text[KR_UNICODE_NAME_CAPACITY];
    const size_t length = knows(character.code) ? unicode->name_of(character.code, text) : 0;
    return length != 0 ? make_str(thread, {text, length})
                       : fall_back(thread, fallback, "no such name");
  }

  static Ref lookup(Thread& thread, Value given) {
    const Buffer buffer = given.is_str() ? Buffer() : KR_TRY(Buffer::of(thread, given));
    const std::string_view wanted =
        given.is_str() ? KR_TRY(str_text(thread, given)) : buffer.bytes();
    const auto is_wanted = [&](std::string_view name) {
      return name.size() == wanted.size() &&
             strncasecmp(name.data(), wanted.data(), name.size()) == 0;
    };
    if (const int32_t code = unicode->character_named(wanted.data(), wanted.size()); code >= 0) {
      // Aliases came later than 3.2.
      char own[KR_UNICODE_NAME_CAPACITY];
      if (!kIsOld || (knows(code) && is_wanted({own, unicode->name_of(code, own)}))) {
        return make_text(thread, {static_cast<uint32_t>(code)});
      }
    }
    for (const NamedSequence& sequence : kNamedSequences) {
      if (!kIsOld && is_wanted(sequence.name)) {
        return make_text(thread, {sequence.characters, std::ranges::find(sequence.characters, 0)});
      }
    }
    return raise(thread, KeyError, "undefined character name '{}'", wanted);
  }

  // As in CPython, a character that came after 3.2 is not decomposed, but has today's other rules.
  static Status append_normal_piece(Thread& thread, Text& out, KrNormalForm form,
                                    const Text& piece) {
    Text run;
    for (const uint32_t code : piece) {
      if (knows(code) || find(kDecompositions, code) == nullptr) {
        const Correction* correction = kIsOld ? find(kCorrections, code) : nullptr;
        run.push_back(correction != nullptr ? correction->original : code);
      } else {
        KR_TRY(append_normalized(thread, out, form, std::exchange(run, {})));
        out.push_back(code);
      }
    }
    return append_normalized(thread, out, form, run);
  }

  static Ref normalize(Thread& thread, std::string_view form_name, Value text) {
    Pieces pieces = KR_TRY(Pieces::of(thread, "normalize", form_name, text));
    Text out;
    size_t copied = 0;
    while (pieces.advance()) {
      pieces.append_characters(out, copied, pieces.start());
      KR_TRY(append_normal_piece(thread, out, pieces.form(), pieces.current()));
      copied = pieces.stop();
    }
    if (copied == 0) {
      return text.has_exact_kind(KR_KIND_STR) ? Ref(text)
                                              : str_from_characters(thread, str_characters(text));
    }
    pieces.append_characters(out, copied, str_characters(text).length);
    return make_text(thread, out);
  }

  static Result<bool> is_normalized(Thread& thread, std::string_view form_name, Value text) {
    Pieces pieces = KR_TRY(Pieces::of(thread, "is_normalized", form_name, text));
    while (pieces.advance()) {
      Text normal;
      KR_TRY(append_normal_piece(thread, normal, pieces.form(), pieces.current()));
      if (normal != pieces.current()) {
        return false;
      }
    }
    return true;
  }
};

// The functions are the module's own, and static methods of the class of `ucd_3_2_0`.
template <bool kIsOld>
void define_functions(const Builder& owner) {
  using Version = Database<kIsOld>;
  owner.attribute("unidata_version", kIsOld ? "3.2.0" : "16.0.0");
  owner.function("decimal(chr, default=<unrepresentable>, /)", "The value of a decimal digit.",
                 named<Version::decimal>);
  owner.function("digit(chr, default=<unrepresentable>, /)", "The value of a digit of any kind.",
                 named<Version::digit>);
  owner.function("numeric(chr, default=<unrepresentable>, /)",
                 "The value of any numeral, as a float.", named<Version::numeric>);
  owner.function("category(chr, /)", "The general category, such as 'Lu'.",
                 named<Version::category>);
  owner.function("bidirectional(chr, /)", "The bidirectional class, or ''.",
                 named<Version::direction>);
  owner.function("east_asian_width(chr, /)", "The width class, such as 'W'.",
                 named<Version::width>);
  owner.function("combining(chr, /)", "The canonical combining class, or 0.",
                 named<Version::combining>);
  owner.function("mirrored(chr, /)", "1 if it is mirrored in right-to-left text, else 0.",
                 named<Version::mirrored>);
  owner.function("decomposition(chr, /)", "The decomposition in hexadecimal, or ''.",
                 named<Version::decomposition>);
  owner.function("name(chr, default=<unrepresentable>, /)", "The character's name.",
                 named<Version::name>);
  owner.function("lookup(name, /)", "The character or sequence that has this name.",
                 named<Version::lookup>);
  owner.function("normalize(form, unistr, /)", "The text in form NFC, NFD, NFKC or NFKD.",
                 named<Version::normalize>);
  owner.function("is_normalized(form, unistr, /)", "Whether the text is in that form.",
                 named<Version::is_normalized>);
}

struct OldDatabase : Object {};

void define_module(const ModuleBuilder& module) {
  module.attribute("__doc__", "What the Unicode Character Database says of each character.");
  define_functions<false>(module);
  define_functions<true>(
      module.type<OldDatabase>("unicodedata.UCD", "An earlier version of the database."));
  if (!is_raising(module.thread())) {
    module.attribute("ucd_3_2_0", create<OldDatabase>(module.thread()));
  }
}

// As KRAIT_MODULE would, with one more requirement.
KrPlugin describe() {
  static const KrRequirement required[] = {
      require_objects(),
      require_runtime(),
      {KR_UNICODE_SERVICE, "unicode", reinterpret_cast<const void**>(&unicode)}};
  KrPlugin plugin = detail::ModulePlugin<define_module>::describe("unicodedata", KRAIT_VERSION);
  plugin.required = required;
  plugin.required_count = std::size(required);
  return plugin;
}

}  // namespace
}  // namespace krait::unicodedata

KR_EXPORT const KrPlugin krait_plugin = krait::unicodedata::describe();
