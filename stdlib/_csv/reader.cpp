// Lines in, rows out. A quoted field may span several lines.
#include "dialect.h"

namespace krait::csv {
namespace {

struct Reader : Object {
  Ref lines;
  Ref dialect;
  int64_t line_number = 0;

  void traverse(Visitor& visit) { visit(lines); }
};

bool is_line_break(char32_t character) {
  return character == '\n' || character == '\r';
}

// Builds one row. It takes each character of a line, and then the line's end.
class RowParser {
 public:
  RowParser(Thread& thread, const Dialect& dialect, Value row)
      : thread_(thread), dialect_(dialect), row_(row) {}

  bool is_complete() const { return state_ == kBeforeRow; }
  bool is_inside_field() const { return field_.length() != 0 || state_ == kQuoted; }

  Status take(char32_t character) {
    const bool is_quote = character == dialect_.quote && dialect_.quoting != kNever;
    switch (state_) {
      case kBeforeRow:
        state_ = is_line_break(character) ? kAfterRow : kBeforeField;
        return take(character);
      case kBeforeField:
        if (is_quote) {
          was_quoted_ = true;
          return go_to(kQuoted);
        }
        return character == ' ' && dialect_.skips_initial_space ? Ok : take_unquoted(character);
      case kPlain:
      case kAfterEscapedBreak:
        return take_unquoted(character);
      case kEscaped:
        return add(character, is_line_break(character) ? kAfterEscapedBreak : kPlain);
      case kQuoted:
        if (character == dialect_.escape) {
          return go_to(kEscapedInQuotes);
        }
        return is_quote ? go_to(dialect_.doubles_quotes ? kAfterQuote : kPlain)
                        : add(character, kQuoted);
      case kEscapedInQuotes:
        return add(character, kQuoted);
      case kAfterQuote:
        return is_quote ? add(character, kQuoted) : take_after_quotes(character);
      default:
        return is_line_break(character)
                   ? Ok
                   : raise(thread_, error_class,
                           "new-line character seen in unquoted field - do you need to open the "
                           "file with newline=''?");
    }
  }

  Status end_line() {
    switch (state_) {
      case kBeforeRow:
      case kAfterRow:
        return go_to(kBeforeRow);
      case kQuoted:
      case kAfterEscapedBreak:
        return Ok;
      case kEscaped:
        return add('\n', kPlain);
      case kEscapedInQuotes:
        return add('\n', kQuoted);
      default:
        return end_field(kBeforeRow);
    }
  }

  Status end_row() { return end_field(kBeforeRow); }

 private:
  enum State {
    kBeforeRow,
    kBeforeField,
    kPlain,
    kEscaped,
    kAfterEscapedBreak,
    kQuoted,
    kEscapedInQuotes,
    kAfterQuote,  // which either ends the field or is doubled
    kAfterRow
  };

  Status go_to(State next) {
    state_ = next;
    return Ok;
  }

  Status add(char32_t character, State next) {
    if (static_cast<int64_t>(field_.length()) >= field_limit) {
      return raise(thread_, error_class, "field larger than field limit ({})", field_limit);
    }
    field_.append_character(character);
    return go_to(next);
  }

  Status take_unquoted(char32_t character) {
    if (is_line_break(character)) {
      return end_field(kAfterRow);
    }
    if (character == dialect_.escape) {
      return go_to(kEscaped);
    }
    return character == dialect_.delimiter ? end_field(kBeforeField) : add(character, kPlain);
  }

  Status take_after_quotes(char32_t character) {
    if (character == dialect_.delimiter || is_line_break(character)) {
      return take_unquoted(character);
    }
    if (!dialect_.is_strict) {
      return add(character, kPlain);
    }
    return raise(thread_, error_class, "'{}' expected after '{}'",
                 KR_TRY(str_from(thread_, dialect_.delimiter)),
                 KR_TRY(str_from(thread_, dialect_.quote)));
  }

  Status end_field(State next) {
    const int64_t quoting = std::exchange(was_quoted_, false) ? kAll : dialect_.quoting;
    Ref value = KR_TRY(field_.finish(thread_));
    if (field_.length() == 0 && (quoting == kNotNull || quoting == kStrings)) {
      value = None;
    } else if (field_.length() != 0 && (quoting == kNonNumeric || quoting == kStrings)) {
      value = KR_TRY(call(thread_, builtin_type(KR_KIND_FLOAT), {value}));
    }
    field_.clear();
    state_ = next;
    return list_append(thread_, row_, value);
  }

  Thread& thread_;
  const Dialect& dialect_;
  Value row_;
  State state_ = kBeforeRow;
  StrBuilder field_;
  bool was_quoted_ = false;
};

Ref next_row(Thread& thread, Reader& self) {
  Ref row = KR_TRY(make_list(thread, {}));
  const Dialect& dialect = self.dialect.as<Dialect>();
  RowParser parser(thread, dialect, row);
  do {
    const Ref line = self.lines ? KR_TRY(next_item(thread, self.lines)) : Ref(Absent);
    if (line.is_absent() && !parser.is_inside_field()) {
      return Absent;
    }
    if (line.is_absent()) {
      KR_TRY(dialect.is_strict ? raise(thread, error_class, "unexpected end of data")
                               : parser.end_row());
      break;
    }
    if (!line.is_str()) {
      return raise(
          thread, error_class,
          "iterator should return strings, not {!t} (the file should be opened in text mode)",
          line);
    }
    ++self.line_number;
    for (const char32_t character : characters_of(line)) {
      KR_TRY(parser.take(character));
    }
    KR_TRY(parser.end_line());
  } while (!parser.is_complete());
  return row;
}

Ref make_reader(Thread& thread, Value lines, Value dialect, Arguments settings) {
  RefTo<Reader> self = KR_TRY(create<Reader>(thread));
  self->lines = KR_TRY(get_iterator(thread, lines));
  self->dialect = KR_TRY(dialect_from(thread, dialect, settings));
  return self;
}

}  // namespace

void define_reader(const ModuleBuilder& module) {
  const TypeBuilder type =
      define_native_type<Reader>(module.thread(), "_csv.reader", "An iterator over rows.");
  type.iterator(named<next_row>);
  type.property("dialect", nullptr, [](Reader& self) { return self.dialect; });
  type.property("line_num", nullptr, [](Reader& self) { return self.line_number; });
  module.attribute("Reader", type.owner());
  module.function("reader(iterable, dialect='excel', /, **fmtparams)",
                  "Return an iterator over the rows that the lines hold.", named<make_reader>);
}

}  // namespace krait::csv
