// The methods of bytes and bytearray that str lacks, or has in another form.
#include <array>
#include <numeric>

#include "numbers/float.h"
#include "text/text.h"

namespace krait {
namespace {

using Table = std::array<uint8_t, 256>;

Table identity_table() {
  Table table{};
  std::iota(table.begin(), table.end(), 0);
  return table;
}

Result<uint32_t> hex_separator(Thread& thread, Value separator) {
  if (KR_TRY(length_of(thread, separator)) != 1) {
    return raise(thread, ValueError, "sep must be length 1.");
  }
  if (!separator.is_str() && !separator.is_bytes()) {
    return raise(thread, TypeError, "sep must be str or bytes.");
  }
  Text text;
  text.load(separator);
  if (text.empty() || text[0] >= 0x80) {
    return raise(thread, ValueError, "sep must be ASCII.");
  }
  return text[0];
}

Ref to_hex(Thread& thread, Self self, Value separator, std::optional<int64_t> bytes_per_group) {
  const int64_t group = separator.is_absent() ? 0 : bytes_per_group.value_or(1);
  const uint32_t mark = separator.is_absent() ? 0 : KR_TRY(hex_separator(thread, separator));
  StrBuilder out;
  out.reserve(2 * self->length);
  for (size_t i = 0; i < self->length; ++i) {
    // A positive size counts groups from the right.
    const auto distance = static_cast<int64_t>(group > 0 ? self->length - i : i);
    if (i != 0 && group != 0 && distance % group == 0) {
      out.append_character(mark);
    }
    out.append_hex((*self)[i], 2);
  }
  return out.finish(thread);
}

Ref parse_hex(Thread& thread, TextView text) {
  StrBuilder bytes;
  int high = -1;
  for (size_t i = 0; i < text.length; ++i) {
    const int digit = digit_value(text[i]);
    if (digit < 16 && high < 0) {
      high = digit;
    } else if (digit < 16) {
      bytes.append_character(std::exchange(high, -1) * 16 + digit);
    } else if (high >= 0 || !is_ascii_space(text[i])) {
      return raise(thread, ValueError,
                   "non-hexadecimal number found in fromhex() arg at position {}", i);
    }
  }
  if (high >= 0) {
    return raise(thread, ValueError,
                 "fromhex() arg must contain an even number of hexadecimal digits");
  }
  return bytes.finish_bytes(thread);
}

Ref from_hex(Thread& thread, Value cls, Value source) {
  if (!source.is_str() && !is_bytes_like(source)) {
    return raise(thread, TypeError, "fromhex() argument must be str or bytes-like, not {!t}",
                 source);
  }
  Ref bytes = source.is_str()
                  ? parse_hex(thread, source.as<Str>())
                  : parse_hex(thread, TextView(KR_TRY(Buffer::of(thread, source)).bytes()));
  return !bytes || cls == builtin<Bytes>() ? bytes : call(thread, cls, {bytes});
}

Ref translate(Thread& thread, Self self, Value mapping, Value to_delete) {
  Table table = identity_table();
  if (!mapping.is_none()) {
    const Buffer given = KR_TRY(Buffer::of(thread, mapping));
    if (given.size != table.size()) {
      return raise(thread, ValueError, "translation table must be 256 characters long");
    }
    std::memcpy(table.data(), given.data, table.size());
  }
  const Buffer deleted = to_delete.is_absent() ? Buffer() : KR_TRY(Buffer::of(thread, to_delete));
  Table is_deleted{};
  size_t length = self->length;
  if (!to_delete.is_absent()) {
    for (const uint8_t byte : deleted.bytes()) {
      is_deleted[byte] = 1;
    }
    for (const uint8_t byte : self->bytes()) {
      length -= is_deleted[byte];
    }
  }
  char* out = nullptr;
  Ref result = KR_TRY(self->make_blank(thread, length, out));
  for (const uint8_t byte : self->bytes()) {
    if (is_deleted[byte] == 0) {
      *out++ = static_cast<char>(table[byte]);
    }
  }
  return result;
}

Ref make_table(Thread& thread, Buffer from, Buffer to) {
  if (from.size != to.size) {
    return raise(thread, ValueError, "maketrans arguments must have same length");
  }
  Table table = identity_table();
  for (size_t i = 0; i < from.size; ++i) {
    table[static_cast<uint8_t>(from.bytes()[i])] = to.bytes()[i];
  }
  return make_bytes(thread, TextView(table.data(), table.size(), 1).bytes());
}

}  // namespace

void define_byte_methods(const TypeBuilder& type) {
  type.method("decode(self, /, encoding='utf-8', errors='strict')",
              "Return the text that the bytes stand for in an encoding.",
              [](Thread& thread, Self self, OptionalName encoding, OptionalName errors) {
                return decode_bytes(thread, self->bytes(), encoding.value_or("utf-8"),
                                    errors.value_or("strict"));
              });
  type.method("hex(self, /, sep=None, bytes_per_sep=1)",
              "Return two hexadecimal digits for each byte, with sep between groups.\n\n"
              ">>> b'abc'.hex(':', 2)\n'61:6263'",
              named<to_hex>);
  type.class_method("fromhex(cls, string, /)", "Read pairs of hexadecimal digits.",
                    named<from_hex>);
  type.method("translate(self, table, /, delete=b'')",
              "Drop the bytes in delete, and map the others through a table of 256.",
              named<translate>);
  type.function("maketrans(frm, to, /)", "Make a table for translate() that maps frm to to.",
                named<make_table>);
}

}  // namespace krait
