// What `__init__` and `__setstate__` do: they give an empty instance its C++ object.
#pragma once

#include <krait/extension/binding.h>

namespace krait::detail {

// The type from which all the module's classes inherit their layout and `__new__`.
inline Value make_root_type(Thread& thread) {
  if (root_type) {
    return root_type;
  }
  const KrTypeSpec spec = describe_native_type<Instance>(
      "krait.bound_object", nullptr, KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  const TypeBuilder type(thread, or_throw(thread, Ref(make_type(thread, &spec))));
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls, Arguments /*for __init__*/) {
                     return create<Instance>(thread, cls);
                   });
  type.special("__init__(self, /, *args, **kwargs)",
               [](Thread& thread, Value self, Arguments /*unused*/) -> Status {
                 return raise(thread, TypeError, "cannot create '{!t}' instances", self);
               });
  or_throw(thread, Status(!is_raising(thread)));
  return root_type = type.owner();
}

// A derived class inherits its base's `__init__` in Python, but must not get a mere base object.
inline void check_not_derived(Value self, const ClassRecord& record) {
  for (auto [next, end] = registry().derived.equal_range(&record); next != end; ++next) {
    if (const Value derived = next->second.record->type; has_type(self, derived)) {
      throw PythonError(TypeError, std::string("cannot create '") + type_name(derived) +
                                       "' instances with the constructor of '" +
                                       type_name(record.type) + "'");
    }
  }
}

// `PythonSubclass` is T's overrider, or void.
template <class T, class PythonSubclass>
class Construction {
 public:
  template <class... Parameters>
  static void from_arguments(Value self, Parameters... arguments) {
    static_assert(!std::is_abstract_v<T> || kHasOverrider,
                  "an abstract class needs an overrider to have a constructor");
    const bool is_subclass = is_of_subclass(self);
    if constexpr (kHasOverrider) {
      if (is_subclass) {
        return construct<T>(self.as<Instance>(),
                            [&] { return PythonSubclass(std::forward<Parameters>(arguments)...); });
      }
    }
    if constexpr (std::is_constructible_v<T, Parameters...> &&
                  (!std::is_aggregate_v<T> || sizeof...(Parameters) == 0)) {
      construct<T>(self.as<Instance>(), [&] { return T(std::forward<Parameters>(arguments)...); });
    } else if constexpr (kHasOverrider) {
      throw PythonError(TypeError,
                        "cannot create '" + Cast<T>::name() + "' instances: the class is abstract");
    } else {
      construct<T>(self.as<Instance>(), [&] { return T{std::forward<Parameters>(arguments)...}; });
    }
  }

  // `make()` returns a T, or a smart pointer to one.
  template <class Make>
  static void from_factory(Value self, Make make) {
    auto& instance = self.as<Instance>();
    constexpr bool kIsValue = std::is_same_v<decltype(make()), T>;
    if (is_of_subclass(self) && kHasOverrider) {
      if constexpr (kIsValue && kHasOverrider && std::is_move_constructible_v<T>) {
        return construct<T>(instance, [&] { return PythonSubclass(make()); });
      }
      throw PythonError(TypeError, "this object would lack the overrides of '" +
                                       std::string(type_name(type_of(self))) +
                                       "': its factory must return it by value");
    }
    if constexpr (kIsValue) {
      construct<T>(instance, make);
    } else {
      start_instance(instance, [&] { adopt(instance, make()); });
      instance.list();
    }
  }

 private:
  static constexpr bool kHasOverrider = !std::is_void_v<PythonSubclass>;

  KR_ALWAYS_INLINE static bool is_of_subclass(Value self) {
    if (Value(*self.object()->type) == record_of<T>.type) [[likely]] {
      return false;
    }
    check_not_derived(self, record_of<T>);
    return true;
  }

  template <class Pointer>
  static void adopt(Instance& self, Pointer pointer) {
    static_assert(std::is_convertible_v<Pointer, std::shared_ptr<T>>,
                  "a factory returns the class by value, or a smart pointer to it");
    if (!pointer) {
      throw PythonError(ValueError, "the factory of " + Cast<T>::name() + " returned null");
    }
    self.located = {static_cast<T*>(pointer.get()), &record_of<T>};
    if constexpr (std::is_same_v<Pointer, std::unique_ptr<typename Pointer::element_type>>) {
      take_ownership(self, std::move(pointer));
    } else {
      self.share(std::move(pointer));
    }
  }
};

// ---- Pickling. The state is a pair: the C++ object's, and what a Python subclass adds ----

inline Any reduce_instance(Value self, const Any& own_state) {
  const Any added = Any(builtin_type(KR_KIND_OTHER)).attribute("__getstate__")(self);
  return Any::from(std::tuple(own_state, added));
}

// As `pickle` restores what `object.__getstate__` gave.
inline void restore_attributes(Value self, const Any& added) {
  const bool has_slots = added.is_tuple();
  if (const Any attributes = has_slots ? added[0] : added; !attributes.is_none()) {
    Any(self).attribute("__dict__").attribute("update")(attributes);
  }
  if (has_slots) {
    using Slots = std::vector<std::pair<std::string, Any>>;
    for (const auto& [name, value] : added[1].attribute("items")().to<Slots>()) {
      Any(self).set_attribute(name, value);
    }
  }
}

}  // namespace krait::detail
