// A C++ object inside a Python one. An argument refers to it in place; a result is copied or moved.
#pragma once

#include <krait/extension/casts.h>

#include <functional>
#include <typeinfo>

namespace krait {
namespace detail {

template <class T>
struct Instance : Object {
  static_assert(alignof(T) <= 16, "objects are aligned to 16 bytes");

  std::optional<T> value;     // empty until `__init__` has run
  uint32_t lent_buffers = 0;  // counted only if the memory could move

  void traverse(Visitor& visit) requires Traversable<T> {
    if (value) {
      value->traverse(visit);
    }
  }

  static Value type() {
    if (!native_type<Instance>) [[unlikely]] {
      throw PythonError(TypeError, std::string("the C++ type ") + typeid(T).name() +
                                       " has no Cast, and has not been bound with add_class");
    }
    return native_type<Instance>;
  }

  // `Access` is T or const T.
  template <class Access>
  Access& get() {
    if (!value) [[unlikely]] {
      throw CastError(TypeError, "has not been initialized: call its class's __init__");
    }
    if (!std::is_const_v<Access> && lent_buffers != 0) [[unlikely]] {
      throw CastError(BufferError, "cannot be changed while its buffer is in use");
    }
    return *value;
  }
};

template <class T>
concept BoundClass = requires {
  Cast<T>::kIsBoundClass;
};

}  // namespace detail

template <class T>
struct Cast {
  static_assert(std::is_class_v<T>, "this type needs a specialization of krait::Cast");
  static constexpr bool kIsBoundClass = true;
  using Instance = detail::Instance<T>;

  static std::string name() { return type_name(Instance::type()); }

  template <class Access = const T>
  static std::optional<std::reference_wrapper<Access>> from_python(Thread& /*thread*/,
                                                                   Value value) {
    if (!has_type(value, Instance::type())) {
      return std::nullopt;
    }
    return value.as<Instance>().template get<Access>();
  }

  template <class Source>
  static Ref to_python(Thread& thread, Source&& source) {
    Ref result = or_throw(thread, create<Instance>(thread, Instance::type()));
    result.as<Instance>().value.emplace(std::forward<Source>(source));
    return result;
  }
};

// For parameters alone. None is the null pointer.
template <class T>
requires std::is_class_v<T>
struct Cast<T*> {
  using Pointee = Cast<std::remove_const_t<T>>;

  static std::string name() { return Pointee::name() + " or None"; }
  static std::optional<T*> from_python(Thread& thread, Value value) {
    if (value.is_none()) {
      return nullptr;
    }
    const auto found = Pointee::template from_python<T>(thread, value);
    return found ? std::optional(&found->get()) : std::nullopt;
  }
};

}  // namespace krait
