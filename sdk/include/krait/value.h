// Value borrows a Python value, and Ref owns one.
#pragma once

#include <krait/abi/native.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>

// Without the optimizer, inlining only makes builds slow and stack frames huge.
#ifdef __OPTIMIZE__
#define KR_ALWAYS_INLINE [[gnu::always_inline]] inline
#else
#define KR_ALWAYS_INLINE inline
#endif

namespace krait {

using Thread = KrThread;

// The base of every struct that lays out a heap object.
struct Object : KrObject {
  static constexpr uint8_t kKind = KR_KIND_OTHER;
};

template <class T>
concept HeapObject = std::derived_from<T, KrObject> || requires(T object) {
  { object.header } -> std::same_as<KrObject&>;
};

inline constexpr int64_t kSmallIntMin = -(int64_t{1} << 62);
inline constexpr int64_t kSmallIntMax = (int64_t{1} << 62) - 1;

constexpr bool fits_small_int(int64_t number) {
  return number >= kSmallIntMin && number <= kSmallIntMax;
}

class Value : public KrValue {
 public:
  constexpr Value() : KrValue{KR_NULL_BITS} {}
  constexpr Value(const KrValue& value) : KrValue(value) {}
  template <HeapObject T>
  Value(const T& object) : KrValue{reinterpret_cast<uintptr_t>(&object)} {}

  static constexpr Value from_bits(uint64_t bits) { return KrValue{bits}; }
  static constexpr Value from_bool(bool truth) {
    return from_bits(truth ? KR_TRUE_BITS : KR_FALSE_BITS);
  }
  // `number` must fit in 63 bits.
  static constexpr Value from_small_int(int64_t number) {
    return from_bits(static_cast<uint64_t>(number) << 1 | 1);
  }

  // False for the null value alone. Python's truth is `is_true`.
  constexpr explicit operator bool() const { return bits != KR_NULL_BITS; }
  // Python's `is`.
  friend constexpr bool operator==(Value left, Value right) { return left.bits == right.bits; }

  constexpr bool is_none() const { return bits == KR_NONE_BITS; }
  constexpr bool is_absent() const { return bits == KR_ABSENT_BITS; }
  constexpr bool is_bool() const { return bits == KR_TRUE_BITS || bits == KR_FALSE_BITS; }
  constexpr bool is_small_int() const { return (bits & 1) != 0; }
  constexpr bool is_immediate_float() const { return (bits & 3) == 2; }
  bool is_heap() const { return kr_is_heap(*this); }
  // For an optional argument whose default is None.
  constexpr bool is_absent_or_none() const { return is_absent() || is_none(); }
  constexpr Value or_else(Value fallback) const { return is_absent() ? fallback : *this; }

  constexpr int64_t small_int() const { return static_cast<int64_t>(bits) >> 1; }
  double immediate_float() const { return kr_float_from_immediate(*this); }
  KrObject* object() const { return kr_object(*this); }

  // These look at heap objects only: an immediate int is not of KR_KIND_INT.
  bool has_kind(uint8_t kind) const {
    return is_heap() && (object()->kind & ~KR_KIND_SUBCLASS) == kind;
  }
  bool has_exact_kind(uint8_t kind) const { return is_heap() && object()->kind == kind; }

  // As `isinstance`, so a bool is an int.
  bool is_int() const { return is_small_int() || is_bool() || has_kind(KR_KIND_INT); }
  bool is_float() const { return is_immediate_float() || has_kind(KR_KIND_FLOAT); }
  bool is_str() const { return has_kind(KR_KIND_STR); }
  bool is_bytes() const { return has_kind(KR_KIND_BYTES); }
  bool is_tuple() const { return has_kind(KR_KIND_TUPLE); }
  bool is_list() const { return has_kind(KR_KIND_LIST); }
  bool is_dict() const { return has_kind(KR_KIND_DICT); }
  bool is_type() const { return has_kind(KR_KIND_TYPE); }
  bool is_exact_int() const { return is_small_int() || has_exact_kind(KR_KIND_INT); }
  bool is_exact_float() const { return is_immediate_float() || has_exact_kind(KR_KIND_FLOAT); }

  // For a layout that has a kind of its own.
  template <class T>
  bool is() const {
    static_assert(T::kKind != KR_KIND_OTHER);
    return has_kind(T::kKind);
  }
  template <class T>
  bool is_exact() const {
    static_assert(T::kKind != KR_KIND_OTHER);
    return has_exact_kind(T::kKind);
  }
  // Unchecked.
  template <class T>
  T& as() const {
    return *reinterpret_cast<T*>(object());
  }
};

inline constexpr Value None = Value::from_bits(KR_NONE_BITS);
inline constexpr Value False = Value::from_bits(KR_FALSE_BITS);
inline constexpr Value True = Value::from_bits(KR_TRUE_BITS);
inline constexpr Value Absent = Value::from_bits(KR_ABSENT_BITS);
inline constexpr Value NotImplemented = Value::from_bits(KR_NOT_IMPLEMENTED_BITS);
inline constexpr Value Ellipsis = Value::from_bits(KR_ELLIPSIS_BITS);

// "An exception is on the thread." It converts to the failure of every result type.
struct Error {};

// Converting a Value to a Ref retains it. Converting back borrows, so the Ref must outlive the use.
class Ref : public Value {
 public:
  constexpr Ref() = default;
  constexpr Ref(Error /*unused*/) {}
  Ref(const KrValue& value) : Value(value) { kr_retain(value); }
  template <HeapObject T>
  Ref(const T& object) : Value(object) {
    ++this->object()->reference_count;
  }
  Ref(const Ref& other) : Value(other) { kr_retain(other); }
  Ref(Ref&& other) noexcept : Value(other.leak()) {}
  ~Ref() { kr_release(*this); }

  // The old value is released last, since its finalizer may look here.
  Ref& operator=(Ref other) noexcept {
    std::swap(bits, other.bits);
    return *this;
  }

  // Takes over a reference that the caller owns.
  static Ref adopt(KrValue value) {
    Ref result;
    result.bits = value.bits;
    return result;
  }
  // Gives the reference to the caller.
  Value leak() { return from_bits(std::exchange(bits, KR_NULL_BITS)); }
  void reset() { kr_release(leak()); }
};

// A Ref whose layout is known.
template <class T>
class RefTo : public Ref {
 public:
  constexpr RefTo() = default;
  constexpr RefTo(Error /*unused*/) {}
  RefTo(const T& object) : Ref(object) {}
  explicit RefTo(Ref unchecked) : Ref(std::move(unchecked)) {}

  T* operator->() const { return &as<T>(); }
  T& operator*() const { return as<T>(); }
};

// Stores into a raw slot that owns its value.
inline void replace(KrValue& slot, Ref value) {
  kr_release(std::exchange(slot, value.leak()));
}

// A run of borrowed values. One made from braces lasts only to the end of the statement.
class Items {
 public:
  constexpr Items() = default;
  Items(const KrValue* values, size_t count)
      : values_(static_cast<const Value*>(values)), count_(count) {}
  Items(std::initializer_list<Value> values) : Items(values.begin(), values.size()) {}
  template <class Vector>
  requires std::derived_from<typename Vector::value_type, Value> Items(const Vector& values)
      : Items(values.data(), values.size()) {}

  const Value* data() const { return values_; }
  size_t size() const { return count_; }
  bool empty() const { return count_ == 0; }
  const Value* begin() const { return values_; }
  const Value* end() const { return values_ + count_; }
  Value operator[](size_t index) const { return values_[index]; }
  Items from(size_t index) const { return {values_ + index, count_ - index}; }
  Items first(size_t count) const { return {values_, count}; }

 private:
  const Value* values_ = nullptr;
  size_t count_ = 0;
};

// The positional arguments of a call. The values of `keywords` follow them in memory.
class Arguments : public Items {
 public:
  using Items::Items;
  Arguments(Items positional, Value keywords = {}) : Items(positional), keywords(keywords) {}
  Arguments(const KrValue* values, size_t count, Value keywords)
      : Items(values, count), keywords(keywords) {}
  // Word by word. The default would read two fresh words at once, which stalls the processor.
  Arguments(const Arguments& other) : Items(other.data(), other.size()), keywords(other.keywords) {}
  Arguments& operator=(const Arguments&) = default;

  Arguments without_first() const { return {data() + 1, size() - 1, keywords}; }

  Value keywords;  // a tuple of names, or null
};

}  // namespace krait
