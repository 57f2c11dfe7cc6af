// What the binder knows of each bound class, and how a pointer to one becomes a pointer to another.
#pragma once

#include <krait/extension/casts.h>

#include <algorithm>
#include <span>
#include <typeinfo>
#include <unordered_map>
#include <vector>

namespace krait::detail {

struct ClassRecord;

// A base or a derived class. `convert` gives null if the object is not of that class.
struct Relative {
  const ClassRecord* record;
  void* (*convert)(void* object);
};

struct ClassRecord {
  const std::type_info* identity;
  Value type;  // null until the class is bound
  std::span<const Relative> bases;
  void (*traverse)(void* object, Visitor& visit) = nullptr;
  bool needs_heap = false;  // a smart pointer may come to own one of its objects
};

template <class T>
KRAIT_PER_MODULE constinit inline ClassRecord record_of{&typeid(T)};

struct Instance;

// It is never destroyed, since objects may outlive the module's static ones.
struct Registry {
  std::unordered_multimap<const ClassRecord*, Relative> derived;
  std::unordered_multimap<const void*, Instance*> instances;  // those that C++ may hand back
  std::vector<Value*> bound_types;                            // to forget, if the import fails
  std::vector<std::string> submodules;                        // likewise
};

KRAIT_PER_MODULE inline Registry& registry() {
  static auto* const only = new Registry;
  return *only;
}

[[noreturn, gnu::cold]] inline void throw_unbound(const std::type_info& identity, const char* how) {
  throw PythonError(TypeError, std::string("the C++ type ") + identity.name() +
                                   " has no Cast, and has not been bound with " + how);
}

inline Value type_of_class(const ClassRecord& record) {
  if (!record.type) [[unlikely]] {
    throw_unbound(*record.identity, "add_class");
  }
  return record.type;
}

// Makes the build fail for a type that some binding needs and nothing binds. Only the linker can
// tell, since another file may bind it: each use calls this function, which `IsBound` defines.
#ifndef __clang__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
namespace marks KRAIT_PER_MODULE {

template <class T>
struct Type {
  friend KRAIT_PER_MODULE void bind_it_with_add_class_or_add_enum_or_give_it_a_Cast(Type /*type*/);
};

template <class T>
struct IsBound {
  friend KRAIT_PER_MODULE __attribute__((used)) void
  bind_it_with_add_class_or_add_enum_or_give_it_a_Cast(Type<T> /*type*/) {}
};

}  // namespace KRAIT_PER_MODULE
#ifndef __clang__
#pragma GCC diagnostic pop
#endif

template <class T>
void require_binding() {
  bind_it_with_add_class_or_add_enum_or_give_it_a_Cast(marks::Type<T>());
}

template <class T>
void provide_binding() {
  [[maybe_unused]] const marks::IsBound<T> definition;
  require_binding<T>();
}

// A C++ object, and the class that the pointer is to.
struct Located {
  void* object;
  const ClassRecord* record;
};

// Null if `wanted` is neither the object's class nor a base of it.
inline void* upcast(Located start, const ClassRecord& wanted) {
  if (start.record == &wanted) {
    return start.object;
  }
  for (const Relative& base : start.record->bases) {
    if (void* found = upcast({base.convert(start.object), base.record}, wanted)) {
      return found;
    }
  }
  return nullptr;
}

// How many steps lead from a class to one of its bases; or kNoFit.
inline int distance_to_base(const ClassRecord& record, const ClassRecord& wanted) {
  int shortest = &record == &wanted ? kExactFit : kNoFit;
  for (const Relative& base : record.bases) {
    shortest = std::min(shortest, distance_to_base(*base.record, wanted) + 1);
  }
  return shortest;
}

// The most derived of the object's classes that is bound.
inline Located downcast(Located start) {
  for (auto [next, end] = registry().derived.equal_range(start.record); next != end; ++next) {
    if (void* object = next->second.convert(start.object)) {
      // A cast to a class that has the base twice may lead to the other copy.
      if (const Located derived{object, next->second.record};
          upcast(derived, *start.record) == start.object) {
        return downcast(derived);
      }
    }
  }
  return start;
}

template <class T>
Located locate(const T& object) {
  const Located as_declared{const_cast<T*>(std::addressof(object)), &record_of<T>};
  return std::is_polymorphic_v<T> ? downcast(as_declared) : as_declared;
}

inline bool lists_references(const ClassRecord& record) {
  return record.traverse != nullptr || std::ranges::any_of(record.bases, [](const Relative& base) {
           return lists_references(*base.record);
         });
}

// A class that lists no references has those of its bases.
inline void traverse_located(Located start, Visitor& visit) {
  if (start.record->traverse != nullptr) {
    return start.record->traverse(start.object, visit);
  }
  for (const Relative& base : start.record->bases) {
    traverse_located({base.convert(start.object), base.record}, visit);
  }
}

}  // namespace krait::detail
