// Searching text of any width, in time linear in its length.
#include <algorithm>

#include "text/text_view.h"

namespace krait {
namespace {

// Below this length, looking for the first character beats the set-up that `memmem` needs.
constexpr size_t kShortHaystack = 256;

// The quick searches compare the needle wherever it might be, which on repetitive text is nearly
// everywhere. This says when they have wasted more than the rolling hash would have cost.
class Patience {
 public:
  explicit Patience(TextView needle) : cost_(needle.length) {}

  bool outlasts_false_match(size_t progress) {
    constexpr size_t kComparedPerHashed = 16;
    wasted_ += cost_;
    return wasted_ <= kComparedPerHashed * (progress + cost_);
  }

 private:
  size_t cost_;
  size_t wasted_ = 0;
};

// Rabin and Karp's search: each window's hash follows from the last one's, and only a window with
// the needle's hash is compared. The needle is no longer than the haystack.
template <bool kBackwards>
size_t find_by_rolling_hash(TextView haystack, TextView needle) {
  constexpr uint64_t kBase = 0x9E3779B97F4A7C15;
  return with_units(haystack.data, haystack.width, [&](auto* units) {
    const auto unit = [&](size_t i) { return units[kBackwards ? haystack.length - 1 - i : i]; };
    uint64_t wanted = 0;
    uint64_t window = 0;
    uint64_t weight = 1;  // of the character that leaves the window
    for (size_t i = 0; i < needle.length; ++i) {
      wanted = wanted * kBase + needle[kBackwards ? needle.length - 1 - i : i];
      window = window * kBase + unit(i);
      weight *= kBase;
    }
    for (size_t end = needle.length;; ++end) {
      const size_t index = kBackwards ? haystack.length - end : end - needle.length;
      if (window == wanted && haystack.from(index).starts_with(needle)) {
        return index;
      }
      if (end == haystack.length) {
        return kNotFound;
      }
      window = window * kBase + (unit(end) - weight * unit(end - needle.length));
    }
  });
}

size_t find_patiently(TextView haystack, TextView needle, size_t start) {
  const size_t index = find_by_rolling_hash<false>(haystack.from(start), needle);
  return index == kNotFound ? kNotFound : start + index;
}

// `memmem` takes linear time. A match that straddles two characters is skipped.
size_t find_same_width(TextView haystack, TextView needle, size_t start) {
  const std::string_view bytes = haystack.bytes();
  size_t offset = start * haystack.width;
  Patience patience(needle);
  while (const void* match = memmem(bytes.data() + offset, bytes.size() - offset, needle.data,
                                    needle.bytes().size())) {
    offset = static_cast<const char*>(match) - bytes.data();
    const size_t index = offset / haystack.width;
    if (offset % haystack.width == 0) {
      return index;
    }
    if (!patience.outlasts_false_match(index - start)) {
      return find_patiently(haystack, needle, index);
    }
    ++offset;
  }
  return kNotFound;
}

size_t find_by_first_character(TextView haystack, TextView needle, size_t start) {
  const TextView candidates = haystack.slice(0, haystack.length - needle.length + 1);
  Patience patience(needle);
  size_t index = candidates.find(needle[0], start);
  while (index != kNotFound && !haystack.from(index).starts_with(needle)) {
    if (!patience.outlasts_false_match(index - start)) {
      return find_patiently(haystack, needle, index);
    }
    index = candidates.find(needle[0], index + 1);
  }
  return index;
}

}  // namespace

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
  return needle.width == width && length - start > kShortHaystack
             ? find_same_width(*this, needle, start)
             : find_by_first_character(*this, needle, start);
}

size_t TextView::find_last(TextView needle) const {
  if (needle.length > length) {
    return kNotFound;
  }
  if (needle.empty()) {
    return length;
  }
  const uint32_t first = needle[0];
  Patience patience(needle);
  for (size_t index = length - needle.length + 1; index-- > 0;) {
    if ((*this)[index] != first) {
      continue;
    }
    if (from(index).starts_with(needle)) {
      return index;
    }
    if (!patience.outlasts_false_match(length - index)) {
      return find_by_rolling_hash<true>(slice(0, index + needle.length), needle);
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

}  // namespace krait
