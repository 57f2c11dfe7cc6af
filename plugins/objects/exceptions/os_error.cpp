// OSError, which picks its subclass by the error number.
#include <krait/locale_text.h>

#include <cerrno>

#include "containers/common.h"
#include "exceptions/classes.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

Field number_field;
Field message_field;
Field filename_field;
Field second_filename_field;
Field written_field;

constexpr std::pair<int, KrBuiltinException> kSubclasses[] = {
    {EAGAIN, BlockingIOError},
    {EALREADY, BlockingIOError},
    {EINPROGRESS, BlockingIOError},
    {EPIPE, BrokenPipeError},
    {ESHUTDOWN, BrokenPipeError},
    {ECHILD, ChildProcessError},
    {ECONNABORTED, ConnectionAbortedError},
    {ECONNREFUSED, ConnectionRefusedError},
    {ECONNRESET, ConnectionResetError},
    {EEXIST, FileExistsError},
    {ENOENT, FileNotFoundError},
    {EINTR, InterruptedError},
    {EISDIR, IsADirectoryError},
    {ENOTDIR, NotADirectoryError},
    {EACCES, PermissionError},
    {EPERM, PermissionError},
    {ESRCH, ProcessLookupError},
    {ETIMEDOUT, TimeoutError}};

Result<KrBuiltinException> subclass_for(Thread& thread, Value number) {
  const int64_t wanted = number.is_int() ? KR_TRY(to_clamped_int64(thread, number)) : 0;
  for (const auto& [candidate, subclass] : kSubclasses) {
    if (candidate == wanted) {
      return subclass;
    }
  }
  return OSError;
}

// The arguments are then (errno, strerror[, filename[, winerror[, filename2]]]).
bool has_details(Items arguments) {
  return arguments.size() >= 2 && arguments.size() <= 5;
}

Status set_written(Thread& thread, ExceptionObject& self, Value count) {
  if (count.is_absent() && !written_field.get(self)) {
    return raise(thread, AttributeError, "characters_written");
  }
  written_field.set(self, count.is_absent() ? Ref() : KR_TRY(to_index(thread, count)));
  return Ok;
}

Status store_arguments(Thread& thread, ExceptionObject& self, Arguments arguments) {
  KR_TRY(initialize_exception(thread, self, arguments));
  if (!has_details(arguments)) {
    return Ok;
  }
  number_field.set(self, arguments[0]);
  message_field.set(self, arguments[1]);
  if (arguments.size() == 2 || arguments[2].is_none()) {
    return Ok;
  }
  const bool is_number =
      has_special(arguments[2], Special::Index) || has_special(arguments[2], Special::Float);
  if (is_number && class_of(self) == builtin_exception(BlockingIOError)) {
    return set_written(thread, self, arguments[2]);
  }
  filename_field.set(self, arguments[2]);
  if (arguments.size() == 5 && !arguments[4].is_none()) {
    second_filename_field.set(self, arguments[4]);
  }
  self.arguments = KR_TRY(make_tuple(thread, arguments.first(2)));
  return Ok;
}

// `__new__` reads the arguments, except for a subclass that overrides `__init__` alone: that one
// may take any arguments, and passes OSError's on by itself.
bool is_filled_by_init(Type& type) {
  Type& base = exception_class(OSError);
  return overrides(type, base, "__init__"_name) && !overrides(type, base, "__new__"_name);
}

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  if (cls == builtin_exception(OSError) && has_details(arguments)) {
    cls = builtin_exception(KR_TRY(subclass_for(thread, arguments[0])));
  }
  RefTo<ExceptionObject> self = KR_TRY(allocate_exception(thread, cls, {}));
  if (!is_filled_by_init(cls.as<Type>())) {
    KR_TRY(store_arguments(thread, *self, arguments));
  }
  return self;
}

Ref describe(Thread& thread, ExceptionObject& self) {
  const Ref number = number_field.get(self);
  const Ref message = message_field.get(self);
  const Ref filename = filename_field.get(self);
  const Ref second_filename = second_filename_field.get(self);
  if (filename && second_filename) {
    return format(thread, "[Errno {}] {}: {!r} -> {!r}", or_none(number), or_none(message),
                  filename, second_filename);
  }
  if (filename) {
    return format(thread, "[Errno {}] {}: {!r}", or_none(number), or_none(message), filename);
  }
  return number && message ? format(thread, "[Errno {}] {}", number, message)
                           : describe_exception(thread, self);
}

// The filenames go back among the arguments.
Ref reduce(Thread& thread, ExceptionObject& self) {
  const RefTo<Tuple> stored = arguments_of(self);
  RefVector arguments(stored->items().begin(), stored->items().end());
  if (arguments.size() == 2 && filename_field.get(self)) {
    arguments.push_back(filename_field.get(self));
    if (second_filename_field.get(self)) {
      arguments.emplace_back(None);
      arguments.push_back(second_filename_field.get(self));
    }
  }
  const Ref state = KR_TRY(stored_attributes(thread, self));
  return make_reduction(thread, class_of(self), arguments, state.is_none() ? Ref() : state);
}

Ref make_os_error(Thread& thread, int number, Value filename) {
  if (number == EINTR) {
    KR_TRY(handle_interrupts(thread));
  }
  const Ref message =
      KR_TRY(decode_locale_text(thread, number == 0 ? "Error" : std::strerror(number)));
  const Value arguments[] = {Value::from_small_int(number), message, filename};
  return construct(thread, builtin_exception(OSError), Items(arguments, filename ? 3 : 2));
}

}  // namespace

void raise_from_errno(Thread& thread, int number, Value filename) {
  const Ref superseded = take_exception(thread);
  if (const Ref exception = make_os_error(thread, number, filename)) {
    raise_exception(thread, exception);
  }
}

void define_os_error(const TypeBuilder& type) {
  number_field.define(type, "errno");
  message_field.define(type, "strerror");
  filename_field.define(type, "filename");
  second_filename_field.define(type, "filename2");
  // The property replaces the field's own descriptor, which would read as None when unset.
  written_field.define(type, "characters_written");
  type.property(
      "characters_written", nullptr,
      [](Thread& thread, ExceptionObject& self) {
        const Ref count = written_field.get(self);
        return count ? count : raise(thread, AttributeError, "characters_written");
      },
      named<set_written>);

  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.special("__init__(self, /, *args, **kwargs)", [](Thread& thread, ExceptionObject& self,
                                                        Arguments arguments) {
    return is_filled_by_init(class_of(self)) ? store_arguments(thread, self, arguments) : Ok;
  });
  type.special("__str__(self, /)", named<describe>);
  type.special("__reduce__(self, /)", named<reduce>);
}

}  // namespace krait
