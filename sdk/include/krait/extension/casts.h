// How C++ types cross to and from Python. To add one, specialize Cast:
//
//   template <>
//   struct krait::Cast<Colour> {
//     static std::string name() { return "str"; }                   // for messages
//     static std::optional<Colour> from_python(Thread&, Value);     // nothing for a wrong type
//     static Ref to_python(Thread&, Colour);                        // never null
//   };
//
// Any other failure throws CastError or PythonError. These two are optional:
//
//     static std::string annotation(Flow);    // for stubs; by default, "typing.Any"
//     static int cost(Thread&, Value);        // for choosing an overload: see Cost
#pragma once

#include <krait/extension/errors.h>

#include <limits>
#include <optional>

namespace krait {

namespace detail {

// What a type gets unless Cast is specialized for it. The general case is in objects.h.
template <class T>
struct DefaultCast;

}  // namespace detail

template <class T>
struct Cast : detail::DefaultCast<T> {};

// C++ claims that a class with a container of std::unique_ptr can be copied, and then fails to
// compile the copy. Specialize this as false for such a class.
template <class T>
inline constexpr bool kCanBeCopied = std::is_copy_constructible_v<T>;

enum class Flow { kFromPython, kToPython };

// How well a value suits a type. Finding it out must use nothing up, as converting an iterator
// does.
enum Cost : int { kExactFit = 0, kConversion = 1, kAnyValue = 64, kNoFit = 1 << 20 };

template <class T>
using CastOf = Cast<std::decay_t<T>>;

namespace detail {

[[gnu::cold]] inline CastError wrong_type(const char* verb, const std::string& expected,
                                          Value actual) {
  const char* name = actual.is_none() ? "None" : type_name(type_of(actual));
  return {TypeError, std::string("must ") + verb + " " + expected + ", not " + name};
}

inline bool has_special(Thread& thread, Value value, Value name) {
  return !or_throw(thread, find_special_method(thread, value, name)).is_absent();
}

template <class T>
int cost_by_trying(Thread& thread, Value value, int cost) {
  try {
    return Cast<T>::from_python(thread, value) ? cost : kNoFit;
  } catch (const CastError&) {
    return kNoFit;
  }
}

template <class T>
int cost_of(Thread& thread, Value value) {
  if constexpr (requires { CastOf<T>::cost(thread, value); }) {
    return CastOf<T>::cost(thread, value);
  } else {
    return cost_by_trying<std::decay_t<T>>(thread, value, kConversion);
  }
}

template <class T>
std::string annotation_of(Flow flow) {
  if constexpr (std::is_void_v<T>) {
    return "None";
  } else if constexpr (requires { CastOf<T>::annotation(flow); }) {
    return CastOf<T>::annotation(flow);
  } else {
    return "typing.Any";
  }
}

// "int, str" or "int | str".
inline std::string join(std::initializer_list<std::string> parts, const char* separator) {
  std::string text;
  for (const std::string& part : parts) {
    text += (text.empty() ? "" : separator) + part;
  }
  return text;
}

// An item of a container that is being converted. One that cannot be copied is moved out of an
// rvalue.
template <class Container, class Item>
decltype(auto) item_to_pass(Item& item) {
  if constexpr (std::is_lvalue_reference_v<Container> || kCanBeCopied<std::remove_const_t<Item>>) {
    return std::as_const(item);
  } else {
    return std::move(item);
  }
}

template <class T>
inline constexpr bool kIsUniquePointer = false;
template <class T, class Deleter>
inline constexpr bool kIsUniquePointer<std::unique_ptr<T, Deleter>> = true;

template <class T>
constexpr void check_nested_parameter() {
  static_assert(!kIsUniquePointer<T>,
                "a std::unique_ptr must be a parameter of its own, or its object would be lost "
                "when another argument is refused");
}

}  // namespace detail

// Throws for a wrong type. For a bound class, the result refers into `value`.
template <class T>
KR_ALWAYS_INLINE auto from_python(Thread& thread, Value value, const char* verb = "be") {
  auto result = CastOf<T>::from_python(thread, value);
  if (!result) [[unlikely]] {
    throw detail::wrong_type(verb, CastOf<T>::name(), value);
  }
  return *std::move(result);
}

template <class T>
KR_ALWAYS_INLINE Ref make_value(Thread& thread, T&& value) {
  return CastOf<T>::to_python(thread, std::forward<T>(value));
}

namespace detail {

// How a container's items are converted, unless its `to_python` is given another way.
struct MakeItem {
  template <class T>
  KR_ALWAYS_INLINE Ref operator()(Thread& thread, T&& item) const {
    return make_value(thread, std::forward<T>(item));
  }
};

}  // namespace detail

// Anything, as it is. A Value is borrowed for the call.
template <class T>
requires std::derived_from<T, Value>
struct Cast<T> {
  static std::string name() { return "object"; }
  static std::string annotation(Flow flow) {
    if constexpr (requires { T::annotation(flow); }) {
      return T::annotation(flow);
    }
    return "typing.Any";
  }
  static int cost(Thread& /*thread*/, Value /*value*/) { return kAnyValue; }
  static std::optional<T> from_python(Thread& /*thread*/, Value value) { return T(value); }
  // A null one stands for a pending exception, or else for None.
  static Ref to_python(Thread& thread, Ref value) {
    return value || is_raising(thread) ? or_throw(thread, std::move(value)) : Ref(None);
  }
};

template <>
struct Cast<bool> {
  static std::string name() { return "bool"; }
  static std::string annotation(Flow /*flow*/) { return name(); }
  static int cost(Thread& /*thread*/, Value value) { return value.is_bool() ? kExactFit : kNoFit; }
  static std::optional<bool> from_python(Thread& /*thread*/, Value value) {
    return value.is_bool() ? std::optional(value == True) : std::nullopt;
  }
  static Ref to_python(Thread& /*thread*/, bool truth) { return Value::from_bool(truth); }
};

template <class T>
requires std::integral<T>
struct Cast<T> {
  using Limits = std::numeric_limits<T>;

  static std::string name() { return "int"; }
  static std::string annotation(Flow /*flow*/) { return name(); }
  static int cost(Thread& thread, Value value) {
    return detail::cost_by_trying<T>(thread, value, value.is_exact_int() ? kExactFit : kConversion);
  }

  KR_ALWAYS_INLINE static std::optional<T> from_python(Thread& thread, Value value) {
    const int64_t number = value.small_int();
    if (value.is_small_int() && static_cast<int64_t>(static_cast<T>(number)) == number &&
        (Limits::is_signed || number >= 0)) [[likely]] {
      return static_cast<T>(number);
    }
    return from_any_value(thread, value);
  }

  KR_ALWAYS_INLINE static Ref to_python(Thread& thread, T number) {
    return or_throw(thread, Limits::is_signed ? make_int(thread, static_cast<int64_t>(number))
                                              : make_unsigned(thread, number));
  }

 private:
  [[gnu::noinline]] static std::optional<T> from_any_value(Thread& thread, Value value) {
    if (!value.is_int() && !detail::has_special(thread, value, "__index__"_name)) {
      return std::nullopt;
    }
    const Ref integer = or_throw(thread, to_index(thread, value));
    uint64_t scratch = 0;
    const KrLimbs limbs = int_limbs(integer, &scratch);
    const uint64_t magnitude = limbs.count == 0 ? 0 : limbs.data[0];
    const uint64_t most = limbs.negative ? -static_cast<uint64_t>(Limits::min()) : Limits::max();
    if (limbs.count > 1 || magnitude > most) {
      throw CastError(OverflowError, "must be between " + std::to_string(Limits::min()) + " and " +
                                         std::to_string(Limits::max()));
    }
    return static_cast<T>(limbs.negative ? -magnitude : magnitude);
  }
};

template <class T>
requires std::floating_point<T>
struct Cast<T> {
  static std::string name() { return "float"; }
  static std::string annotation(Flow /*flow*/) { return name(); }
  // What is an integer, as a bool is, would sooner be an int.
  static int cost(Thread& thread, Value value) {
    if (value.is_float()) {
      return sizeof(T) < sizeof(double) ? kConversion : kExactFit;
    }
    return detail::cost_by_trying<T>(thread, value, 2 * kConversion);
  }

  KR_ALWAYS_INLINE static std::optional<T> from_python(Thread& thread, Value value) {
    if (value.is_immediate_float()) [[likely]] {
      return static_cast<T>(value.immediate_float());
    }
    return from_any_value(thread, value);
  }

  KR_ALWAYS_INLINE static Ref to_python(Thread& thread, T number) {
    return or_throw(thread, make_float(thread, static_cast<double>(number)));
  }

 private:
  [[gnu::noinline]] static std::optional<T> from_any_value(Thread& thread, Value value) {
    if (!value.is_int() && !detail::has_special(thread, value, "__float__"_name) &&
        !detail::has_special(thread, value, "__index__"_name)) {
      return std::nullopt;
    }
    return static_cast<T>(or_throw(thread, to_double(thread, value)));
  }
};

// As UTF-8. A view lasts as long as the str.
template <class T>
requires std::same_as<T, std::string> || std::same_as<T, std::string_view>
struct Cast<T> {
  static std::string name() { return "str"; }
  static std::string annotation(Flow /*flow*/) { return name(); }
  static int cost(Thread& /*thread*/, Value value) { return value.is_str() ? kExactFit : kNoFit; }
  static std::optional<T> from_python(Thread& thread, Value value) {
    return value.is_str() ? std::optional(T(or_throw(thread, str_text(thread, value))))
                          : std::nullopt;
  }
  static Ref to_python(Thread& thread, std::string_view text) {
    return or_throw(thread, make_str(thread, text));
  }
};

template <>
struct Cast<const char*> {
  static std::string name() { return "str"; }
  static std::string annotation(Flow flow) {
    return flow == Flow::kToPython ? "str | None" : "str";
  }
  static int cost(Thread& /*thread*/, Value value) { return value.is_str() ? kExactFit : kNoFit; }
  static std::optional<const char*> from_python(Thread& thread, Value value) {
    const auto text = Cast<std::string_view>::from_python(thread, value);
    if (text && text->find('\0') != std::string_view::npos) {
      throw CastError(ValueError, "must not hold a null character");
    }
    return text ? std::optional(text->data()) : std::nullopt;
  }
  static Ref to_python(Thread& thread, const char* text) {
    return text != nullptr ? or_throw(thread, make_str(thread, text)) : Ref(None);
  }
};

// Any bytes-like object, without a copy.
template <>
struct Cast<Buffer> {
  static std::string name() { return "a bytes-like object"; }
  static std::string annotation(Flow /*flow*/) { return "collections.abc.Buffer"; }
  static std::optional<Buffer> from_python(Thread& thread, Value value) {
    Result<Buffer> buffer = Buffer::of(thread, value);
    if (catch_exception(thread, TypeError)) {
      return std::nullopt;
    }
    return or_throw(thread, std::move(buffer));
  }
};

// A string that is `bytes` to Python.
struct ByteString : std::string {};

template <>
struct Cast<ByteString> {
  static std::string name() { return Cast<Buffer>::name(); }
  static std::string annotation(Flow flow) {
    return flow == Flow::kToPython ? "bytes" : Cast<Buffer>::annotation(flow);
  }
  static int cost(Thread& thread, Value value) { return detail::cost_of<Buffer>(thread, value); }
  static std::optional<ByteString> from_python(Thread& thread, Value value) {
    const std::optional<Buffer> buffer = Cast<Buffer>::from_python(thread, value);
    return buffer ? std::optional(ByteString{std::string(buffer->bytes())}) : std::nullopt;
  }
  static Ref to_python(Thread& thread, const ByteString& bytes) {
    return or_throw(thread, make_bytes(thread, bytes));
  }
};

template <class T>
struct Cast<std::optional<T>> {
  static std::string name() { return Cast<T>::name() + " or None"; }
  static std::string annotation(Flow flow) { return detail::annotation_of<T>(flow) + " | None"; }
  static int cost(Thread& thread, Value value) {
    return value.is_none() ? kExactFit : detail::cost_of<T>(thread, value);
  }
  static std::optional<std::optional<T>> from_python(Thread& thread, Value value) {
    detail::check_nested_parameter<T>();
    std::optional<std::optional<T>> result;
    if (value.is_none()) {
      result.emplace();
    } else if (auto inner = Cast<T>::from_python(thread, value)) {
      result.emplace(*std::move(inner));
    }
    return result;
  }
  template <class Source = std::optional<T>, class Make = detail::MakeItem>
  static Ref to_python(Thread& thread, Source&& value, Make make = {}) {
    return value ? make(thread, detail::item_to_pass<Source>(*value)) : Ref(None);
  }
};

}  // namespace krait
