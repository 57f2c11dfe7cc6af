// The loop of events, and the timers and files that it watches.
#include <poll.h>
#include <unistd.h>

#include <map>

#include "common.h"

namespace krait::tcl {
namespace {

struct FileWatch {
  Ref file;
  Ref function;
};

struct Loop {
  bool should_quit = false;
  int idle_milliseconds = 20;  // how long events may wait while the prompt does
  Ref failure;                 // of a callback
  std::map<int, FileWatch> files;
};

// Never destroyed, since its objects outlast the runtime.
Loop& loop = *new Loop;

Status run_loop(Thread& thread, Application& self, std::optional<int> threshold) {
  KR_TRY(self.check_home(thread));
  const bool was_dispatching = std::exchange(self.is_dispatching, true);
  loop.should_quit = false;
  while (count_main_windows() > threshold.value_or(0) && !loop.should_quit && !loop.failure) {
    serve_event(thread, TCL_ALL_EVENTS);
    if (!poll_interrupts(thread).ok()) {
      loop.failure = take_exception(thread);
    }
  }
  self.is_dispatching = was_dispatching;
  loop.should_quit = false;
  return loop.failure ? restore_exception(thread, std::exchange(loop.failure, {})) : Ok;
}

void quit(Application& self) {
  loop.should_quit = true;
  self.home.now_or_later([] {});  // the loop may be waiting for an event
}

// Keeps the windows alive while a line is awaited from the terminal.
Status serve_until_input(Thread& thread) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  for (int pause = 0; count_main_windows() > 0;) {
    if (without_gil(thread, [&] { return poll(&input, 1, pause); }) > 0) {
      break;
    }
    pause = serve_event(thread, TCL_DONT_WAIT) ? 0 : loop.idle_milliseconds;
    if (loop.failure) {
      restore_exception(thread, std::exchange(loop.failure, {}));
      report_unraisable(thread, "Exception ignored in a callback of Tk's"_name);
    }
    KR_TRY(poll_interrupts(thread));
  }
  return Ok;
}

// ---- Files ----

void on_file(void* data, int mask) {
  Callback().run([&](Thread& thread) -> Status {
    const auto found = loop.files.find(static_cast<int>(reinterpret_cast<intptr_t>(data)));
    if (found != loop.files.end()) {
      const FileWatch watch = found->second;
      KR_TRY(call(thread, watch.function, {watch.file, Value::from_small_int(mask)}));
    }
    return Ok;
  });
}

Status watch_file(Thread& thread, Application& self, Value file, int mask, Value function) {
  KR_TRY(self.check_home(thread));
  const int descriptor = KR_TRY(to_descriptor(thread, file));
  if (descriptor >= FD_SETSIZE) {
    return raise(thread, ValueError, "Tcl watches only descriptors below {}", FD_SETSIZE);
  }
  if (!is_callable(function)) {
    return raise(thread, TypeError, "bad argument list");
  }
  const FileWatch former = std::exchange(loop.files[descriptor], {file, function});
  Tcl_CreateFileHandler(descriptor, mask, on_file, reinterpret_cast<void*>(intptr_t{descriptor}));
  return Ok;
}

Status stop_watching(Thread& thread, Application& self, Descriptor file) {
  KR_TRY(self.check_home(thread));
  Tcl_DeleteFileHandler(file);
  const auto former = loop.files.extract(file);
  return Ok;
}

// ---- Timers ----

// Tcl owns a reference to it for as long as it has a token.
struct Timer : Object {
  Tcl_TimerToken token = nullptr;
  Home home;
  Ref function;
};

void on_time(void* data) {
  Callback().run([&](Thread& thread) -> Status {
    const RefTo<Timer> timer(Ref::adopt(Value(*static_cast<Timer*>(data))));
    timer->token = nullptr;
    if (const Ref function = std::exchange(timer->function, {})) {
      KR_TRY(call(thread, function, {}));
    }
    return Ok;
  });
}

Ref start_timer(Thread& thread, Application& self, int milliseconds, Value function) {
  KR_TRY(self.check_home(thread));
  if (!is_callable(function)) {
    return raise(thread, TypeError, "bad argument list");
  }
  RefTo<Timer> timer = KR_TRY(create<Timer>(thread));
  timer->function = function;
  timer->token = Tcl_CreateTimerHandler(milliseconds, on_time, &Ref(timer).leak().as<Timer>());
  return timer;
}

// In another thread, the timer is left to run out with nothing to call.
void cancel_timer(Timer& self) {
  if (self.token != nullptr && self.home.is_here()) {
    Tcl_DeleteTimerHandler(std::exchange(self.token, nullptr));
    kr_release(Value(self));
  }
  self.function.reset();
}

}  // namespace

void Callback::keep_failure() {
  loop.failure = take_exception(*thread_);
}

bool serve_event(Thread& thread, int flags) {
  return without_gil(thread, [&] { return Tcl_DoOneEvent(flags); }) != 0;
}

void define_events(const ModuleBuilder& module, const TypeBuilder& type) {
  type.method("mainloop(self, threshold=0, /)",
              "Serve events until quit(), or until only so many main windows are left.",
              named<run_loop>);
  type.method("quit(self, /)", "End mainloop.", named<quit>);
  type.method("dooneevent(self, flags=0, /)", "Serve one event, and return 1; or else 0.",
              [](Thread& thread, Application& /*self*/, std::optional<int> flags) {
                return serve_event(thread, flags.value_or(0)) ? 1 : 0;
              });
  type.method("willdispatch(self, /)",
              "Let other threads wait for a mainloop that is yet to start.",
              [](Application& self) { self.is_dispatching = true; });
  type.method("createfilehandler(self, file, mask, func, /)",
              "Call func(file, mask) whenever the file is ready.", named<watch_file>);
  type.method("deletefilehandler(self, file, /)", "Undo createfilehandler.", named<stop_watching>);
  type.method("createtimerhandler(self, milliseconds, func, /)", "Call func once, later.",
              named<start_timer>);

  const TypeBuilder timer =
      define_native_type<Timer>(module.thread(), "_tkinter.tktimertoken", "A call that is due.");
  module.attribute("TkttType", timer.owner());
  timer.method("deletetimerhandler(self, /)", "Cancel the call.", named<cancel_timer>);
  timer.special("__repr__(self, /)", [](Thread& thread, Timer& self) {
    return format(thread, "<tktimertoken{}>", self.function ? "" : ", deleted");
  });

  module.function("_serve_until_input()", "Serve events until a key can be read.",
                  named<serve_until_input>);
  module.function("getbusywaitinterval()",
                  "Return the milliseconds that events may wait while the prompt does.",
                  [] { return loop.idle_milliseconds; });
  module.function("setbusywaitinterval(milliseconds, /)", "Set that time.",
                  [](Thread& thread, int milliseconds) -> Status {
                    if (milliseconds < 0) {
                      return raise(thread, ValueError, "milliseconds must be >= 0");
                    }
                    loop.idle_milliseconds = milliseconds;
                    return Ok;
                  });
}

}  // namespace krait::tcl
