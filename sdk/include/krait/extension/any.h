// Using Python from C++. Everything here needs the GIL, and throws PythonError:
//
//   double root = krait::import("math").attribute("sqrt")(2).to<double>();
#pragma once

#include <krait/extension/containers.h>
#include <krait/extension/instances.h>

namespace krait {

// An owned reference to any Python value. It is null if it has not been given one, or if the
// collector has cleared it, and then acts as None.
class Any : public Ref {
 public:
  Any() = default;
  Any(Ref value) : Ref(std::move(value)) {}
  explicit Any(Value value) : Ref(value) {}

  template <class T>
  static Any from(T&& value) {
    return make_value(thread(), std::forward<T>(value));
  }

  // A reference or a view lasts as long as the value does.
  template <class T>
  T to() const {
    if constexpr (std::is_lvalue_reference_v<T>) {
      using Class = CastOf<T>;
      const auto found = Class::template from_python<std::remove_reference_t<T>>(thread(), get());
      if (!found) {
        detail::throw_wrong_type("be", Class::name(), get());
      }
      return *found;
    } else {
      return from_python<T>(thread(), get());
    }
  }

  template <class... Given>
  Any operator()(Given&&... arguments) const {
    const Ref callable = get();  // the call may drop this very reference
    return checked(
        call(thread(), callable, {Value(make_value(thread(), std::forward<Given>(arguments)))...}));
  }

  Any attribute(std::string_view name) const {
    return checked(get_attribute(thread(), get(), checked(intern(thread(), name))));
  }

  template <class T>
  void set_attribute(std::string_view name, T&& value) const {
    or_throw(thread(), krait::set_attribute(thread(), get(), checked(intern(thread(), name)),
                                            from(std::forward<T>(value))));
  }

  template <class Key>
  Any operator[](Key&& key) const {
    return checked(get_item(thread(), get(), from(std::forward<Key>(key))));
  }

  std::string str() const { return checked(str_of(thread(), get())).to<std::string>(); }
  std::string repr() const { return checked(repr_of(thread(), get())).to<std::string>(); }

 private:
  static Thread& thread() { return *current_thread(); }
  static Any checked(Ref result) { return or_throw(thread(), std::move(result)); }

  Value get() const { return *this ? Value(*this) : None; }
};

inline Any import(std::string_view name) {
  Thread& thread = *current_thread();
  return or_throw(thread, import_module(thread, name));
}

// Any callable. The collector cannot look into a std::function, so a class should keep an Any.
template <class R, class... Parameters>
struct Cast<std::function<R(Parameters...)>> {
  static std::string name() { return "callable"; }
  static std::optional<std::function<R(Parameters...)>> from_python(Thread& /*thread*/,
                                                                    Value value) {
    if (!is_callable(value)) {
      return std::nullopt;
    }
    return [callable = Any(value)](Parameters... arguments) -> R {
      [[maybe_unused]] const Any result = callable(std::forward<Parameters>(arguments)...);
      if constexpr (!std::is_void_v<R>) {
        return result.to<R>();
      }
    };
  }
};

// Lets other threads run until the end of the scope, in which no Python value may be touched.
class WithoutGil {
 public:
  WithoutGil() : thread_(*current_thread()) { release_gil(thread_); }
  WithoutGil(const WithoutGil&) = delete;
  ~WithoutGil() { acquire_gil(thread_); }

 private:
  Thread& thread_;
};

// Lets any thread use Python until the end of the scope, whether or not it has the GIL already.
class WithGil {
 public:
  WithGil() : thread_(adopt_thread()) {
    if (thread_ == nullptr) {
      throw std::bad_alloc();
    }
  }
  WithGil(const WithGil&) = delete;
  ~WithGil() { disown_thread(*thread_); }

 private:
  Thread* thread_;
};

}  // namespace krait
