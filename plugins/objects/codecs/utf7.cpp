// UTF-7 (RFC 2152): ASCII stands for itself, and the rest is UTF-16 in base 64 between + and -.
#include "codecs/codecs.h"

namespace krait {
namespace {

constexpr std::string_view kAlphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// kNotFound if the character is no digit.
size_t digit_of(uint32_t character) {
  return character < 0x80 ? kAlphabet.find(static_cast<char>(character)) : kNotFound;
}

bool stands_for_itself(uint32_t character) {
  const bool is_space = character == '\t' || character == '\n' || character == '\r';
  return is_space || (character >= ' ' && character < '~' && character != '+' && character != '\\');
}

// Bits go in at one end and come out at the other.
struct BitQueue {
  uint64_t bits = 0;
  size_t count = 0;

  void put(uint32_t value, size_t width) {
    bits = bits << width | value;
    count += width;
  }
  uint32_t take(size_t width) {
    count -= width;
    const auto value = static_cast<uint32_t>(bits >> count);
    bits &= (uint64_t{1} << count) - 1;
    return value;
  }
};

void write_base64(StrBuilder& out, TextView run) {
  BitQueue queue;
  for (size_t i = 0; i < run.length; ++i) {
    if (run[i] > 0xFFFF) {
      queue.put(0xD800 + ((run[i] - 0x10000) >> 10), 16);
    }
    queue.put(run[i] > 0xFFFF ? 0xDC00 + (run[i] & 0x3FF) : run[i], 16);
    while (queue.count >= 6) {
      out.append_character(kAlphabet[queue.take(6)]);
    }
  }
  if (queue.count > 0) {
    out.append_character(kAlphabet[queue.bits << (6 - queue.count)]);
  }
}

// Decodes the digits that follow a +, and returns what is wrong with them, or null.
const char* read_base64(StrBuilder& out, std::string_view digits, std::string_view rest) {
  BitQueue queue;
  uint32_t high = 0;  // a surrogate that waits for its partner
  for (const char digit : digits) {
    queue.put(digit_of(digit), 6);
    if (queue.count < 16) {
      continue;
    }
    const uint32_t unit = queue.take(16);
    if (high != 0 && is_surrogate(unit) && unit >= 0xDC00) {
      out.append_character(0x10000 + ((std::exchange(high, 0) & 0x3FF) << 10 | (unit & 0x3FF)));
      continue;
    }
    if (high != 0) {
      out.append_character(high);
    }
    high = is_surrogate(unit) && unit < 0xDC00 ? unit : 0;
    if (high == 0) {
      out.append_character(unit);
    }
  }
  if (rest.empty()) {
    return high != 0 || queue.count >= 6 || queue.bits != 0 ? "unterminated shift sequence"
                                                            : nullptr;
  }
  if (queue.count >= 6 || queue.bits != 0) {
    return queue.count >= 6 ? "partial character in shift sequence"
                            : "non-zero padding bits in shift sequence";
  }
  if (high != 0 && static_cast<uint8_t>(rest[0]) < 0x80) {
    out.append_character(high);
  }
  return nullptr;
}

}  // namespace

Ref encode_utf7(Thread& thread, TextView text) {
  StrBuilder out;
  for (size_t index = 0; index < text.length;) {
    if (text[index] == '+' || stands_for_itself(text[index])) {
      out.append_character(text[index]);
      out.append(text[index++] == '+' ? "-" : "");
      continue;
    }
    const size_t start = index;
    while (index < text.length && !stands_for_itself(text[index])) {
      ++index;
    }
    out.append_character('+');
    write_base64(out, text.slice(start, index));
    if (index == text.length || text[index] == '-' || digit_of(text[index]) != kNotFound) {
      out.append_character('-');
    }
  }
  return out.finish_bytes(thread);
}

Result<size_t> decode_utf7(Decoding& decoding) {
  size_t index = 0;
  while (index < decoding.bytes.size()) {
    const std::string_view bytes = decoding.bytes;
    const size_t start = index++;
    const char* problem = nullptr;
    if (static_cast<uint8_t>(bytes[start]) >= 0x80) {
      problem = "unexpected special character";
    } else if (bytes[start] != '+' || bytes.substr(index).starts_with('-')) {
      decoding.out.append_character(bytes[start]);
      index += bytes[start] == '+' ? 1 : 0;
    } else {
      const size_t end = std::min(bytes.find_first_not_of(kAlphabet, index), bytes.size());
      const bool ends_input = end == bytes.size();
      if (ends_input && !decoding.is_final) {
        return start;
      }
      problem =
          end == index && !ends_input
              ? "ill-formed sequence"
              : read_base64(decoding.out, bytes.substr(index, end - index), bytes.substr(end));
      index = end + (!ends_input && (problem != nullptr || bytes[end] == '-') ? 1 : 0);
    }
    if (problem != nullptr) {
      index = KR_TRY(decoding.recover("utf7", {start, index, problem}));
    }
  }
  return index;
}

}  // namespace krait
