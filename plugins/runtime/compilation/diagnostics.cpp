// Turns what a compiler stage reports into a Python exception.
#include "compilation/host.h"
#include "reports/source_lines.h"

namespace krait {
namespace {

Value number_or_none(int64_t number) {
  return number < 0 ? None : Value::from_small_int(number);
}

// A SyntaxError counts characters from one, where the stages count bytes from zero.
Value offset_in(std::string_view source, int32_t line, int32_t column) {
  return column < 0 ? Value::from_small_int(0)
                    : number_or_none(characters_before(line_of(source, line), column) + 1);
}

Ref make_syntax_error(Thread& thread, KrBuiltinException type, const Source& source,
                      std::string_view message, KrSpan span) {
  Ref text = None;
  if (const std::string_view line = line_of(source.text, span.line); line.data() != nullptr) {
    text = KR_TRY(decode_bytes(thread, std::string(line) + '\n', "utf-8", "replace"));
  }
  const Ref details = KR_TRY(make_tuple(
      thread, {source.filename, number_or_none(span.line),
               offset_in(source.text, span.line, span.column), text, number_or_none(span.end_line),
               offset_in(source.text, span.end_line, span.end_column)}));
  const Ref reason = KR_TRY(make_str(thread, message));
  return call(thread, builtin_exception(type), {reason, details});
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

void raise_diagnostic(Thread& thread, const Source& source, KrDiagnostic kind,
                      std::string_view message, KrSpan span) {
  const KrBuiltinException type = class_for(kind);
  if (span.line < 0 || !is_subtype(builtin_exception(type), builtin_exception(SyntaxError))) {
    raise(thread, type, "{}", message);
  } else if (const Ref error = make_syntax_error(thread, type, source, message, span)) {
    raise_exception(thread, error);
  }
}

}  // namespace krait
