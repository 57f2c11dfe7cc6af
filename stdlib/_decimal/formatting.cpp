// `format()` of a Decimal.
#include <string>

#include "objects.h"

namespace krait::decimal {
namespace {

// libmpdec's strings end at a zero, so a byte that UTF-8 never has stands for that as the fill.
constexpr char kZeroFill = '\xff';

// libmpdec does not know `#`, `_` or the grouping of a fraction. The library's own Decimal does.
Ref format_in_python(Thread& thread, Decimal& self, Value specification, Context& context) {
  const Ref library = KR_TRY(import_module(thread, "_pydecimal"));
  const Ref text = KR_TRY(scientific_text(thread, self.number, true));
  const Ref twin = KR_TRY(call_method(thread, "Decimal"_name, {library, text}));
  Ref result = call_method(thread, "__format__"_name, {twin, specification, context});
  if (catch_exception(thread, ValueError)) {
    return raise(thread, ValueError, "invalid format string");
  }
  return result;
}

// Points `field` to the text of an entry, if there is one. `storage` keeps that.
Status take_convention(Thread& thread, Value conventions, Value key, const char*& field,
                       std::string& storage) {
  const Ref value = KR_TRY(dict_get(thread, conventions, key));
  if (value.is_absent()) {
    return Ok;
  }
  if (!value.is_str()) {
    return raise(thread, TypeError, "the convention {!r} must be a str, not {!t}", key, value);
  }
  storage = KR_TRY(str_text(thread, value));
  field = storage.c_str();
  return Ok;
}

// The marks between digits, where libmpdec's own choice will not do.
class Conventions {
 public:
  // libmpdec has taken the locale's bytes, which need not be UTF-8.
  Status decode(Thread& thread, mpd_spec_t& layout) {
    if (is_ascii(layout.dot) && is_ascii(layout.sep)) {
      return Ok;
    }
    grouping_ = layout.grouping;  // the next `localeconv` may overwrite it
    layout.grouping = grouping_.c_str();
    const Ref locale = KR_TRY(import_module(thread, "_locale"));
    return take_marks(thread, KR_TRY(call_method(thread, "localeconv"_name, {locale})), layout);
  }

  // From a dict like that of `localeconv()`, but with the grouping as a str.
  Status take(Thread& thread, Value given, mpd_spec_t& layout) {
    if (!given.is_dict()) {
      return raise(thread, TypeError, "optional argument must be a dict");
    }
    KR_TRY(take_marks(thread, given, layout));
    KR_TRY(take_convention(thread, given, "grouping"_name, layout.grouping, grouping_));
    return mpd_validate_lconv(&layout) < 0 ? raise(thread, ValueError, "invalid override dict")
                                           : Ok;
  }

 private:
  static bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  }

  Status take_marks(Thread& thread, Value given, mpd_spec_t& layout) {
    KR_TRY(take_convention(thread, given, "decimal_point"_name, layout.dot, point_));
    return take_convention(thread, given, "thousands_sep"_name, layout.sep, separator_);
  }

  std::string point_;
  std::string separator_;
  std::string grouping_;
};

Ref format_decimal(Thread& thread, Decimal& self, Value specification, Value given_conventions) {
  if (!specification.is_str()) {
    return raise(thread, TypeError, "format arg must be str");
  }
  const RefTo<Context> context = KR_TRY(current_context(thread));
  std::string pattern(KR_TRY(str_text(thread, specification)));
  if (pattern.ends_with('N')) {
    KR_TRY(warn(thread, builtin_exception(DeprecationWarning),
                "Format specifier 'N' is deprecated"_name));
  }
  const bool is_zero_filled = pattern.starts_with('\0');
  if (is_zero_filled) {
    pattern[0] = '_';
  }

  mpd_spec_t layout;
  if (mpd_parse_fmt_str(&layout, pattern.c_str(), context->capitals) == 0) {
    return format_in_python(thread, self, specification, *context);
  }
  if (is_zero_filled) {
    layout.fill[0] = kZeroFill;
  }
  Conventions conventions;
  KR_TRY(given_conventions.is_absent() ? conventions.decode(thread, layout)
                                       : conventions.take(thread, given_conventions, layout));

  uint32_t status = 0;
  const LibraryText text(mpd_qformat_spec(&self.number, &layout, &context->settings, &status));
  if (text == nullptr) {
    KR_TRY(check_memory(thread, status));
    return raise(thread, ValueError, "format specification exceeds internal limits of _decimal");
  }
  const size_t length = std::strlen(text.get());
  if (is_zero_filled) {
    std::replace(text.get(), text.get() + length, kZeroFill, '\0');
  }
  return make_str(thread, {text.get(), length});
}

}  // namespace

void define_formatting(const TypeBuilder& type) {
  type.special("__format__(self, format_spec, override=<unrepresentable>, /)",
               named<format_decimal>);
}

}  // namespace krait::decimal
