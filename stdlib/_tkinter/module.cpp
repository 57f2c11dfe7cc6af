// The module `_tkinter`: making an interpreter, and loading Tk into it.
#include <krait/exception_class.h>

#include "common.h"
// X11's headers define macros for names that the SDK uses.
#include <tk.h>
#undef None
#undef True
#undef False
#undef Status

namespace krait::tcl {
namespace {

Value input_hook;

Status load_toolkit(Thread& thread, Application& self) {
  KR_TRY(self.check_home(thread));
  if (Tcl_GetVar(self.interpreter, "tk_version", TCL_GLOBAL_ONLY) == nullptr) {
    KR_TRY(self.check(thread, without_gil(thread, [&] { return Tk_Init(self.interpreter); })));
  }
  return set_attribute(thread, KR_TRY(import_module(thread, "sys")), "_input_hook"_name,
                       input_hook);
}

Result<const char*> to_optional_text(Thread& thread, Value given) {
  if (given.is_absent_or_none()) {
    return nullptr;
  }
  return given.is_str() ? Result<const char*>(KR_TRY(CString::of(thread, given)).text)
                        : raise(thread, TypeError, "expected str or None, not {!t}", given);
}

// Tk takes its settings from Tcl's variables.
Ref create_application(Thread& thread, Value screen, Value /*base_name*/,
                       std::optional<CString> class_name, std::optional<bool> is_interactive,
                       std::optional<int> object_level, std::optional<bool> uses_toolkit,
                       std::optional<bool> is_synchronous, Value container) {
  const char* display = KR_TRY(to_optional_text(thread, screen));
  const char* window = KR_TRY(to_optional_text(thread, container));
  RefTo<Application> self = KR_TRY(create<Application>(thread));
  self->object_level = object_level.value_or(0);
  Tcl_Interp* interpreter = self->interpreter = Tcl_CreateInterp();
  Tcl_DeleteCommand(interpreter, "exit");  // it would skip Python's shutdown

  const auto set = [&](const char* name, const char* value, int flags = 0) {
    Tcl_SetVar(interpreter, name, value, TCL_GLOBAL_ONLY | flags);
  };
  constexpr int kAsItem = TCL_APPEND_VALUE | TCL_LIST_ELEMENT;
  std::string program = class_name ? class_name->text : "Tk";
  if (program[0] >= 'A' && program[0] <= 'Z') {
    program[0] += 'a' - 'A';
  }
  set("argv0", program.c_str());
  set("tcl_interactive", is_interactive.value_or(false) ? "1" : "0");
  if (display != nullptr) {
    set("env(DISPLAY)", display);
  }
  if (is_synchronous.value_or(false)) {
    set("argv", "-sync", kAsItem);
  }
  if (window != nullptr) {
    set("argv", "-use", kAsItem);
    set("argv", window, kAsItem);
  }
  KR_TRY(self->check(thread, without_gil(thread, [&] { return Tcl_Init(interpreter); })));
  KR_TRY(uses_toolkit.value_or(true) ? load_toolkit(thread, *self) : Ok);
  return self;
}

Ref use_object_level(Application& self, std::optional<int> level) {
  self.object_level = level.value_or(self.object_level);
  return level ? None : Value::from_small_int(self.object_level);
}

Status start_tcl(const ModuleBuilder& module) {
  Thread& thread = module.thread();
  KR_TRY(Status(!is_raising(thread)));
  input_hook = KR_TRY(get_attribute(thread, module.owner(), "_serve_until_input"_name)).leak();
  const Ref executable = KR_TRY(sys_attribute(thread, "executable"));
  Tcl_FindExecutable(executable.is_str() ? KR_TRY(SystemText::of(thread, executable)).text
                                         : nullptr);
  return Ok;
}

}  // namespace

int count_main_windows() {
  return Tk_GetNumMainWindows();
}

Application::~Application() {
  if (interpreter != nullptr) {
    home.now_or_later([owned = interpreter] { Tcl_DeleteInterp(owned); });
  }
}

Status Application::check(Thread& thread, int code) const {
  if (code != TCL_ERROR) {
    return Ok;
  }
  raise_with_argument(thread, error, KR_TRY(text_of(thread, Tcl_GetObjResult(interpreter))));
  return Error{};
}

Status Application::check_home(Thread& thread) const {
  return home.is_here() ? Ok : raise(thread, RuntimeError, "Calling Tcl from different apartment");
}

Status Application::trace(Thread& thread, Items command) const {
  if (const Ref function = tracer; !function.is_none()) {
    KR_TRY(call(thread, function, {KR_TRY(make_tuple(thread, command))}));
  }
  return Ok;
}

}  // namespace krait::tcl

KRAIT_MODULE(_tkinter, module) {
  using namespace krait;
  using namespace krait::tcl;
  define_exception_class(module, error, "_tkinter.TclError", "Tcl has reported an error.",
                         {builtin_exception(Exception)});
  const TypeBuilder type =
      define_native_type<Application>(module.thread(), "_tkinter.tkapp", "An interpreter of Tcl.");
  module.attribute("TkappType", type.owner());
  type.method("loadtk(self, /)", "Load Tk, and open its main window.", named<load_toolkit>);
  type.method("wantobjects(self, value=<unrepresentable>, /)",
              "Set or return whether values are converted, or given as text.",
              named<use_object_level>);
  type.method("settrace(self, func, /)", "Have a function told of each command.",
              [](Application& self, Value function) { self.tracer = function; });
  type.method("gettrace(self, /)", "Return that function, or None.",
              [](Application& self) { return self.tracer; });
  type.method("interpaddr(self, /)", "Return the interpreter's address, for C extensions.",
              [](Application& self) { return reinterpret_cast<uintptr_t>(self.interpreter); });
  define_values(module, type);
  define_scripts(type);
  define_events(module, type);
  module.function(
      "create(screenName=None, baseName='', className='Tk', interactive=False, wantobjects=0, "
      "useTk=True, sync=False, use=None, /)",
      "Return a new interpreter.", named<create_application>);
  module.attribute("TCL_VERSION", TCL_VERSION);
  module.attribute("TK_VERSION", TK_VERSION);
  define_constants(module, {{"READABLE", TCL_READABLE},
                            {"WRITABLE", TCL_WRITABLE},
                            {"EXCEPTION", TCL_EXCEPTION},
                            {"WINDOW_EVENTS", TCL_WINDOW_EVENTS},
                            {"FILE_EVENTS", TCL_FILE_EVENTS},
                            {"TIMER_EVENTS", TCL_TIMER_EVENTS},
                            {"IDLE_EVENTS", TCL_IDLE_EVENTS},
                            {"ALL_EVENTS", TCL_ALL_EVENTS},
                            {"DONT_WAIT", TCL_DONT_WAIT}});
  (void)start_tcl(module);
}
