// `re.Pattern`, and the module's functions, which `re._compiler` calls.
#include <charconv>

#include "objects.h"

namespace krait::sre {
namespace {

Result<std::vector<Word>> read_code(Thread& thread, Value list) {
  std::vector<Word> code;
  for (const Value item : list_items(list)) {
    if (!item.is_int()) {
      return raise(thread, TypeError, "an integer is required");
    }
    uint64_t scratch = 0;
    const KrLimbs limbs = int_limbs(item, &scratch);
    const uint64_t word = limbs.count == 0 ? 0 : limbs.data[0];
    if (limbs.negative || limbs.count > 1 || word > UINT32_MAX) {
      return raise(thread, OverflowError, "regular expression code size limit exceeded");
    }
    code.push_back(word);
  }
  return code;
}

Status expect(Thread& thread, bool is_right, const char* parameter, const char* type, Value given) {
  return is_right ? Ok
                  : raise(thread, TypeError, "compile() argument '{}' must be {}, not {!t}",
                          parameter, type, given);
}

Ref compile(Thread& thread, Value source, int64_t flags, Value code, int64_t group_count,
            Value group_index, Value group_names) {
  KR_TRY(expect(thread, code.is_list(), "code", "list", code));
  KR_TRY(expect(thread, group_index.is_dict(), "groupindex", "dict", group_index));
  KR_TRY(expect(thread, group_names.is_tuple(), "indexgroup", "tuple", group_names));
  RefTo<Pattern> self = KR_TRY(create<Pattern>(thread));
  self->code = KR_TRY(read_code(thread, code));
  if (!source.is_none()) {
    KR_TRY(Subject::of(thread, source));
  }
  self->source = source;
  self->flags = flags;
  self->group_index = group_index;
  self->group_names = group_names;
  self->program = KR_TRY(translate(thread, self->code, group_count));
  return self;
}

std::string spell_flags(int64_t flags) {
  static constexpr std::pair<Flag, const char*> kNames[] = {
      {kIgnoreCaseFlag, "IGNORECASE"}, {kLocaleFlag, "LOCALE"},   {kMultilineFlag, "MULTILINE"},
      {kDotAllFlag, "DOTALL"},         {kUnicodeFlag, "UNICODE"}, {kVerboseFlag, "VERBOSE"},
      {kDebugFlag, "DEBUG"},           {kAsciiFlag, "ASCII"}};
  std::string text;
  for (const auto& [flag, name] : kNames) {
    if ((flags & flag) != 0) {
      text.append(text.empty() ? ", re." : "|re.").append(name);
      flags &= ~flag;
    }
  }
  if (flags != 0) {
    char digits[8];
    char* end = std::to_chars(digits, std::end(digits), static_cast<uint32_t>(flags), 16).ptr;
    text.append(text.empty() ? ", 0x" : "|0x").append(digits, end);
  }
  return text;
}

Ref represent(Thread& thread, Pattern& self) {
  int64_t flags = self.flags;
  if (self.source.is_str() && (flags & (kLocaleFlag | kAsciiFlag)) == 0) {
    flags &= ~kUnicodeFlag;  // it goes without saying
  }
  const Ref whole = KR_TRY(repr_of(thread, self.source));
  KrCharacters shown = str_characters(whole);
  shown.length = std::min<size_t>(shown.length, 200);
  return format(thread, "re.compile({}{})", KR_TRY(str_from_characters(thread, shown)),
                spell_flags(flags));
}

Result<int64_t> hash_pattern(Thread& thread, Pattern& self) {
  return hash_of(thread,
                 KR_TRY(make_tuple(thread, {self.source, KR_TRY(make_int(thread, self.flags))})));
}

template <bool kEqual>
Ref compare_patterns(Thread& thread, Pattern& self, Value value) {
  if (!is_native<Pattern>(value)) {
    return NotImplemented;
  }
  const Pattern& other = value.as<Pattern>();
  const bool is_equal = self.flags == other.flags && self.code == other.code &&
                        self.source.is_str() == other.source.is_str() &&
                        KR_TRY(equals(thread, self.source, other.source));
  return Value::from_bool(is_equal == kEqual);
}

Ref get_group_index(Thread& thread, Pattern& self) {
  if (dict_size(self.group_index) == 0) {
    return make_dict(thread);
  }
  const Ref some_proxy = KR_TRY(get_attribute(thread, native_type<Pattern>, "__dict__"_name));
  return call(thread, type_of(some_proxy), {self.group_index});
}

Ref replace(Thread& thread, Pattern& self, Value replacement, Value string,
            std::optional<int64_t> most) {
  int64_t done = 0;
  return substitute(thread, self, replacement, string, most.value_or(0), done);
}

Ref replace_and_count(Thread& thread, Pattern& self, Value replacement, Value string,
                      std::optional<int64_t> most) {
  int64_t done = 0;
  const Ref text = KR_TRY(substitute(thread, self, replacement, string, most.value_or(0), done));
  return make_tuple(thread, {text, Value::from_small_int(done)});
}

void define_pattern(Thread& thread) {
  const TypeBuilder type = define_native_type<Pattern>(
      thread, "re.Pattern", "A compiled regular expression.", KR_TYPE_WEAKLY_REFERABLE);
  define_immutable_generic(type);
  define_searches(type);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__eq__(self, value, /)", named<compare_patterns<true>>);
  type.special("__ne__(self, value, /)", named<compare_patterns<false>>);
  type.special("__hash__(self, /)", named<hash_pattern>);
  type.method("sub(self, /, repl, string, count=0)",
              "Return the string with its matches replaced by a template or a function's results.",
              named<replace>);
  type.method("subn(self, /, repl, string, count=0)",
              "Return what sub() does, and the number of replacements.", named<replace_and_count>);
  type.property("pattern", "The text that was compiled.",
                [](Pattern& self) -> Value { return self.source; });
  type.property("flags", "The flags, with those that the text sets.",
                [](Pattern& self) { return self.flags; });
  type.property("groups", "The number of capturing groups.",
                [](Pattern& self) { return self.program.group_count; });
  type.property("groupindex", "A mapping from the names of groups to their numbers.",
                named<get_group_index>);
}

template <Folding kFolding>
bool is_cased(int64_t character) {
  const auto word = static_cast<Word>(character);
  return to_lower(kFolding, word) != word || to_upper(kFolding, word) != word;
}

template <Folding kFolding>
Word lower(int64_t character) {
  return to_lower(kFolding, character);
}

}  // namespace

void define_immutable_generic(const TypeBuilder& type) {
  type.method("__copy__(self, /)", "Return the object itself.", [](Value self) { return self; });
  type.method("__deepcopy__(self, memo, /)", "Return the object itself.",
              [](Value self, Value /*memo*/) { return self; });
  type.class_method("__class_getitem__(cls, item, /)", "Return the class with a type argument.",
                    named<make_generic_alias>);
}

}  // namespace krait::sre

KRAIT_MODULE(_sre, module) {
  using namespace krait::sre;
  using krait::named;
  module.attribute("__doc__", "The engine that runs the regular expressions of `re`.");
  module.attribute("MAGIC", kMagic);
  module.attribute("CODESIZE", sizeof(Word));
  module.attribute("MAXREPEAT", kUnbounded);
  module.attribute("MAXGROUPS", kMostGroups);
  module.attribute("copyright", "Part of Krait, and under its licence.");
  module.function("compile(pattern, flags, code, groups, groupindex, indexgroup)",
                  "Make a pattern from the code that re._compiler wrote.", named<compile>);
  module.function("getcodesize()", "Return the bytes in a word of code.",
                  [] { return sizeof(Word); });
  module.function("ascii_iscased(character, /)", "Return whether it is an ASCII letter.",
                  named<is_cased<Folding::kAscii>>);
  module.function("unicode_iscased(character, /)", "Return whether it has another case.",
                  named<is_cased<Folding::kUnicode>>);
  module.function("ascii_tolower(character, /)", "Return an ASCII letter in lower case.",
                  named<lower<Folding::kAscii>>);
  module.function("unicode_tolower(character, /)", "Return a character in lower case.",
                  named<lower<Folding::kUnicode>>);
  define_pattern(module.thread());
  define_match(module.thread());
  define_templates(module);
}
