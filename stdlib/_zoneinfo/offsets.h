// Which offset from UTC a zone has at any time, as RFC 8536 defines it. Times are seconds since
// 1970, either in UTC or as the zone's own clocks show them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace krait::zones {

// One way in which a zone's clocks have been set.
struct Setting {
  int64_t offset = 0;
  int64_t saving = 0;  // the part of the offset that is daylight saving
  bool is_daylight = false;
  std::string name;
};

// The day and time of a yearly change.
struct Anniversary {
  enum Form : uint8_t { kWeekOfMonth, kDayIgnoringLeap, kDayFromZero };

  Form form = kWeekOfMonth;
  int month = 0;
  int week = 0;  // 5 is the last
  int day = 0;   // of the week, from Sunday; or of the year
  int64_t time = 2 * 3600;

  int64_t in_year(int year) const;
};

// What a POSIX TZ string says, such as "CET-1CEST,M3.5.0,M10.5.0/3".
struct Rule {
  Setting standard;
  std::optional<Setting> daylight;
  Anniversary start;
  Anniversary end;

  static std::optional<Rule> parse(std::string_view text);
};

// From a moment in UTC, the clocks have another setting.
struct Change {
  int64_t moment;
  size_t setting;
};

class Offsets {
 public:
  struct Reading {
    size_t setting;
    bool is_repeated;  // the clocks showed this time before, and were put back
  };

  // Each change names one of the settings. There is a setting, or else a rule.
  void load(std::vector<Setting> settings, std::vector<Change> changes, std::optional<Rule> rule);

  const std::vector<Setting>& settings() const { return settings_; }
  // Nothing, unless the setting is the same at all times.
  std::optional<size_t> only_setting() const;
  // `year` is that of `time`. `fold` chooses the later setting where there are two, or none.
  size_t at_local(int64_t time, int year, bool fold) const;
  Reading at_utc(int64_t time, int year) const;

 private:
  void infer_savings();
  bool repeats(int64_t elapsed, size_t before, size_t after) const {
    return elapsed >= 0 && elapsed < settings_[before].offset - settings_[after].offset;
  }

  std::vector<Setting> settings_;  // those of the rule come last
  std::vector<Change> changes_;
  std::vector<int64_t> local_moments_[2];  // of the changes, for each fold
  size_t first_ = 0;                       // the setting before all changes
  size_t last_ = 0;                        // after them; with daylight saving, the next one too
  std::optional<Rule> yearly_;             // only if it has daylight saving
  bool is_fixed_ = false;
};

}  // namespace krait::zones
