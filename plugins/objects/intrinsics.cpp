// The rare operations that share the instructions CALL_INTRINSIC_1 and CALL_INTRINSIC_2.
#include "exceptions/groups.h"
#include "generators/resumable.h"
#include "model.h"
#include "typing/typing.h"

namespace krait {
namespace {

Ref display(Thread& thread, Value value) {
  const Ref hook = KR_TRY(sys_attribute(thread, "displayhook"));
  if (hook.is_absent()) {
    return raise(thread, RuntimeError, "lost sys.displayhook");
  }
  return call(thread, hook, {value});
}

Ref import_star(Thread& thread, Value module) {
  Ref names = KR_TRY(find_attribute(thread, module, "__all__"_name));
  const bool is_declared = !names.is_absent();
  if (!is_declared) {
    names = KR_TRY(find_attribute(thread, module, "__dict__"_name));
  }
  if (names.is_absent()) {
    return raise(thread, ImportError, "from-import-* object has no __dict__ and no __all__");
  }
  const Value locals = thread.frame->locals;
  const Ref snapshot = KR_TRY(to_tuple(thread, names));
  for (const Value name : tuple_items(snapshot)) {
    if (!name.is_str()) {
      return raise(thread, TypeError, "{} in {}.{} must be str, not {!t}",
                   is_declared ? "Item" : "Key",
                   KR_TRY(get_attribute(thread, module, "__name__"_name)),
                   is_declared ? "__all__" : "__dict__", name);
    }
    if (is_declared || name.as<Str>().at(0) != '_') {
      const Ref value = KR_TRY(get_attribute(thread, module, KR_TRY(intern_str(thread, name))));
      KR_TRY(set_item(thread, locals ? locals : Value(thread.frame->globals), name, value));
    }
  }
  return None;
}

// A StopIteration that escaped from a generator would look like its normal end.
Ref replace_stop_iteration(Thread& thread, Value exception) {
  const uint32_t flags = thread.frame->code->flags;
  const bool is_async = (flags & KR_CODE_ASYNC_GENERATOR) != 0;
  const bool stops = exception_matches(exception, builtin_exception(StopIteration));
  if (!stops &&
      !(is_async && exception_matches(exception, builtin_exception(StopAsyncIteration)))) {
    return exception;
  }
  const char* noun = (flags & KR_CODE_COROUTINE) != 0 ? "coroutine" : "generator";
  raise(thread, RuntimeError, "{} raised {}", is_async ? "async generator" : noun,
        stops ? "StopIteration" : "StopAsyncIteration");
  with_cause(thread, exception);
  return take_exception(thread);
}

bool describes_alias(Value parts) {
  const Items items = parts.is_tuple() ? tuple_items(parts) : Items();
  return items.size() == 3 && items[0].is_str() && (items[1].is_none() || items[1].is_tuple());
}

// The compiler's code always passes this.
bool suits(KrIntrinsic which, Value first, Value second) {
  switch (which) {
    case KR_INTRINSIC_TYPE_VARIABLE:
    case KR_INTRINSIC_TYPE_VARIABLE_WITH_BOUND:
    case KR_INTRINSIC_TYPE_VARIABLE_WITH_CONSTRAINTS:
    case KR_INTRINSIC_PARAMETER_SPECIFICATION:
    case KR_INTRINSIC_TYPE_VARIABLE_TUPLE:
      return first.is_str();
    case KR_INTRINSIC_SET_TYPE_PARAMETER_DEFAULT:
      return is_native<TypeVariable>(first) || is_native<ParameterSpecification>(first) ||
             is_native<TypeVariableTuple>(first);
    case KR_INTRINSIC_SUBSCRIPT_GENERIC:
      return first.is_tuple();
    case KR_INTRINSIC_TYPE_ALIAS:
      return describes_alias(first);
    case KR_INTRINSIC_PREPARE_RERAISE_STAR:
      return second.is<List>();
    case KR_INTRINSIC_SET_FUNCTION_TYPE_PARAMETERS:
      return first.is<Function>() && second.is_tuple();
    default:
      return true;
  }
}

}  // namespace

Ref call_intrinsic(Thread& thread, KrIntrinsic which, Value first, Value second) {
  if (!suits(which, first, second)) {
    return raise(thread, SystemError, "bad bytecode: wrong operands for intrinsic {}",
                 static_cast<int>(which));
  }
  switch (which) {
    case KR_INTRINSIC_PRINT:
      return display(thread, first);
    case KR_INTRINSIC_IMPORT_STAR:
      return import_star(thread, first);
    case KR_INTRINSIC_STOP_ITERATION_ERROR:
      return replace_stop_iteration(thread, first);
    case KR_INTRINSIC_WRAP_ASYNC_YIELD:
      return wrap_async_yield(thread, first);
    case KR_INTRINSIC_UNARY_POSITIVE:
      return unary_operation(thread, KR_POSITIVE, first);
    case KR_INTRINSIC_LIST_TO_TUPLE:
      return to_tuple(thread, first);
    case KR_INTRINSIC_PREPARE_RERAISE_STAR:
      return prepare_reraise_star(thread, first, second);
    case KR_INTRINSIC_SET_FUNCTION_TYPE_PARAMETERS:
      first.as<Function>().type_parameters = second;
      return first;
    default:
      return call_typing_intrinsic(thread, which, first, second);
  }
}

}  // namespace krait
