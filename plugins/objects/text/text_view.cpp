// Copying, comparing and searching text of any width.
#include "text/text_view.h"

#include <algorithm>

namespace krait {
namespace {

// Below this length, looking for the first character beats the set-up that `memmem` needs.
constexpr size_t kShortHaystack = 256;

template <class Target>
void convert(TextView source, Target* target) {
  with_units(source.data, source.width,
             [&](auto* units) { std::copy_n(units, source.length, target); });
}

// `memmem` takes linear time. A match that straddles two characters is skipped.
size_t find_same_width(TextView haystack, TextView needle, size_t start) {
  const std::string_view bytes = haystack.bytes();
  size_t offset = start * haystack.width;
  while (const void* match = memmem(bytes.data() + offset, bytes.size() - offset, needle.data,
                                    needle.bytes().size())) {
    offset = static_cast<const char*>(match) - bytes.data();
    if (offset % haystack.width == 0) {
      return offset / haystack.width;
    }
    ++offset;
  }
  return kNotFound;
}

}  // namespace

uint32_t TextView::combined_bits() const {
  const size_t size = length * width;
  uint64_t bits = 0;
  size_t offset = 0;
  for (; offset + sizeof bits <= size; offset += sizeof bits) {
    uint64_t word = 0;
    std::memcpy(&word, data + offset, sizeof word);
    bits |= word;
  }
  for (unsigned shift = 0; offset < size; ++offset, shift += 8) {
    bits |= uint64_t{static_cast<uint8_t>(data[offset])} << shift;
  }
  for (unsigned half = 32; half >= width * 8U; half /= 2) {
    bits = (bits | bits >> half) & ((uint64_t{1} << half) - 1);
  }
  return bits;
}

void TextView::copy_to(void* target, uint8_t target_width) const {
  if (target_width == width) [[likely]] {
    std::memcpy(target, data, length * width);
  } else if (target_width == 1) {
    convert(*this, static_cast<uint8_t*>(target));
  } else if (target_width == 2) {
    convert(*this, static_cast<uint16_t*>(target));
  } else {
    convert(*this, static_cast<uint32_t*>(target));
  }
}

bool TextView::operator==(TextView other) const {
  if (width == other.width) [[likely]] {
    return bytes() == other.bytes();
  }
  if (length != other.length) {
    return false;
  }
  for (size_t i = 0; i < length; ++i) {
    if ((*this)[i] != other[i]) {
      return false;
    }
  }
  return true;
}

size_t TextView::find(uint32_t character, size_t start) const {
  if (width_for(character) > width) {
    return kNotFound;
  }
  if (width == 1) {
    return bytes().find(static_cast<char>(character), start);
  }
  return with_units(data, width, [&](auto* units) -> size_t {
    auto* match = std::find(units + start, units + length, character);
    return match == units + length ? kNotFound : match - units;
  });
}

size_t TextView::find(TextView needle, size_t start) const {
  if (start + needle.length > length) {
    return kNotFound;
  }
  if (needle.length <= 1) {
    return needle.empty() ? start : find(needle[0], start);
  }
  if (needle.width == width && length - start > kShortHaystack) {
    return find_same_width(*this, needle, start);
  }
  const TextView candidates = slice(0, length - needle.length + 1);
  size_t index = candidates.find(needle[0], start);
  while (index != kNotFound && !from(index).starts_with(needle)) {
    index = candidates.find(needle[0], index + 1);
  }
  return index;
}

size_t TextView::find_last(TextView needle) const {
  if (needle.length > length) {
    return kNotFound;
  }
  if (needle.empty()) {
    return length;
  }
  const uint32_t first = needle[0];
  for (size_t index = length - needle.length + 1; index-- > 0;) {
    if ((*this)[index] == first && from(index).starts_with(needle)) {
      return index;
    }
  }
  return kNotFound;
}

size_t TextView::count(TextView needle, size_t limit) const {
  if (needle.empty()) {
    return std::min(length + 1, limit);
  }
  if (needle.length == 1 && limit >= length) {
    const uint32_t wanted = needle[0];
    return with_units(data, width,
                      [&](auto* units) { return std::count(units, units + length, wanted); });
  }
  size_t found = 0;
  for (size_t start = 0; found < limit; ++found) {
    const size_t index = find(needle, start);
    if (index == kNotFound) {
      break;
    }
    start = index + needle.length;
  }
  return found;
}

void repeat_in_place(char* target, size_t unit, size_t size) {
  if (unit == 1) {
    std::memset(target, *target, size);
    return;
  }
  for (size_t done = unit; done < size; done *= 2) {
    std::memcpy(target + done, target, std::min(done, size - done));
  }
}

}  // namespace krait
