// Writing and reading the cells of a window.
#include <krait/locale_text.h>

#include "common.h"

namespace krait::curses {
namespace {

// A cell, with the attributes that follow it.
Result<chtype> to_styled_cell(Thread& thread, const Window& self, Value cell, Value attributes) {
  const chtype character = KR_TRY(to_cell(thread, &self, cell));
  return character | KR_TRY(to_attributes(thread, attributes));
}

// How many characters to insert. For a wide one that does not fit, curses writes past the line.
size_t count_insertable(const Window& self, std::wstring_view text) {
  int64_t room = getmaxx(self.handle) - getcurx(self.handle);
  for (size_t index = 0; index < text.size(); ++index) {
    const int width = wcwidth(text[index]);
    room -= width >= 0 ? width : std::max(TABSIZE, 4);  // at most
    if (width > 1 && room < 0) {
      return index;
    }
  }
  return text.size();
}

// A limit below 1 is none.
int insert_text(const Window& self, std::wstring text, int limit) {
  text.resize(
      count_insertable(self, std::wstring_view(text).substr(0, limit > 0 ? limit : text.size())));
  return text.empty() ? OK : wins_nwstr(self.handle, text.c_str(), static_cast<int>(text.size()));
}

template <bool kInserts>
Status write_character(Thread& thread, Window& self, Arguments arguments) {
  const char* name = kInserts ? "insch" : "addch";
  const Placed given = KR_TRY(Placed::of(thread, name, arguments, 1));
  const Value character = given.rest[0];
  if (!character.is_str() || str_characters(character).length != 1) {
    const chtype cell = KR_TRY(to_styled_cell(thread, self, character, given.rest[1]));
    const auto write = kInserts ? winsch : waddch;
    return check_call(thread, given.move(self) ? write(self.handle, cell) : ERR, name);
  }
  const attr_t attributes = KR_TRY(to_attributes(thread, given.rest[1]));
  cchar_t cell{};
  const std::wstring wide = str_to_wide(character);
  setcchar(&cell, wide.c_str(), attributes,
           static_cast<NCURSES_PAIRS_T>(PAIR_NUMBER(static_cast<int>(attributes))), nullptr);
  const auto write = kInserts ? wins_wch : wadd_wch;
  const bool fits = given.move(self) && (!kInserts || count_insertable(self, wide) != 0);
  return check_call(thread, fits ? write(self.handle, &cell) : ERR,
                    kInserts ? "ins_wch" : "add_wch");
}

struct TextMethod {
  const char* name;
  const char* wide_name;
  bool inserts;
  bool is_limited;
};

constexpr TextMethod kTextMethods[] = {{"addstr", "addwstr", false, false},
                                       {"addnstr", "addnwstr", false, true},
                                       {"insstr", "ins_wstr", true, false},
                                       {"insnstr", "insn_wstr", true, true}};

Status write_text(Thread& thread, Window& self, Items arguments, const TextMethod& method) {
  const size_t fewest = method.is_limited ? 2 : 1;
  const Placed given = KR_TRY(Placed::of(thread, method.name, arguments, fewest));
  const Value text = given.rest[0];
  const int limit = method.is_limited ? KR_TRY(to_c_int(thread, given.rest[1])) : -1;
  const attr_t attributes = KR_TRY(to_attributes(thread, given.rest[fewest]));
  if (!text.is_str() && !text.is_bytes()) {
    return raise(thread, TypeError, "expect bytes or str, got {!t}", text);
  }
  const std::wstring wide = text.is_str() ? str_to_wide(text) : L"";
  const std::string_view narrow = text.is_str() ? "" : bytes_data(text);
  if (wide.find(L'\0') != std::wstring::npos || narrow.find('\0') != std::string_view::npos) {
    return raise(thread, ValueError, "embedded null character");
  }
  // curses would allocate by the limit, whatever the text.
  const auto count = static_cast<int>(std::min<int64_t>(limit, wide.size() + narrow.size()));

  const int former = getattrs(self.handle);
  const bool has_attributes = !given.rest[fewest].is_absent();
  if (has_attributes) {
    wattrset(self.handle, static_cast<int>(attributes));
  }
  int outcome = given.move(self) ? OK : ERR;
  if (outcome == OK && method.inserts) {
    outcome = insert_text(self, text.is_str() ? wide : widen_locale_text(narrow), count);
  } else if (outcome == OK) {
    outcome = text.is_str() ? waddnwstr(self.handle, wide.c_str(), count)
                            : waddnstr(self.handle, narrow.data(), count);
  }
  if (has_attributes) {
    wattrset(self.handle, former);
  }
  return check_call(thread, outcome, text.is_str() ? method.wide_name : method.name);
}

template <size_t kIndex>
Status text_method(Thread& thread, Window& self, Arguments arguments) {
  return write_text(thread, self, arguments, kTextMethods[kIndex]);
}

template <bool kIsVertical>
Status draw_line(Thread& thread, Window& self, Arguments arguments) {
  const char* name = kIsVertical ? "vline" : "hline";
  const Placed given = KR_TRY(Placed::of(thread, name, arguments, 2));
  const chtype cell = KR_TRY(to_styled_cell(thread, self, given.rest[0], given.rest[2]));
  const int length = std::clamp(KR_TRY(to_c_int(thread, given.rest[1])), 0, SHRT_MAX);
  const auto draw = kIsVertical ? wvline : whline;
  return check_call(thread, given.move(self) ? draw(self.handle, cell, length) : ERR, name);
}

// Zero stands for the usual line or corner.
Status draw_border(Thread& thread, Window& self, Items given) {
  std::array<chtype, 8> cells{};
  if (given.size() > cells.size()) {
    return raise(thread, TypeError, "border expected at most 8 arguments, got {}", given.size());
  }
  for (size_t index = 0; index < given.size(); ++index) {
    cells[index] = KR_TRY(to_cell(thread, &self, given[index]));
  }
  const auto [left, right, top, bottom, top_left, top_right, bottom_left, bottom_right] = cells;
  if (getmaxx(self.handle) == 1) {  // `wborder` would reach for a second column
    const auto [y, x] = std::pair(getcury(self.handle), getcurx(self.handle));
    mvwvline(self.handle, 0, 0, right, getmaxy(self.handle));
    return check_call(thread, wmove(self.handle, y, x), "wborder");
  }
  wborder(self.handle, left, right, top, bottom, top_left, top_right, bottom_left, bottom_right);
  return Ok;
}

Status draw_box(Thread& thread, Window& self, Arguments given) {
  if (given.size() == 2) {
    return draw_border(thread, self, {given[0], given[0], given[1], given[1]});
  }
  return given.empty() ? draw_border(thread, self, {})
                       : raise(thread, TypeError, "_curses.window.box requires 0 or 2 arguments");
}

Status change_attributes(Thread& thread, Window& self, Arguments arguments) {
  const Placed given = KR_TRY(Placed::of(thread, "chgat", arguments, 1));
  const bool has_count = !given.rest[1].is_absent();
  const int count = has_count ? KR_TRY(to_c_int(thread, given.rest[0])) : -1;
  const attr_t attributes = KR_TRY(to_attributes(thread, given.rest[has_count ? 1 : 0]));
  const auto pair = static_cast<NCURSES_PAIRS_T>(PAIR_NUMBER(static_cast<int>(attributes)));
  const int outcome =
      given.move(self) ? wchgat(self.handle, count, attributes & A_ATTRIBUTES, pair, nullptr) : ERR;
  touchline(self.handle, getcury(self.handle), 1);
  return check_call(thread, outcome, "chgat");
}

Status delete_character(Thread& thread, Window& self, Arguments arguments) {
  const Placed given = KR_TRY(Placed::of(thread, "delch", arguments, 0, false));
  return check_call(thread, given.move(self) ? wdelch(self.handle) : ERR, "wdelch");
}

Result<chtype> read_cell(Thread& thread, Window& self, Arguments arguments) {
  const Placed given = KR_TRY(Placed::of(thread, "inch", arguments, 0, false));
  return given.move(self) ? winch(self.handle) : static_cast<chtype>(ERR);
}

Ref read_text(Thread& thread, Window& self, Arguments arguments) {
  const Placed given = KR_TRY(Placed::of(thread, "instr", arguments, 0));
  const int limit = KR_TRY(to_text_limit(thread, given.rest[0]));
  char text[kLongestText + 1] = "";
  const bool has_read = given.move(self) && winnstr(self.handle, text, limit) != ERR;
  return make_bytes(thread, has_read ? text : "");
}

Status set_background(Thread& thread, Window& self, Value character, Value attributes) {
  const chtype cell = KR_TRY(to_styled_cell(thread, self, character, attributes));
  return check_call(thread, wbkgd(self.handle, cell), "bkgd");
}

Status set_later_background(Thread& thread, Window& self, Value character, Value attributes) {
  wbkgdset(self.handle, KR_TRY(to_styled_cell(thread, self, character, attributes)));
  return Ok;
}

Status echo_character(Thread& thread, Window& self, Value character, Value attributes) {
  const chtype cell = KR_TRY(to_styled_cell(thread, self, character, attributes));
  return check_call(thread, (is_pad(self.handle) ? pechochar : wechochar)(self.handle, cell),
                    "echochar");
}

}  // namespace

void define_drawing(const TypeBuilder& type) {
  type.method("addch(self, /, *args)", "addch([y, x,] ch[, attr]): write a character.",
              named<write_character<false>>);
  type.method("insch(self, /, *args)", "insch([y, x,] ch[, attr]): insert a character.",
              named<write_character<true>>);
  type.method("addstr(self, /, *args)", "addstr([y, x,] str[, attr]): write text.",
              named<text_method<0>>);
  type.method("addnstr(self, /, *args)",
              "addnstr([y, x,] str, n[, attr]): write up to n characters.", named<text_method<1>>);
  type.method("insstr(self, /, *args)", "insstr([y, x,] str[, attr]): insert text.",
              named<text_method<2>>);
  type.method("insnstr(self, /, *args)",
              "insnstr([y, x,] str, n[, attr]): insert up to n characters.", named<text_method<3>>);
  type.method("hline(self, /, *args)", "hline([y, x,] ch, n[, attr]): draw a line rightwards.",
              named<draw_line<false>>);
  type.method("vline(self, /, *args)", "vline([y, x,] ch, n[, attr]): draw a line downwards.",
              named<draw_line<true>>);
  type.method("border(self, /, *args)", "border(ls, rs, ts, bs, tl, tr, bl, br): draw the edges.",
              [](Thread& thread, Window& self, Arguments given) {
                return draw_border(thread, self, given);
              });
  type.method("box(self, /, *args)", "box([vertch, horch]): draw the edges.", named<draw_box>);
  type.method("chgat(self, /, *args)", "chgat([y, x,] [n,] attr): set the attributes of cells.",
              named<change_attributes>);
  type.method("delch(self, /, *args)", "delch([y, x]): delete a character.",
              named<delete_character>);
  type.method("inch(self, /, *args)", "inch([y, x]): return a character with its attributes.",
              named<read_cell>);
  type.method("instr(self, /, *args)", "instr([y, x,] [n]): return the rest of a line.",
              named<read_text>);
  type.method("bkgd(self, ch, attr=0, /)", "Set the background of all cells.",
              named<set_background>);
  type.method("bkgdset(self, ch, attr=0, /)", "Set the background for what is written from now on.",
              named<set_later_background>);
  type.method("getbkgd(self, /)", "Return the background.",
              [](Window& self) { return getbkgd(self.handle); });
  type.method("echochar(self, ch, attr=0, /)", "Write a character, and refresh.",
              named<echo_character>);
}

}  // namespace krait::curses
