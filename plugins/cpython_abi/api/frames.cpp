// Code objects, frames and tracebacks. Extensions mostly make them to show their own functions in
// a traceback.
#include "forms/frames.h"
#include "api/api.h"

using namespace krait;
using namespace krait::cpython;

namespace {

template <class T>
T* attribute_as(void* object, Value name) {
  Owned value(PyObject_GetAttr(static_cast<PyObject*>(object), c_name(name)));
  return value != Py_None ? reinterpret_cast<T*>(value.leak()) : nullptr;
}

int int_attribute(void* object, Value name) {
  const Owned value(attribute_as<PyObject>(object, name));
  return value != nullptr ? PyLong_AsInt(value) : -1;
}

// A frame that has ended without ever running.
Ref make_idle_frame(Thread& thread, Value code, Value globals, Value locals) {
  const Ref function = KR_TRY(make_function(thread, code, globals));
  RefTo<FrameObject> object =
      KR_TRY(allocate_builtin<FrameObject>(thread, *world().types[kFrameKind]));
  object->code = code;
  const size_t count = code.as<Code>().variable_count;
  auto* const frame = static_cast<KrFrame*>(
      KR_TRY(allocate_uncached(thread, sizeof(KrFrame) + count * sizeof(Value))));
  start_frame(*frame, nullptr, function.as<Function>(), code.as<Code>(), 0);
  std::fill_n(frame->slots, count, Value());
  frame->locals = Ref(locals.or_else({})).leak();
  object->frame = frame;
  object->owns_frame = true;
  return object;
}

}  // namespace

PyCodeObject* PyUnstable_Code_NewWithPosOnlyArgs(
    int argument_count, int positional_only_count, int keyword_only_count, int local_count,
    int stack_size, int flags, PyObject* bytecode, PyObject* constants, PyObject* names,
    PyObject* local_names, PyObject* free_names, PyObject* cell_names, PyObject* file,
    PyObject* name, PyObject* qualified_name, int first_line, PyObject* location_table,
    PyObject* exception_table) {
  return reinterpret_cast<PyCodeObject*>(PyObject_CallFunction(
      as_object(&PyCode_Type), "iiiiiiOOOOOOOiOOOO", argument_count, positional_only_count,
      keyword_only_count, local_count, stack_size, flags, bytecode, constants, names, local_names,
      file, name, qualified_name, first_line, location_table, exception_table, free_names,
      cell_names));
}

PyCodeObject* PyUnstable_Code_New(int argument_count, int keyword_only_count, int local_count,
                                  int stack_size, int flags, PyObject* bytecode,
                                  PyObject* constants, PyObject* names, PyObject* local_names,
                                  PyObject* free_names, PyObject* cell_names, PyObject* file,
                                  PyObject* name, PyObject* qualified_name, int first_line,
                                  PyObject* location_table, PyObject* exception_table) {
  return PyUnstable_Code_NewWithPosOnlyArgs(
      argument_count, 0, keyword_only_count, local_count, stack_size, flags, bytecode, constants,
      names, local_names, free_names, cell_names, file, name, qualified_name, first_line,
      location_table, exception_table);
}

// If it is ever run, it raises AssertionError.
PyCodeObject* PyCode_NewEmpty(const char* file, const char* name, int first_line) {
  constexpr uint8_t kBytecode[] = {KR_RESUME, 0, KR_LOAD_COMMON_CONSTANT, 0, KR_RAISE_VARARGS, 1};
  constexpr uint8_t kAllOnFirstLine[] = {0x80 | 13 << 3 | 2, 0};  // three units, with no columns
  return reinterpret_cast<PyCodeObject*>(api([&](Thread& thread) -> Ref {
    const auto bytes = [&](std::span<const uint8_t> data) {
      return make_bytes(thread, {reinterpret_cast<const char*>(data.data()), data.size()});
    };
    const Ref title = KR_TRY(make_str(thread, name));
    const Ref nothing = KR_TRY(bytes({}));
    const CodeParts parts{.name = title,
                          .qualified_name = title,
                          .filename = KR_TRY(make_str(thread, file)),
                          .constants = world().empty_tuple,
                          .names = world().empty_tuple,
                          .variable_names = world().empty_tuple,
                          .variable_kinds = nothing,
                          .bytecode = KR_TRY(bytes(kBytecode)),
                          .location_table = KR_TRY(bytes(kAllOnFirstLine)),
                          .exception_table = nothing,
                          .first_line = first_line};
    return make_code(thread, KrCode{.stack_size = 1}, parts);
  }));
}

int PyCode_Addr2Line(PyCodeObject* code, int offset) {
  return offset < 0 ? code->co_firstlineno
                    : span_at(known_value_of(as_object(code)).as<Code>(), offset / 2).line;
}

PyObject* PyCode_GetCode(PyCodeObject* code) {
  return attribute_as<PyObject>(code, "co_code"_name);
}

PyObject* PyCode_GetVarnames(PyCodeObject* code) {
  return attribute_as<PyObject>(code, "co_varnames"_name);
}

PyObject* PyCode_GetCellvars(PyCodeObject* code) {
  return attribute_as<PyObject>(code, "co_cellvars"_name);
}

PyObject* PyCode_GetFreevars(PyCodeObject* code) {
  return attribute_as<PyObject>(code, "co_freevars"_name);
}

PyCodeObject* PyGen_GetCode(PyGenObject* generator) {
  return reinterpret_cast<PyCodeObject*>(
      api([](Thread& /*thread*/, Value self) { return self.as<Resumable>().code; },
          as_object(generator)));
}

PyFrameObject* PyFrame_New(PyThreadState* /*state*/, PyCodeObject* code, PyObject* globals,
                           PyObject* locals) {
  return reinterpret_cast<PyFrameObject*>(
      api(make_idle_frame, as_object(code), globals, Optional{locals}));
}

PyFrameObject* PyThreadState_GetFrame(PyThreadState* state) {
  const Thread* const owner = static_cast<CThread*>(state)->thread;
  if (owner == nullptr || owner->frame == nullptr) {
    return nullptr;
  }
  return reinterpret_cast<PyFrameObject*>(
      api([&](Thread& thread) { return frame_object_of(thread, *owner->frame); }));
}

// A running frame holds its object.
PyFrameObject* PyEval_GetFrame() {
  return reinterpret_cast<PyFrameObject*>(
      Owned(as_object(PyThreadState_GetFrame(&c_thread()))).get());
}

PyFrameObject* PyFrame_GetBack(PyFrameObject* frame) {
  return attribute_as<PyFrameObject>(frame, "f_back"_name);
}

PyCodeObject* PyFrame_GetCode(PyFrameObject* frame) {
  return attribute_as<PyCodeObject>(frame, "f_code"_name);
}

PyObject* PyFrame_GetGlobals(PyFrameObject* frame) {
  return attribute_as<PyObject>(frame, "f_globals"_name);
}

PyObject* PyFrame_GetLocals(PyFrameObject* frame) {
  return attribute_as<PyObject>(frame, "f_locals"_name);
}

PyObject* PyFrame_GetBuiltins(PyFrameObject* frame) {
  return attribute_as<PyObject>(frame, "f_builtins"_name);
}

PyObject* PyFrame_GetGenerator(PyFrameObject* frame) {
  return attribute_as<PyObject>(frame, "f_generator"_name);
}

PyObject* PyFrame_GetVar(PyFrameObject* frame, PyObject* name) {
  if (!PyUnicode_Check(name)) {
    return fail(TypeError, "name must be str, not {}", type_name_of(name));
  }
  const Owned locals(PyFrame_GetLocals(frame));
  PyObject* value = nullptr;
  if (locals != nullptr && PyMapping_GetOptionalItem(locals, name, &value) == 0) {
    return PyErr_Format(PyExc_NameError, "variable %R does not exist", name);
  }
  return value;
}

PyObject* PyFrame_GetVarString(PyFrameObject* frame, const char* name) {
  const Owned str(PyUnicode_FromString(name));
  return str != nullptr ? PyFrame_GetVar(frame, str) : nullptr;
}

// `f_locals` reads and writes the variables themselves, so these three have nothing to copy.
void PyFrame_FastToLocals(PyFrameObject* /*frame*/) {}
void PyFrame_LocalsToFast(PyFrameObject* /*frame*/, int /*clears*/) {}
int PyFrame_FastToLocalsWithError(PyFrameObject* /*frame*/) {
  return 0;
}

int PyFrame_GetLasti(PyFrameObject* frame) {
  return int_attribute(frame, "f_lasti"_name);
}

int PyFrame_GetLineNumber(PyFrameObject* frame) {
  const int line = as<CFrame>(as_object(frame)).line;
  return line != 0 ? line : int_attribute(frame, "f_lineno"_name);
}

int PyTraceBack_Here(PyFrameObject* frame) {
  const int line = as<CFrame>(as_object(frame)).line;
  return api(
      [&](Thread& thread, Value exception, Value place) -> Status {
        const FrameObject& object = place.as<FrameObject>();
        Ref& innermost = exception.as<ExceptionObject>().traceback;
        RefTo<Traceback> entry =
            KR_TRY(allocate_builtin<Traceback>(thread, *world().types[kTracebackKind]));
        entry->next = innermost;
        entry->frame = place;
        entry->offset =
            object.frame != nullptr ? 2 * static_cast<int32_t>(object.frame->position) : 0;
        entry->line = line != 0 ? line : Traceback::kLineFromPosition;
        innermost = std::move(entry);
        return Ok;
      },
      c_thread().current_exception, as_object(frame));
}

int PyTraceBack_Print(PyObject* traceback, PyObject* file) {
  if (PyFile_WriteString("Traceback (most recent call last):\n", file) < 0) {
    return -1;
  }
  return api(
      [](Thread& thread, Value entry, Value stream) -> Status {
        KR_TRY(call(thread, KR_TRY(import_attribute(thread, "traceback", "print_tb"_name)),
                    {entry, None, stream}));
        return Ok;
      },
      traceback, file);
}
