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

namespace krait {

// Fills in a module. A docstring must last as long as the process, as a literal does.
class Extension {
 public:
  explicit Extension(Value module) : module_(module) {}

  const Any& object() const { return module_; }
  void doc(std::string_view text) const { module_.set_attribute("__doc__", text); }

  template <class T>
  void constant(std::string_view name, T&& value) const {
    module_.set_attribute(name, std::forward<T>(value));
  }

  // A function, or a lambda. A last parameter of type Arguments takes `*args` and `**kwargs`.
  template <detail::Literal kSignature, class Callable>
  void def(Callable callable, const char* doc = nullptr) const {
    detail::define_binding<kSignature, void>(module_, module_, std::move(callable), doc,
                                             KR_ROLE_FUNCTION);
  }

  // If T has `traverse(Visitor&)`, instances take part in cycle collection. If it has `buffer()`,
  // which returns a std::span of numbers, they lend that memory to `memoryview` and the like.
  template <class T>
  ClassBuilder<T> add_class(const char* name, const char* doc = nullptr) const {
    static const std::string* const full_name = new std::string(module_name() + "." + name);
    ClassBuilder<T> builder(module_, full_name->c_str(), doc);
    constant(name, builder.type());
    return builder;
  }

  // A new exception class, which a C++ exception of class E becomes.
  template <std::derived_from<std::exception> E>
  void add_exception(const char* name, KrBuiltinException base = Exception) const {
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
  std::string module_name() const { return module_.attribute("__name__").str(); }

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

}  // namespace krait

#define KRAIT_EXTENSION(name, extension)                            \
  static void krait_define_extension(const krait::Extension&);      \
  KRAIT_MODULE(name, krait_module) {                                \
    krait_define_extension(krait::Extension(krait_module.owner())); \
  }                                                                 \
  static void krait_define_extension(const krait::Extension& extension)
