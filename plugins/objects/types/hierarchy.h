// How a type takes its place among the others, and what must follow when it changes.
#pragma once

#include <layouts/internals.h>

namespace krait {

// The classes whose metaclass has put a class in their MRO that no base brings. They are among the
// `subclasses` of no such class, so any change to any class is taken to concern them.
std::vector<Type*>& classes_with_foreign_ancestors();

// The direct ones, oldest first. Some may be in the middle of their destruction.
std::vector<Type*> subclasses_of(const Type& type);

// KR_TYPE_SEQUENCE and KR_TYPE_MAPPING, as Python code sees them in `__flags__`.
inline constexpr int64_t kPublicSequenceFlag = 1 << 5;
inline constexpr int64_t kPublicMappingFlag = 1 << 6;

// Gives a type that has its `bases` an MRO, its special methods and a version.
Status ready_type(Thread& thread, Type& type);
// The C3 order of the type and its ancestors, as a list.
Ref linearize(Thread& thread, Type& type);
Status assign_bases(Thread& thread, Type& type, Value bases);
// The most derived of `metaclass` and the metaclasses of `bases`. Borrowed.
Value winning_metaclass(Thread& thread, Value metaclass, Items bases);
// Whether an instance of one type could be treated as an instance of the other.
bool have_same_layout(const Type& left, const Type& right);
// The type itself, or its nearest base that is native and has a layout of its own.
Type& native_base(Type& type);
// Makes `type` start with the layout of `base`.
void inherit_layout(Type& type, Type& base);

// Gives the type and its watched subclasses new versions. Call it before releasing what they held.
void invalidate(Type& type);
// For this type alone, and without erasing its marks.
void renew_version(Type& type);
void clear_lookup_cache();

// Interns the names of the special methods, and marks them as such.
Status name_specials(Thread& thread);
// Recomputes `specials` and the flags that follow from them, in the type and its subclasses.
void refresh_specials(Type& type);

// Readies the built-in types, once all the boot blocks have run.
Status finish_builtin_types(Thread& thread);

// `type(name, bases, namespace)`.
Ref make_class(Thread& thread, Value metaclass, Arguments arguments);
// Gives a new class the fields that its `__slots__` asks for, or a `__dict__`.
Status lay_out_class(Thread& thread, Type& type);
// `type.__call__`.
Ref instantiate(Thread& thread, Type& type, Arguments arguments);
// "module.Outer.Name", or just the qualified name for a built-in.
Ref full_name(Thread& thread, Type& type);
// The same, but without the module `__main__` either.
Ref name_for_errors(Thread& thread, Type& type);

template <class T>
uint32_t offset_of(Ref T::*member) {
  const T sample{};
  return reinterpret_cast<const char*>(&(sample.*member)) - reinterpret_cast<const char*>(&sample);
}
// Shows a member of a built-in struct as a slot that cannot be written. Null reads as None.
void define_read_only_member(const TypeBuilder& type, const char* name, uint32_t offset);
Ref make_slot_descriptor(Thread& thread, Type& owner, Value name, uint32_t offset);
// `left | right`, for types and their like. May give NotImplemented.
Ref make_union(Thread& thread, Value left, Value right);
// The members of a union; null if `value` is none.
Value union_members(Value value);

}  // namespace krait
