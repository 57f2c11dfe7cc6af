// Turns what a compiler stage reports into a Python exception.
#include <support/lines.h>

#include "host.h"

namespace krait {
namespace {

Value number_or_none(int64_t number) {
  return number < 0 ? None : Value::from_small_int(number);
}

// The stages count bytes from zero. A SyntaxError counts from one: characters if it comes from the
// parser, and otherwise bytes, as in CPython.
Value offset_in(const Host& host, int32_t line, int32_t column) {
  const std::string_view source = host.is_parsed ? "" : host.source.text;
  return column < 0 ? Value::from_small_int(0)
                    : number_or_none(characters_before(line_of(source, line), column) + 1);
}

// The offending line. The parser's complaints keep its end, and the tokenizer's, which have no
// extent, do not. The later stages quote only a file.
Ref quoted_line(const Host& host, KrSpan span) {
  const std::string_view source = host.source.text;
  std::string line;
  if (host.is_parsed) {
    line = reports.line_of_file(host.thread, host.source.filename, span.line);
    if (line.empty()) {
      return None;
    }
    // The file may be in another encoding, which the parser has already undone.
    line = (source.empty() ? line : std::string(line_of(source, span.line))) + '\n';
  } else {
    const std::string_view found = line_of(source, span.line);
    if (found.data() == nullptr) {
      return None;
    }
    const bool has_end = host.options.mode == KR_MODE_EXEC || found.end() != source.end();
    const bool has_extent =
        span.end_line > span.line ||
        (span.end_line == span.line && (span.end_column != span.column || span.column < 0));
    line.append(found).append(has_end && has_extent ? "\n" : "");
  }
  return decode_bytes(host.thread, line, "utf-8", "replace");
}

// What `traceback` needs to look for a misspelled keyword.
Status add_metadata(const Host& host, Value error) {
  Thread& thread = host.thread;
  const Ref source = KR_TRY(decode_bytes(thread, host.source.text, "utf-8", "replace"));
  const Ref metadata =
      KR_TRY(make_tuple(thread, {Value::from_small_int(host.last_block.line),
                                 Value::from_small_int(host.last_block.column), source}));
  return set_attribute(thread, error, "_metadata"_name, metadata);
}

Ref make_syntax_error(const Host& host, KrBuiltinException type, std::string_view message,
                      KrSpan span) {
  Thread& thread = host.thread;
  const Source& source = host.source;
  Value end_offset = span.end_line < 0 ? None : offset_in(host, span.end_line, span.end_column);
  if (type == IndentationError && span.end_line >= 0 && span.end_column < 0) {
    end_offset = Value::from_small_int(-1);
  }
  const Ref text = KR_TRY(quoted_line(host, span));
  const Ref details = KR_TRY(make_tuple(
      thread, {source.filename, number_or_none(span.line), offset_in(host, span.line, span.column),
               text, number_or_none(span.end_line), end_offset}));
  const Ref reason = KR_TRY(make_str(thread, message));
  Ref error = KR_TRY(call(thread, builtin_exception(type), {reason, details}));
  KR_TRY(host.is_parsed ? Ok : add_metadata(host, error));
  return error;
}

KrBuiltinException class_for(KrDiagnostic kind) {
  switch (kind) {
    case KR_INDENTATION_ERROR:
      return IndentationError;
    case KR_TAB_ERROR:
      return TabError;
    case KR_INCOMPLETE_INPUT:
      return _IncompleteInputError;
    case KR_TOO_DEEP:
      return RecursionError;
    case KR_OUT_OF_MEMORY:
      return MemoryError;
    case KR_INVALID_TREE:
      return ValueError;
    default:
      return SyntaxError;
  }
}

}  // namespace

void raise_diagnostic(const Host& host, KrDiagnostic kind, std::string_view message, KrSpan span) {
  Thread& thread = host.thread;
  const KrBuiltinException type = class_for(kind);
  if (span.line < 0 || !is_subtype(builtin_exception(type), builtin_exception(SyntaxError))) {
    raise(thread, type, "{}", message);
  } else if (const Ref error = make_syntax_error(host, type, message, span)) {
    raise_exception(thread, error);
  }
}

}  // namespace krait
