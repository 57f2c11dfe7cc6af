// The database of terminals, which can be used without a screen.
#include <tuple>

#include "../support/c_string.h"
#include "common.h"
// It defines a macro for each capability, so it comes last.
#include <term.h>

namespace krait::curses {
namespace {

// Another library may have set a terminal up, so `cur_term` does not tell.
bool is_set_up = false;

Status check_terminal(Thread& thread) {
  return is_set_up || stdscr != nullptr
             ? Ok
             : raise(thread, error, "must call (at least) setupterm() first");
}

Result<int> output_descriptor(Thread& thread) {
  const Ref output = KR_TRY(sys_attribute(thread, "stdout"));
  if (output.is_absent_or_none()) {
    return raise(thread, error, "lost sys.stdout");
  }
  return to_descriptor(thread, output);
}

Status set_up(Thread& thread, Value name, std::optional<int> given) {
  if (!name.is_absent_or_none() && !name.is_str()) {
    return raise(thread, TypeError, "setupterm() argument 'term' must be str or None, not {!t}",
                 name);
  }
  const CString kind = name.is_str() ? KR_TRY(CString::of(thread, name)) : CString();
  const int descriptor = given.value_or(-1) != -1 ? *given : KR_TRY(output_descriptor(thread));
  int reason = 0;
  if (!is_set_up && stdscr == nullptr && setupterm(kind.text, descriptor, &reason) == ERR) {
    return raise(thread, error, "setupterm: {}",
                 reason == 0    ? "could not find terminal"
                 : reason == -1 ? "could not find terminfo database"
                                : "unknown error");
  }
  is_set_up = true;
  return Ok;
}

template <int (*Get)(const char*)>
Result<int> get_number(Thread& thread, CString name) {
  KR_TRY(check_terminal(thread));
  return Get(name.text);
}

Ref get_string(Thread& thread, CString name) {
  KR_TRY(check_terminal(thread));
  const char* text = tigetstr(name.text);
  const bool is_string = text != nullptr && reinterpret_cast<intptr_t>(text) != -1;
  return is_string ? make_bytes(thread, text) : Ref(None);
}

Result<std::string> to_sequence(Thread& thread, const Buffer& given) {
  KR_TRY(check_terminal(thread));
  if (given.bytes().find('\0') != std::string_view::npos) {
    return raise(thread, ValueError, "embedded null byte");
  }
  return std::string(given.bytes());
}

// curses would follow a number that is given for such a parameter as a pointer.
bool takes_text(std::string_view pattern) {
  for (size_t at = pattern.find('%'); at != std::string_view::npos;
       at = pattern.find('%', at + 1)) {
    at = pattern.find_first_not_of(":-+# .0123456789", at + 1);
    if (at == std::string_view::npos || pattern[at] == 's' || pattern[at] == 'l') {
      return at != std::string_view::npos;
    }
    at -= pattern[at] == '%' && pattern[at - 1] != '%' ? 1 : 0;  // as after "%+"
  }
  return false;
}

Ref fill_in(Thread& thread, Buffer given, Arguments arguments) {
  const std::string pattern = KR_TRY(to_sequence(thread, given));
  if (arguments.size() > 9) {
    return raise(thread, TypeError, "tparm expected at most 10 arguments");
  }
  const auto numbers = KR_TRY(to_numbers<9>(thread, arguments, to_c_int));
  const auto fill = [&](auto... each) { return tiparm(pattern.c_str(), each...); };
  const char* text = takes_text(pattern) ? nullptr : std::apply(fill, numbers);
  return text != nullptr ? make_bytes(thread, text) : raise(thread, error, "tparm() returned NULL");
}

Status send(Thread& thread, Buffer given) {
  return check_call(thread, putp(KR_TRY(to_sequence(thread, given)).c_str()), "putp");
}

}  // namespace

void define_terminal(const ModuleBuilder& module) {
  module.function("setupterm(term=None, fd=-1)", "Look a terminal up; by default, $TERM.",
                  named<set_up>);
  module.function("tigetflag(capname, /)", "Return a flag of the terminal, or -1.",
                  named<get_number<tigetflag>>);
  module.function("tigetnum(capname, /)", "Return a number of the terminal, or a negative one.",
                  named<get_number<tigetnum>>);
  module.function("tigetstr(capname, /)", "Return a sequence of the terminal, or None.",
                  named<get_string>);
  module.function("tparm(str, /, *args)", "Return the sequence with up to nine numbers filled in.",
                  named<fill_in>);
  module.function("putp(string, /)", "Send a sequence to the terminal.", named<send>);
}

}  // namespace krait::curses
