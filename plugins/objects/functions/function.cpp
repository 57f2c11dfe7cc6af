// Functions written in Python.
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

enum FunctionAttribute : uint32_t {
  kDefaults = 1,
  kKeywordDefaults = 2,
  kAnnotations = 4,
  kClosure = 8,
  kAnnotate = 16
};

Value builtins_for(Thread& thread, Value globals) {
  if (thread.frame != nullptr && Value(thread.frame->globals) == globals &&
      (thread.frame->code->flags & KR_CODE_OPTIMIZED) != 0) {
    return frame_builtins(thread.frame);
  }
  Value builtins = find_name(globals, "__builtins__"_name);
  if (!builtins) {
    builtins = thread.frame != nullptr ? frame_builtins(thread.frame) : world().builtins;
  }
  return builtins.is<Module>() ? Value(builtins.as<Module>().attributes) : builtins;
}

Status check_closure(Thread& thread, const Code& code, Value closure) {
  if (!closure.is_none() && !closure.is_tuple()) {
    return raise(thread, TypeError, "arg 5 (closure) must be None or tuple");
  }
  if (closure.is_none() && code.free_count != 0) {
    return raise(thread, TypeError, "arg 5 (closure) must be tuple");
  }
  const Items cells = closure.is_tuple() ? tuple_items(closure) : Items();
  if (cells.size() != code.free_count) {
    return raise(thread, ValueError, "{} requires closure of length {}, not {}", code.parts.name,
                 code.free_count, cells.size());
  }
  for (const Value cell : cells) {
    if (!cell.is<Cell>()) {
      return raise(thread, TypeError, "arg 5 (closure) expected cell, found {!t}", cell);
    }
  }
  return Ok;
}

// Sets a member that is a `kKind` or else unset.
template <Ref Function::*kMember, KrKind kKind, detail::Literal kName>
Status set_optional(Thread& thread, Function& self, Value value) {
  if (!value.is_absent_or_none() && !value.has_kind(kKind)) {
    return raise(thread, TypeError, "{} must be set to a {} object", kName.text,
                 type_name(builtin_type(kKind)));
  }
  notify_watchers(self.watchers);
  self.*kMember = value.is_absent_or_none() ? Value() : value;
  return Ok;
}

template <Ref Function::*kMember, detail::Literal kName>
Status set_text(Thread& thread, Function& self, Value value) {
  if (!value.is_str()) {
    return raise(thread, TypeError, "{} must be set to a string object", kName.text);
  }
  self.*kMember = value;
  return Ok;
}

template <Ref Function::*kMember>
Value get_member(Function& self) {
  return or_none(self.*kMember);
}

template <Ref Function::*kMember>
void set_member(Function& self, Value value) {
  self.*kMember = value.or_else({});
}

template <Ref Function::*kMember, auto kSetter, detail::Literal kName>
void define_audited_member(const TypeBuilder& type) {
  type.property(
      kName.text, nullptr,
      [](Thread& thread, Function& self) {
        return audited_read(thread, self, kName.text, get_member<kMember>(self));
      },
      [](Thread& thread, Function& self, Value value) -> Status {
        KR_TRY(
            audit_write(thread, self, operator""_name<kName>(), value.is_none() ? Absent : value));
        return kSetter(thread, self, value);
      });
}

constexpr auto set_defaults = set_optional<&Function::defaults, KR_KIND_TUPLE, "__defaults__">;
constexpr auto set_keyword_defaults =
    set_optional<&Function::keyword_defaults, KR_KIND_DICT, "__kwdefaults__">;
constexpr auto set_name = set_text<&Function::name, "__name__">;

Ref construct(Thread& thread, Value /*cls*/, Code& code, Dict& globals, Value name, Value defaults,
              Value closure, Value keyword_defaults) {
  if (!defaults.is_absent_or_none() && !defaults.is_tuple()) {
    return raise(thread, TypeError, "arg 4 (defaults) must be None or tuple");
  }
  if (!keyword_defaults.is_absent_or_none() && !keyword_defaults.is_dict()) {
    return raise(thread, TypeError, "arg 6 (kwdefaults) must be None or dict");
  }
  KR_TRY(check_closure(thread, code, closure.or_else(None)));
  KR_TRY(audit(thread, {"function.__new__"_name, Value(code)}));
  RefTo<Function> function(KR_TRY(make_function(thread, code, globals)));
  if (!name.is_absent_or_none()) {
    KR_TRY(set_name(thread, *function, name));
  }
  KR_TRY(set_defaults(thread, *function, defaults));
  KR_TRY(set_keyword_defaults(thread, *function, keyword_defaults));
  function->closure = closure.is_tuple() ? closure : Value();
  return function;
}

Status set_code(Thread& thread, Function& self, Value code) {
  if (!code.is<Code>()) {
    return raise(thread, TypeError, "__code__ must be set to a code object");
  }
  const uint32_t free_count = self.code.as<Code>().free_count;
  if (code.as<Code>().free_count != free_count) {
    return raise(thread, ValueError, "{}() requires a code object with {} free vars, not {}",
                 self.name, free_count, code.as<Code>().free_count);
  }
  constexpr uint32_t kKinds = KR_CODE_GENERATOR | KR_CODE_COROUTINE | KR_CODE_ASYNC_GENERATOR;
  if (((self.code.as<Code>().flags ^ code.as<Code>().flags) & kKinds) != 0) {
    KR_TRY(warn(
        thread, builtin_exception(DeprecationWarning),
        "Assigning a code object of non-matching type is deprecated (e.g., from a generator to a plain function)"_name));
  }
  if (!self.former_code) {
    self.former_code = KR_TRY(make_list(thread, {}));
  }
  const Items former = list_items(self.former_code);
  if (std::find(former.begin(), former.end(), self.code) == former.end()) {
    KR_TRY(list_append(thread, self.former_code, self.code));
  }
  notify_watchers(self.watchers);
  self.code = code;
  return Ok;
}

Ref annotations(Thread& thread, Function& self) {
  if (!self.annotations) {
    self.annotations = KR_TRY(evaluate_annotations(thread, Ref(or_none(self.annotate))));
  }
  return self.annotations;
}

Status set_annotations(Thread& thread, Function& self, Value value) {
  KR_TRY(
      set_optional<&Function::annotations, KR_KIND_DICT, "__annotations__">(thread, self, value));
  self.annotate.reset();
  return Ok;
}

// The code of `f.__annotate__` belongs to the scope around `f`, so its name lacks that of `f`.
void name_after_owner(Value annotate, const Function& owner) {
  Thread& thread = *world().thread;
  Ref name = concatenate_strs(thread, {owner.qualified_name, ".__annotate__"_name});
  if (name && annotate.is<Function>()) {
    annotate.as<Function>().qualified_name = std::move(name);
  }
  take_exception(thread);
}

Status set_annotate(Thread& thread, Function& self, Value value) {
  if (value.is_absent()) {
    return raise(thread, TypeError, "__annotate__ cannot be deleted");
  }
  if (!value.is_none() && !is_callable(value)) {
    return raise(thread, TypeError, "__annotate__ must be callable or None");
  }
  self.annotate = value;
  if (!value.is_none()) {
    self.annotations.reset();
  }
  return Ok;
}

template <Ref Function::*kMember, auto kSetter = set_member<kMember>>
void define_member(const TypeBuilder& type, const char* name) {
  type.property(name, nullptr, named<get_member<kMember>>, named<kSetter>);
}

}  // namespace

Ref make_function(Thread& thread, Value code, Value globals) {
  RefTo<Function> function = KR_TRY(allocate<Function>(thread));
  const Code& source = code.as<Code>();
  function->code = code;
  function->globals = globals;
  function->builtins = builtins_for(thread, globals);
  function->name = source.parts.name;
  function->qualified_name = source.parts.qualified_name;
  function->module_name = find_name(globals, "__name__"_name);
  if ((source.flags & KR_CODE_HAS_DOCSTRING) != 0 && source.parts.constants.as<Tuple>().size != 0) {
    function->doc = source.constants[0];
  }
  return function;
}

void set_function_attribute(Value function, uint32_t which, Value value) {
  Function& self = function.as<Function>();
  notify_watchers(self.watchers);
  switch (which) {
    case kDefaults:  // a generic function's pass through variables, which a debugger can write
      self.defaults = value.is_tuple() ? value : Value();
      break;
    case kKeywordDefaults:
      self.keyword_defaults = value.is_dict() ? value : Value();
      break;
    case kAnnotations:
      self.annotations = value;
      break;
    case kClosure:
      self.closure = value;
      break;
    default:
      self.annotate = value;
      name_after_owner(value, self);
  }
}

void watch_function(Function& function, Watcher& watcher) {
  watcher.leave();
  watcher.join(function.watchers);
}

Ref evaluate_annotations(Thread& thread, Value function) {
  if (!is_callable(function)) {
    return make_dict(thread);
  }
  constexpr Value kValueFormat = Value::from_small_int(1);
  Ref result = KR_TRY(call(thread, function, {kValueFormat}));
  if (!result.is_dict()) {
    return raise(thread, TypeError, "__annotate__ returned non-dict of type '{!t}'", result);
  }
  return result;
}

KR_AT_BOOT(thread) {
  const TypeBuilder type =
      define_type<Function>(thread, "function", "Code, with the globals and the cells it runs in.",
                            KR_TYPE_WEAKLY_REFERABLE);
  define_dict_property(type);
  type.constructor(
      "__new__(cls, /, code, globals, name=None, argdefs=None, closure=None, kwdefaults=None)",
      named<construct>);
  type.special("__call__(self, /, *args, **kwargs)", named<call>);
  type.special("__get__(self, instance, owner=None, /)",
               [](Thread& thread, Value self, Value instance) {
                 return instance.is_none() ? Ref(self) : make_method(thread, self, instance);
               });
  type.special("__repr__(self, /)", [](Thread& thread, Function& self) {
    return format(thread, "<function {} at {}>", self.qualified_name, address_of(self));
  });

  define_read_only_member(type, "__globals__", offset_of(&Function::globals));
  define_read_only_member(type, "__builtins__", offset_of(&Function::builtins));
  define_read_only_member(type, "__closure__", offset_of(&Function::closure));
  define_audited_member<&Function::code, set_code, "__code__">(type);
  define_member<&Function::name, set_name>(type, "__name__");
  define_member<&Function::qualified_name, set_text<&Function::qualified_name, "__qualname__">>(
      type, "__qualname__");
  define_member<&Function::module_name>(type, "__module__");
  define_member<&Function::doc>(type, "__doc__");
  define_audited_member<&Function::defaults, set_defaults, "__defaults__">(type);
  define_audited_member<&Function::keyword_defaults, set_keyword_defaults, "__kwdefaults__">(type);
  define_member<&Function::annotate, set_annotate>(type, "__annotate__");
  type.property("__annotations__", nullptr, named<annotations>, named<set_annotations>);
  type.property(
      "__type_params__", nullptr,
      [](Function& self) {
        return self.type_parameters ? Value(self.type_parameters) : world().empty_tuple;
      },
      [](Thread& thread, Function& self, Value parameters) -> Status {
        if (!parameters.is_tuple()) {
          return raise(thread, TypeError, "__type_params__ must be set to a tuple");
        }
        self.type_parameters = parameters;
        return Ok;
      });
}

}  // namespace krait
