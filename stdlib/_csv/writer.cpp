// Rows in, lines out.
#include "dialect.h"

namespace krait::csv {
namespace {

struct Writer : Object {
  Ref write;
  Ref dialect;

  void traverse(Visitor& visit) { visit(write); }
};

Result<bool> is_number(Thread& thread, Value value) {
  for (const Value name :
       {"__float__"_name, "__index__"_name, "__int__"_name, "__complex__"_name}) {
    if (!KR_TRY(find_special_method(thread, value, name)).is_absent()) {
      return true;
    }
  }
  return false;
}

Result<bool> is_always_quoted(Thread& thread, const Dialect& dialect, Value field) {
  switch (dialect.quoting) {
    case kAll:
      return true;
    case kNonNumeric:
      return !KR_TRY(is_number(thread, field));
    case kStrings:
      return field.is_str();
    case kNotNull:
      return !field.is_none();
    default:
      return false;
  }
}

// An empty field that a reader would overlook must be quoted. `why` is for the error if it cannot
// be.
Status check_may_quote_empty(Thread& thread, const Dialect& dialect, Value field, const char* why) {
  const bool would_become_str =
      field.is_none() && (dialect.quoting == kStrings || dialect.quoting == kNotNull);
  return dialect.quoting == kNever || would_become_str ? raise(thread, error_class, "{}", why) : Ok;
}

Status append_field(Thread& thread, StrBuilder& line, const Dialect& dialect, Value field) {
  bool is_quoted = KR_TRY(is_always_quoted(thread, dialect, field));
  const std::u32string terminator = characters_of(dialect.terminator) + U"\r\n";
  StrBuilder text;
  const Ref str =
      field.is_none() ? Ref(""_name) : KR_TRY(field.is_str() ? Ref(field) : str_of(thread, field));
  for (const char32_t character : characters_of(str)) {
    if (character == dialect.delimiter || character == dialect.escape ||
        character == dialect.quote || terminator.find(character) != std::u32string::npos) {
      const bool is_escaped = dialect.quoting == kNever || character == dialect.escape ||
                              (character == dialect.quote && !dialect.doubles_quotes);
      if (is_escaped && dialect.escape == kNoCharacter) {
        return raise(thread, error_class, "need to escape, but no escapechar set");
      }
      if (is_escaped || character == dialect.quote) {
        text.append_character(is_escaped ? dialect.escape : dialect.quote);
      }
      is_quoted = is_quoted || !is_escaped;
    }
    text.append_character(character);
  }
  if (text.length() == 0 && dialect.delimiter == ' ' && dialect.skips_initial_space) {
    KR_TRY(check_may_quote_empty(
        thread, dialect, field,
        "empty field must be quoted if delimiter is a space and skipinitialspace is true"));
    is_quoted = true;
  }
  line.append_repeated(dialect.quote, is_quoted ? 1 : 0);
  line.append(KR_TRY(text.view(thread)));
  line.append_repeated(dialect.quote, is_quoted ? 1 : 0);
  return Ok;
}

Ref write_row(Thread& thread, Writer& self, Value row) {
  const Dialect& dialect = self.dialect.as<Dialect>();
  const Ref iterator = get_iterator(thread, row);
  if (catch_exception(thread, TypeError)) {
    return raise(thread, error_class, "iterable expected, not {!t}", row);
  }
  StrBuilder line;
  Ref last;
  KR_TRY(for_each(thread, KR_TRY(Value(iterator)), [&](Value field) -> Status {
    line.append_repeated(dialect.delimiter, std::exchange(last, field) ? 1 : 0);
    return append_field(thread, line, dialect, field);
  }));
  if (last && line.length() == 0) {
    KR_TRY(
        check_may_quote_empty(thread, dialect, last, "single empty field record must be quoted"));
    line.append_repeated(dialect.quote, 2);
  }
  line.append(dialect.terminator);
  const Ref text = KR_TRY(line.finish(thread));
  return call(thread, self.write ? Value(self.write) : None, {text});
}

Status write_rows(Thread& thread, Writer& self, Value rows) {
  return for_each(thread, rows, [&](Value row) {
    return Status(static_cast<bool>(write_row(thread, self, row)));
  });
}

Ref make_writer(Thread& thread, Value file, Value dialect, Arguments settings) {
  RefTo<Writer> self = KR_TRY(create<Writer>(thread));
  self->write = KR_TRY(find_attribute(thread, file, "write"_name));
  if (self->write.is_absent() || !is_callable(self->write)) {
    return raise(thread, TypeError, "argument 1 must have a \"write\" method");
  }
  self->dialect = KR_TRY(dialect_from(thread, dialect, settings));
  return self;
}

}  // namespace

void define_writer(const ModuleBuilder& module) {
  const TypeBuilder type =
      define_native_type<Writer>(module.thread(), "_csv.writer", "Writes rows to a file.");
  type.method("writerow(self, row, /)", "Write one row.", named<write_row>);
  type.method("writerows(self, rows, /)", "Write each row.", named<write_rows>);
  type.property("dialect", nullptr, [](Writer& self) { return self.dialect; });
  module.attribute("Writer", type.owner());
  module.function("writer(fileobj, dialect='excel', /, **fmtparams)",
                  "Return an object that writes rows to the file.", named<make_writer>);
}

}  // namespace krait::csv
