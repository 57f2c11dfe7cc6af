// The module `_types`: the built-in types that have no name in `builtins`.
#include "import/import.h"
#include "runtime.h"

namespace krait {
namespace {

constexpr std::pair<const char*, uint8_t> kKinds[] = {
    {"AsyncGeneratorType", KR_KIND_ASYNC_GENERATOR},
    {"BuiltinFunctionType", kNativeFunctionKind},
    {"BuiltinMethodType", kNativeFunctionKind},
    {"CellType", KR_KIND_CELL},
    {"CodeType", KR_KIND_CODE},
    {"CoroutineType", KR_KIND_COROUTINE},
    {"FrameType", kFrameKind},
    {"FunctionType", KR_KIND_FUNCTION},
    {"GeneratorType", KR_KIND_GENERATOR},
    {"LambdaType", KR_KIND_FUNCTION},
    {"MethodType", KR_KIND_METHOD},
    {"ModuleType", KR_KIND_MODULE},
    {"TracebackType", kTracebackKind}};

// Capsules belong to CPython's C API, which is loaded only if someone asks.
Ref find_lazily(Thread& thread, Value name) {
  if (KR_TRY(equals(thread, name, "CapsuleType"_name))) {
    if (const Ref api = KR_TRY(load_c_api(thread)); !api.is_none()) {
      return get_attribute(thread, api, "CapsuleType"_name);
    }
  }
  return raise(thread, AttributeError, "module 'types' has no attribute {!r}", name);
}

Status define_types(const Builder& module) {
  Thread& thread = module.thread();
  const Ref names = KR_TRY(make_list(thread, {"__getattr__"_name}));
  const auto add = [&](const char* name, Value type) -> Status {
    module.attribute(name, type);
    return list_append(thread, names, KR_TRY(intern(thread, name)));
  };
  for (const auto& [name, kind] : kKinds) {
    KR_TRY(add(name, *world().types[kind]));
  }

  // The others have no kind of their own, so each is known by an instance.
  const auto add_type_of = [&](const char* name, const Ref& sample) {
    return sample ? add(name, type_of(sample)) : Error{};
  };
  const auto member = [&](Value type, Value name) -> Ref {
    return get_item(thread, KR_TRY(get_attribute(thread, type, "__dict__"_name)), name);
  };
  const Value text = builtin_type(KR_KIND_STR);
  const Value dict = builtin_type(KR_KIND_DICT);
  const Value function = builtin_type(KR_KIND_FUNCTION);
  KR_TRY(add_type_of("ClassMethodDescriptorType", member(dict, "fromkeys"_name)));
  KR_TRY(add_type_of("EllipsisType", Ellipsis));
  KR_TRY(add_type_of("GenericAlias", make_generic_alias(thread, dict, text)));
  KR_TRY(add_type_of("GetSetDescriptorType", member(function, "__code__"_name)));
  KR_TRY(add_type_of("MappingProxyType", get_attribute(thread, dict, "__dict__"_name)));
  KR_TRY(add_type_of("MemberDescriptorType", member(function, "__globals__"_name)));
  KR_TRY(add_type_of("MethodDescriptorType", member(text, "join"_name)));
  KR_TRY(add_type_of("MethodWrapperType", get_attribute(thread, ""_name, "__len__"_name)));
  KR_TRY(add_type_of("NoneType", None));
  KR_TRY(add_type_of("NotImplementedType", NotImplemented));
  KR_TRY(add_type_of("SimpleNamespace", required_sys_attribute(thread, "implementation")));
  KR_TRY(add_type_of("UnionType", binary_operation(thread, KR_OR, dict, text)));
  KR_TRY(add_type_of("WrapperDescriptorType", member(text, "__len__"_name)));
  module.attribute("__all__", names);
  return Ok;
}

}  // namespace

KR_BUILTIN_MODULE(_types, module) {
  if (define_types(module).ok()) {
    module.function("__getattr__(name, /)", nullptr, named<find_lazily>);
  }
}

}  // namespace krait
