// Binds C++ functions to Python. A function's name, signature, docstring and body stand together:
//
//   type.method("append(self, object, /)", "Add object at the end.",
//               [](Thread& thread, List& self, Value object) -> Status { ... });
//
// The body is a lambda without captures, or `named<function>`. It may take the thread first, and
// then has one parameter for each of the signature's: see conversions.h.
#pragma once

#include <krait/conversions.h>
#include <krait/cpp_exceptions.h>

namespace krait {

namespace detail {

template <auto Function>
struct Named;

template <class R, class... Parameters, R (*Function)(Parameters...)>
struct Named<Function> {
  KR_ALWAYS_INLINE R operator()(Parameters... arguments) const {
    return Function(std::forward<Parameters>(arguments)...);
  }
};

template <class... Parameters>
struct ParameterList {};

template <class Body, class R, class... Parameters>
ParameterList<Parameters...> parameters_of(R (Body::*)(Parameters...) const);

// Every binding, here and in extension.h, is called through these three functions. Each level of
// `step` converts one argument, which then lives until the result has been converted too. What
// differs is in the Binding, which has:
//
//   Slot<kIndex, P>                           where the argument for a parameter of type P lies
//   load<kIndex, P>(thread, given, slot)      fills that in, and returns a Status
//   get<kIndex, P>(slot)                      passes it on
//   finish(thread, given, arguments...)       calls the C++ function, and converts its result
template <size_t kIndex, class Binding, class... Done>
KR_ALWAYS_INLINE Ref step(Binding& binding, Thread& thread, const Arguments& given,
                          ParameterList<> /*remaining*/, Done&&... done) {
  return binding.finish(thread, given, std::forward<Done>(done)...);
}

template <size_t kIndex, class Binding, class Next, class... Rest, class... Done>
KR_ALWAYS_INLINE Ref step(Binding& binding, Thread& thread, const Arguments& given,
                          ParameterList<Next, Rest...> /*remaining*/, Done&&... done) {
  constexpr ParameterList<Rest...> kRest;
  if constexpr (std::is_same_v<Next, Thread&>) {
    return step<kIndex>(binding, thread, given, kRest, std::forward<Done>(done)..., thread);
  } else if constexpr (std::is_same_v<std::remove_cvref_t<Next>, Arguments>) {
    const size_t named = given.size() < kIndex ? given.size() : kIndex;
    return step<kIndex>(binding, thread, given, kRest, std::forward<Done>(done)...,
                        Arguments(given.from(named), given.keywords));
  } else {
    typename Binding::template Slot<kIndex, Next> slot{};
    KR_TRY(binding.template load<kIndex, Next>(thread, given, slot));
    return step<kIndex + 1>(binding, thread, given, kRest, std::forward<Done>(done)...,
                            Binding::template get<kIndex, Next>(slot));
  }
}

template <class Parameters, class Binding>
KR_ALWAYS_INLINE KrValue enter(Binding& binding, Thread& thread, const Arguments& given) noexcept {
  try {
    return step<0>(binding, thread, given, Parameters{}).leak();
  } catch (...) {
    raise_cpp_exception(thread);
  }
  return Value();
}

// For a receiver whose type the caller has checked.
template <class Reference>
struct CheckedSelf {
  using Stored = Value;
  KR_ALWAYS_INLINE static Reference get(Value self) {
    return self.as<std::remove_reference_t<Reference>>();
  }
};

// The binding of a `Body` that has no state, whose parameters each have a Converter.
template <class Body, bool kSelfIsChecked>
struct Thunk {
  template <size_t kIndex, class P>
  static constexpr bool kIsSelf = kIndex == 0 && kSelfIsChecked&& std::is_reference_v<P>;
  template <size_t kIndex, class P>
  using ConverterAt = std::conditional_t<kIsSelf<kIndex, P>, CheckedSelf<P>, Converter<P>>;
  template <size_t kIndex, class P>
  using Slot = typename ConverterAt<kIndex, P>::Stored;

  static inline const char* signature = nullptr;

  static KrValue entry(KrThread* thread, const KrValue* values, size_t count,
                       KrValue keywords) noexcept {
    Thunk thunk;
    return enter<decltype(parameters_of(&Body::operator()))>(thunk, *thread,
                                                             Arguments(values, count, keywords));
  }

  template <size_t kIndex, class P>
  KR_ALWAYS_INLINE static Status load(Thread& thread, const Arguments& given,
                                      Slot<kIndex, P>& slot) {
    if constexpr (kIsSelf<kIndex, P>) {
      slot = given[0];
      return Ok;
    } else {
      const Value value = kIndex < given.size() ? given[kIndex] : Absent;
      return Converter<P>::load(thread, value, slot, Parameter{&signature, kIndex});
    }
  }

  template <size_t kIndex, class P>
  KR_ALWAYS_INLINE static decltype(auto) get(Slot<kIndex, P>& slot) {
    return ConverterAt<kIndex, P>::get(slot);
  }

  template <class... Done>
  KR_ALWAYS_INLINE static Ref finish(Thread& thread, const Arguments& /*given*/, Done&&... done) {
    if constexpr (std::is_void_v<decltype(Body{}(std::forward<Done>(done)...))>) {
      Body{}(std::forward<Done>(done)...);
      return Ref::adopt(None);
    } else {
      return to_python(thread, Body{}(std::forward<Done>(done)...));
    }
  }
};

}  // namespace detail

template <auto Function>
inline constexpr detail::Named<Function> named;

// Adds members to a module or a native type. After a failure it does nothing, and the exception
// stays on the thread for whoever started the definition.
class Builder {
 public:
  Builder(Thread& thread, Value owner) : thread_(thread), owner_(owner) {}

  Thread& thread() const { return thread_; }
  Value owner() const { return owner_; }

  // In a type, a static method.
  template <class Body>
  void function(const char* signature, const char* doc, Body /*body*/) const {
    add<Body, false>(signature, doc, KR_ROLE_FUNCTION);
  }

  template <class T>
  void attribute(const char* name, T&& value) const {
    if (!is_raising(thread_)) {
      if (const Ref converted = to_python(thread_, std::forward<T>(value))) {
        (void)define_attribute(thread_, owner_, name, converted);
      }
    }
  }

 protected:
  template <class Body, bool kSelfIsChecked>
  void add(const char* signature, const char* doc, KrFunctionRole role) const {
    using Thunk = detail::Thunk<Body, kSelfIsChecked>;
    Thunk::signature = signature;
    add(signature, doc, &Thunk::entry, role);
  }

 private:
  [[gnu::noinline]] void add(const char* signature, const char* doc, KrNativeBody body,
                             KrFunctionRole role) const {
    const KrFunctionSpec spec{signature, doc, body, role};
    if (!is_raising(thread_)) {
      (void)define_function(thread_, owner_, &spec);
    }
  }

  Thread& thread_;
  Value owner_;
};

class TypeBuilder : public Builder {
 public:
  using Builder::Builder;

  template <class Body>
  void method(const char* signature, const char* doc, Body /*body*/) const {
    add<Body, true>(signature, doc, KR_ROLE_METHOD);
  }

  // A method that Python's data model documents, such as "__len__(self, /)".
  template <class Body>
  void special(const char* signature, Body body) const {
    method(signature, nullptr, body);
  }

  template <class Body>
  void sequence_operator(const char* signature, Body /*body*/) const {
    add<Body, true>(signature, nullptr, KR_ROLE_SEQUENCE_OPERATOR);
  }

  template <class Body>
  void class_method(const char* signature, const char* doc, Body /*body*/) const {
    add<Body, true>(signature, doc, KR_ROLE_CLASS_METHOD);
  }

  // "__new__(cls, ...)".
  template <class Body>
  void constructor(const char* signature, Body body) const {
    class_method(signature, nullptr, body);
  }

  template <class Getter>
  void property(const char* name, const char* doc, Getter /*getter*/) const {
    add<Getter, true>(name, doc, KR_ROLE_GETTER);
  }

  // The setter receives Absent for `del`.
  template <class Getter, class Setter>
  void property(const char* name, const char* doc, Getter getter, Setter /*setter*/) const {
    property(name, doc, getter);
    add<Setter, true>(name, nullptr, KR_ROLE_SETTER);
  }

  // All six comparisons, from one `Function(thread, comparison, self, other)`.
  template <Ref (*Function)(Thread&, KrComparison, Value, Value)>
  void comparisons() const {
    comparison<Function, KR_LESS>("__lt__(self, value, /)");
    comparison<Function, KR_LESS_EQUAL>("__le__(self, value, /)");
    comparison<Function, KR_EQUAL>("__eq__(self, value, /)");
    comparison<Function, KR_NOT_EQUAL>("__ne__(self, value, /)");
    comparison<Function, KR_GREATER>("__gt__(self, value, /)");
    comparison<Function, KR_GREATER_EQUAL>("__ge__(self, value, /)");
  }

  // An operator and its reflection, from one `Function(thread, left, right)`.
  template <Ref (*Function)(Thread&, Value, Value)>
  void binary_operator(const char* signature, const char* reflected_signature) const {
    special(signature, named<Function>);
    special(reflected_signature,
            [](Thread& thread, Value self, Value other) { return Function(thread, other, self); });
  }

  // `__iter__`, and a `__next__` that returns Absent at the end.
  template <class Body>
  void iterator(Body next) const {
    special("__iter__(self, /)", named<identity>);
    special("__next__(self, /)", next);
  }

 private:
  static Value identity(Value self) { return self; }

  template <auto Function, KrComparison kComparison>
  void comparison(const char* signature) const {
    special(signature, [](Thread& thread, Value self, Value other) {
      return Function(thread, kComparison, self, other);
    });
  }
};

// Whether `left` and `right` stand in the given relation.
template <class T>
constexpr bool holds(KrComparison comparison, const T& left, const T& right) {
  switch (comparison) {
    case KR_LESS:
      return left < right;
    case KR_LESS_EQUAL:
      return left <= right;
    case KR_EQUAL:
      return left == right;
    case KR_NOT_EQUAL:
      return left != right;
    case KR_GREATER:
      return left > right;
    default:
      return left >= right;
  }
}

// Says how the collector sees into a C++ type that is not itself a Value: see extension/holdings.h.
template <class T>
struct Holdings;

// A layout that owns references lists them for the cycle collector:
//
//   void traverse(Visitor& visit) { visit(function, iterator); }
struct Visitor : KrVisitor {
  template <class... References>
  void operator()(References&... references) {
    (meet(references), ...);
  }

 private:
  template <class T>
  KR_ALWAYS_INLINE void meet(T& reference) {
    if constexpr (!std::is_base_of_v<KrValue, T>) {
      Holdings<std::remove_const_t<T>>::traverse(reference, *this);
    } else if (kr_is_heap(reference)) {
      visit(this, &reference);
    }
  }
};

template <class T>
concept Traversable = requires(T object, Visitor visitor) {
  object.traverse(visitor);
};

}  // namespace krait
