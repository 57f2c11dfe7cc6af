// Binds ordinary C++ to Python, a line at a time. docs/modules.md is the tutorial.
//
//   int add(int a, int b) { return a + b; }
//
//   KRAIT_EXTENSION(example, module) {
//     module.def<"add(a, b=1)">(add, "Return the sum.");
//     module.add_class<Point>("Point").init<"__init__(self, x)", double>().field<"x">(&Point::x);
//   }
//
// A signature is written as in a `def`. Its defaults are Python, and are evaluated in the module.
#pragma once

#include <krait/extension/classes.h>
#include <krait/extension/functions.h>
#include <krait/extension/holdings.h>
#include <krait/extension/paths.h>
#include <krait/extension/times.h>
#include <krait/extension/variants.h>

namespace krait {

// Fills in a module. A name can be bound again only as an overload.
class Extension {
 public:
  explicit Extension(Value module) : module_(module) {}

  const Any& object() const { return module_; }
  void doc(std::string_view text) const { module_.set_attribute("__doc__", text); }

  template <class T>
  void constant(std::string_view name, T&& value) const {
    scope().add_attribute(std::string(name), Any::from(std::forward<T>(value)));
  }

  // A function, or a lambda. A last parameter of type Arguments takes `*args` and `**kwargs`.
  // `extras` are a docstring and the options of extension/options.h.
  template <detail::Literal kSignature, class Callable, detail::Extra... Extras>
  void def(Callable callable, Extras... extras) const {
    constexpr unsigned kOptions = detail::kOptionsIn<Extras...>;
    scope().add_function(detail::make_binding<kSignature, void, kOptions>(std::move(callable)),
                         KR_ROLE_FUNCTION, detail::doc_in(extras...));
  }

  // After T come its bases, which are bound already, and its overrider: see extension/overrides.h.
  // If T has `traverse(Visitor&)`, the collector uses it. If T has `buffer()`, which returns a
  // std::span or an Array, instances lend that memory. `lend(T&)` may stand in for that method.
  template <class T, class... Relatives, class Lend = detail::CallsBuffer>
  ClassBuilder<T, Relatives...> add_class(const char* name, const char* doc = nullptr,
                                          Lend lend = {}) const {
    static_assert(std::is_same_v<Lend, detail::CallsBuffer> || detail::Lends<T, Lend>,
                  "`lend` is a lambda without captures that returns a std::span or a krait::Array");
    return {scope(), name, doc, lend};
  }

  // An `enum.Enum`; or, for an enum that is not scoped, an `enum.IntEnum`.
  template <class E>
  void add_enum(const char* name, detail::Enumerators<E> enumerators,
                const char* doc = nullptr) const {
    detail::add_enum<E>(scope(), name, enumerators, doc);
  }

  // An `enum.IntFlag`.
  template <class E>
  void add_flags(const char* name, detail::Enumerators<E> enumerators,
                 const char* doc = nullptr) const {
    detail::add_enum<E>(scope(), name, enumerators, doc, "IntFlag");
  }

  // A module inside this one, which `import outer.inner` finds too.
  Extension add_submodule(const char* name, const char* doc = nullptr) const {
    const std::string full_name = module_name() + "." + name;
    const Any submodule = Any(builtin_type(KR_KIND_MODULE))(full_name, doc);
    constant(name, submodule);
    detail::registry().submodules.push_back(full_name);
    import("sys").attribute("modules").attribute("__setitem__")(full_name, submodule);
    return Extension(submodule);
  }

  // A new exception class, which a C++ exception of class E becomes.
  template <std::derived_from<std::exception> E>
  KRAIT_PER_MODULE void add_exception(const char* name, KrBuiltinException base = Exception) const {
    static Value type;
    static const detail::Translator translator{translate<E, type>, detail::translators};
    if (!type) {
      const Any make_class(builtin_type(KR_KIND_TYPE));
      Any made = make_class(name, std::tuple(builtin_exception(base)),
                            or_throw(*current_thread(), make_dict(*current_thread())));
      made.set_attribute("__module__", module_name());
      type = made.leak();
      detail::translators = &translator;
    }
    constant(name, type);
  }

 private:
  detail::Scope scope() const { return {module_, module_}; }
  std::string module_name() const { return scope().module_name(); }

  template <class E, Value& kType>
  static bool translate(Thread& thread) {
    try {
      throw;
    } catch (const E& error) {
      raise(thread, kType, "{}", error.what());
      return true;
    } catch (...) {
      return false;
    }
  }

  Any module_;
};

namespace detail {

// An import that fails may be tried again, and must then find nothing bound.
inline void run_extension(void (*define)(const Extension&), Value module) {
  try {
    define(Extension(module));
  } catch (...) {
    take_exception(*current_thread());
    for (Value* type : std::exchange(registry().bound_types, {})) {
      *type = Value();
    }
    registry().derived.clear();
    for (const std::string& name : std::exchange(registry().submodules, {})) {
      import("sys").attribute("modules").attribute("pop")(name, None);
    }
    throw;
  }
}

}  // namespace detail
}  // namespace krait

#define KRAIT_EXTENSION(name, extension)                                        \
  static void krait_define_extension(const krait::Extension&);                  \
  KRAIT_MODULE(name, krait_module) {                                            \
    krait::detail::run_extension(krait_define_extension, krait_module.owner()); \
  }                                                                             \
  static void krait_define_extension(const krait::Extension& extension)
