// The one way to pass an error up. A function that can fail returns a Ref, a Status or a Result,
// and KR_TRY unwraps that or returns early:
//
//   Ref iterator = KR_TRY(get_iterator(thread, iterable));
//   KR_TRY(list_append(thread, list, item));
//
// Python raises too often for C++ exceptions, which cost microseconds each.
#pragma once

#include <krait/value.h>

namespace krait {

class [[nodiscard]] Status {
 public:
  constexpr Status(Error /*unused*/) : ok_(false) {}
  constexpr explicit Status(bool ok) : ok_(ok) {}
  constexpr bool ok() const { return ok_; }

 private:
  bool ok_;
};

inline constexpr Status Ok{true};

template <class T>
class [[nodiscard]] Result {
 public:
  constexpr Result(Error /*unused*/) : value_(), ok_(false) {}
  constexpr Result(T value) : value_(std::move(value)), ok_(true) {}
  constexpr bool ok() const { return ok_; }
  constexpr T& value() { return value_; }

 private:
  T value_;
  bool ok_;
};

namespace detail {

KR_ALWAYS_INLINE bool failed(const Value& value) {
  return !value;
}
KR_ALWAYS_INLINE bool failed(Status status) {
  return !status.ok();
}
KR_ALWAYS_INLINE bool failed(const void* pointer) {
  return pointer == nullptr;
}
template <class T>
KR_ALWAYS_INLINE bool failed(const Result<T>& result) {
  return !result.ok();
}

KR_ALWAYS_INLINE void unwrap(Status& /*unused*/) {}
template <class T>
KR_ALWAYS_INLINE T&& unwrap(T& value) {
  return std::move(value);
}
template <class T>
KR_ALWAYS_INLINE T&& unwrap(Result<T>& result) {
  return std::move(result.value());
}

}  // namespace detail
}  // namespace krait

#define KR_TRY(...)                                           \
  ({                                                          \
    auto kr_tried = (__VA_ARGS__);                            \
    if (__builtin_expect(krait::detail::failed(kr_tried), 0)) \
      return krait::Error{};                                  \
    krait::detail::unwrap(kr_tried);                          \
  })
