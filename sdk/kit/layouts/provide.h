// Turns C++ functions into the entries of a service table.
#pragma once

#include <krait/services.h>

#include <new>

namespace krait::detail {

template <auto Function>
struct Exported;

template <class R, class... Parameters, R (*Function)(Parameters...)>
struct Exported<Function> {
  static typename Abi<R>::Type entry(typename Abi<Parameters>::Type... arguments) noexcept {
    if constexpr (std::is_void_v<R>) {
      Function(Abi<Parameters>::in(arguments)...);
    } else if constexpr ((std::is_same_v<Parameters, Thread&> || ...) &&
                         std::is_convertible_v<Error, R>) {
      try {
        return Abi<R>::out(Function(Abi<Parameters>::in(arguments)...));
      } catch (const std::bad_alloc&) {
        raise_no_memory(first_of(arguments...));
        return {};
      }
    } else {
      return Abi<R>::out(Function(Abi<Parameters>::in(arguments)...));
    }
  }

  static Thread& first_of(KrThread* thread, auto... /*rest*/) { return *thread; }
};

}  // namespace krait::detail

// Define KR_FUNCTION as this, and include a .def file inside the table's braces.
#define KR_TABLE_ENTRY(result, name, parameters, arguments) \
  krait::detail::Exported<static_cast<result(*) parameters>(&name)>::entry,
