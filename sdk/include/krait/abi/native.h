/* Native functions, types and modules, and the small structs that the services pass around. */
#ifndef KRAIT_ABI_NATIVE_H
#define KRAIT_ABI_NATIVE_H

#include <krait/abi/compilation.h>
#include <krait/abi/frame.h>

typedef enum KrBuiltinException {
#define KR_EXCEPTION(name, base, doc) KR_##name,
#include <krait/abi/exceptions.def>
#undef KR_EXCEPTION
} KrBuiltinException;

/* Results that can fail. If `ok` is false, an exception is on the thread. */
typedef struct KrBoolResult {
  bool value;
  bool ok;
} KrBoolResult;

typedef struct KrIntResult {
  int64_t value;
  bool ok;
} KrIntResult;

typedef struct KrFloatResult {
  double value;
  bool ok;
} KrFloatResult;

typedef struct KrTextResult {
  KrText value;
  bool ok;
} KrTextResult;

/* Borrowed values. */
typedef struct KrItems {
  const KrValue* values;
  size_t count;
} KrItems;

/* The borrowed arguments of a call: `count` positional values, then one for each keyword. */
typedef struct KrArguments {
  const KrValue* values;
  size_t count;
  KrValue keywords; /* a tuple of str that is not empty; or null */
} KrArguments;

/* Code points, each `width` (1, 2 or 4) bytes wide. */
typedef struct KrCharacters {
  const void* data;
  size_t length;
  uint32_t width;
} KrCharacters;

/* A str that is being put together, under the GIL. Start with zeros; or with `data`, `capacity` and
 * a `width` of 1, for storage of your own that is used until it is outgrown. While there is room, a
 * character that fits `width` may be stored at `length` directly. Appending cannot fail: the
 * builder remembers that memory ran out, and `finish_str_builder` raises. */
typedef struct KrStrBuilder {
  char* data;
  size_t length; /* in characters, as `capacity` is */
  size_t capacity;
  uint32_t width;
  bool has_grown; /* so `free_str_builder` is due */
  bool has_failed;
} KrStrBuilder;

/* An int as a sign and a magnitude, least significant limb first. Zero has no limbs. */
typedef struct KrLimbs {
  const uint64_t* data;
  size_t count;
  bool negative;
} KrLimbs;

/* A slice's indices, clamped to 64 bits, with the defaults filled in. */
typedef struct KrSliceBounds {
  int64_t start;
  int64_t stop;
  int64_t step;
} KrSliceBounds;

/* Contiguous memory that an object lends out. The owner cannot be resized meanwhile. */
typedef struct KrBuffer {
  KrValue owner;
  void* data;
  size_t size; /* in bytes */
  size_t item_size;
  const char* format; /* as in the `struct` module */
  bool writable;
} KrBuffer;

/* What a borrower asks of a KrView. Up to KR_VIEW_INDIRECT, these are `inspect.BufferFlags`. Some
 * include others, so test all of a value's bits. A lender ignores bits that it does not know. */
typedef enum KrViewRequest {
  KR_VIEW_BYTES = 0, /* one run of memory, as in a KrBuffer */
  KR_VIEW_WRITABLE = 0x1,
  KR_VIEW_FORMAT = 0x4,   /* without it, the lender may call its items bytes */
  KR_VIEW_SHAPE = 0x8,    /* without it, the lender may give one dimension for several */
  KR_VIEW_STRIDES = 0x18, /* without it, the items must lie as for KR_VIEW_BY_ROWS */
  /* No gaps, with the last index varying fastest, with the first, or with either. */
  KR_VIEW_BY_ROWS = 0x38,
  KR_VIEW_BY_COLUMNS = 0x58,
  KR_VIEW_CONTIGUOUS = 0x98,
  KR_VIEW_INDIRECT = 0x118, /* as KR_VIEW_STRIDES: no view leads to its items through pointers */
  KR_VIEW_ANY = 0x11c,      /* what `memoryview` asks for */
  /* The borrower touches the memory through `guard` alone. Without this, a loan is refused if some
   * of its memory is gone already, and touching what goes afterwards ends the process. */
  KR_VIEW_GUARDED = 0x40000000
} KrViewRequest;

/* Stands before memory that can go while it is lent, as that of a mapped file can. */
typedef struct KrGuard {
  /* Calls `touch(context)`, which may read the `size` bytes at `start` or, if `writes`, write them.
   * False, with an exception, if some are gone. `touch` may then have stopped anywhere, so it owns
   * nothing, allocates nothing and calls no service. Needs the GIL, and runs no Python code. */
  bool (*access)(struct KrGuard* guard, KrThread* thread, const void* start, size_t size,
                 bool writes, void (*touch)(void* context), void* context);
} KrGuard;

#define KR_MOST_DIMENSIONS 64

/* An array of items that an object lends out. The item with the indices i, j, ... is at
 * `data + i * strides[0] + j * strides[1] + ...`. Until the loan ends, all that the view points to
 * stays where it is, and may be used without the GIL. Nothing points into the struct, so the
 * borrower may move it, but must change no member. */
typedef struct KrView {
  uint32_t size;
  uint32_t dimension_count; /* up to KR_MOST_DIMENSIONS; zero for a single item */
  KrValue owner;            /* keeps the memory alive; not always the object that was asked */
  void* data;
  size_t byte_count; /* `item_size` times each length */
  size_t item_size;
  const char* format; /* of an item, as in the `struct` module or PEP 3118; never null */
  /* The length of each dimension. May be null if there is no dimension; or if there is one, of
   * `byte_count / item_size` items. */
  const int64_t* shape;
  /* In bytes, of any sign. May be null if the items lie as for KR_VIEW_BY_ROWS. */
  const int64_t* strides;
  KrGuard* guard; /* null for memory that cannot go */
  void* receipt;  /* the lender's own: `return_view` gets it back */
  bool writable;
} KrView;

/* What replaces one field in a pattern. `{}` takes text, an integer or str(value); `{!r}` takes
 * repr(value), and `{!t}` the name of the value's type. `{{` and `}}` are single braces. */
typedef struct KrPiece {
  enum { KR_PIECE_TEXT, KR_PIECE_INTEGER, KR_PIECE_VALUE } kind;
  union {
    KrText text;
    int64_t integer;
    KrValue value;
  };
} KrPiece;

/* The body of a native function. The arguments have been matched with its signature: first come
 * the named parameters, in order, then what `*args` took, then what `**kwargs` took. An omitted
 * parameter is Absent, or lies past `count`. Returns an owned value, or null with an exception.
 * `__next__` and `__getattribute__` may return Absent. */
typedef KrValue (*KrNativeBody)(KrThread* thread, const KrValue* values, size_t count,
                                KrValue keywords);

typedef enum KrFunctionRole {
  KR_ROLE_FUNCTION,     /* of a module; or a static method */
  KR_ROLE_METHOD,       /* the first argument is an instance of the type */
  KR_ROLE_CLASS_METHOD, /* the first argument is the type or a subclass; `__new__` too */
  KR_ROLE_GETTER,       /* (self) */
  KR_ROLE_SETTER,       /* (self, value), with Absent to delete; defined after its getter */
  /* A sequence's `__add__`, `__mul__`, `__rmul__`, `__iadd__` or `__imul__`. It raises for a wrong
   * operand, so the operator tries it last. */
  KR_ROLE_SEQUENCE_OPERATOR
} KrFunctionRole;

/* Of one native function, apart from `*args` and `**kwargs`. */
#define KR_MOST_PARAMETERS 16

/* The strings must live as long as the process. */
typedef struct KrFunctionSpec {
  /* As in a `def`: "split(self, /, sep=None, maxsplit=-1)". A default only marks its parameter as
   * optional; the body supplies the value. For a getter or a setter, the name alone. */
  const char* signature;
  const char* doc;
  KrNativeBody body;
  KrFunctionRole role;
} KrFunctionSpec;

/* Receives the address of each reference that an object owns, and may replace it with null. The
 * value there may be null or immediate. */
typedef struct KrVisitor {
  void (*visit)(struct KrVisitor* visitor, KrValue* reference);
} KrVisitor;

/* What the body of a closure is told of itself. Only Krait allocates it. */
typedef struct KrClosure {
  void* data;
} KrClosure;

/* As KrNativeBody. `closure` and its data last until the body returns. */
typedef KrValue (*KrClosureBody)(KrThread* thread, const KrValue* values, size_t count,
                                 KrValue keywords, const KrClosure* closure);

/* A native function that carries data, and is freed when nothing refers to it. The first members
 * are as in KrFunctionSpec, but the strings are copied. One that lies past `size` counts as null.
 */
typedef struct KrClosureSpec {
  uint32_t size;
  KrFunctionRole role;
  const char* signature;
  const char* doc;
  KrClosureBody body;
  void* data;

  /* All optional. `traverse` lists the references in the data, and the collector breaks a cycle by
   * nulling them. `destroy` is called once, with the GIL, and must leave a pending exception as it
   * is: when the function is freed, or at once if it could not be made. */
  void (*traverse)(void* data, KrVisitor* visitor);
  void (*destroy)(void* data);
  /* For stubs: a new list that has a tuple for each overload, of its signature with annotations
   * and its docstring or None. Null with an exception. */
  KrValue (*list_overloads)(KrThread* thread, void* data);
} KrClosureSpec;

typedef enum KrTypeTrait {
  KR_TYPE_SUBCLASSABLE = 1 << 0,
  KR_TYPE_WEAKLY_REFERABLE = 1 << 1,
  KR_TYPE_SEQUENCE = 1 << 2,     /* matches sequence patterns */
  KR_TYPE_MAPPING = 1 << 3,      /* matches mapping patterns */
  KR_TYPE_MATCHES_SELF = 1 << 4, /* a class pattern's one positional part matches the subject */
  KR_TYPE_HAS_DICT = 1 << 5, /* the data's first word is `__dict__`, which the object model owns */
  KR_TYPE_ONLY_INDEXED = 1 << 6 /* `__getitem__` does not make its own instances iterable */
} KrTypeTrait;

/* A native type. Its methods, `__new__`, `__del__` and the operators included, are added by name
 * with `define_function`; without a `__new__` Python code cannot instantiate it. The spec must
 * reach to `data_size`, and a member that lies past `size` counts as null. */
typedef struct KrTypeSpec {
  uint32_t size;
  uint32_t traits;  /* KrTypeTrait */
  const char* name; /* "module.Name". For `make_type`, it and `doc` last as long as the process */
  const char* doc;
  KrValue base;     /* a native type, or null for `object` */
  size_t data_size; /* zeroed bytes, after the base's: see `instance_data` */

  /* All optional. With `traverse`, instances take part in cycle collection, which clears one by
   * nulling what it visits. `destroy` releases whatever the data still owns. */
  void (*traverse)(KrObject* self, KrVisitor* visitor);
  void (*destroy)(KrObject* self);
  /* Fills in all but `owner`. `return_buffer` is called once for each `lend_buffer`. */
  void (*lend_buffer)(KrObject* self, KrBuffer* buffer);
  void (*return_buffer)(KrObject* self);
  /* In place of those two, for memory that has a shape or cannot always be lent. Either pair serves
   * both `acquire_buffer` and `acquire_view`. `view` comes as an empty, read-only run of bytes: set
   * what differs, but not `size` or `owner`, nor a member past `size`. `request` has KrViewRequest
   * bits. The caller refuses a view that is not as writable or as contiguous as they ask, so a
   * lender with one layout may ignore them. False, with an exception, if nothing was lent. */
  bool (*lend_view)(KrThread* thread, KrObject* self, uint32_t request, KrView* view);
  /* Called once for each `lend_view` that succeeded, with the GIL. It cannot fail, and must leave
   * a pending exception as it is. */
  void (*return_view)(KrObject* self, void* receipt);

  /* In place of `base`, a tuple of subclassable types. The layout of one of them must contain those
   * of all the others, as for a `class` statement, and that one counts as the base. */
  KrValue bases;
  /* A subclass of `type`. The most derived of it and the bases' metaclasses is used. Its data
   * starts as zeros, and neither its `__new__` nor its `__init__` is called. */
  KrValue metaclass;
  /* With this, the collector breaks a cycle by calling it, and nulls nothing that `traverse`
   * visits. It releases the references that it can do without. `destroy` is still called later. */
  void (*clear)(KrObject* self);
} KrTypeSpec;

/* The service "module", which makes a plugin importable. */
typedef struct KrModuleService {
  KrService service;
  /* Fills in the new, empty module, which is borrowed. False, with an exception, on failure. After
   * a success it is not called again: a later import gets a copy of what it made. */
  bool (*initialize)(KrThread* thread, KrValue module);
} KrModuleService;

#define KR_MODULE_SERVICE \
  { "module", 1, sizeof(KrModuleService) }

#endif
