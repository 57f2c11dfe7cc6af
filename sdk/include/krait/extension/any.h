// Using Python from C++. Everything here needs the GIL, and throws PythonError:
//
//   double root = krait::import("math").attribute("sqrt")(2).to<double>();
#pragma once

#include <krait/extension/containers.h>
#include <krait/extension/objects.h>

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
        throw detail::wrong_type("be", Class::name(), get());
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

}  // namespace krait
