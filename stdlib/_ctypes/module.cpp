// The module `_ctypes`: shared libraries, and the C functions that `ctypes` builds its own from.
#include <dlfcn.h>
#include <link.h>

#include <ctime>
#include <cwchar>

#include "ctypes.h"

namespace krait::ctypes {
namespace {

Result<uint64_t> open_library(Thread& thread, Value name, std::optional<int64_t> mode) {
  Ref path;
  if (!name.is_none()) {
    path =
        KR_TRY(call_method(thread, "fsencode"_name, {KR_TRY(import_module(thread, "os")), name}));
  }
  const Buffer bytes = path ? KR_TRY(Buffer::of(thread, path)) : Buffer();
  const int flags = static_cast<int>(mode.value_or(RTLD_LOCAL)) | RTLD_NOW;
  if (void* handle = dlopen(path ? std::string(bytes.bytes()).c_str() : nullptr, flags)) {
    return reinterpret_cast<uintptr_t>(handle);
  }
  return raise(thread, OSError, "{}", dlerror());
}

// ---- Functions that `ctypes` calls as it would any C function, while it holds the GIL ----

template <class Body>
KrValue as_native(Body body) noexcept {
  Thread& thread = *calling_thread();
  try {
    return body(thread).leak();
  } catch (const std::exception&) {
    return Ref(no_memory(thread)).leak();
  }
}

KrValue string_at(const char* memory, int size) {
  return as_native([&](Thread& thread) -> Ref {
    if (size < -1) {
      return raise(thread, SystemError, "the size must not be negative");
    }
    return make_bytes(thread, {memory, size == -1 ? std::strlen(memory) : size});
  });
}

KrValue wide_string_at(const char* memory, int size) {
  return as_native([&](Thread& thread) {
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

void define_libraries(const ModuleBuilder& module) {
  module.attribute("RTLD_LOCAL", RTLD_LOCAL);
  module.attribute("RTLD_GLOBAL", RTLD_GLOBAL);
  module.function("dlopen(name, flag=RTLD_LOCAL, /)",
                  "Load a shared library, and return its handle.", named<open_library>);
  module.function("dlclose(handle, /)", "Give up a library's handle.",
                  [](Thread& thread, int64_t handle) -> Status {
                    return dlclose(reinterpret_cast<void*>(handle)) == 0
                               ? Ok
                               : raise(thread, OSError, "{}", dlerror());
                  });
  module.function(
      "dlsym(handle, name, /)", "Return the address of a symbol.",
      [](Thread& thread, Value handle, Value name) -> Result<uint64_t> {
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
                    std::vector<Ref> names;
                    for (const char* path : paths) {
                      names.push_back(KR_TRY(make_str(thread, path)));
                    }
                    return make_list(thread, names);
                  });
}

}  // namespace

void* find_symbol(Thread& thread, Value handle, Value name, KrBuiltinException failure) {
  Result<uint64_t> library = to_bits(thread, handle);
  if (library.ok() && !name.is_str() && !name.is_bytes()) {
    raise(thread, TypeError, "function name must be string, bytes object or integer");
  }
  if (is_raising(thread)) {
    return nullptr;
  }
  Result<std::string_view> text = name.is_str() ? str_text(thread, name) : bytes_data(name);
  void* symbol =
      text.ok() ? dlsym(reinterpret_cast<void*>(library.value()), text.value().data()) : nullptr;
  if (symbol == nullptr && text.ok()) {
    const char* reason = dlerror();
    reason != nullptr ? raise(thread, failure, "{}", reason)
                      : raise(thread, failure, "{} '{}' not found",
                              failure == ValueError ? "symbol" : "function", text.value());
  }
  return symbol;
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
  define_libraries(module);
}
