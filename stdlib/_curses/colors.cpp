// Colors, and the pairs of them that cells are drawn in.
#include "common.h"

namespace krait::curses {
namespace {

constexpr int kFullIntensity = 1000;

bool has_started = false;

Status check_colors(Thread& thread) {
  KR_TRY(check_screen(thread));
  return has_started ? Ok : raise(thread, error, "must call start_color() first");
}

// `lowest` is -1 where any negative number stands for the terminal's own color.
Result<int> to_bounded(Thread& thread, Value given, const char* what, int lowest, int highest) {
  const Ref index = KR_TRY(to_index(thread, given));
  if (KR_TRY(compare(thread, KR_GREATER, index, Value::from_small_int(highest))) == True) {
    return raise(thread, ValueError, "{} is greater than {}.", what, highest);
  }
  if (KR_TRY(compare(thread, KR_LESS, index, Value::from_small_int(0))) == True) {
    return lowest < 0 ? Result<int>(lowest) : raise(thread, ValueError, "{} is less than 0.", what);
  }
  return static_cast<int>(index.small_int());
}

Result<int> to_color(Thread& thread, Value given, int lowest = 0) {
  KR_TRY(check_colors(thread));
  return to_bounded(thread, given, "Color number", lowest, COLORS - 1);
}

Result<int> to_pair(Thread& thread, Value given) {
  KR_TRY(check_colors(thread));
  return to_bounded(thread, given, "Color pair number", 0, INT_MAX);
}

// Default colors add pairs beyond COLOR_PAIRS, so only curses knows the bound.
Status check_pair_call(Thread& thread, int outcome, int pair, const char* function) {
  if (outcome == ERR && pair >= COLOR_PAIRS) {
    return raise(thread, ValueError, "Color pair number is greater than COLOR_PAIRS-1 ({}).",
                 COLOR_PAIRS - 1);
  }
  return check_call(thread, outcome, function);
}

Status start(Thread& thread) {
  KR_TRY(check_screen(thread));
  KR_TRY(check_call(thread, start_color(), "start_color"));
  has_started = true;
  KR_TRY(publish(thread, "COLORS", COLORS));
  return publish(thread, "COLOR_PAIRS", COLOR_PAIRS);
}

Status set_color(Thread& thread, Value given, Value red, Value green, Value blue) {
  const int color = KR_TRY(to_color(thread, given));
  std::array<int, 3> parts{};
  size_t count = 0;
  for (const Value part : {red, green, blue}) {
    parts[count++] = KR_TRY(to_bounded(thread, part, "Color component", 0, kFullIntensity));
  }
  return check_call(thread, init_extended_color(color, parts[0], parts[1], parts[2]),
                    "init_extended_color");
}

Ref get_color(Thread& thread, Value given) {
  const int color = KR_TRY(to_color(thread, given));
  int red = 0;
  int green = 0;
  int blue = 0;
  KR_TRY(check_call(thread, extended_color_content(color, &red, &green, &blue),
                    "extended_color_content"));
  return make_numbers(thread, {red, green, blue});
}

Status set_pair(Thread& thread, Value given, Value given_foreground, Value given_background) {
  const int pair = KR_TRY(to_pair(thread, given));
  const int foreground = KR_TRY(to_color(thread, given_foreground, -1));
  const int background = KR_TRY(to_color(thread, given_background, -1));
  return check_pair_call(thread, init_extended_pair(pair, foreground, background), pair,
                         "init_extended_pair");
}

Ref get_pair(Thread& thread, Value given) {
  const int pair = KR_TRY(to_pair(thread, given));
  int foreground = 0;
  int background = 0;
  KR_TRY(check_pair_call(thread, extended_pair_content(pair, &foreground, &background), pair,
                         "extended_pair_content"));
  return make_numbers(thread, {foreground, background});
}

Status assume_defaults(Thread& thread, Value given_foreground, Value given_background) {
  const int foreground = KR_TRY(to_color(thread, given_foreground, -1));
  const int background = KR_TRY(to_color(thread, given_background, -1));
  return check_call(thread, assume_default_colors(foreground, background), "assume_default_colors");
}

template <int (*Convert)(int)>
Result<int> convert(Thread& thread, int64_t number) {
  KR_TRY(check_colors(thread));
  return Convert(static_cast<int>(number));
}

}  // namespace

void define_colors(const ModuleBuilder& module) {
  module.function("start_color()", "Begin to use colors, and set COLORS and COLOR_PAIRS.",
                  named<start>);
  module.function("init_color(color_number, r, g, b, /)", "Define a color, by parts up to 1000.",
                  named<set_color>);
  module.function("color_content(color_number, /)", "Return those parts.", named<get_color>);
  module.function("init_pair(pair_number, fg, bg, /)", "Define a pair.", named<set_pair>);
  module.function("pair_content(pair_number, /)", "Return a pair's colors.", named<get_pair>);
  module.function("color_pair(pair_number, /)", "Return the attribute for a pair.",
                  named<convert<COLOR_PAIR>>);
  module.function("pair_number(attr, /)", "Return the pair in an attribute.",
                  named<convert<PAIR_NUMBER>>);
  module.function("assume_default_colors(fg, bg, /)", "Define pair 0, and allow the color -1.",
                  named<assume_defaults>);
  module.function("use_default_colors()", "Let the color -1 stand for the terminal's own.",
                  [](Thread& thread) -> Status {
                    KR_TRY(check_colors(thread));
                    return check_call(thread, use_default_colors(), "use_default_colors");
                  });
  module.function("has_extended_color_support()", "Return True.", [] { return true; });
}

}  // namespace krait::curses
