// Makes a native function of any C++ callable, given its Python signature.
#pragma once

#include <krait/extension/any.h>
#include <krait/signature.h>

#include <array>

namespace krait::detail {

// ---- What a callable takes ----

template <class R, class... Parameters>
ParameterList<Parameters...> parameters_for(R (*)(Parameters...));
template <class R, class Class, class... Parameters>
ParameterList<Class&, Parameters...> parameters_for(R (Class::*)(Parameters...));
template <class R, class Class, class... Parameters>
ParameterList<const Class&, Parameters...> parameters_for(R (Class::*)(Parameters...) const);
template <class Field, class Class>
requires std::is_object_v<Field> ParameterList<const Class&> parameters_for(Field Class::*);
template <class Lambda>
decltype(parameters_of(&Lambda::operator())) parameters_for(const Lambda&);

// A method may be inherited from a base that Python knows nothing of.
template <class Owner, class Parameter>
using AsOwner = std::conditional_t<
    std::is_base_of_v<std::remove_cvref_t<Parameter>, Owner>,
    std::add_lvalue_reference_t<std::conditional_t<
        std::is_same_v<Parameter, std::remove_cvref_t<Parameter>&>, Owner, const Owner>>,
    Parameter>;

template <class Owner, class First, class... Rest>
ParameterList<AsOwner<Owner, First>, Rest...> with_owner(ParameterList<First, Rest...>);
template <class Owner>
ParameterList<> with_owner(ParameterList<>);

// ---- What a signature says ----

struct Signature {
  struct Named {
    std::string_view name;
    std::string_view default_value;
  };

  constexpr explicit Signature(const char* text) : name(text) {
    name = name.substr(0, name.find('('));
    for (SignatureReader reader(text); reader.advance();) {
      is_plain = is_plain && reader.name.find_first_of(": ") == std::string_view::npos;
      if (reader.name.starts_with('*')) {
        takes_rest = takes_rest || reader.name != "*";
      } else if (reader.name != "/") {
        named.at(count++) = {reader.name, reader.default_value};
      }
    }
  }

  // Such a method gives NotImplemented for an operand of a wrong type.
  constexpr bool is_binary_operator() const {
    if (count != 2 || !name.starts_with("__") || !name.ends_with("__")) {
      return false;
    }
    const std::string_view stem = name.substr(2, name.size() - 4);
    for (const std::string_view each :
         {"add",    "sub", "mul", "matmul", "truediv", "floordiv", "mod", "divmod", "pow", "lshift",
          "rshift", "and", "or",  "xor",    "eq",      "ne",       "lt",  "le",     "gt",  "ge"}) {
      if (stem == each || ((stem[0] == 'r' || stem[0] == 'i') && stem.substr(1) == each)) {
        return true;
      }
    }
    return false;
  }

  std::string_view name;
  std::array<Named, KR_MOST_PARAMETERS> named{};
  size_t count = 0;
  bool takes_rest = false;  // `*args` or `**kwargs`
  bool is_plain = true;
};

// ---- Calls ----

// Whether the parameter may change an instance of a bound class.
template <class Parameter>
concept Changes = std::is_same_v < Parameter,
        std::remove_cvref_t<Parameter>
& > &&BoundClass<std::remove_cvref_t<Parameter>>;

template <class Parameter>
KR_ALWAYS_INLINE auto try_cast(Thread& thread, Value value) {
  if constexpr (Changes<Parameter>) {
    return CastOf<Parameter>::template from_python<std::decay_t<Parameter>>(thread, value);
  } else {
    return CastOf<Parameter>::from_python(thread, value);
  }
}

// A native body is told nothing of itself, so each binding is a type, with its state in statics.
// `Owner` is the bound class, or void. A property's signature is its name alone.
template <Literal kText, class Owner, class Callable, class Parameters>
class Binding;

template <Literal kText, class Owner, class Callable, class... Parameters>
class Binding<kText, Owner, Callable, ParameterList<Parameters...>> {
 public:
  static void define(Thread& thread, Value owner, Value module, Callable callable, const char* doc,
                     KrFunctionRole role) {
    callable_ = new Callable(std::move(callable));
    for (size_t i = 0; i < kSignature.count; ++i) {
      if (const std::string_view source = kSignature.named[i].default_value; !source.empty()) {
        const Any globals = Any(module).attribute("__dict__");
        defaults_[i] = import("builtins").attribute("eval")(source, globals).leak();
      }
    }
    const KrFunctionSpec spec{kText.text, doc, entry, role};
    or_throw(thread, define_function(thread, owner, &spec));
  }

 private:
  static constexpr Signature kSignature{kText.text};
  static constexpr bool kIsProperty = kSignature.name == kText.text;
  static constexpr bool kIsOperator = kSignature.is_binary_operator();

  static_assert(kSignature.is_plain, "write a parameter as `name` or as `name=default`");
  static_assert(kIsProperty || kSignature.count + kSignature.takes_rest == sizeof...(Parameters),
                "the signature needs one name for each C++ parameter, `self` included");

  static KrValue entry(KrThread* thread, const KrValue* values, size_t count,
                       KrValue keywords) noexcept {
    try {
      return step<0>(*thread, Arguments(values, count, keywords), ParameterList<Parameters...>{})
          .leak();
    } catch (...) {
      raise_cpp_exception(*thread);
    }
    return Value();
  }

  // Each level converts one argument, which then lives until the result has been converted too.
  template <size_t kIndex, class Next, class... Rest, class... Done>
  KR_ALWAYS_INLINE static Ref step(Thread& thread, const Arguments& given,
                                   ParameterList<Next, Rest...> /*remaining*/, Done&&... done) {
    constexpr ParameterList<Rest...> kRest;
    if constexpr (std::is_same_v<std::decay_t<Next>, Arguments>) {
      const Items rest = given.from(given.size() < kIndex ? given.size() : kIndex);
      return step<kIndex>(thread, given, kRest, std::forward<Done>(done)...,
                          Arguments(rest, given.keywords));
    } else {
      auto converted = convert<kIndex, Next>(thread, given);
      if (!converted) [[unlikely]] {
        return NotImplemented;
      }
      if constexpr (BoundClass<std::decay_t<Next>>) {
        return step<kIndex + 1>(thread, given, kRest, std::forward<Done>(done)...,
                                converted->get());
      } else {
        return step<kIndex + 1>(thread, given, kRest, std::forward<Done>(done)...,
                                std::forward<Next>(*converted));
      }
    }
  }

  template <size_t kIndex, class... Done>
  KR_ALWAYS_INLINE static Ref step(Thread& thread, const Arguments& given,
                                   ParameterList<> /*remaining*/, Done&&... done) {
    using R = std::invoke_result_t<Callable&, Done...>;
    if constexpr (std::is_void_v<R>) {
      std::invoke(*callable_, std::forward<Done>(done)...);
      return None;
    } else {
      R result = std::invoke(*callable_, std::forward<Done>(done)...);
      if constexpr (std::is_lvalue_reference_v<R> && std::is_same_v<std::decay_t<R>, Owner>) {
        if (is_self(result, given)) {  // as from `operator+=`
          return given[0];
        }
      }
      return make_value(thread, std::forward<R>(result));
    }
  }

  template <class T>
  static bool is_self(const T& result, const Arguments& given) {
    return !given.empty() && has_type(given[0], Instance<T>::type()) &&
           &given[0].as<Instance<T>>().template get<const T>() == &result;
  }

  // Nothing, if an operator is to give NotImplemented.
  template <size_t kIndex, class Parameter>
  KR_ALWAYS_INLINE static auto convert(Thread& thread, const Arguments& given) {
    constexpr bool kIsOptional = !kSignature.named[kIndex].default_value.empty();
    const bool is_omitted = kIsOptional && (kIndex >= given.size() || given[kIndex].is_absent());
    const Value value = is_omitted ? defaults_[kIndex] : given[kIndex];
    if (kIsProperty && value.is_absent()) {
      throw PythonError(AttributeError, std::string(kText.text) + " cannot be deleted");
    }
    try {
      auto converted = try_cast<Parameter>(thread, value);
      if (!converted && !kIsOperator) [[unlikely]] {
        throw_wrong_type("be", CastOf<Parameter>::name(), value);
      }
      return converted;
    } catch (const CastError& error) {
      error.raise_about(thread, subject(kIndex));
      throw PythonError(thread);
    }
  }

  [[gnu::cold]] static std::string subject(size_t index) {
    std::string title(kSignature.name);
    if constexpr (!std::is_void_v<Owner>) {
      const std::string owner = std::strrchr(type_name(Instance<Owner>::type()), '.') + 1;
      if (index == 0 && (kIsProperty || kSignature.named[0].name == "self")) {
        return "this " + owner;
      }
      title = title == "__init__" ? owner : owner + "." + title;
    }
    return kIsProperty ? title
                       : title + "() argument '" + std::string(kSignature.named[index].name) + "'";
  }

  static inline Callable* callable_ = nullptr;
  static inline std::array<Value, KR_MOST_PARAMETERS> defaults_;
};

template <Literal kText, class Owner, class Callable>
void define_binding(Value owner, Value module, Callable callable, const char* doc,
                    KrFunctionRole role) {
  using Parameters = decltype(with_owner<Owner>(parameters_for(callable)));
  Binding<kText, Owner, Callable, Parameters>::define(*current_thread(), owner, module,
                                                      std::move(callable), doc, role);
}

}  // namespace krait::detail
