// A module or a class that is being filled in. It refuses a name that is bound twice.
#pragma once

#include <krait/extension/overloads.h>

namespace krait::detail {

class Scope {
 public:
  // `owner` is the module itself, or one of its classes.
  Scope(Value module, Value owner) : module_(module), owner_(owner) {}

  Value module() const { return module_; }
  Value owner() const { return owner_; }
  std::string module_name() const { return Any(module_).attribute("__name__").str(); }

  // "Name", or "Class.Name".
  std::string qualified(std::string_view name) const {
    const std::string prefix =
        owner_.is_type() ? Any(owner_).attribute("__name__").str() + "." : "";
    return prefix + std::string(name);
  }

  // What the owner itself has under the name; or None.
  Any find(std::string_view name) const {
    return Any(owner_).attribute("__dict__").attribute("get")(name);
  }

  void add_attribute(const std::string& name, Value value) const {
    if (const Any existing = find(name); existing != value) {
      check_unused(name, existing);
    }
    or_throw(thread(), define_attribute(thread(), owner_, name.c_str(), value));
  }

  void add_function(std::unique_ptr<Overload> function, KrFunctionRole role,
                    const char* doc) const {
    const Signature& signature = function->signature;
    function->role = role;
    function->owner = owner_.is_type() ? owner_ : Value();
    function->doc = doc != nullptr ? std::optional<std::string>(doc) : std::nullopt;
    for (const Signature::Named& parameter : std::span(signature.named).first(signature.count)) {
      function->defaults.push_back(evaluate(parameter.default_value));
    }
    const Any existing = find(signature.name);
    Overload* const earlier = Overload::behind(existing);
    if (earlier != nullptr && role != KR_ROLE_SETTER && earlier->role == role &&
        !signature.is_property()) {
      check_distinct(*function, *earlier);
      function->earlier_function = existing;
      function->earlier = earlier;
    } else if (role != KR_ROLE_SETTER) {
      check_unused(signature.name, existing);
    }
    const KrClosureSpec spec = function->describe();
    const Overload* const added = function.release();
    or_throw(thread(), define_closure(thread(), owner_, &spec));
    if (earlier != nullptr && role == KR_ROLE_SETTER) {
      earlier->setter = added;
    }
  }

 private:
  static Thread& thread() { return *current_thread(); }

  // Null if there is no source.
  Ref evaluate(std::string_view source) const {
    return source.empty()
               ? Any()
               : import("builtins").attribute("eval")(source, Any(module_).attribute("__dict__"));
  }

  // Names such as `__doc__` come with a value, which is there to be replaced.
  void check_unused(std::string_view name, Value existing) const {
    if (!existing.is_none() && (!name.starts_with("__") || Overload::behind(existing) != nullptr)) {
      throw PythonError(ValueError, qualified(name) + " is bound twice");
    }
  }

  void check_distinct(const Overload& function, const Overload& latest) const {
    for (const Overload* each = &latest; each != nullptr; each = each->earlier) {
      if (each->hides(function)) {
        throw PythonError(ValueError, qualified(function.signature.name) +
                                          " is bound twice, with the same types of parameters");
      }
    }
  }

  Value module_;
  Value owner_;
};

}  // namespace krait::detail
