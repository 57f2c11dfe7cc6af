// Dialects, which say how a file's fields are separated and quoted; and the module itself.
#include "dialect.h"

#include <krait/exception_class.h>

#include <vector>

namespace krait::csv {
namespace {

Value registry;  // a dict of dialects by name

Ref find_dialect(Thread& thread, Value name) {
  Ref dialect = dict_get(thread, registry, name);
  return dialect.is_absent() ? raise(thread, error_class, "unknown dialect") : std::move(dialect);
}

Status read_character(Thread& thread, const char* name, Value given, bool may_be_none,
                      char32_t& out) {
  if (given.is_absent() || (given.is_none() && may_be_none)) {
    out = given.is_absent() ? out : kNoCharacter;
    return Ok;
  }
  const char* expected = may_be_none ? "a unicode character or None" : "a unicode character";
  if (!given.is_str()) {
    return raise(thread, TypeError, "\"{}\" must be {}, not {!t}", name, expected, given);
  }
  const std::u32string text = characters_of(given);
  if (text.size() != 1) {
    return raise(thread, TypeError, "\"{}\" must be {}, not a string of length {}", name, expected,
                 text.size());
  }
  out = text[0];
  return Ok;
}

Status check_characters(Thread& thread, const Dialect& self) {
  const std::pair<const char*, char32_t> all[] = {
      {"delimiter", self.delimiter}, {"escapechar", self.escape}, {"quotechar", self.quote}};
  for (const auto* each = all; each != std::end(all); ++each) {
    const auto [name, character] = *each;
    if (character == '\r' || character == '\n' ||
        (character == ' ' && self.skips_initial_space && each != all)) {
      return raise(thread, ValueError, "bad {} value", name);
    }
    if (characters_of(self.terminator).find(character) != std::u32string::npos) {
      return raise(thread, ValueError, "bad {} or lineterminator value", name);
    }
    for (const auto* earlier = all; earlier != each; ++earlier) {
      if (character == earlier->second && character != kNoCharacter) {
        return raise(thread, ValueError, "bad {} or {} value", earlier->first, name);
      }
    }
  }
  return Ok;
}

Ref construct(Thread& thread, Value cls, Value given_base, Value delimiter, Value doublequote,
              Value escapechar, Value lineterminator, Value quotechar, Value quoting,
              Value skipinitialspace, Value strict) {
  const Ref base = given_base.is_str() ? KR_TRY(find_dialect(thread, given_base)) : Ref(given_base);
  const auto setting = [&](Value given, Value name) -> Ref {
    return given.is_absent() && !base.is_absent() ? find_attribute(thread, base, name) : Ref(given);
  };
  const auto truth = [&](Value given, Value name, bool fallback) -> Result<bool> {
    return is_true(thread, KR_TRY(setting(given, name)).or_else(Value::from_bool(fallback)));
  };

  RefTo<Dialect> self = KR_TRY(create<Dialect>(thread, cls));
  const Ref quote = KR_TRY(setting(quotechar, "quotechar"_name));
  KR_TRY(read_character(thread, "delimiter", KR_TRY(setting(delimiter, "delimiter"_name)), false,
                        self->delimiter));
  KR_TRY(read_character(thread, "escapechar", KR_TRY(setting(escapechar, "escapechar"_name)), true,
                        self->escape));
  KR_TRY(read_character(thread, "quotechar", quote, true, self->quote));
  self->doubles_quotes = KR_TRY(truth(doublequote, "doublequote"_name, true));
  self->skips_initial_space = KR_TRY(truth(skipinitialspace, "skipinitialspace"_name, false));
  self->is_strict = KR_TRY(truth(strict, "strict"_name, false));
  self->terminator = KR_TRY(setting(lineterminator, "lineterminator"_name)).or_else("\r\n"_name);
  if (!self->terminator.is_str()) {
    return raise(thread, TypeError, "\"lineterminator\" must be a string, not {!t}",
                 self->terminator);
  }

  const Ref style = KR_TRY(setting(quoting, "quoting"_name));
  if (!style.is_absent() && !style.is_exact_int()) {
    return raise(thread, TypeError, "\"quoting\" must be an integer");
  }
  self->quoting = quote.is_none() ? kNever : kMinimal;
  self->quoting = style.is_absent() ? self->quoting : KR_TRY(to_int64(thread, style));
  if (self->quoting < kMinimal || self->quoting > kNotNull) {
    return raise(thread, TypeError, "bad \"quoting\" value");
  }
  if (self->quote == kNoCharacter && self->quoting != kNever) {
    return raise(thread, TypeError, "quotechar must be set if quoting enabled");
  }
  KR_TRY(check_characters(thread, *self));
  return self;
}

template <char32_t Dialect::*kCharacter>
Ref get_character(Thread& thread, Dialect& self) {
  return self.*kCharacter == kNoCharacter ? Ref(None) : str_from(thread, self.*kCharacter);
}

Status register_dialect(Thread& thread, Value name, Value base, Arguments settings) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "dialect name must be a string");
  }
  return dict_set(thread, registry, name, KR_TRY(dialect_from(thread, base, settings)));
}

Status unregister_dialect(Thread& thread, Value name) {
  KR_TRY(find_dialect(thread, name));
  return set_item(thread, registry, name, Absent);
}

Result<int64_t> exchange_limit(Thread& thread, Value limit) {
  if (!limit.is_absent() && !limit.is_exact_int()) {
    return raise(thread, TypeError, "limit must be an integer");
  }
  return limit.is_absent() ? field_limit
                           : std::exchange(field_limit, KR_TRY(to_int64(thread, limit)));
}

void define_dialect(const ModuleBuilder& module) {
  const TypeBuilder type =
      module.type<Dialect>("_csv.Dialect", "How a CSV file is laid out.", KR_TYPE_SUBCLASSABLE);
  type.constructor(
      "__new__(cls, /, dialect=None, delimiter=',', doublequote=True, escapechar=None, "
      "lineterminator='\\r\\n', quotechar='\"', quoting=0, skipinitialspace=False, strict=False)",
      named<construct>);
  type.property("delimiter", nullptr, named<get_character<&Dialect::delimiter>>);
  type.property("escapechar", nullptr, named<get_character<&Dialect::escape>>);
  type.property("quotechar", nullptr, named<get_character<&Dialect::quote>>);
  type.property("lineterminator", nullptr, [](Dialect& self) { return self.terminator; });
  type.property("quoting", nullptr, [](Dialect& self) { return self.quoting; });
  type.property("doublequote", nullptr, [](Dialect& self) { return self.doubles_quotes; });
  type.property("skipinitialspace", nullptr,
                [](Dialect& self) { return self.skips_initial_space; });
  type.property("strict", nullptr, [](Dialect& self) { return self.is_strict; });
}

}  // namespace

RefTo<Dialect> dialect_from(Thread& thread, Value base, Arguments settings) {
  std::vector<Value> values(base.is_absent() ? 0 : 1, base);
  const size_t named = settings.keywords ? tuple_items(settings.keywords).size() : 0;
  values.insert(values.end(), settings.end(), settings.end() + named);
  return RefTo<Dialect>(call(thread, native_type<Dialect>,
                             {values.data(), values.size() - named, settings.keywords}));
}

std::u32string characters_of(Value str) {
  const KrCharacters view = str_characters(str);
  const auto widen = [&](const auto* first) { return std::u32string(first, first + view.length); };
  if (view.width == 1) {
    return widen(static_cast<const uint8_t*>(view.data));
  }
  return view.width == 2 ? widen(static_cast<const uint16_t*>(view.data))
                         : widen(static_cast<const uint32_t*>(view.data));
}

}  // namespace krait::csv

KRAIT_MODULE(_csv, module) {
  using namespace krait;
  using namespace krait::csv;
  registry = make_dict(module.thread()).leak();
  define_exception_class(module, error_class, "_csv.Error", "A row cannot be read or written.",
                         {builtin_exception(Exception)});
  module.attribute("_dialects", registry);
  int64_t style = kMinimal;
  for (const char* name : {"QUOTE_MINIMAL", "QUOTE_ALL", "QUOTE_NONNUMERIC", "QUOTE_NONE",
                           "QUOTE_STRINGS", "QUOTE_NOTNULL"}) {
    module.attribute(name, style++);
  }
  define_dialect(module);
  define_reader(module);
  define_writer(module);
  module.function("register_dialect(name, dialect='excel', /, **fmtparams)",
                  "Give a dialect a name.", named<register_dialect>);
  module.function("unregister_dialect(name)", "Forget a dialect's name.",
                  named<unregister_dialect>);
  module.function("get_dialect(name)", "Return the dialect of that name.", named<find_dialect>);
  module.function("list_dialects()", "Return the names of the dialects.", [](Thread& thread) {
    return call(thread, builtin_type(KR_KIND_LIST), {registry});
  });
  module.function("field_size_limit(new_limit=<unrepresentable>)",
                  "Return the most characters that a field may have, and set a new limit.",
                  named<exchange_limit>);
}
