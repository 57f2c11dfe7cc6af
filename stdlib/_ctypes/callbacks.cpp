// Letting C call Python, on any thread.
#include <cstdio>

#include "calls.h"

namespace krait::ctypes {
namespace {

struct Callback : Object {
  Callback() = default;
  Callback(const Callback&) = delete;
  ~Callback() {
    if (closure != nullptr) {
      ffi_closure_free(closure);
    }
  }

  ffi_closure* closure = nullptr;
  Signature signature;
  Ref function;
  Prototype prototype;
  bool uses_errno = false;

  void traverse(Visitor& visit) {
    visit(function, prototype.argument_types, prototype.result_type);
  }
};

// What the pointers that callbacks have returned lead to. Nobody can tell when C is done with
// those.
auto& returned_texts = *new RefVector;

Ref receive_arguments(Thread& thread, const Callback& self, void** values) {
  const Items types = tuple_items(self.prototype.argument_types);
  const std::vector<Signature::Piece>& pieces = self.signature.pieces();
  RefVector arguments;
  size_t next = 0;
  for (size_t i = 0; i < types.size(); ++i) {
    char words[16]{};
    const char* memory = words;
    for (; next < pieces.size() && pieces[next].argument == i; ++next) {
      if (pieces[next].size == 0) {
        memory = static_cast<char*>(values[next]);
      } else {
        std::memcpy(words + pieces[next].offset, values[next], pieces[next].size);
      }
    }
    arguments.push_back(KR_TRY(copy_out(thread, types[i], memory)));
  }
  return make_tuple(thread, Items(arguments));
}

Status give_result(Thread& thread, Value type, Value value, char* result) {
  const TypeInfo& info = *find_info(type);
  const Ref needed = KR_TRY(store_simple(thread, info.code, info.is_swapped, result, value));
  if (info.code == 'O') {
    kr_retain(value);
  } else if (std::strchr("bhi", info.code) != nullptr) {  // libffi wants a whole word
    KR_TRY(store_simple(thread, 'q', false, result,
                        KR_TRY(load_simple(thread, info.code, false, result))));
  } else if (!needed.is_none()) {
    returned_texts.push_back(needed);
    return warn(thread, builtin_exception(RuntimeWarning),
                "memory leak in callback function."_name);
  }
  return Ok;
}

void report(Thread& thread, const Callback& self, const char* activity) {
  Ref exception = take_exception(thread);
  const Ref context = format(thread, "Exception ignored while {} ctypes callback function {!r}",
                             activity, self.function);
  restore_exception(thread, std::move(exception));
  report_unraisable(thread, context ? Value(context) : "Exception ignored"_name);
}

void answer(Thread& thread, RefTo<Callback> self, char* result, void** values) {
  const char* activity = "calling";
  try {
    const Ref arguments = receive_arguments(thread, *self, values);
    const Ref value = arguments ? call(thread, self->function, tuple_items(arguments)) : Ref();
    if (value && !self->prototype.result_type.is_none()) {
      activity = "converting result of";
      (void)give_result(thread, self->prototype.result_type, value, result);
    }
  } catch (...) {  // it must not unwind through C
    raise_cpp_exception(thread);
  }
  if (is_raising(thread)) {
    report(thread, *self, activity);
  }
}

void enter_callback(ffi_cif* interface, void* result, void** values, void* data) noexcept {
  int number = errno;
  if (interface->rtype != &ffi_type_void) {
    std::memset(result, 0, std::max(interface->rtype->size, sizeof(ffi_arg)));
  }
  Thread* thread = adopt_thread();
  if (thread == nullptr) {
    std::fputs("ctypes: a callback was skipped, for lack of memory\n", stderr);
    return;
  }
  Callback& self = *static_cast<Callback*>(data);
  const bool uses_errno = self.uses_errno;  // the function may free its own callback
  if (uses_errno) {
    std::swap(number, saved_errno);
  }
  answer(*thread, self, static_cast<char*>(result), values);
  if (uses_errno) {
    std::swap(number, saved_errno);
  }
  disown_thread(*thread);
  errno = number;
}

}  // namespace

Status make_callback(Thread& thread, Data& self, Value function) {
  const RefTo<Callback> callback = KR_TRY(create<Callback>(thread));
  const Prototype& prototype = callback->prototype = self.info().prototype;
  callback->function = function;
  callback->uses_errno = (self.info().flags & kUsesErrno) != 0;
  if (!prototype.argument_types) {
    return raise(thread, TypeError, "cannot construct instance of this class: no argtypes");
  }
  if (!prototype.result_type.is_none() && code_of(prototype.result_type) == 0) {
    return raise(thread, TypeError, "invalid result type for callback function");
  }
  std::vector<ffi_type*> types;
  for (const Value type : tuple_items(prototype.argument_types)) {
    TypeInfo& info = *KR_TRY(require_info(thread, type, "cannot build parameter"));
    types.push_back(KR_TRY(passing_type(thread, info)));
  }
  ffi_type* returned = KR_TRY(returning_type(thread, prototype.result_type));
  KR_TRY(callback->signature.prepare(thread, returned, types, types.size()));
  void* entry = nullptr;
  callback->closure = static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &entry));
  if (callback->closure == nullptr) {
    return no_memory(thread);
  }
  if (ffi_prep_closure_loc(callback->closure, callback->signature.interface(), enter_callback,
                           &*callback, entry) != FFI_OK) {
    return raise(thread, RuntimeError, "libffi cannot make this callback");
  }
  self.pointer() = static_cast<char*>(entry);
  return keep(thread, self, self.memory, callback);
}

void define_callbacks(Thread& thread) {
  define_native_type<Callback>(thread, "_ctypes.CThunkObject", nullptr);
}

}  // namespace krait::ctypes
