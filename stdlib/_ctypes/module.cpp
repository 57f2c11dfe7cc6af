// The module `_ctypes`: shared libraries, and the C functions that `ctypes` builds its own from.
#include <dlfcn.h>
#include <link.h>

#include <ctime>
#include <cwchar>

#include "c_api.h"

namespace krait::ctypes {
namespace {

Error raise_loader_error(Thread& thread, KrBuiltinException type, const char* reason) {
  return raise_with(thread, type, KR_TRY(decode_locale_text(thread, reason)));
}

Result<uint64_t> open_library(Thread& thread, Value name, std::optional<int> mode) {
  const SystemText path = name.is_none() ? SystemText() : KR_TRY(SystemText::of(thread, name));
  KR_TRY(audit(thread, {"ctypes.dlopen"_name, name}));
  const int flags = mode.value_or(RTLD_LOCAL) | RTLD_NOW;
  const auto open = [&] { return dlopen(path.text, flags); };
  void* handle = without_gil(thread, open);
  if (handle != nullptr) {
    return reinterpret_cast<uintptr_t>(handle);
  }
  const std::string reason = dlerror();
  if (!is_c_api_symbol(reason.substr(reason.rfind(' ') + 1))) {  // "undefined symbol: NAME"
    return raise_loader_error(thread, OSError, reason.c_str());
  }
  KR_TRY(load_c_api(thread));
  handle = without_gil(thread, open);
  return handle != nullptr ? Result<uint64_t>(reinterpret_cast<uintptr_t>(handle))
                           : raise_loader_error(thread, OSError, dlerror());
}

Result<void*> find_symbol(Thread& thread, Value handle, Value name, KrBuiltinException failure) {
  void* library = reinterpret_cast<void*>(KR_TRY(to_bits(thread, handle)));
  if (!name.is_str() && !name.is_bytes()) {
    return raise(thread, TypeError, "function name must be string, bytes object or integer");
  }
  const SystemText symbol = KR_TRY(SystemText::of(thread, name));
  if (is_c_api_symbol(symbol.text)) {
    KR_TRY(load_c_api(thread));
  }
  if (void* address = dlsym(library, symbol.text)) {
    return address;
  }
  const char* reason = dlerror();
  return reason != nullptr ? raise_loader_error(thread, failure, reason)
                           : raise(thread, failure, "{} '{}' not found",
                                   failure == AttributeError ? "function" : "symbol", symbol.text);
}

// ---- Functions that `ctypes` calls as it would any C function, while it holds the GIL ----

template <class Body>
KrValue as_native(Body body) noexcept {
  Thread& thread = *current_thread();
  try {
    return body(thread).leak();
  } catch (const std::exception&) {
    return Ref(no_memory(thread)).leak();
  }
}

Status audit_read(Thread& thread, Value event, const char* memory, int size) {
  return audit(thread, {event, KR_TRY(make_address(thread, memory)), Value::from_small_int(size)});
}

KrValue string_at(const char* memory, int size) {
  return as_native([&](Thread& thread) -> Ref {
    KR_TRY(audit_read(thread, "ctypes.string_at"_name, memory, size));
    if (size < -1) {
      return raise(thread, SystemError, "the size must not be negative");
    }
    return make_bytes(thread, {memory, size == -1 ? std::strlen(memory) : size});
  });
}

KrValue wide_string_at(const char* memory, int size) {
  return as_native([&](Thread& thread) -> Ref {
    KR_TRY(audit_read(thread, "ctypes.wstring_at"_name, memory, size));
    if (size < -1) {
      return raise(thread, SystemError, "the size must not be negative");
    }
    return narrow(thread, memory,
                  size < 0 ? std::wcslen(reinterpret_cast<const wchar_t*>(memory)) : size);
  });
}

// Lends memory that belongs to nobody.
struct Window : Object {
  KrBuffer contents{};

  void lend_buffer(KrBuffer& buffer) { buffer = contents; }
  void return_buffer() {}
};

KrValue memory_view_at(char* memory, int64_t size, int is_read_only) {
  return as_native([&](Thread& thread) -> Ref {
    KR_TRY(audit(thread, {"ctypes.memoryview_at"_name, KR_TRY(make_address(thread, memory)),
                          KR_TRY(make_int(thread, size)), Value::from_small_int(is_read_only)}));
    if (size < 0) {
      return raise(thread, ValueError, "memoryview_at: size is negative (or overflowed): {}", size);
    }
    const RefTo<Window> window = KR_TRY(create<Window>(thread));
    window->contents = {Value(), memory, static_cast<size_t>(size), 1, "B", is_read_only == 0};
    return memory_view_of(thread, window);
  });
}

KrValue cast(char* address, KrValue source, KrValue target) {
  return as_native([&](Thread& thread) -> Ref {
    const Value cls = target;
    const TypeInfo* info = find_info(cls);
    const bool is_pointer =
        info != nullptr && (info->kind == Kind::kPointer || info->kind == Kind::kFunction ||
                            simple_type(info->code) == &ffi_type_pointer);
    if (!is_pointer) {
      return raise(thread, TypeError, "cast() argument 2 must be a pointer type, not {}",
                   type_name(cls.is_type() ? cls : type_of(cls)));
    }
    RefTo<Data> result = KR_TRY(make_data(thread, cls));
    result->pointer() = address;
    KR_TRY(keep(thread, *result, result->memory, source));
    return result;
  });
}

void define_helpers(const ModuleBuilder& module) {
  define_native_type<Window>(module.thread(), "_ctypes.Window", nullptr);
  module.attribute("_memmove_addr", reinterpret_cast<uintptr_t>(&::memmove));
  module.attribute("_memset_addr", reinterpret_cast<uintptr_t>(&::memset));
  module.attribute("_string_at_addr", reinterpret_cast<uintptr_t>(&string_at));
  module.attribute("_wstring_at_addr", reinterpret_cast<uintptr_t>(&wide_string_at));
  module.attribute("_memoryview_at_addr", reinterpret_cast<uintptr_t>(&memory_view_at));
  module.attribute("_cast_addr", reinterpret_cast<uintptr_t>(&cast));
}

// For a `py_object` that C holds.
void define_references(const ModuleBuilder& module) {
  module.function(
      "PyObj_FromPtr(address, /)", "Return the object that has this id.",
      [](Thread& thread, Value address) -> Ref {
        const uint64_t bits = KR_TRY(to_bits(thread, address));
        Ref object = KR_TRY(load_simple(thread, 'O', false, reinterpret_cast<const char*>(&bits)));
        KR_TRY(audit(thread, {"ctypes.PyObj_FromPtr"_name, object}));
        return object;
      });
  module.function("Py_INCREF(obj, /)", "Add a reference to an object, and return it.",
                  [](Value object) { return Ref(object).leak(); });
  module.function("Py_DECREF(obj, /)", "Drop a reference to an object, and return it.",
                  [](Value object) { return Ref::adopt(object); });
}

void define_libraries(const ModuleBuilder& module) {
  module.attribute("RTLD_LOCAL", RTLD_LOCAL);
  module.attribute("RTLD_GLOBAL", RTLD_GLOBAL);
  module.function("dlopen(name, flag=RTLD_LOCAL, /)",
                  "Load a shared library, and return its handle.", named<open_library>);
  module.function("dlclose(handle, /)", "Give up a library's handle.",
                  [](Thread& thread, int64_t handle) -> Status {
                    void* library = reinterpret_cast<void*>(handle);
                    return without_gil(thread, [=] { return dlclose(library); }) == 0
                               ? Ok
                               : raise_loader_error(thread, OSError, dlerror());
                  });
  module.function(
      "dlsym(handle, name, /)", "Return the address of a symbol.",
      [](Thread& thread, Value handle, Value name) -> Result<uint64_t> {
        KR_TRY(audit(thread, {"ctypes.dlsym/handle"_name, handle, name}));
        return reinterpret_cast<uintptr_t>(KR_TRY(find_symbol(thread, handle, name, OSError)));
      });
  module.function("dllist()", "Return the paths of the loaded libraries.",
                  [](Thread& thread) -> Ref {
                    std::vector<const char*> paths;
                    dl_iterate_phdr(
                        [](dl_phdr_info* library, size_t /*size*/, void* found) {
                          static_cast<decltype(paths)*>(found)->push_back(library->dlpi_name);
                          return 0;
                        },
                        &paths);
                    RefVector names;
                    for (const char* path : paths) {
                      names.push_back(KR_TRY(make_str(thread, path)));
                    }
                    return make_list(thread, names);
                  });
}

}  // namespace

Result<void*> find_in_library(Thread& thread, Value library, Value name,
                              KrBuiltinException failure) {
  KR_TRY(audit(thread, {"ctypes.dlsym"_name, library, name}));
  return find_symbol(thread, KR_TRY(get_attribute(thread, library, "_handle"_name)), name, failure);
}

}  // namespace krait::ctypes

KRAIT_MODULE(_ctypes, module) {
  using namespace krait::ctypes;
  module.attribute("__doc__", "C types and foreign functions: the native part of `ctypes`.");
  module.attribute("__version__", "1.1.0");
  module.attribute("SIZEOF_TIME_T", sizeof(time_t));
  define_data(module);
  define_classes(module);
  define_aggregates(module);
  define_arguments(module);
  define_functions(module);
  define_helpers(module);
  define_references(module);
  define_libraries(module);
}
