// A window as a whole: its place, its options, and how it reaches the screen.
#include <memory>

#include "../support/c_string.h"
#include "common.h"

namespace krait::curses {
namespace {

// For a function that returns nothing.
template <auto Function>
int set_option(WINDOW* self, const int* numbers) {
  Function(self, numbers[0]);
  return OK;
}

template <auto Function>
int with_one(WINDOW* self, const int* numbers) {
  return Function(self, numbers[0]);
}

template <auto Function>
int with_two(WINDOW* self, const int* numbers) {
  return Function(self, numbers[0], numbers[1]);
}

template <auto Function>
int alone(WINDOW* self, const int* /*numbers*/) {
  if constexpr (std::is_void_v<decltype(Function(self))>) {
    Function(self);
    return OK;
  } else {
    return Function(self);
  }
}

int resize(WINDOW* self, const int* size) {
  return std::max(size[0], size[1]) <= SHRT_MAX ? wresize(self, size[0], size[1]) : ERR;
}

constexpr PlainCall kCalls[] = {
    {"attroff(self, attr, /)", "Stop using an attribute.", with_one<wattroff>},
    {"attron(self, attr, /)", "Start to use an attribute.", with_one<wattron>},
    {"attrset(self, attr, /)", "Use just these attributes.", with_one<wattrset>},
    {"standend(self, /)", "Use no attributes.", alone<wstandend>, Gives::kNothing},
    {"standout(self, /)", "Use A_STANDOUT.", alone<wstandout>, Gives::kNothing},

    {"clear(self, /)", "Erase, and have the next refresh repaint all.", alone<wclear>},
    {"erase(self, /)", "Blank the window.", alone<werase>},
    {"clrtobot(self, /)", "Erase from the cursor on.", alone<wclrtobot>},
    {"clrtoeol(self, /)", "Erase the rest of the line.", alone<wclrtoeol>},
    {"deleteln(self, /)", "Delete the cursor's line.", alone<wdeleteln>},
    {"insertln(self, /)", "Insert a line above the cursor's.", alone<winsertln>},
    {"insdelln(self, nlines, /)", "Insert lines; if negative, delete.", with_one<winsdelln>},
    {"scroll(self, lines=1, /)", "Scroll upwards.", with_one<wscrl>},
    {"setscrreg(self, top, bottom, /)", "Set which lines scroll.", with_two<wsetscrreg>},

    {"move(self, y, x, /)", "Move the cursor.", with_two<wmove>},
    {"mvwin(self, y, x, /)", "Move the window on the screen.", with_two<mvwin>},
    {"mvderwin(self, y, x, /)", "Show another part of the parent.", with_two<mvderwin>},
    {"resize(self, nlines, ncols, /)", "Change the size.", resize},
    {"enclose(self, y, x, /)", "Is that cell of the screen in the window?", with_two<wenclose>,
     Gives::kTruth},

    {"clearok(self, flag, /)", "Set whether the next refresh repaints all.", with_one<clearok>},
    {"idcok(self, flag, /)", "Set whether the terminal shifts characters.", set_option<idcok>},
    {"idlok(self, flag, /)", "Set whether the terminal shifts lines.", with_one<idlok>},
    {"immedok(self, flag, /)", "Set whether each change refreshes.", set_option<immedok>},
    {"keypad(self, flag, /)", "Set whether special keys are decoded.", with_one<keypad>},
    {"leaveok(self, flag, /)", "Set whether the cursor may stay anywhere.", with_one<leaveok>},
    {"nodelay(self, flag, /)", "Set whether getch returns at once.", with_one<nodelay>},
    {"notimeout(self, flag, /)", "Set whether a special key has no deadline.", with_one<notimeout>},
    {"scrollok(self, flag, /)", "Set whether the window may scroll.", with_one<scrollok>},
    {"syncok(self, flag, /)", "Set whether each change calls syncup.", with_one<syncok>},
    {"timeout(self, delay, /)", "Set getch's patience in milliseconds.", set_option<wtimeout>},

    {"cursyncup(self, /)", "Move the parents' cursors to this one.", alone<wcursyncup>},
    {"syncdown(self, /)", "Touch what is touched in the parents.", alone<wsyncdown>},
    {"syncup(self, /)", "Touch in the parents what has changed here.", alone<wsyncup>},
    {"touchwin(self, /)", "Mark all lines as changed.", alone<touchwin>},
    {"untouchwin(self, /)", "Mark all lines as unchanged.", alone<untouchwin>},
    {"is_wintouched(self, /)", "Has any line changed?", alone<is_wintouched>, Gives::kTruth},
    {"touchline(self, start, count, flag=True, /)", "Mark lines as changed, or as unchanged.",
     [](WINDOW* self, const int* given) { return wtouchln(self, given[0], given[1], given[2]); }},
    {"redrawln(self, beg, num, /)", "Have lines repainted.", with_two<wredrawln>},
    {"redrawwin(self, /)", "Have all lines repainted.", alone<redrawwin>}};

template <int (*GetRow)(const WINDOW*), int (*GetColumn)(const WINDOW*)>
Ref get_pair(Thread& thread, Window& self) {
  return make_numbers(thread, {GetRow(self.handle), GetColumn(self.handle)});
}

Result<bool> is_touched(Thread& thread, Window& self, int line) {
  if (line < 0 || line >= getmaxy(self.handle)) {
    return raise(thread, TypeError, "is_linetouched: line number outside of boundaries");
  }
  return is_linetouched(self.handle, line);
}

template <bool kIsRelative>
Ref make_part(Thread& thread, Window& self, Arguments given) {
  if (given.size() != 2 && given.size() != 4) {
    return raise(thread, TypeError, "a part of a window requires 2 or 4 arguments");
  }
  auto numbers = KR_TRY(to_numbers<4>(thread, given));
  std::ranges::rotate(numbers, numbers.begin() + given.size());  // the size is then zero
  const auto [lines, columns, y, x] = numbers;
  const auto make = kIsRelative ? derwin : is_pad(self.handle) ? subpad : subwin;
  return make_window(thread, make(self.handle, lines, columns, y, x), &self);
}

template <auto ShowWindow, auto ShowPad>
Status show(Thread& thread, Window& self, Arguments given) {
  if (!given.empty() && given.size() != 6) {
    return raise(thread, TypeError, "a refresh requires 0 or 6 arguments");
  }
  if (!is_pad(self.handle)) {
    return given.empty() ? check_call(thread, ShowWindow(self.handle), "wrefresh")
                         : raise(thread, TypeError, "only a pad is refreshed with arguments");
  }
  if (given.empty()) {
    return raise(thread, error, "refresh() for a pad requires 6 arguments");
  }
  const auto [row, column, top, left, bottom, right] = KR_TRY(to_numbers<6>(thread, given));
  return check_call(thread, ShowPad(self.handle, row, column, top, left, bottom, right),
                    "prefresh");
}

template <bool kSkipsBlanks>
Status copy_to(Thread& thread, Window& self, Window& target, Arguments given) {
  if (given.empty()) {
    return check_call(thread, (kSkipsBlanks ? overlay : overwrite)(self.handle, target.handle),
                      kSkipsBlanks ? "overlay" : "overwrite");
  }
  if (given.size() != 6) {
    return raise(thread, TypeError, "copying a window requires 1 or 7 arguments");
  }
  const auto numbers = KR_TRY(to_numbers<6>(thread, given));
  const auto [row, column, top, left, bottom, right] = numbers;
  // curses checks only the far corner.
  const bool is_sane = std::ranges::all_of(numbers, [](int number) { return number >= 0; });
  return check_call(thread,
                    is_sane ? copywin(self.handle, target.handle, row, column, top, left, bottom,
                                      right, kSkipsBlanks)
                            : ERR,
                    "copywin");
}

Status save(Thread& thread, Window& self, Value file) {
  char* data = nullptr;
  size_t size = 0;
  FILE* stream = open_memstream(&data, &size);
  KR_TRY(stream != nullptr ? Ok : os_error(thread));
  const int outcome = putwin(self.handle, stream);
  std::fclose(stream);
  const std::unique_ptr<char, decltype(&std::free)> owned(data, std::free);
  KR_TRY(check_call(thread, outcome, "putwin"));
  KR_TRY(call_method(thread, "write"_name, {file, KR_TRY(make_bytes(thread, {data, size}))}));
  return Ok;
}

Status set_encoding(Thread& thread, Window& self, Value name) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "encoding must be a string, and may not be deleted");
  }
  self.encoding = KR_TRY(CString::of(thread, name)).text;
  return Ok;
}

}  // namespace

void define_window(const TypeBuilder& type) {
  define_plain_calls(type, kCalls);
  type.method("getyx(self, /)", "Return the cursor's place.", named<get_pair<getcury, getcurx>>);
  type.method("getbegyx(self, /)", "Return the window's place.", named<get_pair<getbegy, getbegx>>);
  type.method("getmaxyx(self, /)", "Return its size.", named<get_pair<getmaxy, getmaxx>>);
  type.method("getparyx(self, /)", "Return its place in its parent.",
              named<get_pair<getpary, getparx>>);
  type.method("is_linetouched(self, line, /)", "Has the line changed?", named<is_touched>);
  type.method("derwin(self, /, *args)",
              "derwin([nlines, ncols,] y, x): return a part, placed relative to this window.",
              named<make_part<true>>);
  for (const char* signature : {"subwin(self, /, *args)", "subpad(self, /, *args)"}) {
    type.method(signature, "As derwin, but a window's part is placed relative to the screen.",
                named<make_part<false>>);
  }
  type.method("refresh(self, /, *args)",
              "Update the screen. A pad takes its own corner and two of the screen's.",
              named<show<wrefresh, prefresh>>);
  type.method("noutrefresh(self, /, *args)", "As refresh, but leave the output to doupdate.",
              named<show<wnoutrefresh, pnoutrefresh>>);
  type.method("overlay(self, destwin, /, *args)", "Copy all but blanks onto another window.",
              named<copy_to<true>>);
  type.method("overwrite(self, destwin, /, *args)", "Copy onto another window.",
              named<copy_to<false>>);
  type.method("putwin(self, file, /)", "Write the window to a file, for getwin.", named<save>);
  type.property(
      "encoding", "For a str that must be one byte.", [](Window& self) { return self.encoding; },
      named<set_encoding>);
}

}  // namespace krait::curses
