// Makes the built-in exception classes from the table in abi/exceptions.def.
#include "exceptions/classes.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

struct Row {
  const char* name;
  KrBuiltinException base;
  const char* doc;
};

constexpr Row kRows[] = {
#define KR_EXCEPTION(name, base, doc) {#name, base, doc},
#include <krait/abi/exceptions.def>
#undef KR_EXCEPTION
};

constexpr std::pair<KrBuiltinException, void (*)(const TypeBuilder&)> kMemberDefinitions[] = {
    {BaseException, define_base_exception},
    {BaseExceptionGroup, define_exception_group},
    {SystemExit, define_system_exit},
    {StopIteration, define_stop_iteration},
    {KeyError, define_key_error},
    {NameError, define_name_error},
    {AttributeError, define_attribute_error},
    {ImportError, define_import_error},
    {OSError, define_os_error},
    {SyntaxError, define_syntax_error},
    {UnicodeEncodeError, define_unicode_encode_error},
    {UnicodeDecodeError, define_unicode_decode_error},
    {UnicodeTranslateError, define_unicode_translate_error}};

Type* classes[std::size(kRows)];

Status define_class(Thread& thread, size_t number) {
  const Row& row = kRows[number];
  if (number == BaseException) {
    define_type<ExceptionObject>(thread, row.name, row.doc, KR_TYPE_SUBCLASSABLE);
    classes[number] = &builtin<ExceptionObject>();
  } else {
    classes[number] = KR_TRY(define_subtype(thread, row.name, row.doc, *classes[row.base]));
  }
  const TypeBuilder type(thread, *classes[number]);
  publish(type);
  for (const auto& [which, define_members] : kMemberDefinitions) {
    if (which == number) {
      define_members(type);
    }
  }
  return Status(!is_raising(thread));
}

// ExceptionGroup is the one built-in class with two bases. Exception adds no member or field, so
// only the tuple of bases has to know.
Status add_second_base(Thread& thread) {
  Type& group = *classes[ExceptionGroup];
  Type& first = *classes[BaseExceptionGroup];
  Type& second = *classes[Exception];
  group.bases = KR_TRY(make_tuple(thread, {first, second}));
  return Ok;
}

}  // namespace

Value builtin_exception(KrBuiltinException which) {
  return *classes[which];
}

KR_AT_BOOT(thread) {
  for (size_t number = 0; number < std::size(kRows); ++number) {
    if (!define_class(thread, number).ok()) {
      return;
    }
  }
  if (add_second_base(thread).ok()) {
    builtins_module(thread).attribute("EnvironmentError", builtin_exception(OSError));
    builtins_module(thread).attribute("IOError", builtin_exception(OSError));
    reserve_memory_error(thread);
  }
}

}  // namespace krait
