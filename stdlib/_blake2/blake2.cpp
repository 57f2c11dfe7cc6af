// The module `_blake2`.
#include "../support/hashing.h"
#include "state.h"

namespace krait::hashing {
namespace {

template <class Word>
struct Blake2 : Object {
  StreamLock lock;
  Blake2State<Word> state;
  size_t digest_size = 0;

  Status absorb(Thread& thread, std::string_view data) {
    const auto guard = KR_TRY(lock.acquire(thread, *this));
    return work_on(thread, data.size(), [&] {
      state.update(data);
      return Ok;
    });
  }
};

// Lays out the parameter block, field by field.
struct ParameterBlock {
  Thread& thread;
  std::string bytes;

  Status add_byte(const char* name, int value, int lowest, int highest) {
    if (value < lowest || value > highest) {
      return raise(thread, ValueError, "{} must be between {} and {}", name, lowest, highest);
    }
    bytes += static_cast<char>(value);
    return Ok;
  }

  Status add_number(const char* name, Value given, size_t width) {
    const Ref number = KR_TRY(to_index(thread, given.or_else(False)));
    uint64_t scratch = 0;
    const KrLimbs limbs = int_limbs(number, &scratch);
    if (limbs.negative) {
      return raise(thread, ValueError, "{} must not be negative", name);
    }
    const uint64_t value = limbs.count == 0 ? 0 : limbs.data[0];
    if (limbs.count > 1 || static_cast<size_t>(std::bit_width(value)) > 8 * width) {
      return raise(thread, OverflowError, "{} is too large", name);
    }
    bytes.append(reinterpret_cast<const char*>(&value), width);
    return Ok;
  }

  Status add_padded(const char* name, const std::optional<Buffer>& given, size_t width) {
    const std::string_view data = given ? given->bytes() : "";
    if (data.size() > width) {
      return raise(thread, ValueError, "maximum {} length is {} bytes", name, width);
    }
    bytes.append(data).append(width - data.size(), '\0');
    return Ok;
  }
};

template <class Word>
Ref construct(Thread& thread, Value cls, Value data, std::optional<int> digest_size,
              std::optional<Buffer> key, std::optional<Buffer> salt, std::optional<Buffer> person,
              std::optional<int> fanout, std::optional<int> depth, Value leaf_size,
              Value node_offset, std::optional<int> node_depth, std::optional<int> inner_size,
              std::optional<bool> is_last_node, std::optional<bool> /*for_security*/,
              Value string) {
  constexpr int kLongest = 8 * sizeof(Word);
  const Buffer initial = KR_TRY(initial_bytes(thread, data, string));
  std::string secret(key ? key->bytes() : "");
  if (secret.size() > kLongest) {
    return raise(thread, ValueError, "maximum key length is {} bytes", kLongest);
  }
  ParameterBlock block{thread};
  KR_TRY(block.add_byte("digest_size", digest_size.value_or(kLongest), 1, kLongest));
  block.bytes += static_cast<char>(secret.size());
  KR_TRY(block.add_byte("fanout", fanout.value_or(1), 0, 255));
  KR_TRY(block.add_byte("depth", depth.value_or(1), 1, 255));
  KR_TRY(block.add_number("leaf_size", leaf_size, 4));
  KR_TRY(block.add_number("node_offset", node_offset, Blake2State<Word>::kIsWide ? 8 : 6));
  KR_TRY(block.add_byte("node_depth", node_depth.value_or(0), 0, 255));
  KR_TRY(block.add_byte("inner_size", inner_size.value_or(0), 0, kLongest));
  block.bytes.resize(4 * sizeof(Word));
  KR_TRY(block.add_padded("salt", salt, 2 * sizeof(Word)));
  KR_TRY(block.add_padded("person", person, 2 * sizeof(Word)));

  RefTo<Blake2<Word>> self = KR_TRY(create<Blake2<Word>>(thread, cls));
  self->digest_size = digest_size.value_or(kLongest);
  self->state.start(block.bytes, is_last_node.value_or(false));
  secret.resize(secret.empty() ? 0 : Blake2State<Word>::kBlockSize);
  self->state.update(secret);
  KR_TRY(self->absorb(thread, initial.bytes()));
  return self;
}

template <class Word>
Ref digest(Thread& thread, Blake2<Word>& self) {
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  return make_bytes(thread, self.state.digest(self.digest_size));
}

template <class Word>
void define_variant(const ModuleBuilder& module, const char* name, const std::string& prefix,
                    const char* constructor) {
  using Self = Blake2<Word>;
  const TypeBuilder type = module.type<Self>(name, "A BLAKE2 hash in progress.");
  type.constructor(constructor, named<construct<Word>>);
  type.method("update(self, data, /)", "Hash these bytes too.",
              [](Thread& thread, Self& self, Value data) -> Status {
                return self.absorb(thread, KR_TRY(hashable_bytes(thread, data)).bytes());
              });
  type.method("digest(self, /)", "The digest of the bytes so far.", named<digest<Word>>);
  type.method("hexdigest(self, /)", "The digest, in hexadecimal.", [](Thread& thread, Self& self) {
    return to_hexadecimal(thread, digest(thread, self));
  });
  type.method("copy(self, /)", "A hash that goes on from here.",
              [](Thread& thread, Self& self) -> Ref {
                const auto guard = KR_TRY(self.lock.acquire(thread, self));
                RefTo<Self> copy = KR_TRY(create<Self>(thread));
                copy->state = self.state;
                copy->digest_size = self.digest_size;
                return copy;
              });
  type.property("name", "The algorithm.",
                [](Self& /*self*/) { return Blake2State<Word>::kIsWide ? "blake2b" : "blake2s"; });
  type.property("digest_size", "In bytes.", [](Self& self) { return self.digest_size; });
  type.property("block_size", "In bytes.",
                [](Self& /*self*/) { return Blake2State<Word>::kBlockSize; });
  const IntegerConstant sizes[] = {{"SALT_SIZE", 2 * sizeof(Word)},
                                   {"PERSON_SIZE", 2 * sizeof(Word)},
                                   {"MAX_KEY_SIZE", 8 * sizeof(Word)},
                                   {"MAX_DIGEST_SIZE", 8 * sizeof(Word)}};
  for (const IntegerConstant& size : sizes) {
    type.attribute(size.name, size.value);
    module.attribute((prefix + size.name).c_str(), size.value);
  }
}

}  // namespace
}  // namespace krait::hashing

#define CONSTRUCTOR(digest_size)                                                                 \
  "__new__(cls, /, data=b'', *, digest_size=" #digest_size                                       \
  ", key=b'', salt=b'', person=b'', "                                                            \
  "fanout=1, depth=1, leaf_size=0, node_offset=0, node_depth=0, inner_size=0, last_node=False, " \
  "usedforsecurity=True, string=None)"

KRAIT_MODULE(_blake2, module) {
  using namespace krait::hashing;
  module.attribute("__doc__", "The BLAKE2 hash functions, for `hashlib`.");
  define_variant<uint64_t>(module, "_blake2.blake2b", "BLAKE2B_", CONSTRUCTOR(64));
  define_variant<uint32_t>(module, "_blake2.blake2s", "BLAKE2S_", CONSTRUCTOR(32));
}
