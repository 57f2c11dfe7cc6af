// Types, and how their instances are laid out:
//
//   [ GcLink ][ built-in struct ][ payload ][ fields ][ inline values ][ their order ]
//             ^ the object's address
//
// The payload is the variable part of an int, str, bytes or tuple. Fields are what subclasses add:
// native data, `__slots__`, and the pointer to a `__dict__`. Inline values hold the attributes of
// an instance that has not needed a dict, at the indices that its type's Shape gives.
#pragma once

#include <krait/bind.h>
#include <layouts/kinds.h>
#include <layouts/watcher.h>

#include <algorithm>
#include <array>
#include <vector>

namespace krait {

enum class Special : uint8_t {
#define KR_SPECIAL(name, ...) name,
#include <layouts/specials.def>
#undef KR_SPECIAL
  Count
};

constexpr Special operator+(Special first, int distance) {
  return static_cast<Special>(static_cast<int>(first) + distance);
}

// These continue KrTypeTrait.
enum TypeFlag : uint32_t {
  kHeapType = 1 << 8,  // made by a class statement or `type()`: mutable, and owned by its instances
  kTrackedInstances = 1 << 9,
  kAbstract = 1 << 10,
  kPlainGetAttribute = 1 << 11,   // `__getattribute__` is object's
  kPlainSetAttribute = 1 << 12,   // `__setattr__` and `__delattr__` are object's
  kPlainNew = 1 << 13,            // `__new__` is object's
  kPlainInit = 1 << 14,           // `__init__` is object's
  kUnionableInstances = 1 << 15,  // they may be members of a `typing.Union`
  kNativeNew = 1 << 16,           // `__new__` is the type's `constructor`
  kPlainClass = 1 << 17,          // instances cannot claim another `__class__`
  kPlainInstanceCheck = 1 << 18,  // of a metaclass: `__instancecheck__` is type's
  kNativeHeapType = 1 << 19,      // from `make_heap_type`
  kFrozen = 1 << 20,              // a heap type that Python code may not change
  kMethodInstances = 1 << 21,     // they bind to an instance as functions do
  // The rest are for a type that was defined in the foreign heap.
  kForeign = 1 << 22,
  kForeignFields = 1 << 23,  // it adds to the layout of the twins
  kInheritsNew = 1 << 24,    // its base's `__new__` makes whole instances of it
  kBareInstances = 1 << 25   // they hold only the pointer to their twin, and a float's value
};

// What the object model knows of a built-in struct. Any of the functions may be null.
struct Layout {
  void (*destruct)(KrObject* object);
  void (*traverse)(KrObject* object, Visitor& visit);
  void (*clear)(KrObject* object);
  size_t (*payload_size)(const KrObject* object);
  void (*lend_buffer)(KrObject* object, KrBuffer* buffer);
  void (*return_buffer)(KrObject* object);
  // A type has these two or the two above, never both.
  bool (*lend_view)(KrThread* thread, KrObject* object, uint32_t request, KrView* view);
  void (*return_view)(KrObject* object, void* receipt);
  // A hash may not fit in a small int. For as long as `__hash__` is `hash_method`, this gives it.
  Result<int64_t> (*hash)(Thread& thread, Value object);
  KrNativeBody hash_method;
  // For an iterator of pairs: the next one, owned, without its tuple. False at the end.
  Result<bool> (*next_pair)(Thread& thread, KrObject& iterator, Value* pair);
};

// The data that a type from `make_type` adds.
struct NativeLayer {
  void (*traverse)(KrObject* object, KrVisitor* visitor);
  void (*destroy)(KrObject* object);
  void (*clear)(KrObject* object);
};

// The attribute names that instances of one class have used. It only grows, and the type gets a
// new version when it does. It starts with those that the bodies of the class and its bases assign
// through `self`, the bases' first, so that related classes keep a name at one index.
struct Shape {
  static constexpr size_t kMostNames = 64;
  static constexpr uint8_t kFirstSpare = 16;

  std::vector<Ref> names;
  uint8_t declared = 0;  // how many names it started with
  uint8_t spare = 0;     // room for names yet to come; it shrinks with each instance

  // How many inline values the next instance gets.
  size_t next_capacity() {
    if (spare == 0) [[likely]] {
      return names.size();
    }
    return std::min(names.size() + spare--, kMostNames);
  }

  int index_of(Value name) const {
    for (size_t i = 0; i < names.size(); ++i) {
      if (names[i] == name) {
        return static_cast<int>(i);
      }
    }
    return -1;
  }
};

struct Type;

// Puts a class on one of the lists that a base keeps of its subclasses, the newest first.
struct SubclassLink : Link<SubclassLink> {
  Type* subclass = nullptr;
};

// What ties a class to one of its bases.
struct BaseLinks {
  SubclassLink among_all;
  SubclassLink among_watched;
};

// A built-in type starts as zeroed static memory, so zero must suit every member.
struct Type : KrType {
  static constexpr uint8_t kKind = KR_KIND_TYPE;
  static constexpr size_t kMarkCount = 64;

  Type() = default;
  Type(const Type&) = delete;
  ~Type();

  // Unique in the process. Once a cache has taken it with `watched_version`, it is replaced when
  // this type or an ancestor changes. A cache that has checked it may use what it borrowed.
  uint64_t version = 0;
  uint32_t flags = 0;
  uint32_t instance_size = 0;  // the built-in struct and the fields
  uint32_t dict_offset = 0;    // zero if instances have no `__dict__`
  uint32_t data_offset = 0;    // where this type's own fields start
  uint32_t twin_offset = 0;    // of a pointer to an instance's twin; zero if it has no such field
  uint8_t instance_kind = 0;
  bool has_shape = false;
  bool has_only_fields = false;  // its instances are `object`s, with slots and inline values
  bool is_watched = false;       // if so, then so are its bases
  // Words that any backend can claim, by writing a number from `new_marks` that stands for
  // something it has proved of this type. Types of which the same is true can have the same mark in
  // the same word, so one comparison suits them all, where a version suits only one. Another
  // backend may overwrite it. All are erased when this type or an ancestor changes, but not when
  // `shape` grows.
  std::array<uint32_t, kMarkCount> marks{};
  Layout layout{};
  Shape shape;

  // For each Special: null if the type has none; else its native body, or a function that looks it
  // up and calls it. Calling one takes self and the arguments in an array.
  KrNativeBody specials[static_cast<size_t>(Special::Count)]{};
  // One bit, from Special::Add on, for each operator that is a KR_ROLE_SEQUENCE_OPERATOR.
  uint64_t sequence_operators = 0;

  struct Native* constructor = nullptr;  // the `__new__` of the nearest native layout, if any
  void* twin = nullptr;
  const char* display_name = nullptr;
  const char* doc = nullptr;  // of a native type
  Ref name;
  Ref qualified_name;
  Ref attributes;        // the class's dict
  Type* base = nullptr;  // the one of `bases` whose layout this type extends
  Ref bases;
  Ref mro;
  SubclassLink* subclasses = nullptr;
  SubclassLink* watched_subclasses = nullptr;
  Watcher* watchers = nullptr;
  std::vector<BaseLinks> base_links;   // one for each of `bases`, once the type has an MRO
  Type* next_pending = nullptr;        // a worklist that needs no memory, for use in a collection
  std::vector<uint32_t> slot_offsets;  // of `__slots__`, the bases' included
  std::vector<NativeLayer> layers;
  // Empty, or for each Special the closure that its entry in `specials` passes on to, if it does.
  std::vector<const struct Native*> special_closures;

  bool has(uint32_t flag) const { return (flags & flag) != 0; }
  bool is_written_in_python() const { return has(kHeapType) && !has(kNativeHeapType); }
  KrNativeBody special(Special which) const { return specials[static_cast<size_t>(which)]; }

  void traverse(Visitor& visit) { visit(attributes, bases, mro); }
  void clear_references();
};

inline Type& heap_type_of(const KrObject& object) {
  return *static_cast<Type*>(object.type);
}

constexpr size_t round_up_to_word(size_t size) {
  return (size + 7) & ~size_t{7};
}

// The field at `offset`, which does not count the payload.
template <class T = KrValue>
T& field_at(KrObject& object, uint32_t offset) {
  const auto payload_size = heap_type_of(object).layout.payload_size;
  const size_t payload = payload_size != nullptr ? round_up_to_word(payload_size(&object)) : 0;
  return *reinterpret_cast<T*>(reinterpret_cast<char*>(&object) + payload + offset);
}

// The attributes of an instance whose type has a shape. `inline_capacity` values, null where unset,
// are followed by a count and then by the indices of those that are set, oldest first.
class InlineValues {
 public:
  KR_ALWAYS_INLINE InlineValues(KrValue* values, size_t capacity)
      : values_(values), order_(reinterpret_cast<uint8_t*>(values + capacity)) {}
  KR_ALWAYS_INLINE explicit InlineValues(KrObject& object)
      : InlineValues(reinterpret_cast<KrValue*>(reinterpret_cast<char*>(&object) +
                                                heap_type_of(object).instance_size),
                     object.inline_capacity) {}

  static constexpr size_t size_for(size_t capacity) { return capacity * (sizeof(Value) + 1) + 1; }

  KrValue& operator[](size_t index) const { return values_[index]; }
  uint8_t& count() const { return order_[0]; }
  uint8_t* order() const { return order_ + 1; }
  // Call this when the value at `index` goes from null to set.
  void note_added(uint8_t index) const { order_[++order_[0]] = index; }

 private:
  KrValue* values_;
  uint8_t* order_;
};

}  // namespace krait
