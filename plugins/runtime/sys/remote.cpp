#include "sys/remote.h"

#include <krait/system.h>

#include <atomic>
#include <bit>
#include <csignal>

#include "files.h"
#include "reports/reports.h"
#include "threads/threads.h"

namespace krait {
namespace {

constexpr int kWakeSignal = SIGURG;

// A sender finds it by its mark, among this plugin's data. _krait_mailbox.py has the same layout,
// and the mark's number changes with it.
struct Mailbox {
  char mark[16] = "Krait mailbox 1";
  const Mailbox* self = nullptr;
  char* doorbell = nullptr;            // the byte of kRemoteRequest; null if requests are refused
  uint64_t can_be_woken = 0;           // by kWakeSignal
  uint64_t request_size = 0;           // zero once the request has been taken
  uint64_t taken = 0;                  // how many have been
  std::atomic<uint64_t> answered = 0;  // which of them the answer is for
  const char* answer = nullptr;
  uint64_t answer_size = 0;
  char request[1 + PATH_MAX] = {};  // '!' and a script's path, or '?' and a question
};

constinit Mailbox mailbox;
std::atomic<bool> was_woken = false;

bool is_enabled() {
  return runtime.options.takes_remote_requests && !runtime.library.empty();
}

// Its caller is the frame that was interrupted, which is where a debugger looks.
Status run_script(Thread& thread, const std::string& path) {
  const Ref name = KR_TRY(str_from_system(thread, path));
  KR_TRY(audit(thread, {"cpython.remote_debugger_script"_name, name}));
  const std::optional<std::string> text = read_file(path);
  KR_TRY(text ? Ok : os_error(thread, errno, name));
  const Ref code = KR_TRY(compile_source(thread, {*text, true, name}, {KR_MODE_EXEC}));
  const Ref globals = KR_TRY(make_dict(thread));
  KR_TRY(dict_set(thread, globals, "__builtins__"_name, globals_of(world().builtins)));
  KR_TRY(evaluate(thread, code, globals, globals, {}));
  return Ok;
}

Status answer(Thread& thread, std::string_view question, uint64_t number) {
  static std::string& kept = *new std::string;
  const Ref module = KR_TRY(import_module(thread, "_krait_snapshot"));
  const Ref text =
      KR_TRY(call_method(thread, "answer"_name, {module, KR_TRY(make_str(thread, question))}));
  mailbox.answered = 0;
  kept = KR_TRY(str_text(thread, KR_TRY(ascii_of(thread, text))));
  mailbox.answer = kept.data();
  mailbox.answer_size = kept.size();
  mailbox.answered = number;
  return Ok;
}

Status send_script(Thread& thread, int process, Value script) {
  if (!is_enabled()) {
    return raise(thread, RuntimeError, "Remote debugging is not enabled");
  }
  const SystemText path = KR_TRY(SystemText::of(thread, script));
  const Value number = Value::from_small_int(process);
  KR_TRY(audit(thread, {"sys.remote_exec"_name, number, script}));
  const Ref module = KR_TRY(import_module(thread, "_krait_mailbox"));
  KR_TRY(call_method(thread, "send_script"_name, {module, number, path.bytes}));
  return Ok;
}

}  // namespace

void open_mailbox(Thread& main_thread) {
  static_assert(std::endian::native == std::endian::little);
  char* word = reinterpret_cast<char*>(&main_thread.interrupts);
  mailbox.doorbell = is_enabled() ? word + std::countr_zero(kRemoteRequest) / 8 : nullptr;
  mailbox.request_size = 0;
  mailbox.self = &mailbox;
}

// Without SA_RESTART, so that a blocking call returns, and polls before it is tried again.
Status listen_for_wake_ups(Thread& thread) {
  struct sigaction action {};
  sigaction(kWakeSignal, nullptr, &action);
  if (!is_enabled() || action.sa_handler != SIG_DFL) {
    return Ok;
  }
  KR_TRY(remember_signal_handler(thread, kWakeSignal));
  action.sa_handler = [](int /*number*/) { was_woken = true; };
  action.sa_flags = SA_ONSTACK;
  mailbox.can_be_woken = 1;
  return check(thread, sigaction(kWakeSignal, &action, nullptr));
}

void give_up_signal(int number) {
  if (number == kWakeSignal) {
    mailbox.can_be_woken = 0;
  }
}

bool take_wake_up() {
  return was_woken.exchange(false);
}

void serve_remote_request(Thread& thread) {
  const size_t size = std::min(mailbox.request_size, sizeof mailbox.request);
  if (size == 0 || is_finalizing()) {
    return;
  }
  const bool is_script = mailbox.request[0] == '!';
  const std::string text(mailbox.request + 1, size - 1);
  const uint64_t number = ++mailbox.taken;
  __atomic_store_n(&mailbox.request_size, 0, __ATOMIC_RELEASE);
  if (!(is_script ? run_script(thread, text) : answer(thread, text, number)).ok()) {
    report_unraisable(thread, "Exception ignored in a remote debugger's request"_name);
  }
}

void define_remote_functions(const Builder& sys) {
  sys.function("is_remote_debug_enabled()", "Return whether remote_exec works, in both directions.",
               named<is_enabled>);
  sys.function("remote_exec(pid, script)",
               "Have the main thread of another Krait process run a file, as soon as it can.",
               named<send_script>);
}

}  // namespace krait
