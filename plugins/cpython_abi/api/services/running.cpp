// Compiling and running source, and the scopes of the Python code that has called C.
#include <set>

#include "api/containers/containers.h"
#include "api/services/services.h"

// Each is a function too.
#undef Py_CompileString
#undef Py_CompileStringFlags
#undef PyRun_String
#undef PyRun_SimpleString
#undef PyRun_SimpleFile
#undef PyRun_SimpleFileEx
#undef PyRun_File
#undef PyRun_FileEx
#undef PyRun_FileFlags

using namespace krait;
using namespace krait::cpython;

namespace {

Value mode_of(int start) {
  switch (start) {
    case Py_single_input:
      return "single"_name;
    case Py_file_input:
      return "exec"_name;
    case Py_eval_input:
      return "eval"_name;
    case Py_func_type_input:
      return "func_type"_name;
    default:
      return ""_name;  // which `compile` refuses
  }
}

// `flags` may be null. They gain the features that the source imports from `__future__`.
Ref compile(Thread& thread, std::string_view text, Value filename, int start,
            PyCompilerFlags* flags, int optimization = -1) {
  const int given = flags != nullptr ? flags->cf_flags : 0;
  const Ref source = KR_TRY((given & PyCF_IGNORE_COOKIE) != 0 ? decode_utf8(thread, text)
                                                              : make_bytes(thread, text));
  Ref code = KR_TRY(call(thread, KR_TRY(builtin_function(thread, "compile"_name)),
                         {source, filename, mode_of(start),
                          Value::from_small_int(given & (PyCF_MASK | PyCF_COMPILE_MASK)), True,
                          Value::from_small_int(optimization)}));
  if (flags != nullptr && code.is<Code>()) {
    flags->cf_flags |= static_cast<int>(code.as<Code>().flags & PyCF_MASK);
  }
  return code;
}

// `locals` may be Absent.
Ref run(Thread& thread, Value code, Value globals, Value locals) {
  if (!globals.is_dict()) {
    return raise(thread, SystemError, "globals must be a real dict");
  }
  return call(thread, KR_TRY(builtin_function(thread, "eval"_name)),
              {code, globals, locals.or_else(globals)});
}

PyObject* main_globals() {
  PyObject* const module = PyImport_AddModule("__main__");
  return module != nullptr ? PyModule_GetDict(module) : nullptr;
}

int print_failure(PyObject* result) {
  if (Owned(result) != nullptr) {
    return 0;
  }
  PyErr_Print();
  return -1;
}

Value current_builtins(Thread& thread) {
  return thread.frame != nullptr ? frame_builtins(thread.frame)
                                 : Value(world().builtins.as<Module>().attributes);
}

Ref current_locals(Thread& thread) {
  return thread.frame != nullptr ? locals_of(thread, *thread.frame)
                                 : raise(thread, SystemError, "frame does not exist");
}

// A function's are a snapshot, which its frame object keeps for C.
Result<PyObject*> lend_locals(Thread& thread) {
  const Ref locals = KR_TRY(current_locals(thread));
  if (locals.object()->reference_count == 1) {
    const Ref frame = KR_TRY(frame_object_of(thread, *thread.frame));
    Ref& kept = frame.as<FrameObject>().former_values;
    if (!kept) {
      kept = KR_TRY(make_list(thread, {}));
    }
    KR_TRY(list_append(thread, kept, locals));
  }
  return KR_TRY(borrow_twin(thread, locals));
}

}  // namespace

// ---- Compiling ----

PyObject* Py_CompileStringObject(const char* text, PyObject* filename, int start,
                                 PyCompilerFlags* flags, int optimization) {
  return api([&](Thread& thread,
                 Value name) { return compile(thread, text, name, start, flags, optimization); },
             filename);
}

PyObject* Py_CompileStringExFlags(const char* text, const char* filename, int start,
                                  PyCompilerFlags* flags, int optimization) {
  return Py_CompileStringObject(text, Owned(PyUnicode_DecodeFSDefault(filename)), start, flags,
                                optimization);
}

PyObject* Py_CompileStringFlags(const char* text, const char* filename, int start,
                                PyCompilerFlags* flags) {
  return Py_CompileStringExFlags(text, filename, start, flags, -1);
}

PyObject* Py_CompileString(const char* text, const char* filename, int start) {
  return Py_CompileStringFlags(text, filename, start, nullptr);
}

// ---- Running ----

PyObject* PyEval_EvalCode(PyObject* code, PyObject* globals, PyObject* locals) {
  return api(
      [](Thread& thread, Value body, Value scope, Value variables) -> Ref {
        if (!body.is<Code>() || body.as<Code>().free_count != 0 || !scope.is_dict()) {
          return raise(thread, SystemError, "bad argument to internal function");
        }
        return run_code(thread, body, scope, variables.or_else(scope), {});
      },
      code, globals, Optional{locals});
}

// `keywords` has a name and a value for each. Only a function's code takes arguments.
PyObject* PyEval_EvalCodeEx(PyObject* code, PyObject* globals, PyObject* locals,
                            PyObject* const* arguments, int count, PyObject* const* keywords,
                            int keyword_count, PyObject* const* defaults, int default_count,
                            PyObject* keyword_defaults, PyObject* closure) {
  if (!PyCode_Check(code) || !PyDict_Check(globals)) {
    return fail_bad_call();
  }
  if ((as<PyCodeObject>(code).co_flags & CO_OPTIMIZED) == 0 && closure == nullptr) {
    return PyEval_EvalCode(code, globals, locals);
  }
  const auto or_none = [](PyObject* object) { return object != nullptr ? object : Py_None; };
  const Owned function(PyObject_CallFunction(as_object(&PyFunction_Type), "OOONOO", code, globals,
                                             Py_None, tuple_from(Objects(defaults, default_count)),
                                             or_none(closure), or_none(keyword_defaults)));
  const Owned named(function != nullptr ? PyDict_New() : nullptr);
  for (Py_ssize_t i = 0; named != nullptr && i < keyword_count; ++i) {
    if (PyDict_SetItem(named, keywords[2 * i], keywords[2 * i + 1]) < 0) {
      return nullptr;
    }
  }
  return named != nullptr ? PyObject_VectorcallDict(function, arguments, count, named) : nullptr;
}

PyObject* PyRun_StringFlags(const char* text, int start, PyObject* globals, PyObject* locals,
                            PyCompilerFlags* flags) {
  return api(
      [&](Thread& thread, Value scope, Value variables) -> Ref {
        return run(thread, KR_TRY(compile(thread, text, "<string>"_name, start, flags)), scope,
                   variables);
      },
      Optional{globals}, Optional{locals});
}

PyObject* PyRun_String(const char* text, int start, PyObject* globals, PyObject* locals) {
  return PyRun_StringFlags(text, start, globals, locals, nullptr);
}

int PyRun_SimpleStringFlags(const char* text, PyCompilerFlags* flags) {
  const Owned globals = Owned::retain(main_globals());
  return globals != nullptr
             ? print_failure(PyRun_StringFlags(text, Py_file_input, globals, globals, flags))
             : -1;
}

int PyRun_SimpleString(const char* text) {
  return PyRun_SimpleStringFlags(text, nullptr);
}

PyObject* PyRun_FileExFlags(FILE* file, const char* filename, int start, PyObject* globals,
                            PyObject* locals, int closes, PyCompilerFlags* flags) {
  const Owned source(api([&](Thread& thread) { return read_rest(thread, file); }));
  if (closes != 0) {
    std::fclose(file);
  }
  return api(
      [&](Thread& thread, Value bytes, Value scope, Value variables) -> Ref {
        const Ref name = KR_TRY(text_or_none(thread, filename));
        return run(thread, KR_TRY(compile(thread, bytes_data(bytes), name, start, flags)), scope,
                   variables);
      },
      source.get(), Optional{globals}, Optional{locals});
}

PyObject* PyRun_FileFlags(FILE* file, const char* filename, int start, PyObject* globals,
                          PyObject* locals, PyCompilerFlags* flags) {
  return PyRun_FileExFlags(file, filename, start, globals, locals, 0, flags);
}

PyObject* PyRun_FileEx(FILE* file, const char* filename, int start, PyObject* globals,
                       PyObject* locals, int closes) {
  return PyRun_FileExFlags(file, filename, start, globals, locals, closes, nullptr);
}

PyObject* PyRun_File(FILE* file, const char* filename, int start, PyObject* globals,
                     PyObject* locals) {
  return PyRun_FileEx(file, filename, start, globals, locals, 0);
}

int PyRun_SimpleFileExFlags(FILE* file, const char* filename, int closes, PyCompilerFlags* flags) {
  const Owned globals = Owned::retain(main_globals());
  const Owned name(PyUnicode_DecodeFSDefault(filename));
  PyObject* const key = c_name("__file__"_name);
  const int had_name = globals != nullptr ? PyDict_SetDefaultRef(globals, key, name, nullptr) : -1;
  if (had_name < 0) {
    return -1;
  }
  const int outcome = print_failure(
      PyRun_FileExFlags(file, filename, Py_file_input, globals, globals, closes, flags));
  return had_name == 0 && PyDict_Pop(globals, key, nullptr) < 0 ? -1 : outcome;
}

int PyRun_SimpleFileEx(FILE* file, const char* filename, int closes) {
  return PyRun_SimpleFileExFlags(file, filename, closes, nullptr);
}

int PyRun_SimpleFile(FILE* file, const char* filename) {
  return PyRun_SimpleFileEx(file, filename, 0);
}

// ---- The caller's scopes ----

PyObject* PyEval_GetFrameBuiltins() {
  return api(current_builtins);
}

PyObject* PyEval_GetBuiltins() {
  PyObject* const builtins = PyEval_GetFrameBuiltins();
  Py_XDECREF(builtins);  // the frame holds it
  return builtins;
}

PyObject* PyEval_GetGlobals() {
  return api([](Thread& thread) -> Result<PyObject*> {
    return thread.frame != nullptr ? KR_TRY(borrow_twin(thread, thread.frame->globals)) : nullptr;
  });
}

PyObject* PyEval_GetFrameGlobals() {
  return Py_XNewRef(PyEval_GetGlobals());
}

PyObject* PyEval_GetFrameLocals() {
  return api(current_locals);
}

PyObject* PyEval_GetLocals() {
  return api(lend_locals);
}

int PyEval_MergeCompilerFlags(PyCompilerFlags* flags) {
  if (const KrFrame* const frame = running_thread().frame) {
    flags->cf_flags |= static_cast<int>(frame->code->flags & PyCF_MASK);
  }
  return flags->cf_flags != 0;
}

// ---- Functions ----

PyObject* PyFunction_NewWithQualName(PyObject* code, PyObject* globals, PyObject* name) {
  Owned function(PyFunction_New(code, globals));
  if (function != nullptr && name != nullptr &&
      PyObject_SetAttr(function, c_name("__qualname__"_name), name) < 0) {
    return nullptr;
  }
  return function.leak();
}

const char* PyEval_GetFuncName(PyObject* callable) {
  while (PyMethod_Check(callable)) {
    callable = PyMethod_GET_FUNCTION(callable);
  }
  if (!PyFunction_Check(callable) && !PyCFunction_Check(callable)) {
    return type_name_of(callable);
  }
  // The text must outlast this call, and a built-in function may make its name anew each time.
  static auto& names = *new std::set<std::string>;
  const Owned name(PyObject_GetAttr(callable, c_name("__name__"_name)));
  const char* const text = name != nullptr ? PyUnicode_AsUTF8(name) : nullptr;
  return text != nullptr ? names.emplace(text).first->c_str() : nullptr;
}

const char* PyEval_GetFuncDesc(PyObject* callable) {
  const bool is_function =
      PyMethod_Check(callable) || PyFunction_Check(callable) || PyCFunction_Check(callable);
  return is_function ? "()" : " object";
}
