// Writes the fields of dates and times, without allocating.
#pragma once

#include "objects.h"

namespace krait::datetime {

enum class Precision { kHours, kMinutes, kSeconds, kMilliseconds, kMicroseconds };

// ASCII text, of no more than the few fields that one object has.
class Text {
 public:
  std::string_view view() const { return {characters_, size_}; }

  Text& add(std::string_view text) {
    std::copy(text.begin(), text.end(), characters_ + size_);
    size_ += text.size();
    return *this;
  }

  // At least `width` digits, with zeros in front.
  Text& number(int64_t value, size_t width = 1) {
    add(value < 0 ? "-" : "");
    const size_t start = size_;
    for (auto rest = static_cast<uint32_t>(std::abs(value)); rest != 0 || size_ < start + width;
         rest /= 10) {
      characters_[size_++] = static_cast<char>('0' + rest % 10);
    }
    std::reverse(characters_ + start, characters_ + size_);
    return *this;
  }

  Text& date(CalendarDay date) {
    return number(date.year, 4).add("-").number(date.month, 2).add("-").number(date.day, 2);
  }

  Text& time(TimeOfDay time, Precision precision, std::string_view colon = ":") {
    number(time.hour, 2);
    if (precision >= Precision::kMinutes) {
      add(colon).number(time.minute, 2);
    }
    if (precision >= Precision::kSeconds) {
      add(colon).number(time.second, 2);
    }
    if (precision == Precision::kMilliseconds) {
      add(".").number(time.microsecond / 1000, 3);
    } else if (precision == Precision::kMicroseconds) {
      add(".").number(time.microsecond, 6);
    }
    return *this;
  }

  Text& offset(Offset offset, std::string_view colon = ":") {
    if (!offset) {
      return *this;
    }
    const TimeOfDay size = TimeOfDay::after_midnight(std::abs(*offset));
    const Precision whole = size.second != 0 ? Precision::kSeconds : Precision::kMinutes;
    add(*offset < 0 ? "-" : "+");
    return time(size, size.microsecond != 0 ? Precision::kMicroseconds : whole, colon);
  }

 private:
  char characters_[96];
  size_t size_ = 0;
};

}  // namespace krait::datetime
