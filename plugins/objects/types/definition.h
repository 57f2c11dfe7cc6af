// Defining built-in types and functions. Each file defines its own, and nothing lists them:
//
//   KR_AT_BOOT(thread) {
//     const TypeBuilder type = define_type<Slice>(thread, "slice", "A run of indices.");
//     type.method("indices(self, length, /)", "...", named<indices>);
//   }
//
// These blocks run in no set order, and before any special method is in place. So they may make
// strs, tuples, numbers and dicts with str keys, but must call nothing.
#pragma once

#include "memory/lifetime.h"

namespace krait {

struct BootStep {
  explicit BootStep(void (*run)(Thread&)) : run(run), next(std::exchange(first, this)) {}

  static inline BootStep* first = nullptr;
  void (*run)(Thread&);
  BootStep* next;
};

#define KR_AT_BOOT(thread)                      \
  static void run_at_boot(Thread&);             \
  static const BootStep boot_step(run_at_boot); \
  static void run_at_boot(Thread& thread)

// Gives T's type what it needs for its instances to be made and destroyed.
template <class T>
Type& lay_out_type() {
  Type& type = builtin<T>();
  type.destroy = destroy_builtin<T>;
  type.layout = layout_of<T>();
  type.instance_size = sizeof(T);
  type.instance_kind = T::kKind;
  type.flags |= Traversable<T> ? uint32_t{kTrackedInstances} : 0;
  if constexpr (requires(T self) { self.attributes; }) {
    auto* sample = reinterpret_cast<T*>(&type);
    type.dict_offset =
        reinterpret_cast<char*>(&sample->attributes) - reinterpret_cast<char*>(sample);
  }
  if (T::kKind != KR_KIND_OTHER && world().types[T::kKind] == nullptr) {
    world().types[T::kKind] = &type;
  }
  native_type<T> = type;
  return type;
}

// `name` is "module.Name", or a bare name for the module `builtins`. `base` is `object` if null.
TypeBuilder describe_type(Thread& thread, Type& type, const char* name, const char* doc,
                          uint32_t traits, Type* base);

// A second type with one layout needs a struct of its own, derived from the first. A type whose
// values are immediate, such as bool, is named by an empty struct.
template <class T>
TypeBuilder define_type(Thread& thread, const char* name, const char* doc, uint32_t traits = 0,
                        Type* base = nullptr) {
  return describe_type(thread, lay_out_type<T>(), name, doc, traits, base);
}

// Makes the zeroed storage of a built-in type a live object, if it is not one yet.
Type& awaken(Thread& thread, Type& type);

// For a type whose methods fill more than one file.
template <class T>
TypeBuilder extend_type(Thread& thread) {
  return {thread, awaken(thread, builtin<T>())};
}

// A further built-in type with the layout of `base`, which must be complete: an exception class.
// Make its instances with `allocate_as`. Null on failure.
Type* define_subtype(Thread& thread, const char* name, const char* doc, Type& base);

// Adds a field to a type from `define_subtype`, before it has subclasses. It reads as None when
// unset. Returns its offset, for `field_at`.
uint32_t define_field(Thread& thread, Type& type, const char* name);

// Adds to the module `builtins`.
inline Builder builtins_module(Thread& thread) {
  return {thread, world().builtins};
}

// `__hash__`, from a `Function(thread, self)` that `hash_of` may also call directly.
template <Result<int64_t> (*Function)(Thread&, Value)>
void define_hash(const TypeBuilder& type) {
  type.special("__hash__(self, /)", named<Function>);
  Layout& layout = type.owner().as<Type>().layout;
  layout.hash = Function;
  layout.hash_method = detail::Thunk<detail::Named<Function>, true>::entry;
}

// Binds a type's name in `builtins`.
void publish(const TypeBuilder& type);

// `__class_getitem__`, which makes `list[int]` work.
void make_generic(const TypeBuilder& type);

// The types of immediate values, which have no layout.
struct Bool : Object {};
struct NoneType : Object {};

inline Value or_none(Value value) {
  return value ? value : None;
}

}  // namespace krait
