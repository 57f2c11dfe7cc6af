// The module `_curses`: the screen as a whole.
#include <krait/exception_class.h>

#include "common.h"

namespace krait::curses {
namespace {

Status publish_size(Thread& thread) {
  KR_TRY(publish(thread, "LINES", LINES));
  KR_TRY(publish(thread, "COLS", COLS));
  const Ref package = KR_TRY(import_module(thread, "curses"));
  KR_TRY(set_attribute(thread, package, "LINES"_name, Value::from_small_int(LINES)));
  return set_attribute(thread, package, "COLS"_name, Value::from_small_int(COLS));
}

// `initscr` itself would end the process if it failed.
Ref open_screen(Thread& thread) {
  if (stdscr != nullptr) {
    wrefresh(stdscr);
    return make_window(thread, stdscr);
  }
  if (newterm(nullptr, stdout, stdin) == nullptr) {
    return raise(thread, error, "initscr: could not find terminal");
  }
  def_prog_mode();
  KR_TRY(publish_line_characters(thread));
  KR_TRY(publish_size(thread));
  return make_window(thread, stdscr);
}

Ref new_window(Thread& thread, Arguments given) {
  if (given.size() != 2 && given.size() != 4) {
    return raise(thread, TypeError, "_curses.newwin requires 2 or 4 arguments");
  }
  const auto [lines, columns, y, x] = KR_TRY(to_numbers<4>(thread, given));
  KR_TRY(check_screen(thread));
  return make_window(thread, std::max(y + lines, x + columns) <= SHRT_MAX
                                 ? newwin(lines, columns, y, x)
                                 : nullptr);
}

Ref new_pad(Thread& thread, int lines, int columns) {
  KR_TRY(check_screen(thread));
  return make_window(thread, newpad(lines, columns));
}

Ref load_window(Thread& thread, Value file) {
  KR_TRY(check_screen(thread));
  const Ref read = KR_TRY(call_method(thread, "read"_name, {file}));
  if (!read.is_bytes()) {
    return raise(thread, TypeError, "f.read() returned {!t} instead of bytes", read);
  }
  std::string data(bytes_data(read));
  FILE* stream = fmemopen(data.data(), data.size(), "r");
  KR_TRY(stream != nullptr ? Ok : os_error(thread));
  WINDOW* loaded = getwin(stream);
  std::fclose(stream);
  return make_window(thread, loaded);
}

template <int (*Resize)(int, int)>
Status resize_screen(Thread& thread, int lines, int columns) {
  if (!std::in_range<int16_t>(lines) || !std::in_range<int16_t>(columns)) {
    return raise(thread, OverflowError, "the size does not fit in a C short");
  }
  KR_TRY(check_screen(thread));
  KR_TRY(check_call(thread, Resize(lines, columns), "resizeterm"));
  return publish_size(thread);
}

// The place of the cursor in what `doupdate` will show; or (-1, -1), if it may stay anywhere.
Ref get_next_cursor(Thread& thread) {
  KR_TRY(check_screen(thread));
  return is_leaveok(newscr) ? make_numbers(thread, {-1, -1})
                            : make_numbers(thread, {getcury(newscr), getcurx(newscr)});
}

int set_next_cursor(WINDOW* /*none*/, const int* place) {
  const bool is_free = place[0] == -1 && place[1] == -1;
  leaveok(newscr, is_free);
  return is_free ? OK : wmove(newscr, place[0], place[1]);
}

template <char* (*Get)()>
Ref get_name(Thread& thread) {
  KR_TRY(check_screen(thread));
  return make_bytes(thread, Get());
}

Ref name_of_key(Thread& thread, int key) {
  KR_TRY(check_screen(thread));
  if (key < 0) {
    return raise(thread, ValueError, "invalid key number");
  }
  const char* name = keyname(key);
  return make_bytes(thread, name != nullptr ? name : "");
}

Ref printable_form(Thread& thread, Value character) {
  KR_TRY(check_screen(thread));
  const char* form = unctrl(KR_TRY(to_cell(thread, nullptr, character)));
  return make_bytes(thread, form != nullptr ? form : "");
}

template <int (*Set)(int), int kLeast>
Status set_positive(Thread& thread, int number) {
  return number >= kLeast ? check_call(thread, Set(number), "set")
                          : raise(thread, ValueError, "the value must be >= {}", kLeast);
}

Result<int> nap(Thread& thread, int milliseconds) {
  KR_TRY(check_screen(thread));
  return without_gil(thread, [&] { return napms(milliseconds); });
}

template <auto Function>
int alone(WINDOW* /*none*/, const int* /*numbers*/) {
  if constexpr (std::is_void_v<decltype(Function())>) {
    Function();
    return OK;
  } else {
    return Function();
  }
}

template <auto Function>
int with_one(WINDOW* /*none*/, const int* numbers) {
  return Function(numbers[0]);
}

template <auto SwitchOn, auto SwitchOff>
int either(WINDOW* none, const int* flag) {
  return (*flag != 0 ? alone<SwitchOn> : alone<SwitchOff>)(none, flag);
}

template <auto Function>
int for_screen(WINDOW* /*none*/, const int* flag) {
  return Function(stdscr, *flag != 0);
}

constexpr PlainCall kCalls[] = {
    {"endwin()", "Give the terminal back as it was.", alone<endwin>},
    {"isendwin()", "Has endwin() been called since?", alone<isendwin>, Gives::kTruth},
    {"doupdate()", "Show what noutrefresh has prepared.", alone<doupdate>},
    {"setsyx(y, x, /)", "Set where doupdate leaves the cursor.", set_next_cursor, Gives::kNothing},
    {"curs_set(visibility, /)", "Set how the cursor shows, from 0 to 2, and return the last.",
     with_one<curs_set>, Gives::kNumberOrError},
    {"beep()", "Ring the bell.", alone<beep>},
    {"flash()", "Flash the screen.", alone<flash>},
    {"delay_output(ms, /)", "Put a pause into the output.", with_one<delay_output>},

    {"def_prog_mode()", "Save the terminal's modes as the program's.", alone<def_prog_mode>},
    {"def_shell_mode()", "Save them as the shell's.", alone<def_shell_mode>},
    {"reset_prog_mode()", "Restore the program's modes.", alone<reset_prog_mode>},
    {"reset_shell_mode()", "Restore the shell's modes.", alone<reset_shell_mode>},
    {"savetty()", "Save the modes, for resetty.", alone<savetty>},
    {"resetty()", "Restore the modes that savetty saved.", alone<resetty>},
    {"nl(flag=True, /)", "Read Return as a newline.", either<nl, nonl>},
    {"nonl()", "Undo nl().", alone<nonl>},
    {"qiflush(flag=True, /)", "Have a key that signals drop the queues.",
     either<qiflush, noqiflush>},
    {"noqiflush()", "Undo qiflush().", alone<noqiflush>},
    {"intrflush(flag, /)", "Set whether such a key drops the output.", for_screen<intrflush>},
    {"meta(flag, /)", "Set whether keys have eight bits.", for_screen<meta>},
    {"typeahead(fd, /)", "Set where input cuts an update short; -1 is nowhere.",
     with_one<typeahead>},

    {"baudrate()", "Return the terminal's speed.", alone<baudrate>, Gives::kNumber},
    {"termattrs()", "Return the attributes that it can show.", alone<termattrs>, Gives::kNumber},
    {"erasechar()", "Return the key that erases a character.", alone<erasechar>, Gives::kByte},
    {"killchar()", "Return the key that erases a line.", alone<killchar>, Gives::kByte},
    {"has_colors()", "Can it show colors?", alone<has_colors>, Gives::kTruth},
    {"can_change_color()", "Can its colors be defined?", alone<can_change_color>, Gives::kTruth},
    {"has_ic()", "Can it insert and delete characters?", alone<has_ic>, Gives::kTruth},
    {"has_il()", "Can it insert and delete lines?", alone<has_il>, Gives::kTruth},
    {"is_term_resized(nlines, ncols, /)", "Would resize_term change anything?",
     [](auto, auto size) -> int { return is_term_resized(size[0], size[1]); }, Gives::kTruth}};

void define_screen(const ModuleBuilder& module) {
  define_plain_calls(module, kCalls);
  module.function("initscr()", "Take the terminal over, and return the window that fills it.",
                  named<open_screen>);
  module.function("newwin(*args)", "newwin(nlines, ncols[, y, x]): return a new window.",
                  named<new_window>);
  module.function("newpad(nlines, ncols, /)", "Return a window that may exceed the screen.",
                  named<new_pad>);
  module.function("getwin(file, /)", "Return the window that putwin wrote.", named<load_window>);
  module.function("resizeterm(nlines, ncols, /)", "Fit all windows to a new size of the terminal.",
                  named<resize_screen<resizeterm>>);
  module.function("resize_term(nlines, ncols, /)", "As resizeterm, but push no KEY_RESIZE.",
                  named<resize_screen<resize_term>>);
  module.function("update_lines_cols()", "Set LINES and COLS anew.", named<publish_size>);
  module.function("getsyx()", "Return where doupdate leaves the cursor.", named<get_next_cursor>);
  module.function("termname()", "Return the terminal's name.", named<get_name<termname>>);
  module.function("longname()", "Return its description.", named<get_name<longname>>);
  module.function("keyname(key, /)", "Return a key's name.", named<name_of_key>);
  module.function("unctrl(ch, /)", "Return a character as it is shown: b'^C'.",
                  named<printable_form>);
  module.function("napms(ms, /)", "Sleep for some milliseconds.", named<nap>);
  module.function("filter()", "Before initscr: use just one line.", [] { filter(); });
  module.function("use_env(flag, /)", "Before initscr: set whether $LINES and $COLUMNS count.",
                  [](bool flag) { use_env(flag); });
  module.function("get_escdelay()", "Return the milliseconds in which Escape may start a key.",
                  [] { return ESCDELAY; });
  module.function("set_escdelay(ms, /)", "Set that time.", named<set_positive<set_escdelay, 0>>);
  module.function("get_tabsize()", "Return the columns between tab stops.", [] { return TABSIZE; });
  module.function("set_tabsize(size, /)", "Set that number.", named<set_positive<set_tabsize, 1>>);
}

}  // namespace
}  // namespace krait::curses

KRAIT_MODULE(_curses, module) {
  using namespace krait;
  using namespace krait::curses;
  define_exception_class(module, error, "_curses.error", "A call of curses has failed.",
                         {builtin_exception(Exception)});
  const TypeBuilder window = module.type<Window>("_curses.window", "A rectangle of cells.");
  define_window(window);
  define_drawing(window);
  define_keyboard(module, window);
  define_screen(module);
  define_colors(module);
  define_terminal(module);
  define_curses_constants(module);
}
