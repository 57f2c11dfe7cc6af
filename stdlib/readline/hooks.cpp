// The functions that the library calls back while a line is edited, above all to complete a word.
// As in CPython, their exceptions are dropped, since a report would garble the line.
#include "common.h"

namespace krait::line_editing {
namespace {

struct Hooks {
  Ref completer = None;
  Ref display = None;
  Ref startup = None;
  Ref before_input = None;
  std::string delimiters = " \t\n`~!@#$%^&*()-=+[{]}\\|;:'\",<>/?";
  size_t word_start = 0;  // in characters, as is the next
  size_t word_end = 0;
};

// Never destroyed, since the library points into it, and its objects outlast the runtime.
Hooks& hooks = *new Hooks;

template <Ref Hooks::*kHook>
Status set_hook(Thread& thread, Value function) {
  if (!function.is_absent_or_none() && !is_callable(function)) {
    return raise(thread, TypeError, "argument not callable");
  }
  hooks.*kHook = function.or_else(None);
  return Ok;
}

template <Ref Hooks::*kHook>
int run_hook() {
  Thread& thread = *current_thread();
  if (const Ref function = hooks.*kHook; !function.is_none()) {
    call(thread, function, {});
    take_exception(thread);
  }
  return 0;
}

// The library frees the result. Null ends the list.
char* next_match(const char* word, int state) {
  Thread& thread = *current_thread();
  const auto ask = [&]() -> Result<Text> {
    const Ref completer = hooks.completer;
    const Ref text = KR_TRY(decode(thread, word));
    return Text::of(thread, KR_TRY(call(thread, completer, {text, Value::from_small_int(state)})));
  };
  Result<Text> match = ask();
  take_exception(thread);
  return match.ok() ? strdup(match.value().data()) : nullptr;
}

size_t characters_before(int offset) {
  Thread& thread = *current_thread();
  const Ref text = decode_system_text(thread, {rl_line_buffer, static_cast<size_t>(offset)});
  take_exception(thread);
  return text ? str_characters(text).length : 0;
}

// Without a completer, the library goes on to complete the names of files.
char** complete(const char* word, int start, int end) {
  rl_completion_append_character = '\0';
  rl_completion_suppress_append = 0;
  hooks.word_start = characters_before(start);
  hooks.word_end = characters_before(end);
  if (hooks.completer.is_none()) {
    return nullptr;
  }
  rl_attempted_completion_over = 1;
  return rl_completion_matches(word, next_match);
}

// The first entry is what the `count` others have in common.
void show_matches(char** entries, int count, int longest) {
  Thread& thread = *current_thread();
  const auto show = [&]() -> Ref {
    const Ref matches = KR_TRY(make_list(thread, {}));
    for (int index = 1; index <= count; ++index) {
      KR_TRY(list_append(thread, matches, KR_TRY(decode(thread, entries[index]))));
    }
    const Ref display = hooks.display;
    return call(thread, display,
                {KR_TRY(decode(thread, entries[0])), matches, Value::from_small_int(longest)});
  };
  show();
  take_exception(thread);
}

Status set_display(Thread& thread, Value function) {
  KR_TRY(set_hook<&Hooks::display>(thread, function));
  rl_completion_display_matches_hook = hooks.display.is_none() ? nullptr : show_matches;
  return Ok;
}

void set_delimiters(Text given) {
  hooks.delimiters = std::move(given.bytes);
  rl_completer_word_break_characters = hooks.delimiters.data();
}

}  // namespace

void define_hooks(const ModuleBuilder& module) {
  rl_startup_hook = run_hook<&Hooks::startup>;
  rl_pre_input_hook = run_hook<&Hooks::before_input>;
  rl_attempted_completion_function = complete;
  rl_completer_word_break_characters = hooks.delimiters.data();

  module.function("set_startup_hook(function=None, /)", "Set what is called before each prompt.",
                  named<set_hook<&Hooks::startup>>);
  module.function("set_pre_input_hook(function=None, /)",
                  "Set what is called between the prompt and the first key.",
                  named<set_hook<&Hooks::before_input>>);
  module.function("set_completer(function=None, /)",
                  "Set the function(text, state) that gives each match in turn, and then None.",
                  named<set_hook<&Hooks::completer>>);
  module.function("get_completer()", "Return that function.", [] { return hooks.completer; });
  module.function("set_completion_display_matches_hook(function=None, /)",
                  "Set the function(substitution, matches, longest) that shows the matches.",
                  named<set_display>);
  module.function("set_completer_delims(string, /)", "Set the characters that part words.",
                  named<set_delimiters>);
  module.function("get_completer_delims()", "Return those characters.",
                  [](Thread& thread) { return decode_system_text(thread, hooks.delimiters); });
  module.function("get_begidx()", "Return where the word that is being completed starts.",
                  [] { return hooks.word_start; });
  module.function("get_endidx()", "Return where that word ends.", [] { return hooks.word_end; });
  module.function("get_completion_type()", "Return the kind of completion that was asked for.",
                  [] { return rl_completion_type; });
}

}  // namespace krait::line_editing
