#include "api/api.h"

#include <krait/utf8.h>

namespace krait::cpython {
namespace {

Value first_builtins;

}  // namespace

Error raise_null_argument(Thread& thread) {
  if (c_thread(thread).current_exception != nullptr) {
    return pass_error_to_krait(thread);
  }
  return raise(thread, SystemError, "null argument to internal routine");
}

PyObject* detail::deliver_owned(Thread& thread, Value result) {
  PyObject* const object = result ? to_c(thread, result) : nullptr;
  if (object == nullptr) [[unlikely]] {
    pass_error_to_c(thread);
  } else if (result.is_heap() && result.object()->reference_count == 1) {
    hand_over(*result.object(), object);  // as releasing it would, by a longer way
    return object;
  }
  kr_release(result);
  return object;
}

Failure fail_bad_call() {
  return fail(SystemError, "bad argument to internal function");
}

Failure fail_null_argument() {
  return PyErr_Occurred() != nullptr ? Failure{}
                                     : fail(SystemError, "null argument to internal routine");
}

Failure fail_no_memory() {
  PyErr_NoMemory();
  return {};
}

PyObject* c_name(Value name) {
  PyObject* const twin = borrow_twin(running_thread(), name);
  if (twin == nullptr) {
    Py_FatalError("out of memory while passing a name to an extension");
  }
  return twin;
}

Ref call_builtin(Thread& thread, KrKind kind, Value name, Arguments arguments) {
  const Value method = find_in_type(builtin_type(kind).as<Type>(), name);
  assert(method);
  return call(thread, method, arguments);
}

Ref import_attribute(Thread& thread, std::string_view module, Value name) {
  return get_attribute(thread, KR_TRY(import_module(thread, module)), name);
}

Status remember_builtins(Thread& thread) {
  first_builtins = KR_TRY(make_dict(thread)).leak();
  return dict_update(thread, first_builtins, world().builtins.as<Module>().attributes);
}

Ref builtin_function(Thread& thread, Value name) {
  const Value found = find_name(first_builtins, name);
  return found ? Ref(found) : raise(thread, NameError, "name {!r} is not defined", name);
}

Ref attribute_name(Thread& thread, Value name) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "attribute name must be string, not '{!t}'", name);
  }
  return name.as<Str>().is_interned ? Ref(name) : intern_str(thread, name);
}

Ref decode_utf8(Thread& thread, std::string_view text) {
  if (ascii_prefix_length(text) == text.size()) [[likely]] {
    return str_from_characters(thread, {text.data(), text.size(), 1});
  }
  return decode_bytes(thread, text, "utf-8", "strict");
}

Ref intern_text(Thread& thread, const char* text) {
  if (text == nullptr) {
    return raise_null_argument(thread);
  }
  const std::string_view view = text;
  return ascii_prefix_length(view) == view.size()
             ? intern(thread, view)
             : intern_str(thread, KR_TRY(decode_utf8(thread, view)));
}

}  // namespace krait::cpython
