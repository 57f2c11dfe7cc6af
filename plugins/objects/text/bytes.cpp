// The type bytes, and the ways to get bytes out of other objects.
#include "numbers/int.h"
#include "text/text.h"

namespace krait {
namespace {

// The empty bytes object, then those of one byte. They are made at their first use.
Value shared_bytes[1 + 256];

Ref copy_of(Thread& thread, std::string_view data) {
  RefTo<Bytes> bytes = KR_TRY(allocate_bytes(thread, data.size()));
  std::copy(data.begin(), data.end(), bytes->data());
  return bytes;
}

Ref zeros(Thread& thread, Value count) {
  const int64_t size = KR_TRY(to_size(thread, count, OverflowError));
  if (size < 0) {
    return raise(thread, ValueError, "negative count");
  }
  RefTo<Bytes> bytes = KR_TRY(allocate_bytes(thread, size));
  zero_memory(bytes->data(), size);
  return bytes;
}

Ref construct(Thread& thread, Value cls, Value source, OptionalName encoding, OptionalName errors) {
  Ref bytes = Absent;
  if (!source.is_absent() && !encoding && !errors) {
    bytes = KR_TRY(call_bytes_method(thread, source));
  }
  if (bytes.is_absent()) {
    bytes = KR_TRY(bytes_from_arguments(thread, source, encoding, errors, "bytes"));
  }
  if (cls == builtin<Bytes>()) {
    return bytes;
  }
  Bytes& content = bytes.as<Bytes>();
  RefTo<Bytes> instance = KR_TRY(allocate_as<Bytes>(thread, cls, content.payload_size()));
  instance->size = content.size;
  std::memcpy(instance->data(), content.data(), content.payload_size());
  return instance;
}

Result<int64_t> hash(Thread& /*thread*/, Value bytes) {
  Bytes& self = bytes.as<Bytes>();
  if (self.hash == Str::kNoHash) {
    self.hash = hash_bytes(self.view());
  }
  return self.hash;
}

}  // namespace

RefTo<Bytes> allocate_bytes(Thread& thread, size_t size) {
  const bool is_large = size >= kLargePlainSize;
  if (is_large && size > kLongestText) {
    return no_memory(thread);
  }
  RefTo<Bytes> bytes = KR_TRY(is_large ? allocate_plain<Bytes>(thread, size + 1)
                                       : allocate<Bytes>(thread, size + 1));
  bytes->size = size;
  bytes->data()[size] = 0;
  return bytes;
}

char* resize_bytes(Thread& thread, KrValue* bytes, size_t size) {
  Bytes& old = Value(*bytes).as<Bytes>();
  const size_t block = old.size_class != 0 ? old.size_class * kSizeClassStep : usable_size(&old);
  const size_t capacity = block - sizeof(Bytes) - 1;
  constexpr size_t kSlack = 64;
  const bool is_shared = old.reference_count > 1 || (old.flags & kPaired) != 0;
  if (is_shared || size > capacity || size + kSlack < capacity / 4) {
    const size_t room = size > old.size ? std::max(size, old.size + old.size / 2 + kSlack) : size;
    RefTo<Bytes> copy = allocate_bytes(thread, room);
    if (!copy) {
      return nullptr;
    }
    std::memcpy(copy->data(), old.data(), std::min(size, old.size));
    replace(*bytes, std::move(copy));
  }
  Bytes& result = Value(*bytes).as<Bytes>();
  result.size = size;
  result.hash = Str::kNoHash;
  result.data()[size] = 0;
  return result.data();
}

Ref make_bytes(Thread& thread, std::string_view data) {
  if (data.size() > 1) {
    return copy_of(thread, data);
  }
  Value& shared = shared_bytes[data.empty() ? 0 : 1 + static_cast<uint8_t>(data[0])];
  if (!shared) {
    shared = KR_TRY(copy_of(thread, data)).leak();
  }
  return shared;
}

std::string_view bytes_data(Value bytes) {
  return bytes.as<Bytes>().view();
}

Result<uint8_t> to_byte(Thread& thread, Value value, std::string_view name) {
  const int64_t number =
      value.is_small_int() ? value.small_int() : clamp_to_int64(KR_TRY(to_index(thread, value)));
  if (number < 0 || number > 0xFF) {
    return raise(thread, ValueError, "{} must be in range(0, 256)", name);
  }
  return static_cast<uint8_t>(number);
}

Ref call_bytes_method(Thread& thread, Value value) {
  const Ref method = KR_TRY(find_special_method(thread, value, "__bytes__"_name));
  if (method.is_absent()) {
    return Absent;
  }
  Ref result = KR_TRY(call(thread, method, {}));
  if (!result.is_bytes()) {
    return raise(thread, TypeError, "__bytes__ returned non-bytes (type {!t})", result);
  }
  return result;
}

Ref collect_bytes(Thread& thread, Value source, std::string_view target) {
  if (source.is_exact<Bytes>()) {
    return source;
  }
  if (is_bytes_like(source)) {
    return copy_of_buffer(thread, source);
  }
  if (source.is_str() ||
      !(has_special(source, Special::Iter) || has_special(source, Special::GetItem))) {
    return raise(thread, TypeError, "cannot convert '{!t}' object to {}", source, target);
  }
  StrBuilder bytes;
  KR_TRY(for_each(thread, source, [&](Value item) -> Status {
    bytes.append_character(KR_TRY(to_byte(thread, item, target == "bytes" ? target : "byte")));
    // An endless iterable must stop when memory runs out.
    KR_TRY(bytes.view(thread));
    return Ok;
  }));
  return bytes.finish_bytes(thread);
}

Ref to_bytes_object(Thread& thread, Value source) {
  Ref bytes = source.is_exact<Bytes>() ? Ref(source) : KR_TRY(call_bytes_method(thread, source));
  return bytes.is_absent() ? collect_bytes(thread, source, "bytes") : bytes;
}

Ref bytes_from_arguments(Thread& thread, Value source, OptionalName encoding, OptionalName errors,
                         std::string_view target) {
  if (source.is_str()) {
    return encoding ? encode_str(thread, source, *encoding, errors.value_or("strict"))
                    : raise(thread, TypeError, "string argument without an encoding");
  }
  if (encoding || errors) {
    return raise(thread, TypeError, "{} without a string argument",
                 encoding ? "encoding" : "errors");
  }
  if (source.is_absent()) {
    return make_bytes(thread, "");
  }
  if (has_special(source, Special::Index)) {
    Ref result = zeros(thread, source);
    if (result || !catch_exception(thread, TypeError)) {
      return result;
    }
  }
  return collect_bytes(thread, source, target);
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Bytes>(
      thread, "bytes", "bytes(source=b'', encoding, errors): an immutable sequence of bytes.",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_MATCHES_SELF);
  publish(type);
  Layout& layout = builtin<Bytes>().layout;
  layout.lend_buffer = [](KrObject* object, KrBuffer* buffer) {
    Bytes& self = *static_cast<Bytes*>(object);
    *buffer = {buffer->owner, self.data(), self.size, 1, "B", false};
  };

  type.constructor("__new__(cls, /, source=b'', encoding='utf-8', errors='strict')",
                   named<construct>);
  define_text_methods(type);
  define_byte_methods(type);
  define_hash<hash>(type);
  for (const char* signature : {"__repr__(self, /)", "__str__(self, /)"}) {
    type.special(signature, [](Thread& thread, Bytes& self) {
      StrBuilder out;
      write_bytes_repr(out, self.view(), false);
      return out.finish(thread);
    });
  }
  type.special("__bytes__(self, /)", [](Thread& thread, Self self) { return self->whole(thread); });
  type.special("__getnewargs__(self, /)", [](Thread& thread, Self self) -> Ref {
    return make_tuple(thread, {KR_TRY(self->whole(thread))});
  });
}

}  // namespace krait
