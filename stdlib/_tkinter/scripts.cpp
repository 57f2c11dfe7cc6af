// Running Tcl's commands and scripts, its variables, and commands that are written in Python.
#include <span>

#include "common.h"

namespace krait::tcl {
namespace {

Ref to_result(Thread& thread, const Application& self, Tcl_Obj* value) {
  const Owned held(value);
  return self.object_level != 0 ? from_tcl(thread, value) : text_of(thread, value);
}

// The words end before the first None. A lone tuple or list is itself the command.
Ref call_command(Thread& caller, Application& self, Arguments given) {
  const bool is_packed = given.size() == 1 && (given[0].is_tuple() || given[0].is_list());
  const Ref command = KR_TRY(is_packed ? to_tuple(caller, given[0]) : make_tuple(caller, given));
  return at_home(caller, self, [&](Thread& thread) -> Ref {
    KR_TRY(self.trace(thread, tuple_items(command)));
    std::vector<Owned> owners;
    std::vector<Tcl_Obj*> words;
    for (const Value word : tuple_items(command)) {
      if (word.is_none()) {
        break;
      }
      words.push_back(owners.emplace_back(KR_TRY(to_tcl(thread, word))).get());
    }
    KR_TRY(self.check(thread, without_gil(thread, [&] {
                        return Tcl_EvalObjv(self.interpreter, static_cast<int>(words.size()),
                                            words.data(), TCL_EVAL_DIRECT | TCL_EVAL_GLOBAL);
                      })));
    return to_result(thread, self, Tcl_GetObjResult(self.interpreter));
  });
}

// Runs `run(interpreter, text)`, and returns the interpreter's result as text.
Ref run_text(Thread& caller, Application& self, Value given, Value name,
             const std::function<int(Tcl_Interp*, const char*)>& run) {
  if (!given.is_str()) {
    return raise(caller, TypeError, "argument must be str, not {!t}", given);
  }
  KR_TRY(call_method(caller, "encode"_name, {builtin_type(KR_KIND_STR), given}));  // no surrogates
  return at_home(caller, self, [&](Thread& thread) -> Ref {
    const Owned script = KR_TRY(to_tcl_text(thread, given, "script"));
    KR_TRY(self.trace(thread, {name, given}));
    const char* text = Tcl_GetString(script.get());
    KR_TRY(self.check(thread, without_gil(thread, [&] { return run(self.interpreter, text); })));
    return text_of(thread, Tcl_GetObjResult(self.interpreter));
  });
}

template <class Number, class Wanted, int (*Evaluate)(Tcl_Interp*, const char*, Number*)>
Result<Wanted> evaluate_as(Thread& thread, Application& self, Value expression) {
  Number number{};
  KR_TRY(run_text(thread, self, expression, "expr"_name,
                  [&](Tcl_Interp* tcl, const char* text) { return Evaluate(tcl, text, &number); }));
  return static_cast<Wanted>(number);
}

// ---- Variables ----

enum class Access : uint8_t { kGet, kSet, kUnset };

// The arguments are a name, perhaps an index, and then any value to set.
Ref use_variable(Thread& caller, Application& self, Items given, Access access, int scope) {
  const size_t name_count = given.size() - (access == Access::kSet ? 1 : 0);
  if (name_count != 1 && name_count != 2) {
    return raise(caller, TypeError, "a variable is named by 1 or 2 arguments");
  }
  return at_home(caller, self, [&](Thread& thread) -> Ref {
    const Owned name = KR_TRY(to_tcl_text(thread, given[0], "a name"));
    const Owned index =
        name_count == 2 ? KR_TRY(to_tcl_text(thread, given[1], "an index")) : Owned();
    const int flags = scope | TCL_LEAVE_ERR_MSG;
    if (access == Access::kUnset) {
      KR_TRY(self.trace(thread, {"unset"_name, given[0]}));
      const char* key = index.get() != nullptr ? Tcl_GetString(index.get()) : nullptr;
      KR_TRY(self.check(thread,
                        Tcl_UnsetVar2(self.interpreter, Tcl_GetString(name.get()), key, flags)));
      return None;
    }
    if (access == Access::kGet) {
      Tcl_Obj* value = Tcl_ObjGetVar2(self.interpreter, name.get(), index.get(), flags);
      KR_TRY(self.check(thread, value != nullptr ? TCL_OK : TCL_ERROR));
      return to_result(thread, self, value);
    }
    const Owned value = KR_TRY(to_tcl(thread, given[name_count]));
    KR_TRY(self.trace(thread, {"set"_name, given[0], given[name_count]}));
    const bool has_set =
        Tcl_ObjSetVar2(self.interpreter, name.get(), index.get(), value.get(), flags) != nullptr;
    KR_TRY(self.check(thread, has_set ? TCL_OK : TCL_ERROR));
    return None;
  });
}

template <Access kAccess, int kScope>
Ref variable_method(Thread& thread, Application& self, Arguments given) {
  return use_variable(thread, self, given, kAccess, kScope);
}

// ---- Commands ----

// It keeps the interpreter, which must not be deleted beneath a call.
struct Command {
  RefTo<Application> application;
  Ref function;
};

int run_command(void* data, Tcl_Interp* interpreter, int count, Tcl_Obj* const* words) {
  const bool has_succeeded = Callback().run([&](Thread& thread) -> Status {
    const Command command = *static_cast<Command*>(data);  // the call may delete it
    const auto convert = command.application->object_level == 2 ? from_tcl : text_of;
    RefVector arguments;
    for (Tcl_Obj* word : std::span(words, count).subspan(1)) {
      arguments.push_back(KR_TRY(convert(thread, word)));
    }
    const Ref result = KR_TRY(call(thread, command.function, Items(arguments)));
    Tcl_SetObjResult(interpreter, KR_TRY(to_tcl(thread, result)).get());
    return Ok;
  });
  return has_succeeded ? TCL_OK : TCL_ERROR;
}

void forget_command(void* data) {
  Callback().run([&](Thread&) {
    delete static_cast<Command*>(data);
    return Ok;
  });
}

Ref create_command(Thread& caller, Application& self, CString name, Value function) {
  if (!is_callable(function)) {
    return raise(caller, TypeError, "command not callable");
  }
  return at_home(caller, self, [&](Thread& thread) -> Ref {
    KR_TRY(self.trace(thread, {"proc"_name, KR_TRY(make_str(thread, name.text)),
                               KR_TRY(make_tuple(thread, {})), function}));
    auto* command = new Command{self, function};
    if (!Tcl_CreateObjCommand(self.interpreter, name.text, run_command, command, forget_command)) {
      delete command;
      return raise(thread, error, "can't create Tcl command");
    }
    return None;
  });
}

Ref delete_command(Thread& caller, Application& self, CString name) {
  return at_home(caller, self, [&](Thread& thread) -> Ref {
    KR_TRY(self.trace(thread, {"rename"_name, KR_TRY(make_str(thread, name.text)), ""_name}));
    return Tcl_DeleteCommand(self.interpreter, name.text) == 0
               ? Ref(None)
               : raise(thread, error, "can't delete Tcl command");
  });
}

void define_variables(const TypeBuilder& type) {
  type.method("getvar(self, /, *args)", "getvar(name[, index]): return a variable's value.",
              named<variable_method<Access::kGet, 0>>);
  type.method("setvar(self, /, *args)", "setvar(name[, index], value): set a variable.",
              named<variable_method<Access::kSet, 0>>);
  type.method("unsetvar(self, /, *args)", "unsetvar(name[, index]): remove a variable.",
              named<variable_method<Access::kUnset, 0>>);
  type.method("globalgetvar(self, /, *args)", "As getvar, for a global one.",
              named<variable_method<Access::kGet, TCL_GLOBAL_ONLY>>);
  type.method("globalsetvar(self, /, *args)", "As setvar, for a global one.",
              named<variable_method<Access::kSet, TCL_GLOBAL_ONLY>>);
  type.method("globalunsetvar(self, /, *args)", "As unsetvar, for a global one.",
              named<variable_method<Access::kUnset, TCL_GLOBAL_ONLY>>);
}

}  // namespace

void define_scripts(const TypeBuilder& type) {
  type.method("call(self, /, *args)", "Run the command that has these words.", named<call_command>);
  type.method("eval(self, script, /)", "Run a script.",
              [](Thread& thread, Application& self, Value script) {
                return run_text(thread, self, script, "eval"_name,
                                [](auto* tcl, auto* text) { return Tcl_EvalEx(tcl, text, -1, 0); });
              });
  type.method("evalfile(self, fileName, /)", "Run the script in a file.",
              [](Thread& thread, Application& self, Value path) {
                return run_text(thread, self, path, "source"_name, Tcl_EvalFile);
              });
  type.method("record(self, script, /)", "Add a script to Tcl's history.",
              [](Thread& thread, Application& self, Value script) {
                return run_text(thread, self, script, "history"_name, [](auto* tcl, auto* text) {
                  return Tcl_RecordAndEval(tcl, text, TCL_NO_EVAL);
                });
              });
  type.method("adderrorinfo(self, msg, /)", "Add text to Tcl's errorInfo.",
              [](Thread& thread, Application& self, Value message) {
                const auto add = [](Tcl_Interp* tcl, const char* text) {
                  Tcl_AppendObjToErrorInfo(tcl, Tcl_NewStringObj(text, -1));
                  return TCL_OK;
                };
                return Status(bool(run_text(thread, self, message, "#"_name, add)));
              });
  type.method("exprstring(self, s, /)", "Return an expression's value as text.",
              [](Thread& thread, Application& self, Value expression) {
                return run_text(thread, self, expression, "expr"_name, Tcl_ExprString);
              });
  type.method("exprlong(self, s, /)", "Return an expression's value as an int.",
              named<evaluate_as<long, int64_t, Tcl_ExprLong>>);
  type.method("exprdouble(self, s, /)", "Return an expression's value as a float.",
              named<evaluate_as<double, double, Tcl_ExprDouble>>);
  type.method("exprboolean(self, s, /)", "Return an expression's truth, as 0 or 1.",
              named<evaluate_as<int, int, Tcl_ExprBoolean>>);
  define_variables(type);
  type.method("createcommand(self, name, func, /)", "Make a function one of Tcl's commands.",
              named<create_command>);
  type.method("deletecommand(self, name, /)", "Remove a command.", named<delete_command>);
}

}  // namespace krait::tcl
