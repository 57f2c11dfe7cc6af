/* A Python value is one 64-bit word. Its low bits say what it is:
 *
 *   ...xx1   an int of 63 bits, shifted left by one
 *   ...x10   a float (see kr_float_to_immediate)
 *   ...100   None, False, True, Absent, NotImplemented or Ellipsis
 *   ...000   a pointer to a KrObject; or, if all bits are zero, the null value
 *
 * Every exact int and float has one form, so `is` compares words. Heap objects are reference
 * counted and never move. Only the thread that holds the GIL may touch them. */
#ifndef KRAIT_ABI_VALUE_H
#define KRAIT_ABI_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct KrValue {
  uint64_t bits;
} KrValue;

enum {
  KR_NULL_BITS = 0x00, /* an error as a result; an empty slot anywhere else */
  KR_NONE_BITS = 0x04,
  KR_FALSE_BITS = 0x0c,
  KR_TRUE_BITS = 0x14,
  KR_ABSENT_BITS = 0x1c, /* no such item, key or argument; Python code never sees it */
  KR_NOT_IMPLEMENTED_BITS = 0x24,
  KR_ELLIPSIS_BITS = 0x2c
};

/* The built-in type whose layout a heap object has. */
typedef enum KrKind {
  KR_KIND_OTHER,
  KR_KIND_INT,
  KR_KIND_FLOAT,
  KR_KIND_COMPLEX,
  KR_KIND_STR,
  KR_KIND_BYTES,
  KR_KIND_BYTEARRAY,
  KR_KIND_TUPLE,
  KR_KIND_LIST,
  KR_KIND_DICT,
  KR_KIND_SET,
  KR_KIND_FROZENSET,
  KR_KIND_RANGE,
  KR_KIND_SLICE,
  KR_KIND_TYPE,
  KR_KIND_MODULE,
  KR_KIND_EXCEPTION,
  KR_KIND_FUNCTION,
  KR_KIND_METHOD,
  KR_KIND_CODE,
  KR_KIND_CELL,
  KR_KIND_GENERATOR,
  KR_KIND_COROUTINE,
  KR_KIND_ASYNC_GENERATOR,
  KR_FIRST_PRIVATE_KIND = 0x40, /* from here on, treat as KR_KIND_OTHER */
  KR_KIND_SUBCLASS = 0x80       /* added for an instance of a subclass */
} KrKind;

typedef struct KrType KrType;

typedef struct KrObject {
  uint32_t reference_count; /* cannot wrap: see `note_reference_memory` */
  uint8_t kind;
  uint8_t flags; /* this and the next two bytes are the object model's own */
  uint8_t size_class;
  uint8_t inline_capacity;
  KrType* type;
} KrObject;

/* The public head of a type object. */
struct KrType {
  KrObject header;
  void (*destroy)(KrObject* instance);
};

#define KR_INLINE static inline __attribute__((always_inline, unused))

KR_INLINE bool kr_is_heap(KrValue value) {
  return (value.bits & 7) == 0 && value.bits != 0;
}

KR_INLINE KrObject* kr_object(KrValue value) {
  return (KrObject*)(uintptr_t)value.bits;
}

KR_INLINE void kr_retain(KrValue value) {
  if (kr_is_heap(value)) {
    ++kr_object(value)->reference_count;
  }
}

/* May run any Python code, through a finalizer. A pending exception survives it. */
KR_INLINE void kr_release(KrValue value) {
  if (kr_is_heap(value) && --kr_object(value)->reference_count == 0) {
    kr_object(value)->type->destroy(kr_object(value));
  }
}

/* The bias maps the commonest exponents to the bit pair 10, which the rotation makes the tag. That
 * holds both zeros, both infinities and 6e-39 to 6e38. A NaN is boxed, since it has an identity. */
#define KR_FLOAT_BIAS ((uint64_t)5 << 59)

/* False if `number` must be boxed. */
KR_INLINE bool kr_float_to_immediate(double number, KrValue* value) {
  uint64_t bits;
  __builtin_memcpy(&bits, &number, sizeof bits);
  bits += KR_FLOAT_BIAS;
  value->bits = bits << 4 | bits >> 60;
  return (value->bits & 3) == 2 && !__builtin_isnan(number);
}

KR_INLINE double kr_float_from_immediate(KrValue value) {
  uint64_t bits = (value.bits >> 4 | value.bits << 60) - KR_FLOAT_BIAS;
  double number;
  __builtin_memcpy(&number, &bits, sizeof number);
  return number;
}

#endif
