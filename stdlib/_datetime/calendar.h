// The Gregorian calendar, extended backwards, as plain arithmetic. Days are numbered by ordinals:
// 1 is Monday, 1 January of the year 1.
#pragma once

#include <cstdint>

namespace krait::datetime {

inline constexpr int kMinYear = 1;
inline constexpr int kMaxYear = 9999;
inline constexpr int64_t kSecondsPerDay = 86400;

// Durations, in microseconds.
inline constexpr int64_t kSecond = 1000000;
inline constexpr int64_t kMinute = 60 * kSecond;
inline constexpr int64_t kHour = 60 * kMinute;
inline constexpr int64_t kDay = 24 * kHour;

// As Python's `//` and `%`.
template <class Number>
constexpr Number floor_divide(Number dividend, Number divisor) {
  const bool rounds_up = dividend % divisor != 0 && (dividend < 0) != (divisor < 0);
  return dividend / divisor - (rounds_up ? 1 : 0);
}

template <class Number>
constexpr Number floor_remainder(Number dividend, Number divisor) {
  return dividend - floor_divide(dividend, divisor) * divisor;
}

constexpr int days_in_month(int year, int month) {
  constexpr int kLengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  const bool has_leap_day = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return kLengths[month - 1] + (has_leap_day ? 1 : 0);
}

// The two conversions start each year in March. The leap day then comes last, and the months
// repeat in runs of five that take 153 days.
inline constexpr int64_t kMarchOfYearZero = -305;

constexpr int64_t ordinal_of(int64_t year, int month, int day) {
  const int64_t years = month < 3 ? year - 1 : year;
  const int months = month < 3 ? month + 9 : month - 3;
  const int64_t leap_days = years / 4 - years / 100 + years / 400;
  return kMarchOfYearZero + 365 * years + leap_days + (153 * months + 2) / 5 + day - 1;
}

inline constexpr int64_t kMaxOrdinal = ordinal_of(kMaxYear, 12, 31);
inline constexpr int64_t kEpochOrdinal = ordinal_of(1970, 1, 1);

// Fields that nothing has checked yet.
struct DateFields {
  int64_t year;
  int month;
  int day;
};

// `ordinal` is not negative.
constexpr DateFields fields_of(int64_t ordinal) {
  constexpr uint64_t kDaysIn400Years = 146097;
  constexpr uint64_t kDaysIn4Years = 1461;
  // Counted in quarters of a day, all centuries are equally long, and so are a century's years.
  const uint64_t quarters = 4 * static_cast<uint64_t>(ordinal - kMarchOfYearZero) + 3;
  const uint64_t in_century = quarters % kDaysIn400Years | 3;
  const auto years =
      static_cast<int64_t>(quarters / kDaysIn400Years * 100 + in_century / kDaysIn4Years);
  const auto in_year = static_cast<int>(in_century % kDaysIn4Years / 4);
  const int months = (5 * in_year + 2) / 153;
  const int day = in_year - (153 * months + 2) / 5 + 1;
  return months < 10 ? DateFields{years, months + 3, day} : DateFields{years + 1, months - 9, day};
}

// Monday is 0.
constexpr int weekday_of(int64_t ordinal) {
  return static_cast<int>(floor_remainder<int64_t>(ordinal - 1, 7));
}

// The Monday that starts an ISO year, whose first week is the one with 4 January.
constexpr int64_t first_monday(int64_t year) {
  const int64_t fourth = ordinal_of(year, 1, 4);
  return fourth - weekday_of(fourth);
}

constexpr int64_t weeks_in_year(int64_t year) {
  return (first_monday(year + 1) - first_monday(year)) / 7;
}

// As in CPython, a pickle's fields are taken on trust. So in this struct and the next only the
// month is sure to be in range, and no other field may index a table.
struct CalendarDay {
  uint16_t year = kMinYear;
  uint8_t month = 1;
  uint8_t day = 1;

  static constexpr CalendarDay of(DateFields fields) {
    return {static_cast<uint16_t>(fields.year), static_cast<uint8_t>(fields.month),
            static_cast<uint8_t>(fields.day)};
  }

  constexpr int64_t ordinal() const { return ordinal_of(year, month, day); }
  // It orders days as their ordinals do, and takes less work.
  constexpr int64_t key() const { return int64_t{year} << 16 | month << 8 | day; }
  constexpr int weekday() const { return weekday_of(ordinal()); }
  constexpr int64_t day_of_year() const { return ordinal() - ordinal_of(year, 1, 1) + 1; }

  constexpr int64_t iso_year() const {
    if (ordinal() < first_monday(year)) {
      return year - 1;
    }
    return ordinal() < first_monday(year + 1) ? year : year + 1;
  }
};

struct TimeOfDay {
  uint8_t hour = 0;
  uint8_t minute = 0;
  uint8_t second = 0;
  uint8_t fold = 0;  // 1 for the second pass, after clocks were put back
  uint32_t microsecond = 0;

  // `elapsed` is less than a day.
  static constexpr TimeOfDay after_midnight(int64_t elapsed) {
    const auto seconds = static_cast<uint32_t>(elapsed / kSecond);
    return {static_cast<uint8_t>(seconds / 3600), static_cast<uint8_t>(seconds / 60 % 60),
            static_cast<uint8_t>(seconds % 60), 0, static_cast<uint32_t>(elapsed % kSecond)};
  }

  constexpr int64_t elapsed() const {
    return hour * kHour + minute * kMinute + second * kSecond + microsecond;
  }
};

}  // namespace krait::datetime
