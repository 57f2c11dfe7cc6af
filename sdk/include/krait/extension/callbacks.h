// Calls from C++ into Python, on any thread: through a std::function, or an overridden method.
#pragma once

#include <krait/extension/any.h>

namespace krait::detail {

// An argument of such a call. A reference or a pointer to a bound class is lent for the call. If
// Python keeps it, it then becomes a copy; or, if there can be none, raises ReferenceError.
class Loan {
 public:
  template <class Given>
  Loan(Thread& thread, Given&& given) {
    using Plain = std::remove_cvref_t<Given>;
    if constexpr (PointerToBound<Plain>) {
      given != nullptr ? lend(thread, *given) : void(value_ = None);
    } else if constexpr (BoundClass<Plain> && std::is_lvalue_reference_v<Given>) {
      constexpr bool kIsConst = std::is_const_v<std::remove_reference_t<Given>>;
      if constexpr (kIsConst && Copyable<Plain> && !std::is_polymorphic_v<Plain>) {
        value_ = make_value(thread, given);
      } else {
        lend(thread, given);
      }
    } else {
      value_ = make_value(thread, std::forward<Given>(given));
    }
  }
  Loan(const Loan&) = delete;

  ~Loan() {
    if (end_ != nullptr && value_.object()->reference_count > 1) {
      end_(value_.as<Instance>());
    }
  }

  Value value() const { return value_; }

 private:
  template <class Access>
  void lend(Thread& thread, Access& object) {
    using T = std::remove_const_t<Access>;
    const Located located = locate<T>(object);
    if (const Instance* known = find_lasting(located, std::is_const_v<Access>)) {
      value_ = *known;
      return;
    }
    value_ = wrap(thread, located, std::is_const_v<Access>);
    value_.as<Instance>().tie().is_temporary = true;
    end_ = end<T>;
  }

  template <class T>
  static void end(Instance& self) noexcept {
    self.set_state(Instance::kExpired);
    if constexpr (Copyable<T>) {
      const T& object = *static_cast<const T*>(self.located.object);
      // Its parts would still refer into the original.
      if (self.pins != 0 || self.located.record != &record_of<T> || typeid(object) != typeid(T)) {
        return;
      }
      try {
        self.set_state(Instance::kEmpty);
        self.ties->is_temporary = false;
        self.is_const = false;
        construct<T>(self, [&]() -> T { return object; });
      } catch (...) {
        self.set_state(Instance::kExpired);
      }
    }
  }

  Ref value_;
  void (*end_)(Instance& self) = nullptr;
};

template <class R>
R result_of_callback(Thread& thread, Value callable, const auto&... loans) {
  [[maybe_unused]] const Any result = or_throw(thread, call(thread, callable, {loans.value()...}));
  if constexpr (!std::is_void_v<R>) {
    try {
      return result.to<R>();
    } catch (const CastError& error) {
      const Any name = or_throw(thread, find_attribute(thread, callable, "__qualname__"_name));
      error.throw_about(thread,
                        "the result of " + (name.is_str() ? name.str() + "()" : "the callable"));
    }
  }
}

// The caller has the GIL.
template <class R, class... Given>
R call_python(Value callable, Given&&... arguments) {
  Thread& thread = *current_thread();
  return result_of_callback<R>(thread, callable, Loan(thread, std::forward<Given>(arguments))...);
}

// What a std::function holds of a Python callable. Any thread may copy, call and destroy it.
template <class Signature>
struct Callback;

template <class R, class... Parameters>
struct Callback<R(Parameters...)> {
  R operator()(Parameters... arguments) const {
    const WithGil gil;
    const Ref own = callable->value();  // the call may destroy this very function
    return call_python<R>(own, std::forward<Parameters>(arguments)...);
  }

  std::shared_ptr<const Held> callable;
};

}  // namespace krait::detail
