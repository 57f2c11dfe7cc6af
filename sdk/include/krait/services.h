// The functions of the services "objects", "execution" and "runtime", with C++ types. They are
// documented in abi/*.def.
//
// In most plugins each is an inline call through the table. The plugin that provides a service
// defines KRAIT_PROVIDES_OBJECTS or KRAIT_PROVIDES_RUNTIME, and writes the functions itself.
#pragma once

#include <krait/abi/services.h>
#include <krait/result.h>

#include <string_view>
#include <type_traits>

namespace krait {

// Filled in by the core: see `require_objects` and its siblings.
inline const KrObjectsService* objects_service = nullptr;
inline const KrExecutionService* execution_service = nullptr;
inline const KrRuntimeService* runtime_service = nullptr;

inline KrRequirement require_objects() {
  return {KR_OBJECTS_SERVICE, "objects", reinterpret_cast<const void**>(&objects_service)};
}
inline KrRequirement require_execution() {
  return {KR_EXECUTION_SERVICE, "objects", reinterpret_cast<const void**>(&execution_service)};
}
inline KrRequirement require_runtime() {
  return {KR_RUNTIME_SERVICE, "runtime", reinterpret_cast<const void**>(&runtime_service)};
}

namespace detail {

// How a C++ type crosses the ABI.
template <class T>
struct Abi {
  using Type = T;
  static T out(T value) { return value; }
  static T in(T value) { return value; }
};

template <>
struct Abi<void> {
  using Type = void;
};

template <>
struct Abi<Thread&> {
  using Type = KrThread*;
  static Type out(Thread& thread) { return &thread; }
  static Thread& in(Type thread) { return *thread; }
};

template <>
struct Abi<Value> {
  using Type = KrValue;
  static Type out(Value value) { return value; }
  static Value in(Type value) { return value; }
};

template <>
struct Abi<Ref> {
  using Type = KrValue;
  static Type out(Ref value) { return value.leak(); }
  static Ref in(Type value) { return Ref::adopt(value); }
};

template <>
struct Abi<Status> {
  using Type = bool;
  static Type out(Status status) { return status.ok(); }
  static Status in(Type ok) { return Status(ok); }
};

template <>
struct Abi<std::string_view> {
  using Type = KrText;
  static Type out(std::string_view text) { return {text.data(), text.size()}; }
  static std::string_view in(Type text) { return {text.data, text.size}; }
};

template <>
struct Abi<Items> {
  using Type = KrItems;
  static Type out(Items items) { return {items.data(), items.size()}; }
  static Items in(Type items) { return {items.values, items.count}; }
};

template <>
struct Abi<Arguments> {
  using Type = const KrArguments*;
  static_assert(sizeof(Arguments) == sizeof(KrArguments));
  static Type out(const Arguments& given) { return reinterpret_cast<Type>(&given); }
  static Arguments in(Type given) { return {given->values, given->count, given->keywords}; }
};

template <class T, class Struct>
struct ResultAbi {
  using Type = Struct;
  static Type out(Result<T> result) { return {Abi<T>::out(result.value()), result.ok()}; }
  static Result<T> in(Type result) {
    return result.ok ? Result<T>(Abi<T>::in(result.value)) : Error{};
  }
};

template <>
struct Abi<Result<bool>> : ResultAbi<bool, KrBoolResult> {};
template <>
struct Abi<Result<int64_t>> : ResultAbi<int64_t, KrIntResult> {};
template <>
struct Abi<Result<double>> : ResultAbi<double, KrFloatResult> {};
template <>
struct Abi<Result<std::string_view>> : ResultAbi<std::string_view, KrTextResult> {};

// Calls a table entry with the C++ signature.
template <class Signature>
struct Imported;

template <class R, class... Parameters>
struct Imported<R(Parameters...)> {
  typename Abi<R>::Type (*entry)(typename Abi<Parameters>::Type...);

  KR_ALWAYS_INLINE R operator()(Parameters... arguments) const {
    if constexpr (std::is_void_v<R>) {
      entry(Abi<Parameters>::out(arguments)...);
    } else {
      return Abi<R>::in(entry(Abi<Parameters>::out(arguments)...));
    }
  }
};

}  // namespace detail

#define KR_THREAD Thread&
#define KR_VALUE Value
#define KR_OWNED Ref
#define KR_STATUS Status
#define KR_BOOL_RESULT Result<bool>
#define KR_INT_RESULT Result<int64_t>
#define KR_FLOAT_RESULT Result<double>
#define KR_TEXT_RESULT Result<std::string_view>
#define KR_TEXT std::string_view
#define KR_ITEMS Items
#define KR_ARGUMENTS Arguments

#define KR_DECLARE(result, name, parameters, arguments) result name parameters;
#define KR_FORWARD(result, name, parameters, arguments)                   \
  inline result name parameters {                                         \
    return detail::Imported<result parameters>{KR_TABLE->name} arguments; \
  }

#ifdef KRAIT_PROVIDES_OBJECTS
#define KR_FUNCTION KR_DECLARE
#else
#define KR_FUNCTION KR_FORWARD
#endif
#define KR_TABLE objects_service
#include <krait/abi/objects.def>
#undef KR_TABLE
#define KR_TABLE execution_service
#include <krait/abi/execution.def>
#undef KR_TABLE
#undef KR_FUNCTION

#ifdef KRAIT_PROVIDES_RUNTIME
#define KR_FUNCTION KR_DECLARE
#else
#define KR_FUNCTION KR_FORWARD
#endif
#define KR_TABLE runtime_service
#include <krait/abi/runtime.def>
#undef KR_TABLE
#undef KR_FUNCTION

#undef KR_DECLARE
#undef KR_FORWARD

}  // namespace krait
