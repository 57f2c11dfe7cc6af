// What is known of a Python value. Whatever may run in between, it stays true: an instance can take
// another class, but the code that relies on the old one is then discarded.
#pragma once

#include <layouts/internals.h>

namespace krait::jit {

inline Type& type_of_kind(uint8_t kind) {
  return *world().types[kind];
}

// Whether the type, or the class of one of its instances, can change.
inline bool is_changeable(const Type& type) {
  return type.has(kHeapType) || &type == &type_of_kind(KR_KIND_MODULE);
}

struct Fact {
  enum Form : uint8_t {
    kSmallInt = 1 << 0,
    kImmediateFloat = 1 << 1,
    kBool = 1 << 2,
    kNone = 1 << 3,
    kOtherImmediate = 1 << 4,
    kObject = 1 << 5,
    kNull = 1 << 6
  };

  uint8_t forms = 0;     // that it may have; none for a word that is no Python value
  Type* type = nullptr;  // its exact class, if that is known

  bool is(uint8_t allowed) const { return forms != 0 && (forms & ~allowed) == 0; }
  bool may_be(uint8_t wanted) const { return (forms & wanted) != 0; }
  bool has_kind(uint8_t kind) const { return type == &type_of_kind(kind); }
  bool operator==(const Fact& other) const = default;

  // What holds of a value of which one or the other does.
  Fact join(Fact other) const {
    return {static_cast<uint8_t>(forms | other.forms), type == other.type ? type : nullptr};
  }
  Fact without(uint8_t excluded) const { return {static_cast<uint8_t>(forms & ~excluded), type}; }

  static Fact any_value() { return {kNull - 1}; }
  static Fact value_or_null() { return {2 * kNull - 1}; }
  static Fact small_int() { return {kSmallInt, &type_of_kind(KR_KIND_INT)}; }
  static Fact immediate_float() { return {kImmediateFloat, &type_of_kind(KR_KIND_FLOAT)}; }
  static Fact any_float() { return {kImmediateFloat | kObject, &type_of_kind(KR_KIND_FLOAT)}; }
  static Fact boolean() { return {kBool, &class_of(True)}; }
  static Fact object(Type* type = nullptr) { return {kObject, type}; }
  static Fact object(uint8_t kind) { return {kObject, &type_of_kind(kind)}; }

  static Fact of(Value value) {
    if (!value) {
      return {kNull};
    }
    if (value.is_absent()) {
      return {kOtherImmediate};
    }
    Type& type = class_of(value);
    if (value.is_heap()) {
      return object(is_changeable(type) ? nullptr : &type);
    }
    if (value.is_small_int() || value.is_immediate_float()) {
      return value.is_small_int() ? small_int() : immediate_float();
    }
    if (value.is_bool()) {
      return boolean();
    }
    return {value.is_none() ? kNone : kOtherImmediate, &type};
  }
};

}  // namespace krait::jit
