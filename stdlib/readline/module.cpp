// The module `readline`. Importing it sets `sys._line_editor`, through which `input` then reads
// from a terminal.
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <clocale>
#include <csignal>

#include "../support/stream_lock.h"
#include "common.h"

namespace krait::line_editing {
namespace {

constexpr int kMillisecondsBetweenHooks = 100;

StreamLock terminal_lock;
std::optional<std::string> entered_line;  // nothing at the end of the input
bool is_line_complete = false;

std::atomic<bool> was_resized = false;
struct sigaction former_resize_action {};

void on_resize(int number, siginfo_t* details, void* context) {
  was_resized = true;
  if ((former_resize_action.sa_flags & SA_SIGINFO) != 0) {
    former_resize_action.sa_sigaction(number, details, context);
  } else if (const auto handler = former_resize_action.sa_handler;
             handler != SIG_DFL && handler != SIG_IGN) {
    handler(number);
  }
}

// It watches only while a line is read, so that curses and the program still find the signal free.
class ResizeWatch {
 public:
  ResizeWatch() {
    struct sigaction action {};
    action.sa_sigaction = on_resize;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGWINCH, &action, &former_resize_action);
    rl_reset_screen_size();
  }
  ResizeWatch(const ResizeWatch&) = delete;
  ~ResizeWatch() {
    struct sigaction present {};
    sigaction(SIGWINCH, nullptr, &present);
    if (present.sa_sigaction == on_resize) {
      sigaction(SIGWINCH, &former_resize_action, nullptr);
    }
  }
};

// As `poll`. It keeps the GIL if a key is there, as when text is pasted.
int wait_for_key(Thread& thread, int milliseconds) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, 0) > 0) {
    return 1;
  }
  return without_gil(thread, [&] { return poll(&input, 1, milliseconds); });
}

// The library also reads by itself, as when it asks whether to show many matches.
int read_key(FILE* stream) {
  while (wait_for_key(*current_thread(), -1) == -1 && errno == EINTR) {
  }
  return rl_getc(stream);
}

void on_line(char* line) {
  const std::unique_ptr<char, decltype(&std::free)> owned(line, std::free);
  rl_callback_handler_remove();
  entered_line = line != nullptr ? std::optional<std::string>(line) : std::nullopt;
  is_line_complete = true;
}

Status feed_keys(Thread& thread) {
  while (!is_line_complete) {
    KR_TRY(poll_interrupts(thread));
    const Ref hook = KR_TRY(sys_attribute(thread, "_input_hook"));
    if (!hook.is_absent()) {
      KR_TRY(call(thread, hook, {}));
    }
    if (was_resized.exchange(false)) {
      rl_resize_terminal();
    }
    if (wait_for_key(thread, hook.is_absent() ? -1 : kMillisecondsBetweenHooks) > 0) {
      rl_callback_read_char();
    }
  }
  return Ok;
}

// The bytes of a line without its end; or None, if the input has ended.
Ref read_line(Thread& thread, SystemText prompt) {
  const StreamLock::Guard guard = KR_TRY(terminal_lock.acquire(thread, "readline"_name));
  const ResizeWatch watch;
  is_line_complete = false;
  rl_callback_handler_install(prompt.text, on_line);
  if (!feed_keys(thread).ok()) {
    rl_free_line_state();
    rl_callback_sigcleanup();
    rl_cleanup_after_signal();
    rl_callback_handler_remove();
    return Error{};
  }
  if (!entered_line) {
    return None;
  }
  remember_line(entered_line->c_str());
  return make_bytes(thread, *entered_line);
}

// Python reads one line at a time, so pasted text must arrive as if it were typed.
void refuse_bracketed_paste() {
  rl_variable_bind("enable-bracketed-paste", "off");
}

void start_library() {
  const std::string locale = std::setlocale(LC_CTYPE, nullptr);  // the library sets its own
  rl_readline_name = "python";
  rl_catch_signals = 0;
  rl_catch_sigwinch = 0;
  rl_change_environment = 0;
  rl_getc_function = read_key;
  rl_bind_key('\t', rl_insert);
  rl_bind_key_in_map('\t', rl_complete, emacs_meta_keymap);
  rl_bind_key_in_map('\033', rl_complete, emacs_meta_keymap);
  if (isatty(STDOUT_FILENO) == 0) {
    rl_variable_bind("enable-meta-key", "off");  // or its escape sequence lands in the output
  }
  rl_initialize();
  refuse_bracketed_paste();
  std::setlocale(LC_CTYPE, locale.c_str());
}

Status read_settings(Thread& thread, Value given) {
  const SystemText file =
      KR_TRY(file_to_open(thread, given, "<readline_init_file>"_name, "r"_name));
  KR_TRY(check_number(thread, rl_read_init_file(file.text)));
  refuse_bracketed_paste();
  return Ok;
}

Status offer_to_input(const ModuleBuilder& module) {
  Thread& thread = module.thread();
  module.function("_read_line(prompt, /)", "Return the bytes of an edited line, or None.",
                  named<read_line>);
  KR_TRY(Status(!is_raising(thread)));
  const Ref editor = KR_TRY(get_attribute(thread, module.owner(), "_read_line"_name));
  return set_attribute(thread, KR_TRY(import_module(thread, "sys")), "_line_editor"_name, editor);
}

}  // namespace
}  // namespace krait::line_editing

KRAIT_MODULE(readline, module) {
  using namespace krait;
  using namespace krait::line_editing;
  module.attribute("__doc__", "Importing this lets input() edit lines, with GNU Readline.");
  module.attribute("backend", "readline");
  module.attribute("_READLINE_VERSION", RL_READLINE_VERSION);
  module.attribute("_READLINE_RUNTIME_VERSION", rl_readline_version);
  module.attribute("_READLINE_LIBRARY_VERSION", rl_library_version);
  define_history(module);
  define_hooks(module);
  start_library();
  module.function("parse_and_bind(string, /)", "Obey one line of an inputrc file.",
                  [](Text line) { rl_parse_and_bind(line.data()); });
  module.function("read_init_file(filename=None, /)",
                  "Obey an inputrc file; by default, the last one again.", named<read_settings>);
  module.function("get_line_buffer()", "Return the line that is being edited.",
                  [](Thread& thread) { return decode(thread, rl_line_buffer); });
  module.function("insert_text(string, /)", "Insert text at the cursor.",
                  [](Text text) { rl_insert_text(text.data()); });
  module.function("redisplay()", "Show the line as it now is.", [] { rl_redisplay(); });
  (void)offer_to_input(module);
}
