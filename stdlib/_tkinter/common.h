// What the parts of `_tkinter` share.
//
// A Tcl interpreter and its values belong to the thread that made them, their home. Other threads
// send their calls there as events. Scripts run without the GIL, and a callback takes it back.
#pragma once

#include <krait/system.h>
#include <tcl.h>

#include <functional>

#include "../support/c_string.h"

namespace krait::tcl {

inline Value error;  // `TclError`

// ---- Threads ----

class Home {
 public:
  // That of the calling thread.
  Home();

  bool is_here() const { return serial_ == Home().serial_; }
  // Has that thread do this among its events, without the GIL. One that has ended never does.
  void post(std::function<void()> job) const;
  void now_or_later(std::function<void()> job) const { is_here() ? job() : post(std::move(job)); }

 private:
  Tcl_ThreadId thread_;
  uint64_t serial_;  // since the system reuses the identities of threads
};

// The GIL, for a function that Tcl calls.
class Callback {
 public:
  Callback() : thread_(adopt_thread()) {}
  Callback(const Callback&) = delete;
  ~Callback() {
    if (thread_ != nullptr) {
      disown_thread(*thread_);
    }
  }

  // Runs `body(thread)`, which returns a Status. Its exception is kept for `mainloop` to raise.
  template <class Body>
  bool run(Body body) {
    if (thread_ == nullptr) {
      return false;
    }
    try {
      if (body(*thread_).ok()) {
        return true;
      }
    } catch (...) {
      raise_cpp_exception(*thread_);
    }
    keep_failure();
    return false;
  }

 private:
  void keep_failure();

  Thread* thread_;
};

// ---- Values ----

// An owned reference to one of Tcl's values.
class Owned {
 public:
  Owned() = default;
  explicit Owned(Tcl_Obj* value) : value_(value) { Tcl_IncrRefCount(value); }
  Owned(Owned&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
  ~Owned() {
    if (value_ != nullptr) {
      Tcl_DecrRefCount(value_);
    }
  }

  Tcl_Obj* get() const { return value_; }

 private:
  Tcl_Obj* value_ = nullptr;
};

// A value of a kind that Python lacks, such as a color.
struct Opaque : Object {
  Tcl_Obj* value = nullptr;  // owned, and touched only at home
  Home home;
  Ref text;
  const char* kind = "";

  ~Opaque();
};

Result<Owned> to_tcl(Thread& thread, Value given);
// From a str; from bytes, which are taken as UTF-8; or from an Opaque. `what` is for the message.
Result<Owned> to_tcl_text(Thread& thread, Value given, const char* what);
Ref from_tcl(Thread& thread, Tcl_Obj* value);
Ref text_of(Thread& thread, Tcl_Obj* value);

// ---- Interpreters ----

struct Application : Object {
  Tcl_Interp* interpreter = nullptr;
  Home home;
  int object_level = 0;  // 1 converts results, and 2 the arguments of commands too
  bool is_dispatching = false;
  Ref tracer = None;

  ~Application();
  void traverse(Visitor& visit) { visit(tracer); }
  void clear_cycles() { tracer = None; }

  // Raises what the interpreter has reported, if the code is TCL_ERROR.
  Status check(Thread& thread, int code) const;
  Status check_home(Thread& thread) const;
  // Tells the tracer of a command, as a tuple.
  Status trace(Thread& thread, Items command) const;
};

// Runs the job in the interpreter's thread, with the GIL, and waits for its result.
Ref at_home(Thread& thread, Application& application, const std::function<Ref(Thread&)>& job);

// Returns whether there was an event.
bool serve_event(Thread& thread, int flags);
int count_main_windows();

void define_values(const ModuleBuilder& module, const TypeBuilder& application);
void define_scripts(const TypeBuilder& application);
void define_events(const ModuleBuilder& module, const TypeBuilder& application);

}  // namespace krait::tcl
