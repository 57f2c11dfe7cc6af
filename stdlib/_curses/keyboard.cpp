// Keys and the mouse.
//
// One thread often waits for a key while another draws. If the first waited inside curses, it would
// wake among the other's changes. So curses is only ever asked for a key that has come, and the
// waiting is done here, without the GIL. That includes the waits for a whole line.
#include <krait/locale_text.h>
#include <krait/utf8.h>
#include <krait/waiting.h>
#include <poll.h>
#include <unistd.h>

#include "common.h"

namespace krait::curses {
namespace {

constexpr int kMillisecondsBetweenLooks = 100;  // at what other threads have pushed back
constexpr int kLongestCookedLine = 128;         // it must fit curses' queue

// curses does not tell its modes.
struct Modes {
  bool echoes = true;
  bool is_cooked = false;
  int half_delay = 0;   // in tenths of a second
  int pushed_back = 0;  // bytes and keys
} modes;

int poll_keyboard(int milliseconds) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, milliseconds);
}

struct Key {
  int code = ERR;
  bool is_character = false;  // only for a wide read
};

Key take_key(WINDOW* window, bool is_wide, bool echoes) {
  const int delay = wgetdelay(window);
  wtimeout(window, 0);
  echoes ? echo() : noecho();
  Key key;
  if (wint_t code = 0; !is_wide) {
    key.code = wgetch(window);
  } else if (const int kind = wget_wch(window, &code); kind != ERR) {
    key = {static_cast<int>(code), kind == OK};
  }
  modes.echoes ? echo() : noecho();
  wtimeout(window, delay);
  const int size = key.is_character ? static_cast<int>(utf8_size(key.code)) : 1;
  modes.pushed_back = key.code == ERR ? 0 : std::max(modes.pushed_back - size, 0);
  return key;
}

// ERR if the time runs out, or the input has ended.
Result<Key> await_key(Thread& thread, WINDOW* window, bool is_wide, bool echoes) {
  const Deadline deadline(modes.half_delay != 0 ? modes.half_delay / 10.0
                                                : wgetdelay(window) / 1e3);
  for (int readiness = 0;;) {
    const Key key = take_key(window, is_wide, echoes);
    if (key.code != ERR || deadline.has_passed() || (readiness > 0 && poll_keyboard(0) > 0)) {
      return key;
    }
    do {
      const auto left = static_cast<unsigned>(deadline.milliseconds_left());
      const auto slice = static_cast<int>(std::min<unsigned>(left, kMillisecondsBetweenLooks));
      KR_TRY(poll_interrupts(thread));
      readiness = without_gil(thread, [&] { return poll_keyboard(slice); });
      KR_TRY(poll_interrupts(thread));
    } while (readiness == 0 && modes.pushed_back == 0 && !deadline.has_passed());
  }
}

// A line that is being typed into a window.
class LineEditor {
 public:
  LineEditor(WINDOW* window, int limit) : window_(window), limit_(limit) {
    if (modes.is_cooked) {
      cbreak();
    }
  }
  LineEditor(const LineEditor&) = delete;
  ~LineEditor() {
    if (modes.is_cooked) {
      nocbreak();
    }
  }

  // Nothing if the time runs out.
  Result<std::optional<std::string>> read(Thread& thread) {
    while (true) {
      const int key = KR_TRY(await_key(thread, window_, false, false)).code;
      if (key == ERR) {
        return std::optional<std::string>();
      }
      if (key == '\n' || key == '\r' || key == KEY_ENTER || key == KEY_DOWN || key == KEY_RESIZE) {
        end_line();
        return std::optional(text_);
      }
      obey(key);
    }
  }

 private:
  struct Character {
    size_t offset;
    int width;
  };

  void obey(int key) {
    if (key == erasechar() || key == KEY_BACKSPACE || key == KEY_LEFT) {
      erase_last();
    } else if (key == killchar()) {
      while (!characters_.empty()) {
        erase_last();
      }
    } else if (key >= KEY_MIN || text_.size() >= limit_) {
      beep();
    } else {
      add(key);
    }
  }

  void add(int byte) {
    if ((byte & 0xc0) != 0x80 || characters_.empty()) {
      characters_.push_back({text_.size(), 0});
    }
    text_ += static_cast<char>(byte);
    if (modes.echoes) {
      const int start = getcurx(window_);
      waddch(window_, byte);
      characters_.back().width += (getcurx(window_) - start + getmaxx(window_)) % getmaxx(window_);
    }
  }

  void erase_last() {
    if (characters_.empty()) {
      return;
    }
    for (int count = 0; count < characters_.back().width; ++count) {
      const bool wraps = getcurx(window_) == 0;
      const int y = getcury(window_) - (wraps ? 1 : 0);
      const int x = (wraps ? getmaxx(window_) : getcurx(window_)) - 1;
      mvwaddch(window_, y, x, ' ');
      wmove(window_, y, x);
    }
    text_.resize(characters_.back().offset);
    characters_.pop_back();
  }

  void end_line() {
    const int next = getcury(window_) + 1;
    if (next == getmaxy(window_) && modes.echoes && is_scrollok(window_)) {
      waddch(window_, '\n');
    } else {
      wmove(window_, std::min(next, getmaxy(window_) - 1), 0);
    }
    if (!is_pad(window_)) {
      wrefresh(window_);
    }
  }

  WINDOW* window_;
  size_t limit_;
  std::string text_;
  std::vector<Character> characters_;
};

int push_back(int key) {
  const int outcome = ungetch(key);
  modes.pushed_back += outcome != ERR ? 1 : 0;
  return outcome;
}

Result<Key> read_key(Thread& thread, Window& self, const char* method, Items arguments,
                     bool is_wide) {
  if (!KR_TRY(Placed::of(thread, method, arguments, 0, false)).move(self)) {
    return Key();
  }
  if (modes.is_cooked && modes.pushed_back == 0) {
    const auto line = KR_TRY(LineEditor(self.handle, kLongestCookedLine).read(thread));
    if (!line) {
      return Key();
    }
    push_back('\n');
    std::for_each(line->rbegin(), line->rend(), [](uint8_t byte) { push_back(byte); });
  }
  return await_key(thread, self.handle, is_wide, modes.echoes && !modes.is_cooked);
}

Result<int> get_code(Thread& thread, Window& self, Arguments given) {
  return KR_TRY(read_key(thread, self, "getch", given, false)).code;
}

template <bool kIsWide>
Ref get_text(Thread& thread, Window& self, Arguments given) {
  const Key key = KR_TRY(read_key(thread, self, kIsWide ? "get_wch" : "getkey", given, kIsWide));
  if (key.code == ERR) {
    return raise(thread, error, "no input");
  }
  if (kIsWide ? key.is_character : key.code <= UINT8_MAX) {
    return str_from_wide(thread, std::wstring(1, key.code));
  }
  if (kIsWide) {
    return Value::from_small_int(key.code);
  }
  const char* name = keyname(key.code);
  return make_str(thread, name != nullptr ? name : "");
}

Ref get_line(Thread& thread, Window& self, Arguments arguments) {
  const Placed given = KR_TRY(Placed::of(thread, "getstr", arguments, 0));
  const int limit = KR_TRY(to_text_limit(thread, given.rest[0]));
  if (!given.move(self)) {
    return make_bytes(thread, "");
  }
  return make_bytes(thread, KR_TRY(LineEditor(self.handle, limit).read(thread)).value_or(""));
}

Status unget_code(Thread& thread, Value given) {
  KR_TRY(check_screen(thread));
  return check_call(thread, push_back(static_cast<int>(KR_TRY(to_cell(thread, nullptr, given)))),
                    "ungetch");
}

Status unget_character(Thread& thread, Value given) {
  KR_TRY(check_screen(thread));
  if (!given.is_int() && !(given.is_str() && str_characters(given).length == 1)) {
    return raise(thread, TypeError, "expect int or str of length 1, got {!t}", given);
  }
  const wchar_t code = given.is_str() ? str_to_wide(given)[0] : KR_TRY(to_c_int(thread, given));
  KR_TRY(check_call(thread, unget_wch(code), "unget_wch"));
  modes.pushed_back += static_cast<int>(utf8_size(code));
  return Ok;
}

Ref get_mouse(Thread& thread) {
  KR_TRY(check_screen(thread));
  MEVENT event{};
  KR_TRY(check_call(thread, getmouse(&event), "getmouse"));
  return make_numbers(thread, {event.id, event.x, event.y, event.z, event.bstate});
}

Status unget_mouse(Thread& thread, int device, int x, int y, int z, int64_t buttons) {
  KR_TRY(check_screen(thread));
  MEVENT event{static_cast<int16_t>(device), x, y, z, static_cast<mmask_t>(buttons)};
  KR_TRY(check_call(thread, ungetmouse(&event), "ungetmouse"));
  ++modes.pushed_back;
  return Ok;
}

Ref choose_mouse_events(Thread& thread, int64_t wanted) {
  KR_TRY(check_screen(thread));
  mmask_t former = 0;
  const mmask_t available = mousemask(static_cast<mmask_t>(wanted), &former);
  return make_numbers(thread, {available, former});
}

int set_line_mode(int outcome, bool is_cooked, int half_delay = 0) {
  if (outcome != ERR) {
    modes.is_cooked = is_cooked;
    modes.half_delay = half_delay;
  }
  return outcome;
}

int set_echo(bool echoes) {
  modes.echoes = echoes;
  return echoes ? echo() : noecho();
}

// These take what a PlainCall passes, and ignore the window.
constexpr PlainCall kCalls[] = {
    {"cbreak(flag=True, /)", "Read each key as it comes, but keep those that signal.",
     [](auto, auto given) { return set_line_mode(*given ? cbreak() : nocbreak(), !*given); }},
    {"nocbreak()", "Read whole lines.", [](auto, auto) { return set_line_mode(nocbreak(), true); }},
    {"raw(flag=True, /)", "Read each key as it comes, Ctrl-C too.",
     [](auto, auto given) { return set_line_mode(*given ? raw() : noraw(), !*given); }},
    {"noraw()", "Undo raw().", [](auto, auto) { return set_line_mode(noraw(), true); }},
    {"echo(flag=True, /)", "Show keys as they are read.",
     [](auto, auto given) { return set_echo(*given); }},
    {"noecho()", "Undo echo().", [](auto, auto) { return set_echo(false); }},
    {"flushinp()", "Drop the keys that have not been read.",
     [](auto, auto) {
       modes.pushed_back = 0;
       return flushinp();
     },
     Gives::kNothing},
    {"has_key(key, /)", "Does the terminal have this key?",
     [](auto, auto given) { return has_key(*given); }, Gives::kTruth},
    {"mouseinterval(interval, /)", "Set the most milliseconds of a click, and return the last.",
     [](auto, auto given) { return mouseinterval(*given); }, Gives::kNumberOrError}};

Status set_half_delay(Thread& thread, int64_t tenths) {
  if (!std::in_range<uint8_t>(tenths)) {
    return raise(thread, OverflowError, "tenths must be in range(256)");
  }
  KR_TRY(check_screen(thread));
  const int outcome = tenths != 0 ? cbreak() : ERR;
  return check_call(thread, set_line_mode(outcome, false, static_cast<int>(tenths)), "halfdelay");
}

}  // namespace

void define_keyboard(const ModuleBuilder& module, const TypeBuilder& type) {
  define_plain_calls(module, kCalls);
  module.function("halfdelay(tenths, /)", "As cbreak, but wait only some tenths of a second.",
                  named<set_half_delay>);
  module.function("ungetch(ch, /)", "Have getch return this next.", named<unget_code>);
  module.function("unget_wch(ch, /)", "Have get_wch return this next.", named<unget_character>);
  module.function("getmouse()", "After KEY_MOUSE, return (id, x, y, z, bstate).", named<get_mouse>);
  module.function("ungetmouse(id, x, y, z, bstate, /)", "Have getch return KEY_MOUSE for this.",
                  named<unget_mouse>);
  module.function("mousemask(newmask, /)", "Choose the mouse's events. Return (available, former).",
                  named<choose_mouse_events>);
  type.method("getch(self, /, *args)", "getch([y, x]): return a key's code, or -1.",
              named<get_code>);
  type.method("getkey(self, /, *args)", "getkey([y, x]): return a byte as a str, or a key's name.",
              named<get_text<false>>);
  type.method("get_wch(self, /, *args)", "get_wch([y, x]): return a character, or a key's code.",
              named<get_text<true>>);
  type.method("getstr(self, /, *args)", "getstr([y, x,] [n]): return the bytes of a typed line.",
              named<get_line>);
}

}  // namespace krait::curses
