// The numbers of attributes, colors, keys, buttons and the characters that draw lines.
#include "common.h"

namespace krait::curses {
namespace {

// clang-format off
constexpr IntegerConstant kConstants[] = {
    KR_NAMED(OK), KR_NAMED(ERR), KR_NAMED(KEY_MIN), KR_NAMED(KEY_MAX),
    KR_NAMED(A_ALTCHARSET), KR_NAMED(A_ATTRIBUTES), KR_NAMED(A_BLINK), KR_NAMED(A_BOLD),
    KR_NAMED(A_CHARTEXT), KR_NAMED(A_COLOR), KR_NAMED(A_DIM), KR_NAMED(A_HORIZONTAL),
    KR_NAMED(A_INVIS), KR_NAMED(A_ITALIC), KR_NAMED(A_LEFT), KR_NAMED(A_LOW), KR_NAMED(A_NORMAL),
    KR_NAMED(A_PROTECT), KR_NAMED(A_REVERSE), KR_NAMED(A_RIGHT), KR_NAMED(A_STANDOUT),
    KR_NAMED(A_TOP), KR_NAMED(A_UNDERLINE), KR_NAMED(A_VERTICAL),
    KR_NAMED(COLOR_BLACK), KR_NAMED(COLOR_BLUE), KR_NAMED(COLOR_CYAN), KR_NAMED(COLOR_GREEN),
    KR_NAMED(COLOR_MAGENTA), KR_NAMED(COLOR_RED), KR_NAMED(COLOR_WHITE), KR_NAMED(COLOR_YELLOW),
    KR_NAMED(ALL_MOUSE_EVENTS), KR_NAMED(REPORT_MOUSE_POSITION),
    KR_NAMED(BUTTON_ALT), KR_NAMED(BUTTON_CTRL), KR_NAMED(BUTTON_SHIFT),
    KR_NAMED(BUTTON1_PRESSED), KR_NAMED(BUTTON1_RELEASED), KR_NAMED(BUTTON1_CLICKED),
    KR_NAMED(BUTTON1_DOUBLE_CLICKED), KR_NAMED(BUTTON1_TRIPLE_CLICKED),
    KR_NAMED(BUTTON2_PRESSED), KR_NAMED(BUTTON2_RELEASED), KR_NAMED(BUTTON2_CLICKED),
    KR_NAMED(BUTTON2_DOUBLE_CLICKED), KR_NAMED(BUTTON2_TRIPLE_CLICKED),
    KR_NAMED(BUTTON3_PRESSED), KR_NAMED(BUTTON3_RELEASED), KR_NAMED(BUTTON3_CLICKED),
    KR_NAMED(BUTTON3_DOUBLE_CLICKED), KR_NAMED(BUTTON3_TRIPLE_CLICKED),
    KR_NAMED(BUTTON4_PRESSED), KR_NAMED(BUTTON4_RELEASED), KR_NAMED(BUTTON4_CLICKED),
    KR_NAMED(BUTTON4_DOUBLE_CLICKED), KR_NAMED(BUTTON4_TRIPLE_CLICKED),
    KR_NAMED(BUTTON5_PRESSED), KR_NAMED(BUTTON5_RELEASED), KR_NAMED(BUTTON5_CLICKED),
    KR_NAMED(BUTTON5_DOUBLE_CLICKED), KR_NAMED(BUTTON5_TRIPLE_CLICKED),
};
// clang-format on

// "KEY_F(1)" becomes "KEY_F1".
Status define_keys(Thread& thread, Value module) {
  for (int key = KEY_MIN; key < KEY_MAX; ++key) {
    const char* given = keyname(key);
    std::string name = given != nullptr ? given : "";
    std::erase_if(name, [](char letter) { return letter == '(' || letter == ')'; });
    if (name.starts_with("KEY_")) {
      KR_TRY(
          set_attribute(thread, module, KR_TRY(intern(thread, name)), Value::from_small_int(key)));
    }
  }
  return Ok;
}

Status define_version(const ModuleBuilder& module) {
  Thread& thread = module.thread();
  int major = 0;
  int minor = 0;
  int patch = 0;
  std::sscanf(curses_version(), "%*s %d.%d.%d", &major, &minor, &patch);
  const Value type =
      KR_TRY(make_struct_sequence_type(thread, "curses.ncurses_version", "The version of ncurses.",
                                       {"major"_name, "minor"_name, "patch"_name}, 3));
  const Ref numbers = KR_TRY(make_numbers(thread, {major, minor, patch}));
  module.attribute("ncurses_version", make_struct_sequence(thread, type, tuple_items(numbers)));
  module.attribute("version", make_bytes(thread, "2.2"));  // of CPython's module
  module.attribute("__version__", make_bytes(thread, "2.2"));
  return Ok;
}

}  // namespace

void define_curses_constants(const ModuleBuilder& module) {
  for (const IntegerConstant& constant : kConstants) {
    module.attribute(constant.name, constant.value);
  }
  if (!is_raising(module.thread()) && define_keys(module.thread(), module.owner()).ok()) {
    (void)define_version(module);
  }
}

Status publish_line_characters(Thread& thread) {
  // clang-format off
  const IntegerConstant characters[] = {
      KR_NAMED(ACS_ULCORNER), KR_NAMED(ACS_LLCORNER), KR_NAMED(ACS_URCORNER),
      KR_NAMED(ACS_LRCORNER), KR_NAMED(ACS_LTEE), KR_NAMED(ACS_RTEE), KR_NAMED(ACS_BTEE),
      KR_NAMED(ACS_TTEE), KR_NAMED(ACS_HLINE), KR_NAMED(ACS_VLINE), KR_NAMED(ACS_PLUS),
      KR_NAMED(ACS_S1), KR_NAMED(ACS_S3), KR_NAMED(ACS_S7), KR_NAMED(ACS_S9), KR_NAMED(ACS_DIAMOND),
      KR_NAMED(ACS_CKBOARD), KR_NAMED(ACS_DEGREE), KR_NAMED(ACS_PLMINUS), KR_NAMED(ACS_BULLET),
      KR_NAMED(ACS_LARROW), KR_NAMED(ACS_RARROW), KR_NAMED(ACS_DARROW), KR_NAMED(ACS_UARROW),
      KR_NAMED(ACS_BOARD), KR_NAMED(ACS_LANTERN), KR_NAMED(ACS_BLOCK), KR_NAMED(ACS_LEQUAL),
      KR_NAMED(ACS_GEQUAL), KR_NAMED(ACS_PI), KR_NAMED(ACS_NEQUAL), KR_NAMED(ACS_STERLING),
      KR_NAMED(ACS_BSSB), KR_NAMED(ACS_SSBB), KR_NAMED(ACS_BBSS), KR_NAMED(ACS_SBBS),
      KR_NAMED(ACS_SBSS), KR_NAMED(ACS_SSSB), KR_NAMED(ACS_SSBS), KR_NAMED(ACS_BSSS),
      KR_NAMED(ACS_BSBS), KR_NAMED(ACS_SBSB), KR_NAMED(ACS_SSSS)};
  // clang-format on
  for (const IntegerConstant& character : characters) {
    KR_TRY(publish(thread, character.name, character.value));
  }
  return Ok;
}

}  // namespace krait::curses
