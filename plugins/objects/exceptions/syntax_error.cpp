// SyntaxError, which says where in the source the mistake is.
#include "containers/common.h"
#include "exceptions/classes.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

// In the order of the tuple that is the constructor's second argument.
enum Detail { kFilename, kLine, kOffset, kText, kEndLine, kEndOffset, kMetadata, kDetailCount };

constexpr const char* kDetailNames[kDetailCount] = {"filename",   "lineno",     "offset",   "text",
                                                    "end_lineno", "end_offset", "_metadata"};

Field message_field;
Field detail_fields[kDetailCount];

Status store_details(Thread& thread, ExceptionObject& self, Items details) {
  const bool is_short = details.size() <= kText;
  if (is_short || details.size() > kDetailCount) {
    return raise(thread, TypeError, "function takes at {} {} arguments ({} given)",
                 is_short ? "least" : "most", is_short ? kText + 1 : int{kDetailCount},
                 details.size());
  }
  for (size_t i = 0; i < kDetailCount; ++i) {
    detail_fields[i].set(self, i < details.size() ? details[i] : Absent);
  }
  if (details.size() == kEndOffset) {
    return raise(thread, TypeError, "end_offset must be provided when end_lineno is provided");
  }
  return Ok;
}

Status initialize(Thread& thread, ExceptionObject& self, Arguments arguments) {
  KR_TRY(initialize_exception(thread, self, arguments));
  if (!arguments.empty()) {
    message_field.set(self, arguments[0]);
  }
  if (arguments.size() != 2) {
    return Ok;
  }
  const Ref details = KR_TRY(to_tuple(thread, arguments[1]));
  return store_details(thread, self, tuple_items(details));
}

Ref base_name(Thread& thread, Value path) {
  const std::string_view text = KR_TRY(str_text(thread, path));
  return make_str(thread, text.substr(text.rfind('/') + 1));
}

Ref describe(Thread& thread, ExceptionObject& self) {
  const Ref message = message_field.get_or_none(self);
  const Ref path = detail_fields[kFilename].get(self);
  const Ref line = detail_fields[kLine].get(self);
  if (!path.is_str()) {
    return line.is_exact_int() ? format(thread, "{} (line {})", message, line)
                               : str_of(thread, message);
  }
  const Ref file = KR_TRY(base_name(thread, path));
  return line.is_exact_int() ? format(thread, "{} ({}, line {})", message, file, line)
                             : format(thread, "{} ({})", message, file);
}

}  // namespace

void define_syntax_error(const TypeBuilder& type) {
  message_field.define(type, "msg");
  for (size_t i = 0; i < kDetailCount; ++i) {
    detail_fields[i].define(type, kDetailNames[i]);
  }
  Field().define(type, "print_file_and_line");
  type.special("__init__(self, /, *args, **kwargs)", named<initialize>);
  type.special("__str__(self, /)", named<describe>);
}

}  // namespace krait
