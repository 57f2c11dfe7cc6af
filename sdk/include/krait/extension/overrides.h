// Virtual methods that Python classes override. Derive a class that passes each call on, and name
// it in `add_class<Shape, PythonShape>`:
//
//   struct PythonShape : krait::Overrider<Shape> {
//     using Overrider::Overrider;
//     double area() const override { return KRAIT_OVERRIDE_PURE(area); }
//     void scale(double factor) override { KRAIT_OVERRIDE(scale, factor); }
//   };
#pragma once

#include <krait/extension/callbacks.h>

namespace krait {
namespace detail {

// When Python calls a bound method on an object with overrides, as `super().area()` does, it wants
// C++'s. So while that binding runs, the first virtual call of that name does not go to Python.
class DirectCall {
 public:
  DirectCall(const OverriderLink* object, std::string_view name)
      : object_(object),
        name_(name),
        outer_(object != nullptr ? std::exchange(latest(), this) : nullptr) {}
  DirectCall(const DirectCall&) = delete;
  ~DirectCall() {
    if (object_ != nullptr) {
      latest() = outer_;
    }
  }

  static bool claim(const OverriderLink* object, std::string_view name) {
    DirectCall* call = latest();
    return call != nullptr && call->object_ == object && call->name_ == name &&
           !std::exchange(call->is_claimed_, true);
  }

 private:
  KRAIT_PER_MODULE static DirectCall*& latest() {
    thread_local DirectCall* call = nullptr;
    return call;
  }

  const OverriderLink* object_;
  std::string_view name_;
  DirectCall* outer_;
  bool is_claimed_ = false;
};

// Something to call for the Python method or property of that name; or null, if it is still C++'s.
inline Any find_override(const Instance* self, Value name) {
  if (self == nullptr || self->reference_count == 0) {
    return {};
  }
  Thread& thread = *current_thread();
  const Ref alive = *self;
  const Ref bound = or_throw(thread, find_attribute(thread, self->located.record->type, name));
  const KrClosureSpec* binding = closure_spec(bound);
  if (binding != nullptr && binding->role == KR_ROLE_GETTER) {
    const bool is_same = or_throw(thread, get_attribute(thread, type_of(alive), name)) == bound;
    return is_same
               ? Any()
               : import("functools")
                     .attribute("partial")(import("builtins").attribute("getattr"), alive, name);
  }
  Ref method = or_throw(thread, find_attribute(thread, alive, name));
  const bool is_same =
      method.is_absent() || (binding != nullptr && closure_spec(method) == binding);
  return is_same ? Any() : Any(std::move(method));
}

}  // namespace detail

template <class Base>
class Overrider : public Base, public detail::OverriderLink {
 public:
  using Overridden = Base;

  // It passes everything on, so that protected constructors can be bound too.
  template <class... Given>
  explicit Overrider(Given&&... arguments) : Base(std::forward<Given>(arguments)...) {}

 protected:
  // Calls the Python method `kName` if there is one, and else `fallback()`.
  template <detail::Literal kName, class R, class Fallback, class... Given>
  R call_override(Fallback fallback, Given&&... arguments) const {
    static_assert(
        !std::is_reference_v<R> && !std::is_pointer_v<R> && !std::is_same_v<R, std::string_view>,
        "this result would refer into a Python object that nothing keeps. Ask "
        "`call_override` for a value, store it in the overrider, and return that");
    if (!detail::DirectCall::claim(this, kName.text)) {
      const WithGil gil;
      if (const Any method = detail::find_override(python_half, detail::static_name<kName>.value)) {
        return detail::call_python<R>(method, std::forward<Given>(arguments)...);
      }
    }
    return fallback();
  }

  template <class R>
  [[noreturn]] static R throw_pure(const char* name) {
    const WithGil gil;
    throw PythonError(NotImplementedError, Cast<Base>::name() + "." + name + "() is pure virtual");
  }
};

}  // namespace krait

// These two are for a method that has another name in Python.
#define KRAIT_OVERRIDE_AS(name, method, ...)                                     \
  this->template call_override<name, decltype(Overridden::method(__VA_ARGS__))>( \
      [&] { return Overridden::method(__VA_ARGS__); } __VA_OPT__(, ) __VA_ARGS__)

#define KRAIT_OVERRIDE_PURE_AS(name, method, ...)                                      \
  this->template call_override<name, decltype(Overridden::method(__VA_ARGS__))>([&] {  \
    return this->template throw_pure<decltype(Overridden::method(__VA_ARGS__))>(name); \
  } __VA_OPT__(, ) __VA_ARGS__)

#define KRAIT_OVERRIDE(method, ...) KRAIT_OVERRIDE_AS(#method, method, __VA_ARGS__)
#define KRAIT_OVERRIDE_PURE(method, ...) KRAIT_OVERRIDE_PURE_AS(#method, method, __VA_ARGS__)
