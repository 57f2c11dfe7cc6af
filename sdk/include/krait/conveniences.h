// Small helpers over the services, with the fast paths for immediate values inline.
#pragma once

#include <krait/errors.h>
#include <krait/ref_vector.h>

namespace krait {

inline Ref make_int(Thread& thread, int64_t number) {
  return fits_small_int(number) ? Ref::adopt(Value::from_small_int(number))
                                : box_int(thread, number);
}

inline Ref make_unsigned(Thread& thread, uint64_t number) {
  return number <= uint64_t{kSmallIntMax} ? make_int(thread, static_cast<int64_t>(number))
                                          : int_from_limbs(thread, {&number, 1, false});
}

inline Ref make_float(Thread& thread, double number) {
  KrValue value;
  return kr_float_to_immediate(number, &value) ? Ref::adopt(value) : box_float(thread, number);
}

inline bool has_type(Value value, Value type) {
  return (value.is_heap() && Value(*value.object()->type) == type) ||
         is_subtype(type_of(value), type);
}

// The kind of a heap object, for code that treats subclasses apart. A list has the kind of a
// subclass while a CPython extension has its items, and this sees through that.
inline uint8_t true_kind(Value value) {
  const uint8_t kind = value.object()->kind;
  const bool is_away = kind == (KR_KIND_LIST | KR_KIND_SUBCLASS) &&
                       Value(*value.object()->type) == builtin_type(KR_KIND_LIST);
  return is_away ? uint8_t{KR_KIND_LIST} : kind;
}

// Calls `body(item)`, which returns a Status, for each item of an iterable.
template <class Body>
Status for_each(Thread& thread, Value iterable, Body body) {
  const Ref iterator = KR_TRY(get_iterator(thread, iterable));
  while (true) {
    const Ref item = KR_TRY(next_item(thread, iterator));
    if (item.is_absent()) {
      return Ok;
    }
    KR_TRY(body(Value(item)));
    KR_TRY(poll_interrupts(thread));
  }
}

// Raises the event for `sys.addaudithook`. The first argument is its name.
inline Status audit(Thread& thread, Arguments arguments) {
  return raise_audit_event(thread, arguments[0], arguments.from(1));
}

struct SliceBounds : KrSliceBounds {
  // Clips the bounds to a sequence, and returns how many items they select.
  int64_t fit(int64_t length) {
    start = clip(start, length);
    stop = clip(stop, length);
    if (step == 1) {
      return start < stop ? stop - start : 0;
    }
    if (step > 0) {
      return start < stop ? (stop - start - 1) / step + 1 : 0;
    }
    return stop < start ? (start - stop - 1) / -step + 1 : 0;
  }

 private:
  int64_t clip(int64_t index, int64_t length) const {
    const int64_t lowest = step < 0 ? -1 : 0;
    if (index < 0) {
      return index + length < 0 ? lowest : index + length;
    }
    return index >= length ? length + lowest : index;
  }
};

// A borrowed buffer, given back at the end of the scope. As a parameter, any bytes-like object.
class Buffer : public KrBuffer {
 public:
  Buffer() : KrBuffer{} {}
  Buffer(Buffer&& other) noexcept : KrBuffer(std::exchange<KrBuffer>(other, {})) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap<KrBuffer>(*this, other);
    return *this;
  }
  ~Buffer() {
    if (Value(owner)) {
      release_buffer(this);
    }
  }

  static Result<Buffer> of(Thread& thread, Value value) {
    Buffer buffer;
    KR_TRY(acquire_buffer(thread, value, &buffer));
    return buffer;
  }

  std::string_view bytes() const { return {static_cast<const char*>(data), size}; }
};

namespace detail {

template <size_t Size>
struct Literal {
  constexpr Literal(const char (&source)[Size]) {
    for (size_t i = 0; i < Size; ++i) {
      text[i] = source[i];
    }
  }
  char text[Size]{};
};

// The names that a plugin mentions. They link themselves together when the plugin is loaded.
struct StaticName {
  explicit StaticName(const char* text) : text(text), next(std::exchange(pending, this)) {}

  static inline StaticName* pending = nullptr;
  const char* text;
  StaticName* next;
  Value value;
};

template <Literal Text>
inline StaticName static_name{Text.text};

}  // namespace detail

// "append"_name is that interned str, at the cost of one load.
template <detail::Literal Text>
Value operator""_name() {
  return detail::static_name<Text>.value;
}

// Makes the plugin's `_name` literals. Call it before the first is used; KRAIT_MODULE does.
inline Status intern_static_names(Thread& thread) {
  for (auto*& name = detail::StaticName::pending; name != nullptr; name = name->next) {
    name->value = KR_TRY(intern(thread, name->text)).leak();
  }
  return Ok;
}

}  // namespace krait
