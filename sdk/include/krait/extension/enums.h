// C++ enums, as classes of Python's `enum`.
#pragma once

#include <krait/extension/scope.h>

namespace krait::detail {

template <class E>
using Enumerators = std::initializer_list<std::pair<const char*, E>>;

// Null until the enum is bound. Both last as long as the process.
struct EnumRecord {
  Value type;
  Value members;  // by their numbers
};

template <class E>
KRAIT_PER_MODULE inline EnumRecord enum_record_of;

template <class E>
using NumberOf = std::conditional_t<std::is_signed_v<std::underlying_type_t<E>>, int64_t, uint64_t>;

inline void make_enum(const Scope& scope, EnumRecord& record, const char* base, const char* name,
                      const Any& members, const char* doc) {
  if (record.type) {
    throw PythonError(ValueError, "the C++ enum of " + scope.qualified(name) + " is bound twice");
  }
  Thread& thread = *current_thread();
  const Any values[] = {Any::from(name), members, Any::from(scope.module_name()),
                        Any::from(scope.qualified(name))};
  const Any keywords = Any::from(std::tuple("module", "qualname"));
  Any type = or_throw(thread, call(thread, import("enum").attribute(base), {values, 2, keywords}));
  if (doc != nullptr) {
    type.set_attribute("__doc__", doc);
  }
  Ref by_number = or_throw(thread, make_dict(thread));
  for (const Any& member : type.to<std::vector<Any>>()) {
    or_throw(thread, dict_set(thread, by_number, member.attribute("value"), member));
  }
  scope.add_attribute(name, type);
  registry().bound_types.push_back(&record.type);
  record = {type.leak(), by_number.leak()};
}

// `base` is a class in `enum`. By default, an enum that is a number in C++ is one in Python.
template <class E>
void add_enum(const Scope& scope, const char* name, Enumerators<E> enumerators, const char* doc,
              const char* base = std::is_convertible_v<E, int> ? "IntEnum" : "Enum") {
  static_assert(std::is_enum_v<E>);
  provide_binding<E>();
  std::vector<std::pair<const char*, NumberOf<E>>> members;
  for (const auto& [member, value] : enumerators) {
    members.emplace_back(member, static_cast<NumberOf<E>>(value));
  }
  make_enum(scope, enum_record_of<E>, base, name, Any::from(members), doc);
}

template <class E>
requires std::is_enum_v<E>
struct DefaultCast<E> {
  static std::string name() {
    const Any own(type());
    return own.attribute("__module__").str() + "." + own.attribute("__qualname__").str();
  }

  static std::string annotation(Flow /*flow*/) {
    require_binding<E>();
    return name();
  }

  static int cost(Thread& /*thread*/, Value value) {
    return has_type(value, type()) ? kExactFit : kNoFit;
  }

  static std::optional<E> from_python(Thread& thread, Value value) {
    if (!has_type(value, type())) {
      return std::nullopt;
    }
    // A flag may have any bits.
    using Underlying = std::underlying_type_t<E>;
    using Checked = std::conditional_t<std::is_same_v<Underlying, bool>, uint8_t, Underlying>;
    const Ref number = or_throw(thread, get_attribute(thread, value, "_value_"_name));
    return static_cast<E>(krait::from_python<Checked>(thread, number));
  }

  static Ref to_python(Thread& thread, E value) {
    const Value cls = type();
    const Ref number = make_value(thread, static_cast<NumberOf<E>>(value));
    Ref member = or_throw(thread, dict_get(thread, enum_record_of<E>.members, number));
    return member.is_absent() ? or_throw(thread, call(thread, cls, {number})) : std::move(member);
  }

 private:
  static Value type() {
    if (!enum_record_of<E>.type) [[unlikely]] {
      throw_unbound(typeid(E), "add_enum");
    }
    return enum_record_of<E>.type;
  }
};

}  // namespace krait::detail
