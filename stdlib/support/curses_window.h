// The window that `_curses` and `_curses_panel` share.
//
// ncurses is not safe for threads, so it is called only with the GIL, and never left to wait for a
// key: see _curses/keyboard.cpp.
#pragma once

#include <krait/system.h>

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>

namespace krait::curses {

struct Window : Object {
  WINDOW* handle = nullptr;
  Ref parent;            // whose cells it shares; or null
  std::string encoding;  // for a str that must be one byte

  ~Window() {
    if (handle != nullptr && handle != stdscr) {
      delwin(handle);
    }
  }
};

inline Value error;  // the module's own

inline Status check_call(Thread& thread, int outcome, std::string_view function) {
  return outcome != ERR ? Ok : raise(thread, error, "{}() returned ERR", function);
}

inline Status check_screen(Thread& thread) {
  return stdscr != nullptr ? Ok : raise(thread, error, "must call initscr() first");
}

}  // namespace krait::curses
