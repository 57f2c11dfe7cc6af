// The `import` statement.
#include "support.h"

namespace krait::semantics {
namespace {

Result<bool> is_initializing(Thread& thread, Value module) {
  const Ref spec = KR_TRY(find_attribute(thread, module, "__spec__"_name));
  const Ref flag = KR_TRY(find_attribute(thread, spec.or_else(None), "_initializing"_name));
  return is_true(thread, flag.or_else(False));
}

Error raise_cannot_import(Thread& thread, Value module, Value module_name, Value name) {
  const Ref file = KR_TRY(find_attribute(thread, module, "__file__"_name));
  const Value title = module_name.is_str() ? module_name : "<unknown module name>"_name;
  const Ref advice = KR_TRY(import_hint(thread, module, title, name));
  if (advice.is_str()) {
    raise(thread, ImportError, "cannot import name {!r} from {!r} ({})", name, title, advice);
  } else if (KR_TRY(is_initializing(thread, module))) {
    const Ref place = file.is_str() ? KR_TRY(format(thread, " ({})", file)) : Ref(""_name);
    raise(thread, ImportError,
          "cannot import name {!r} from partially initialized module {!r} (most likely due to a "
          "circular import){}",
          name, title, place);
  } else {
    raise(thread, ImportError, "cannot import name {!r} from {!r} ({})", name, title,
          file.is_str() ? Value(file) : "unknown location"_name);
  }
  annotate_exception(thread, ImportError, "name"_name, module_name.or_else(None));
  annotate_exception(thread, ImportError, "path"_name, file.or_else(None));
  return annotate_exception(thread, ImportError, "name_from"_name, name);
}

// In a circular import, a submodule is in `sys.modules` before its package has the attribute.
Ref find_submodule(Thread& thread, Value module_name, Value name) {
  const Ref modules = KR_TRY(sys_attribute(thread, "modules"));
  if (modules.is_absent() || !module_name.is_str()) {
    return Absent;
  }
  return find_item(thread, modules, KR_TRY(format(thread, "{}.{}", module_name, name)));
}

}  // namespace

Flow IMPORT_NAME(Activation& now, uint32_t arg) {
  const Ref function = KR_TRY(find_item(now.thread, frame_builtins(&now.frame), "__import__"_name));
  if (function.is_absent()) {
    return raise(now.thread, ImportError, "__import__ not found");
  }
  const Value locals = Value(now.frame.locals) ? Value(now.frame.locals) : None;
  const Value from_list = now.peek(1);
  const Value level = now.peek(2);
  return now.replace_top(
      2, call(now.thread, function, {now.name(arg), now.frame.globals, locals, from_list, level}));
}

Flow IMPORT_FROM(Activation& now, uint32_t arg) {
  const Value module = now.peek();
  Ref value = KR_TRY(find_attribute(now.thread, module, now.name(arg)));
  if (!value.is_absent()) {
    return now.push(std::move(value));
  }
  const Ref module_name = KR_TRY(find_attribute(now.thread, module, "__name__"_name));
  value = KR_TRY(find_submodule(now.thread, module_name, now.name(arg)));
  if (value.is_absent()) {
    return raise_cannot_import(now.thread, module, module_name, now.name(arg));
  }
  return now.push(std::move(value));
}

}  // namespace krait::semantics
