// str.translate and str.maketrans.
#include "text/text.h"

namespace krait {
namespace {

// None, a str or a code point.
Ref look_up(Thread& thread, Value table, uint32_t character) {
  const Value code = Value::from_small_int(character);
  Ref entry =
      table.is_exact<Dict>() ? dict_get(thread, table, code) : get_item(thread, table, code);
  if (entry.is_absent() || (!entry && catch_exception(thread, LookupError))) {
    return code;
  }
  if (!entry || entry.is_none() || entry.is_str()) {
    return entry;
  }
  if (!entry.is_int()) {
    return raise(thread, TypeError, "character mapping must return integer, None or str");
  }
  entry = KR_TRY(to_index(thread, entry));
  if (!entry.is_small_int() || entry.small_int() < 0 || entry.small_int() > kLastCharacter) {
    return raise(thread, ValueError, "character mapping must be in range(0x110000)");
  }
  return entry;
}

Ref translate(Thread& thread, Str& self, Value table) {
  Ref remembered[0x80];
  StrBuilder result;
  result.reserve(self.length);
  for (size_t i = 0; i < self.length; ++i) {
    const uint32_t character = self.at(i);
    Ref fresh;
    Ref& entry = character < std::size(remembered) ? remembered[character] : fresh;
    if (!entry) {
      entry = KR_TRY(look_up(thread, table, character));
    }
    if (entry.is_small_int()) {
      result.append_character(entry.small_int());
    } else if (!entry.is_none()) {
      result.append(entry);
    }
  }
  return result.finish(thread);
}

Value code_at(Value str, size_t index) {
  return Value::from_small_int(str.as<Str>().at(index));
}

Ref table_from_dict(Thread& thread, Value source) {
  if (!source.is_exact<Dict>()) {
    return raise(thread, TypeError, "if you give only one argument to maketrans it must be a dict");
  }
  Ref table = KR_TRY(make_dict(thread));
  Value key;
  Value value;
  for (size_t cursor = 0; dict_next(source, &cursor, &key, &value);) {
    if (key.is_str() && key.as<Str>().length != 1) {
      return raise(thread, ValueError, "string keys in translate table must be of length 1");
    }
    if (!key.is_str() && !key.is_int()) {
      return raise(thread, TypeError, "keys in translate table must be strings or integers");
    }
    KR_TRY(dict_set(thread, table, Ref(key.is_str() ? code_at(key, 0) : key), Ref(value)));
  }
  return table;
}

Ref make_table(Thread& thread, Value from, Value to, Value removed) {
  if (to.is_absent()) {
    return table_from_dict(thread, from);
  }
  if (!to.is_str() || !removed.or_else(to).is_str()) {
    return raise(thread, TypeError, "maketrans() argument {} must be str, not {!t}",
                 to.is_str() ? 3 : 2, to.is_str() ? removed : to);
  }
  if (!from.is_str()) {
    return raise(thread, TypeError,
                 "first maketrans argument must be a string if there is a second argument");
  }
  if (from.as<Str>().length != to.as<Str>().length) {
    return raise(thread, ValueError, "the first two maketrans arguments must have equal length");
  }
  Ref table = KR_TRY(make_dict(thread));
  for (size_t i = 0; i < from.as<Str>().length; ++i) {
    KR_TRY(dict_set(thread, table, code_at(from, i), code_at(to, i)));
  }
  for (size_t i = 0; !removed.is_absent() && i < removed.as<Str>().length; ++i) {
    KR_TRY(dict_set(thread, table, code_at(removed, i), None));
  }
  return table;
}

}  // namespace

void define_str_translation_methods(const TypeBuilder& type) {
  type.method("translate(self, table, /)",
              "Replace each character by what the table has for its code point. None drops it.",
              named<translate>);
  type.function("maketrans(x, y=None, z=None, /)",
                "Make a table for translate(): from a dict, or one that maps x to y and drops z.",
                named<make_table>);
}

}  // namespace krait
