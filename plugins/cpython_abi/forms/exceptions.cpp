// The twins of exceptions, tracebacks, frames and code objects. They have the fields that
// extensions read without a call, as those were when the object first crossed.
#include "forms/form.h"
#include "forms/frames.h"

namespace krait::cpython {
namespace {

// `traceback` stays null, so Cython always sets one through the API.
Status fill_exception(Thread& thread, Value value, PyObject* object) {
  return fill_field(thread, as<PyBaseExceptionObject>(object).args,
                    value.as<ExceptionObject>().arguments);
}

Status fill_stop_iteration(Thread& thread, Value value, PyObject* object) {
  const Value slot = find_in_type(builtin_exception(StopIteration).as<Type>(), "value"_name);
  const Value result = field_at(*value.object(), slot.as<SlotDescriptor>().offset);
  KR_TRY(fill_field(thread, as<PyStopIterationObject>(object).value, result ? result : None));
  return fill_exception(thread, value, object);
}

Status fill_traceback(Thread& thread, Value value, PyObject* object) {
  const Traceback& traceback = value.as<Traceback>();
  auto& twin = as<PyTracebackObject>(object);
  const Code& code = traceback.frame.as<FrameObject>().code.as<Code>();
  twin.tb_lasti = traceback.offset;
  twin.tb_lineno = traceback.line != Traceback::kLineFromPosition
                       ? traceback.line
                       : span_at(code, traceback.position()).line;
  KR_TRY(fill_field(thread, reinterpret_cast<PyObject*&>(twin.tb_frame), traceback.frame));
  return fill_field(thread, reinterpret_cast<PyObject*&>(twin.tb_next), traceback.next);
}

Status fill_code(Thread& thread, Value value, PyObject* object) {
  const Code& code = value.as<Code>();
  auto& twin = as<PyCodeObject>(object);
  twin.co_flags = static_cast<int>(code.flags);
  twin.co_argcount = static_cast<int>(code.argument_count);
  twin.co_posonlyargcount = static_cast<int>(code.positional_only_count);
  twin.co_kwonlyargcount = static_cast<int>(code.keyword_only_count);
  twin.co_stacksize = static_cast<int>(code.stack_size);
  twin.co_nlocalsplus = static_cast<int>(code.variable_count);
  twin.co_nfreevars = static_cast<int>(code.free_count);
  twin.co_firstlineno = code.parts.first_line;
  KR_TRY(fill_field(thread, twin.co_filename, code.parts.filename));
  KR_TRY(fill_field(thread, twin.co_name, code.parts.name));
  return fill_field(thread, twin.co_qualname, code.parts.qualified_name);
}

constexpr size_t kExceptionReferences[] = {offsetof(PyBaseExceptionObject, args)};
constexpr size_t kStopIterationReferences[] = {offsetof(PyStopIterationObject, args),
                                               offsetof(PyStopIterationObject, value)};
constexpr size_t kTracebackReferences[] = {offsetof(PyTracebackObject, tb_next),
                                           offsetof(PyTracebackObject, tb_frame)};
constexpr size_t kFrameReferences[] = {offsetof(CFrame, back)};
constexpr size_t kCodeReferences[] = {offsetof(PyCodeObject, co_filename),
                                      offsetof(PyCodeObject, co_name),
                                      offsetof(PyCodeObject, co_qualname)};

}  // namespace

const Form kExceptionForm{.size = sizeof(PyBaseExceptionObject),
                          .flags = Py_TPFLAGS_BASE_EXC_SUBCLASS,
                          .references = kExceptionReferences,
                          .nests = true,
                          .fill = fill_exception,
                          .clear = clear_references};

const Form kStopIterationForm{.size = sizeof(PyStopIterationObject),
                              .flags = Py_TPFLAGS_BASE_EXC_SUBCLASS,
                              .references = kStopIterationReferences,
                              .nests = true,
                              .fill = fill_stop_iteration,
                              .clear = clear_references};

const Form kTracebackForm{.size = sizeof(PyTracebackObject),
                          .references = kTracebackReferences,
                          .nests = true,
                          .fill = fill_traceback,
                          .clear = clear_references};

const Form kFrameForm{
    .size = sizeof(CFrame), .references = kFrameReferences, .clear = clear_references};

const Form kCodeForm{
    .size = sizeof(PyCodeObject), .references = kCodeReferences, .fill = fill_code};

}  // namespace krait::cpython
