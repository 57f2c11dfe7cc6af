// The module `_locale`: the C library's locales and message catalogs.
#include <krait/exception_class.h>
#include <krait/locale_text.h>
#include <krait/system.h>
#include <langinfo.h>
#include <libintl.h>

#include <clocale>
#include <cwchar>
#include <string>

namespace krait {
namespace {

Value locale_error;

constexpr IntegerConstant kInformationItems[] = {
    KR_NAMED(DAY_1),      KR_NAMED(DAY_2),     KR_NAMED(DAY_3),       KR_NAMED(DAY_4),
    KR_NAMED(DAY_5),      KR_NAMED(DAY_6),     KR_NAMED(DAY_7),       KR_NAMED(ABDAY_1),
    KR_NAMED(ABDAY_2),    KR_NAMED(ABDAY_3),   KR_NAMED(ABDAY_4),     KR_NAMED(ABDAY_5),
    KR_NAMED(ABDAY_6),    KR_NAMED(ABDAY_7),   KR_NAMED(MON_1),       KR_NAMED(MON_2),
    KR_NAMED(MON_3),      KR_NAMED(MON_4),     KR_NAMED(MON_5),       KR_NAMED(MON_6),
    KR_NAMED(MON_7),      KR_NAMED(MON_8),     KR_NAMED(MON_9),       KR_NAMED(MON_10),
    KR_NAMED(MON_11),     KR_NAMED(MON_12),    KR_NAMED(ABMON_1),     KR_NAMED(ABMON_2),
    KR_NAMED(ABMON_3),    KR_NAMED(ABMON_4),   KR_NAMED(ABMON_5),     KR_NAMED(ABMON_6),
    KR_NAMED(ABMON_7),    KR_NAMED(ABMON_8),   KR_NAMED(ABMON_9),     KR_NAMED(ABMON_10),
    KR_NAMED(ABMON_11),   KR_NAMED(ABMON_12),  KR_NAMED(RADIXCHAR),   KR_NAMED(THOUSEP),
    KR_NAMED(CRNCYSTR),   KR_NAMED(D_T_FMT),   KR_NAMED(D_FMT),       KR_NAMED(T_FMT),
    KR_NAMED(AM_STR),     KR_NAMED(PM_STR),    KR_NAMED(CODESET),     KR_NAMED(T_FMT_AMPM),
    KR_NAMED(ERA),        KR_NAMED(ERA_D_FMT), KR_NAMED(ERA_D_T_FMT), KR_NAMED(ERA_T_FMT),
    KR_NAMED(ALT_DIGITS), KR_NAMED(YESEXPR),   KR_NAMED(NOEXPR),      KR_NAMED(_DATE_FMT)};

Result<const char*> c_text(Thread& thread, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    return raise(thread, ValueError, "embedded null character");
  }
  return text.data();
}

// A str as a C string, or null for None.
Result<const char*> optional_text(Thread& thread, Value value) {
  if (value.is_absent_or_none()) {
    return static_cast<const char*>(nullptr);
  }
  if (!value.is_str()) {
    return raise(thread, TypeError, "argument must be str or None, not {!t}", value);
  }
  return c_text(thread, KR_TRY(str_text(thread, value)));
}

Ref set_locale(Thread& thread, int category, Value name) {
  const char* wanted = KR_TRY(optional_text(thread, name));
  const char* result = std::setlocale(category, wanted);
  return result ? decode_system_text(thread, result)
                : raise(thread, locale_error,
                        wanted ? "unsupported locale setting" : "locale query failed");
}

// The sizes of the groups of digits, with the mark that ends them.
Ref group_sizes(Thread& thread, std::string_view sizes) {
  std::vector<Value> list;
  for (size_t i = 0; !sizes.empty() && i <= sizes.size(); ++i) {
    const char size = i < sizes.size() ? sizes[i] : '\0';
    list.push_back(Value::from_small_int(size));
    if (size == CHAR_MAX) {
      break;
    }
  }
  return make_list(thread, list);
}

Ref conventions(Thread& thread) {
  const lconv all = *std::localeconv();
  Ref result = KR_TRY(make_dict(thread));
  const auto put = [&](const char* name, Value value) -> Status {
    return dict_set(thread, result, KR_TRY(make_str(thread, name)), KR_TRY(value));
  };
#define FIELD(name) std::pair(#name, all.name)
  for (const auto& [name, text] :
       {FIELD(int_curr_symbol), FIELD(currency_symbol), FIELD(mon_decimal_point),
        FIELD(mon_thousands_sep), FIELD(positive_sign), FIELD(negative_sign)}) {
    KR_TRY(put(name, decode_locale_text(thread, text, LC_MONETARY)));
  }
  for (const auto& [name, number] :
       {FIELD(int_frac_digits), FIELD(frac_digits), FIELD(p_cs_precedes), FIELD(p_sep_by_space),
        FIELD(n_cs_precedes), FIELD(n_sep_by_space), FIELD(p_sign_posn), FIELD(n_sign_posn)}) {
    KR_TRY(put(name, Value::from_small_int(number)));
  }
  for (const auto& [name, text] : {FIELD(decimal_point), FIELD(thousands_sep)}) {
    KR_TRY(put(name, decode_locale_text(thread, text, LC_NUMERIC)));
  }
  for (const auto& [name, sizes] : {FIELD(mon_grouping), FIELD(grouping)}) {
    KR_TRY(put(name, group_sizes(thread, sizes)));
  }
#undef FIELD
  return result;
}

Ref information(Thread& thread, int item) {
  if (std::ranges::count(kInformationItems, item, &IntegerConstant::value) == 0) {
    return raise(thread, ValueError, "unsupported langinfo constant");
  }
  const char* part = nl_langinfo(item);
  std::string text = part;
  // These two are runs of C strings.
  const size_t count = item == ALT_DIGITS ? 100
                       : item == ERA      ? static_cast<uint32_t>(reinterpret_cast<uintptr_t>(
                                           nl_langinfo(_NL_TIME_ERA_NUM_ENTRIES)))
                                          : 1;
  for (size_t i = 1; i < count && *part != '\0'; ++i) {
    part += std::strlen(part) + 1;
    text.append(*part != '\0' ? ";" : "").append(part);
  }
  return decode_locale_text(thread, text, _NL_ITEM_CATEGORY(item));
}

Result<std::wstring> to_wide(Thread& thread, Value text) {
  if (!text.is_str()) {
    return raise(thread, TypeError, "argument must be str, not {!t}", text);
  }
  std::wstring wide = str_to_wide(text);
  if (wide.find(L'\0') != std::wstring::npos) {
    return raise(thread, ValueError, "embedded null character");
  }
  return wide;
}

Ref collation_key(Thread& thread, Value text) {
  const std::wstring wide = KR_TRY(to_wide(thread, text));
  std::wstring key(std::wcsxfrm(nullptr, wide.c_str(), 0), L'\0');
  std::wcsxfrm(key.data(), wide.c_str(), key.size() + 1);
  if (std::ranges::any_of(key, [](uint32_t unit) { return unit > 0x10ffff; })) {
    return raise(thread, ValueError, "the collation key is not in the range of characters");
  }
  return str_from_wide(thread, key);
}

Ref catalog_text(Thread& thread, const char* text) {
  return text ? decode_locale_text(thread, text) : Ref(None);
}

Ref translate(Thread& thread, Value domain, std::string_view message, std::optional<int> category) {
  return catalog_text(
      thread, dcgettext(KR_TRY(optional_text(thread, domain)), KR_TRY(c_text(thread, message)),
                        category.value_or(LC_MESSAGES)));
}

void define_catalog_functions(const ModuleBuilder& module) {
  module.function("gettext(msg, /)", "Translate a message.",
                  [](Thread& thread, std::string_view message) {
                    return translate(thread, None, message, {});
                  });
  module.function("dgettext(domain, msg, /)", "Translate a message of a domain.", named<translate>);
  module.function("dcgettext(domain, msg, category, /)",
                  "Translate a message of a domain and a category.", named<translate>);
  module.function("textdomain(domain, /)", "Set the domain, unless None, and return it.",
                  [](Thread& thread, Value domain) -> Ref {
                    return catalog_text(thread, textdomain(KR_TRY(optional_text(thread, domain))));
                  });
  module.function("bindtextdomain(domain, dir, /)", "Say where a domain's catalogs are.",
                  [](Thread& thread, std::string_view domain, Value folder) -> Ref {
                    if (domain.empty()) {
                      return raise(thread, ValueError, "domain must be a non-empty string");
                    }
                    const SystemText path =
                        folder.is_none() ? SystemText() : KR_TRY(SystemText::of(thread, folder));
                    return catalog_text(thread,
                                        bindtextdomain(KR_TRY(c_text(thread, domain)), path.text));
                  });
  module.function("bind_textdomain_codeset(domain, codeset)",
                  "Set the encoding of a domain's messages.",
                  [](Thread& thread, std::string_view domain, Value encoding) -> Ref {
                    return catalog_text(
                        thread, bind_textdomain_codeset(KR_TRY(c_text(thread, domain)),
                                                        KR_TRY(optional_text(thread, encoding))));
                  });
}

}  // namespace
}  // namespace krait

KRAIT_MODULE(_locale, module) {
  using namespace krait;
  module.attribute("__doc__", "The C library's locales.");
  define_exception_class(module, locale_error, "locale.Error", "There is no such locale.",
                         {builtin_exception(Exception)});
  module.function("setlocale(category, locale=None, /)",
                  "Set a category's locale, unless None, and return it.", named<set_locale>);
  module.function("localeconv()", "How numbers and money are written.", named<conventions>);
  module.function("nl_langinfo(key, /)", "One fact about the locale.", named<information>);
  module.function("getencoding()", "The locale's encoding.", [] { return nl_langinfo(CODESET); });
  module.function("strxfrm(string, /)", "A key that sorts as the locale does.",
                  named<collation_key>);
  module.function("strcoll(os1, os2, /)", "Compare two strs as the locale does.",
                  [](Thread& thread, Value left, Value right) -> Result<int> {
                    return std::wcscoll(KR_TRY(to_wide(thread, left)).c_str(),
                                        KR_TRY(to_wide(thread, right)).c_str());
                  });
  define_catalog_functions(module);
  define_constants(
      module, {KR_NAMED(LC_CTYPE), KR_NAMED(LC_TIME), KR_NAMED(LC_COLLATE), KR_NAMED(LC_MONETARY),
               KR_NAMED(LC_MESSAGES), KR_NAMED(LC_NUMERIC), KR_NAMED(LC_ALL), KR_NAMED(CHAR_MAX)});
  for (const IntegerConstant& item : kInformationItems) {
    module.attribute(item.name, item.value);
  }
}
