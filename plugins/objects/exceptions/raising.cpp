// Raising exceptions, and chaining each to the one that was being handled.
#include "containers/common.h"
#include "exceptions/classes.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

ExceptionObject* reserved_memory_error = nullptr;
bool is_making_memory_error = false;

// Cuts the link by which the context chain of `start` reaches `exception`, if there is one. Python
// code may have made the chain circular, so a marker follows at half speed to notice that.
void unlink_from_chain(Value start, Value exception) {
  Value current = start;
  Value marker = start;
  for (bool moves_marker = false;; moves_marker = !moves_marker) {
    Ref& link = current.as<ExceptionObject>().context;
    if (link == exception) {
      link.reset();
      return;
    }
    current = link;
    if (!current.is<ExceptionObject>() || current == marker) {
      return;
    }
    if (moves_marker) {
      marker = marker.as<ExceptionObject>().context;
    }
  }
}

// Whether calling `type` with positional arguments does no more than store them.
bool is_plainly_constructed(Type& type) {
  if (type.has(kHeapType)) {
    return false;
  }
  if (type == builtin_exception(AttributeError) || type == builtin_exception(NameError)) {
    return true;
  }
  Type& root = builtin<ExceptionObject>();
  return !overrides(type, root, "__init__"_name) && !overrides(type, root, "__new__"_name);
}

Ref instantiate(Thread& thread, Value type, Items arguments) {
  if (!is_exception_class(type)) {
    return raise(thread, SystemError, "exception {!r} is not a BaseException subclass", type);
  }
  if (is_plainly_constructed(type.as<Type>())) {
    return allocate_exception(thread, type, arguments);
  }
  Ref exception = KR_TRY(call(thread, type, arguments));
  if (!exception.is<ExceptionObject>()) {
    return raise(thread, TypeError,
                 "calling {!r} should have returned an instance of BaseException, not {!r}", type,
                 class_of(exception));
  }
  return exception;
}

// An operand of `raise`, which may be a class.
Ref to_instance(Thread& thread, Value operand, const char* complaint) {
  if (operand.is<ExceptionObject>()) {
    return operand;
  }
  return is_exception_class(operand) ? instantiate(thread, operand, {})
                                     : raise(thread, TypeError, complaint);
}

Ref prepare_statement(Thread& thread, Value operand, Value cause) {
  Ref exception = KR_TRY(to_instance(thread, operand, "exceptions must derive from BaseException"));
  if (cause) {
    Ref instance;
    if (!cause.is_none()) {
      instance =
          KR_TRY(to_instance(thread, cause, "exception causes must derive from BaseException"));
    }
    exception.as<ExceptionObject>().suppress_context = true;
    exception.as<ExceptionObject>().cause = std::move(instance);
  }
  return exception;
}

}  // namespace

Value handled_exception(const Thread& thread) {
  for (const KrHandledException* level = thread.handled; level != nullptr; level = level->outer) {
    if (Value(level->exception).is_heap()) {
      return level->exception;
    }
  }
  return {};
}

void raise_exception(Thread& thread, Value exception) {
  Ref raised = exception;
  const Value handled = handled_exception(thread);
  if (handled.is<ExceptionObject>() && handled != exception) {
    unlink_from_chain(handled, exception);
    exception.as<ExceptionObject>().context = handled;
  }
  restore_exception(thread, std::move(raised));
}

void raise_with_argument(Thread& thread, Value type, Value argument) {
  // No call may start while an exception is pending, and `argument` may be borrowed from this one.
  const Ref superseded = take_exception(thread);
  if (const Ref exception = instantiate(thread, type, {argument})) {
    raise_exception(thread, exception);
  }
}

void raise_pieces(Thread& thread, Value type, const char* pattern, const KrPiece* pieces) {
  const Ref superseded = take_exception(thread);
  if (const Ref message = format_pieces(thread, pattern, pieces)) {
    raise_with_argument(thread, type, message);
  }
}

void raise_statement(Thread& thread, Value exception, Value cause) {
  if (const Ref instance = prepare_statement(thread, exception, cause)) {
    raise_exception(thread, instance);
  }
}

void reserve_memory_error(Thread& thread) {
  if (Ref exception = allocate_exception(thread, builtin_exception(MemoryError), {})) {
    reserved_memory_error = &exception.leak().as<ExceptionObject>();
  }
}

// Most failures are of one large block, and leave room for a fresh exception. If making that fails
// too, the call comes back here and takes the reserve.
void raise_no_memory(Thread& thread) {
  if (reserved_memory_error == nullptr) {
    std::abort();  // there was not enough memory to start
  }
  if (is_making_memory_error) {
    is_making_memory_error = false;
    reserved_memory_error->traceback.reset();
    reserved_memory_error->context.reset();
    raise_exception(thread, *reserved_memory_error);
    return;
  }
  is_making_memory_error = true;
  const Ref exception = allocate_exception(thread, builtin_exception(MemoryError), {});
  is_making_memory_error = false;
  if (exception) {
    raise_exception(thread, exception);
  }
}

bool exception_matches(Value exception, Value expected) {
  const Type& type = class_of(exception);
  const auto is_base = [&](Value candidate) {
    return candidate == type || (candidate.is_type() && is_subtype(type, candidate));
  };
  if (!expected.is_tuple()) {
    return is_base(expected);
  }
  const Items candidates = tuple_items(expected);
  return std::any_of(candidates.begin(), candidates.end(), is_base);
}

}  // namespace krait
