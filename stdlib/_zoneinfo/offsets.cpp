#include "offsets.h"

#include <algorithm>

#include "../_datetime/calendar.h"

namespace krait::zones {
namespace {

using datetime::kSecondsPerDay;

constexpr int64_t kSecondsPerHour = 3600;

// Reads a TZ string. After a mistake, what it returns means nothing.
class RuleReader {
 public:
  explicit RuleReader(std::string_view text) : rest_(text) {}

  std::optional<Rule> read() {
    Rule rule;
    rule.standard.name = name();
    rule.standard.offset = -duration(24);
    if (!rest_.empty()) {
      Setting& daylight = rule.daylight.emplace();
      daylight.name = name();
      daylight.offset =
          rest_.starts_with(',') ? rule.standard.offset + kSecondsPerHour : -duration(24);
      daylight.saving = daylight.offset - rule.standard.offset;
      rule.start = anniversary();
      rule.end = anniversary();
    }
    return is_valid_ && rest_.empty() ? std::optional(rule) : std::nullopt;
  }

 private:
  static bool is_digit(char character) { return character >= '0' && character <= '9'; }
  static bool is_letter(char character) {
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
  }

  void require(bool condition) { is_valid_ = is_valid_ && condition; }

  bool skip(char wanted) {
    const bool is_there = rest_.starts_with(wanted);
    rest_.remove_prefix(is_there ? 1 : 0);
    return is_there;
  }

  std::string name() {
    const bool is_quoted = skip('<');
    const auto belongs = [&](char each) {
      return is_letter(each) || (is_quoted && (is_digit(each) || each == '+' || each == '-'));
    };
    std::string text(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
    rest_.remove_prefix(text.size());
    require(!text.empty() && (!is_quoted || skip('>')));
    return text;
  }

  int number(int fewest_digits, int most_digits, int lowest, int highest) {
    int value = 0;
    int count = 0;
    for (; count < most_digits && !rest_.empty() && is_digit(rest_[0]); ++count) {
      value = 10 * value + (rest_[0] - '0');
      rest_.remove_prefix(1);
    }
    require(count >= fewest_digits && value >= lowest && value <= highest);
    return value;
  }

  // [+|-]h[:mm[:ss]]
  int64_t duration(int most_hours) {
    const bool is_negative = !skip('+') && skip('-');
    int64_t seconds = number(1, 3, 0, most_hours) * kSecondsPerHour;
    for (int unit = 60; unit > 0 && skip(':'); unit /= 60) {
      seconds += int64_t{unit} * number(2, 2, 0, 99);
    }
    return is_negative ? -seconds : seconds;
  }

  Anniversary anniversary() {
    Anniversary date;
    require(skip(','));
    if (skip('M')) {
      date.month = number(1, 2, 1, 12);
      require(skip('.'));
      date.week = number(1, 1, 1, 5);
      require(skip('.'));
      date.day = number(1, 1, 0, 6);
    } else {
      const bool ignores_leap = skip('J');
      date.form = ignores_leap ? Anniversary::kDayIgnoringLeap : Anniversary::kDayFromZero;
      date.day = number(1, 3, ignores_leap ? 1 : 0, 365);
    }
    if (skip('/')) {
      date.time = duration(167);
    }
    return date;
  }

  std::string_view rest_;
  bool is_valid_ = true;
};

// A change skips or repeats some local times. They count as before it, unless `fold` is set.
int64_t local_moment(int64_t moment, const Setting& one, const Setting& other, bool fold) {
  return moment + (fold ? std::min(one.offset, other.offset) : std::max(one.offset, other.offset));
}

// South of the equator, the end comes first in the year.
bool is_within(int64_t time, int64_t start, int64_t end) {
  return start < end ? time >= start && time < end : time >= start || time < end;
}

// That is written as a period which ends just when the next starts, in common and leap years.
bool is_always_daylight(const Rule& rule) {
  const auto runs_on = [&](int year) {
    return rule.end.in_year(year) - rule.daylight->offset ==
           rule.start.in_year(year + 1) - rule.standard.offset;
  };
  return runs_on(2003) && runs_on(2004);
}

}  // namespace

int64_t Anniversary::in_year(int year) const {
  using namespace datetime;
  int64_t ordinal = ordinal_of(year, 1, 1) + day;
  if (form == kDayIgnoringLeap) {
    ordinal += (day >= 60 && days_in_month(year, 2) == 29 ? 1 : 0) - 1;
  } else if (form == kWeekOfMonth) {
    const int64_t first = ordinal_of(year, month, 1);
    const int days = (day - weekday_of(first) + 6) % 7 + 7 * (week - 1);
    ordinal = first + (days < days_in_month(year, month) ? days : days - 7);
  }
  return (ordinal - kEpochOrdinal) * kSecondsPerDay + time;
}

std::optional<Rule> Rule::parse(std::string_view text) {
  return RuleReader(text).read();
}

// The file says only whether a setting has daylight saving. How much shows where it follows a
// standard one; or else, as CPython has it, where one follows it.
void Offsets::infer_savings() {
  for (size_t index = 1; index < changes_.size(); ++index) {
    Setting& setting = settings_[changes_[index].setting];
    const auto compare_with = [&](size_t neighbour) {
      const Setting& other = settings_[changes_[neighbour].setting];
      if (setting.is_daylight && setting.saving == 0 && !other.is_daylight) {
        setting.saving = setting.offset - other.offset;
      }
    };
    compare_with(index - 1);
    if (index + 1 < changes_.size() && &setting != &settings_.back()) {
      compare_with(index + 1);
    }
  }
  for (Setting& setting : settings_) {
    if (setting.is_daylight && setting.saving == 0) {
      setting.saving = kSecondsPerHour;
    }
  }
}

void Offsets::load(std::vector<Setting> settings, std::vector<Change> changes,
                   std::optional<Rule> rule) {
  settings_ = std::move(settings);
  changes_ = std::move(changes);
  infer_savings();

  for (const bool fold : {false, true}) {
    size_t before = 0;
    for (const auto [moment, after] : changes_) {
      local_moments_[fold].push_back(
          local_moment(moment, settings_[before], settings_[after], fold));
      before = after;
    }
  }
  const size_t count = settings_.size();
  first_ = std::ranges::find(settings_, false, &Setting::is_daylight) - settings_.begin();
  first_ = first_ < count ? first_ : 0;
  last_ = rule ? count : changes_.empty() ? count - 1 : changes_.back().setting;
  if (rule) {
    settings_.push_back(rule->standard);
  }
  const bool has_daylight = rule && rule->daylight;
  if (has_daylight) {
    settings_.push_back(*rule->daylight);
    if (is_always_daylight(*rule)) {
      ++last_;
    } else {
      yearly_ = std::move(rule);
    }
  }
  const Setting& one = settings_[0];
  const Setting& other = settings_[last_];
  is_fixed_ = count <= 1 && !has_daylight && one.offset == other.offset &&
              one.saving == other.saving && one.name == other.name;
}

std::optional<size_t> Offsets::only_setting() const {
  return is_fixed_ ? std::optional(last_) : std::nullopt;
}

size_t Offsets::at_local(int64_t time, int year, bool fold) const {
  const std::vector<int64_t>& moments = local_moments_[fold];
  if (!moments.empty() && time <= moments.back()) {
    const size_t passed = std::ranges::upper_bound(moments, time) - moments.begin();
    return passed == 0 ? first_ : changes_[passed - 1].setting;
  }
  if (!yearly_) {
    return last_;
  }
  const Setting& standard = yearly_->standard;
  const Setting& daylight = *yearly_->daylight;
  const auto local = [&](int64_t moment) { return local_moment(moment, standard, daylight, fold); };
  const int64_t start = local(yearly_->start.in_year(year) - standard.offset);
  const int64_t end = local(yearly_->end.in_year(year) - daylight.offset);
  return last_ + (is_within(time, start, end) ? 1 : 0);
}

Offsets::Reading Offsets::at_utc(int64_t time, int year) const {
  const size_t passed =
      std::ranges::upper_bound(changes_, time, {}, &Change::moment) - changes_.begin();
  Reading reading{last_, false};
  if (!changes_.empty() && time <= changes_.back().moment) {
    reading.setting = passed == 0 ? first_ : changes_[passed - 1].setting;
  } else if (yearly_) {
    const int64_t start = yearly_->start.in_year(year) - yearly_->standard.offset;
    const int64_t end = yearly_->end.in_year(year) - yearly_->daylight->offset;
    reading = {last_ + (is_within(time, start, end) ? 1 : 0),
               repeats(time - start, last_, last_ + 1) || repeats(time - end, last_ + 1, last_)};
  }
  if (passed != 0 && !reading.is_repeated) {
    const size_t before = passed > 1 ? changes_[passed - 2].setting : first_;
    reading.is_repeated = repeats(time - changes_[passed - 1].moment, before, reading.setting);
  }
  return reading;
}

}  // namespace krait::zones
