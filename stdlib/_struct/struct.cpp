// The module `_struct`. Each operation is both a function that takes a format and a method of
// Struct.
#include <krait/exception_class.h>
#include <krait/system.h>

#include "format.h"

namespace krait::packing {
namespace {

struct Struct : Object {
  RefTo<Format> format;  // null before `__init__`
};

// The formats that the functions were given lately, by their text. One dict is for strs and one for
// bytes, since comparing the two may warn.
Value caches[2];

void clear_caches() {
  for (Value& cache : caches) {
    replace(cache, {});
  }
}

RefTo<Format> find_format(Thread& thread, Value text) {
  constexpr size_t kMostCached = 256;
  if (!text.has_exact_kind(KR_KIND_STR) && !text.has_exact_kind(KR_KIND_BYTES)) {
    return compile(thread, text);
  }
  Value& cache = caches[text.is_str() ? 0 : 1];
  if (Ref found = cache ? KR_TRY(dict_get(thread, cache, text)) : Ref(Absent); !found.is_absent()) {
    return RefTo<Format>(std::move(found));
  }
  RefTo<Format> format = KR_TRY(compile(thread, text));
  if (!cache || dict_size(cache) >= kMostCached) {
    replace(cache, KR_TRY(make_dict(thread)));
  }
  KR_TRY(dict_set(thread, cache, text, format));
  return format;
}

RefTo<Format> format_of(Thread& thread, const Struct& self) {
  return self.format ? self.format
                     : raise(thread, RuntimeError, "Struct object is not initialized");
}

Result<std::string> pack_to_string(Thread& thread, const char* function, const Format& format,
                                   Items values) {
  if (values.size() != format.value_count) {
    return raise(thread, error, "{} expected {} items for packing (got {})", function,
                 format.value_count, values.size());
  }
  std::string bytes(format.size, '\0');
  KR_TRY(pack_values(thread, format, values, bytes.data()));
  return bytes;
}

Ref pack(Thread& thread, const Format& format, Arguments values) {
  return make_bytes(thread, KR_TRY(pack_to_string(thread, "pack", format, values)));
}

// Where the format's bytes start. A negative offset counts from the end.
Result<char*> locate(Thread& thread, const Format& format, const Buffer& buffer, int64_t offset,
                     bool packs) {
  if (offset < 0 && -static_cast<size_t>(offset) < format.size) {
    return raise(thread, error, "{} {} bytes at offset {}",
                 packs ? "no space to pack" : "not enough data to unpack", format.size, offset);
  }
  if (offset < 0 && -static_cast<size_t>(offset) > buffer.size) {
    return raise(thread, error, "offset {} out of range for {}-byte buffer", offset, buffer.size);
  }
  const size_t start = offset < 0 ? buffer.size + offset : offset;
  if (start + format.size > buffer.size) {
    return raise(thread, error,
                 "{} requires a buffer of at least {} bytes for {} {} bytes at offset {} (actual "
                 "buffer size is {})",
                 packs ? "pack_into" : "unpack_from", std::to_string(start + format.size),
                 packs ? "packing" : "unpacking", format.size, start, buffer.size);
  }
  return static_cast<char*>(buffer.data) + start;
}

Status pack_into(Thread& thread, const Format& format, Arguments arguments) {
  if (arguments.size() < 2) {
    return raise(thread, error, "pack_into expected {} argument",
                 arguments.empty() ? "buffer" : "offset");
  }
  Result<Buffer> buffer = Buffer::of(thread, arguments[0]);
  if (!buffer.ok() || !buffer.value().writable) {
    take_exception(thread);
    return raise(thread, TypeError, "argument must be read-write bytes-like object, not {!t}",
                 arguments[0]);
  }
  char* target =
      KR_TRY(locate(thread, format, buffer.value(), KR_TRY(to_int64(thread, arguments[1])), true));
  KR_TRY(pack_to_string(thread, "pack_into", format, arguments.from(2))).copy(target, format.size);
  return Ok;
}

Ref unpack(Thread& thread, const Format& format, Buffer buffer) {
  if (buffer.size != format.size) {
    return raise(thread, error, "unpack requires a buffer of {} bytes", format.size);
  }
  return unpack_values(thread, format, buffer.bytes().data());
}

Ref unpack_from(Thread& thread, const Format& format, Buffer buffer,
                std::optional<int64_t> offset) {
  return unpack_values(thread, format,
                       KR_TRY(locate(thread, format, buffer, offset.value_or(0), false)));
}

struct Unpacker : Object {
  RefTo<Format> format;
  Buffer buffer;  // given back at the end
  size_t position = 0;
};

Ref make_unpacker(Thread& thread, const Format& format, Buffer buffer) {
  if (format.size == 0) {
    return raise(thread, error, "cannot iteratively unpack with a struct of length 0");
  }
  if (buffer.size % format.size != 0) {
    return raise(thread, error, "iterative unpacking requires a buffer of a multiple of {} bytes",
                 format.size);
  }
  RefTo<Unpacker> self = KR_TRY(create<Unpacker>(thread));
  self->format = format;
  self->buffer = std::move(buffer);
  return self;
}

Ref unpack_next(Thread& thread, Unpacker& self) {
  if (self.position == self.buffer.size) {
    self.position = 0;
    self.buffer = Buffer();
    return Absent;
  }
  const char* source = &self.buffer.bytes()[self.position];
  self.position += self.format->size;
  return unpack_values(thread, *self.format, source);
}

template <auto Operation>
struct Forms;

template <class R, class... Rest, R (*Operation)(Thread&, const Format&, Rest...)>
struct Forms<Operation> {
  static R function(Thread& thread, Value text, Rest... rest) {
    const RefTo<Format> format = KR_TRY(find_format(thread, text));
    return Operation(thread, *format, std::move(rest)...);
  }
  static R method(Thread& thread, Struct& self, Rest... rest) {
    const RefTo<Format> format = KR_TRY(format_of(thread, self));
    return Operation(thread, *format, std::move(rest)...);
  }
};

template <auto Operation>
void define_operation(const ModuleBuilder& module, const TypeBuilder& type, const char* function,
                      const char* method, const char* doc) {
  module.function(function, doc, named<Forms<Operation>::function>);
  type.method(method, doc, named<Forms<Operation>::method>);
}

void define_operations(const ModuleBuilder& module, const TypeBuilder& type) {
  define_operation<pack>(module, type, "pack(format, /, *values)", "pack(self, /, *values)",
                         "The bytes of the values.");
  define_operation<pack_into>(
      module, type, "pack_into(format, /, *arguments)", "pack_into(self, /, *arguments)",
      "Given a buffer, an offset and values, write the values' bytes there.");
  define_operation<unpack>(module, type, "unpack(format, buffer, /)", "unpack(self, buffer, /)",
                           "The tuple of values in a buffer of just the format's size.");
  define_operation<unpack_from>(module, type, "unpack_from(format, /, buffer, offset=0)",
                                "unpack_from(self, /, buffer, offset=0)",
                                "The tuple of values at an offset in a buffer.");
  define_operation<make_unpacker>(
      module, type, "iter_unpack(format, buffer, /)", "iter_unpack(self, buffer, /)",
      "An iterator of tuples, from a buffer that holds the format many times.");
  module.function("calcsize(format, /)", "How many bytes the format takes.",
                  [](Thread& thread, Value text) -> Result<size_t> {
                    return KR_TRY(find_format(thread, text))->size;
                  });
  module.function("_clearcache()", "Forget the compiled formats.", named<clear_caches>);
}

Ref text_of(Thread& thread, Struct& self) {
  return make_str(thread, KR_TRY(format_of(thread, self))->text);
}

void define_struct(const TypeBuilder& type) {
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Struct>(thread, cls); });
  type.special("__init__(self, /, format)", [](Thread& thread, Struct& self, Value text) -> Status {
    self.format = KR_TRY(find_format(thread, text));
    return Ok;
  });
  type.special("__repr__(self, /)", [](Thread& thread, Struct& self) -> Ref {
    const Ref name = KR_TRY(get_attribute(thread, type_of(self), "__name__"_name));
    return format(thread, "{}({!r})", name, KR_TRY(text_of(thread, self)));
  });
  type.special("__sizeof__(self, /)", [](Thread& thread, Struct& self) -> Result<size_t> {
    return sizeof self + sizeof(Format) +
           KR_TRY(format_of(thread, self))->fields.size() * sizeof(Field);
  });
  type.property("format", "The format, as a str.", named<text_of>);
  type.property("size", "How many bytes the format takes.", [](Struct& self) {
    return self.format ? static_cast<int64_t>(self.format->size) : -1;
  });
}

}  // namespace
}  // namespace krait::packing

KRAIT_MODULE(_struct, module) {
  using namespace krait;
  using namespace krait::packing;
  module.attribute(
      "__doc__",
      "Converts between values and the bytes of C structs.\n\n"
      "A format may start with a byte order: < little, > or ! big, = native, or @ (the\n"
      "default) native with native sizes and alignment. Each code may follow a count:\n\n"
      "  b h i l q n   ints, unsigned if a capital     P  a pointer     ?  a bool\n"
      "  e f d         floats of 2, 4 and 8 bytes      F D  complex numbers\n"
      "  c  one byte   s  count bytes   p  likewise, after a length   x  padding");
  define_exception_class(module, error, "struct.error",
                         "A format is wrong, or does not suit the data.",
                         {builtin_exception(Exception)});
  define_native_type<Format>(module.thread(), "_struct.format", nullptr);
  const TypeBuilder unpacker =
      define_native_type<Unpacker>(module.thread(), "_struct.unpack_iterator", nullptr);
  unpacker.iterator(named<unpack_next>);
  unpacker.special("__length_hint__(self, /)", [](Unpacker& self) {
    return (self.buffer.size - self.position) / self.format->size;
  });
  const TypeBuilder type =
      module.type<Struct>("_struct.Struct", "Struct(format): a compiled format.",
                          KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  define_struct(type);
  define_operations(module, type);
}
