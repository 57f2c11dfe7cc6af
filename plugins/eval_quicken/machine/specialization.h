// A definition (see dispatch.h) as data, and how a site comes to choose one.
#pragma once

#include "machine/dispatch.h"

namespace krait::quicken {

struct Tally {
  uint64_t applied = 0;
  uint64_t missed = 0;
  uint64_t undone = 0;
};

template <class Definition>
inline Tally tally_of;

struct Specialization {
  const char* name;
  Handler (*handler_for)(Form form);
  Tally* tally;
  size_t cache_size;
  // Optional. After a miss, makes the cache suit these operands as well; false if it cannot.
  bool (*widen)(Machine& machine);
};

template <class Definition>
inline constexpr Specialization kSpecialization = [] {
  Specialization result{Definition::kName, handler_for<Definition>, &tally_of<Definition>};
  if constexpr (HasCache<Definition>) {
    result.cache_size = sizeof(typename Definition::Cache);
  }
  if constexpr (requires { &Definition::widen; }) {
    result.widen = [](Machine& machine) {
      return Definition::widen(machine, machine.ip->cache<typename Definition::Cache>());
    };
  }
  return result;
}();

// The result of looking at the current operation's operands: a specialization with the contents of
// its cache, or the reason why there is none. The operation changes only if the choice is taken.
struct Choice {
  const Specialization* specialization;
  const char* failure;
  Operation::Room cache;
};

template <class Definition>
requires(!HasCache<Definition>) Choice choose() {
  return {&kSpecialization<Definition>};
}

template <HasCache Definition>
Choice choose(const typename Definition::Cache& cache) {
  Choice choice{&kSpecialization<Definition>};
  static_assert(std::is_trivially_copyable_v<typename Definition::Cache>);
  std::memcpy(&choice.cache, &cache, sizeof cache);
  return choice;
}

inline Choice give_up(const char* reason) {
  return {nullptr, reason};
}

// ---- Caches that several families use ----

// A site that cannot be specialized gets an operation that takes any operands, and whose cache
// starts with this. It declines from time to time, so that the site tries again.
struct GeneralCache {
  uint32_t argument;  // the instruction's
  uint32_t patience;  // executions before the next attempt to specialize

  KR_ALWAYS_INLINE bool has_patience() {
    if (patience == 0) [[unlikely]] {
      return false;
    }
    --patience;
    return true;
  }
};

struct TypeCache {
  uint64_t version;

  static TypeCache of(Type& type) { return {watched_version(type)}; }

  KR_ALWAYS_INLINE bool suits(Value instance) const {
    return is_object(instance) && heap_type_of(*instance.object()).version == version;
  }
};

struct MemberCache : TypeCache {
  Value member;  // borrowed from the type

  static MemberCache of(Type& type, Value member) { return {TypeCache::of(type), member}; }
};

// Whether this site has now been specialized for two types, not just for two versions of one.
inline bool sees_several_types(Site& site, const Type& type) {
  const auto digest = static_cast<uint16_t>(reinterpret_cast<uintptr_t>(&type) >> 7 | 1 << 15);
  const uint16_t before = std::exchange(site.last_type, digest);
  return before != 0 && before != digest;
}

// Calls a special method's body, which a type's table holds. It may return Absent.
KR_ALWAYS_INLINE Ref call_body(Machine& machine, KrNativeBody body,
                               std::initializer_list<Value> arguments) {
  return Ref::adopt(body(&machine.calling_out(), arguments.begin(), arguments.size(), Value()));
}

}  // namespace krait::quicken
