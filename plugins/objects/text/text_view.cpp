// Copying and comparing text of any width.
#include "text/text_view.h"

#include <algorithm>

namespace krait {
namespace {

template <class Target>
void convert(TextView source, Target* target) {
  with_units(source.data, source.width,
             [&](auto* units) { std::copy_n(units, source.length, target); });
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
