// Function pointers, and calling them.
#include <krait/exception_class.h>

#include "c_api.h"

namespace krait::ctypes {
namespace {

constexpr size_t kMostArguments = 1024;

enum ParameterFlag : int64_t { kInput = 1, kOutput = 2, kDefaultsToZero = 4 };

Value argument_error;

Status check_argument_types(Thread& thread, Ref& types) {
  types = to_tuple(thread, types);
  if (!types) {
    return catch_exception(thread, TypeError)
               ? raise(thread, TypeError, "_argtypes_ must be a sequence of types")
               : Error{};
  }
  for (size_t i = 0; i < tuple_items(types).size(); ++i) {
    if (KR_TRY(find_attribute(thread, tuple_items(types)[i], "from_param"_name)).is_absent()) {
      return raise(thread, TypeError, "item {} in _argtypes_ has no from_param method", i + 1);
    }
  }
  return Ok;
}

Status check_result_type(Thread& thread, Value type) {
  if (!type.is_absent_or_none() && !is_callable(type)) {
    return raise(thread, TypeError, "restype must be a type, a callable, or None");
  }
  return Ok;
}

Ref argument_types_of(Data& self) {
  return self.prototype.argument_types ? self.prototype.argument_types
                                       : self.info().prototype.argument_types;
}

Ref result_type_of(Data& self) {
  return self.prototype.result_type ? self.prototype.result_type
                                    : self.info().prototype.result_type;
}

// ---- From Python to C ----

Error raise_argument_error(Thread& thread, size_t position) {
  const Ref cause = take_exception(thread);
  return raise(thread, argument_error, "argument {}: {!t}: {}", position, cause, cause);
}

Ref read_result(Thread& thread, Value type, const char* memory) {
  if (find_info(type) == nullptr) {
    const Ref number = type.is_none() ? Ref(None) : KR_TRY(load_simple(thread, 'i', false, memory));
    return !type || type.is_none() ? number : call(thread, type, {number});
  }
  Ref result = KR_TRY(copy_out(thread, type, memory));
  if (code_of(type) == 'O' && is_fundamental(type)) {
    kr_release(result);  // the function gave a new reference
  }
  const Ref check = KR_TRY(find_attribute(thread, type, "_check_retval_"_name));
  return check.is_absent() ? result : call(thread, check, {result});
}

void run(Thread& thread, ffi_cif* interface, char* function, void* result, void** values,
         int64_t flags) {
  if ((flags & kKeepsGil) == 0) {
    release_gil(thread);
  }
  if ((flags & kUsesErrno) != 0) {
    std::swap(errno, saved_errno);
  }
  ffi_call(interface, FFI_FN(function), result, values);
  if ((flags & kUsesErrno) != 0) {
    std::swap(errno, saved_errno);
  }
  if ((flags & kKeepsGil) == 0) {
    acquire_gil(thread);
  }
}

// `given` is a tuple.
Ref call_foreign(Thread& thread, char* function, const Prototype& prototype, int64_t flags,
                 Value given, bool is_of_c_api = false) {
  const Items arguments = tuple_items(given);
  const Items types = prototype.argument_types ? tuple_items(prototype.argument_types) : Items();
  if (arguments.size() < types.size()) {
    return raise(thread, TypeError, "this function takes at least {} argument{} ({} given)",
                 types.size(), types.size() == 1 ? "" : "s", arguments.size());
  }
  if (arguments.size() > kMostArguments) {
    return raise(thread, argument_error, "too many arguments ({}), maximum is {}", arguments.size(),
                 kMostArguments);
  }
  RefVector owners;
  std::optional<CApiCall> c_api;
  if (is_of_c_api) {
    c_api.emplace(thread);
  }
  std::vector<ffi_type*> kinds;
  std::vector<char*> places;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Ref converted = i < types.size()
                              ? call_method(thread, "from_param"_name, {types[i], arguments[i]})
                              : Ref(arguments[i]);
    Result<Passed> passed = converted ? prepare_argument(thread, converted, i + 1) : Error{};
    if (!passed.ok()) {
      return raise_argument_error(thread, i + 1);
    }
    kinds.push_back(passed.value().type);
    places.push_back(static_cast<char*>(c_api ? KR_TRY(c_api->translate(passed.value()))
                                              : passed.value().memory));
    owners.insert(owners.end(), {converted, passed.value().owner});
  }
  ffi_type* returned = KR_TRY(returning_type(thread, prototype.result_type));
  Signature signature;
  KR_TRY(signature.prepare(thread, returned, kinds, types.size()));
  if (function == nullptr) {
    return raise(thread, ValueError, "NULL pointer access");
  }
  if (is_audited()) {
    KR_TRY(audit(thread,
                 {"ctypes.call_function"_name, KR_TRY(make_address(thread, function)), given}));
  }
  // libffi reads whole words, and an aggregate may end inside one.
  std::array<uint64_t, Signature::kMostWords> words{};
  uint64_t* next_word = words.data();
  std::vector<void*> values;
  for (const auto& [argument, offset, size] : signature.pieces()) {
    values.push_back(size == 0 ? places[argument]
                               : std::memcpy(next_word++, places[argument] + offset, size));
  }
  std::vector<char> result(returned->size + kLargestSimple);
  run(thread, signature.interface(), function, result.data(), values.data(), flags);
  if (c_api) {
    const Value type = prototype.result_type;
    KR_TRY(c_api->finish(find_info(type) != nullptr && code_of(type) == 'O', result.data()));
  }
  return is_raising(thread) ? Ref() : read_result(thread, prototype.result_type, result.data());
}

// Calls a function that takes what it is given, and returns an int.
Ref call_address(Thread& thread, Value address, Value arguments) {
  if (!arguments.is_tuple()) {
    return raise(thread, TypeError, "argument 2 must be tuple, not {!t}", arguments);
  }
  return call_foreign(thread, reinterpret_cast<char*>(KR_TRY(to_bits(thread, address))), {}, kCdecl,
                      arguments);
}

// Orders the arguments as `paramflags` says, and makes those that are only for output. `outputs`
// gets what the call is to return.
Ref bind_parameters(Thread& thread, Data& self, Arguments given, RefVector& outputs) {
  const Ref types = argument_types_of(self);
  const Ref keywords = KR_TRY(make_dict(thread));
  for (size_t i = 0; given.keywords && i < tuple_items(given.keywords).size(); ++i) {
    KR_TRY(dict_set(thread, keywords, tuple_items(given.keywords)[i], given.end()[i]));
  }
  RefVector bound;
  size_t used = 0;
  for (const Value parameter : tuple_items(self.parameters)) {
    const Items parts = tuple_items(parameter);
    const int64_t flags = KR_TRY(to_int64(thread, parts[0]));
    const Value name = parts.size() > 1 ? parts[1] : None;
    Ref value = parts.size() > 2
                    ? parts[2]
                    : ((flags & kDefaultsToZero) != 0 ? Value::from_small_int(0) : Absent);
    if ((flags & (kInput | kOutput)) == kOutput && value.is_absent()) {
      const Value cls = types && bound.size() < tuple_items(types).size()
                            ? tuple_items(types)[bound.size()]
                            : None;
      const TypeInfo& info =
          *KR_TRY(require_info(thread, cls, "an 'out' parameter must be a pointer type"));
      value = KR_TRY(call(
          thread, info.kind == Kind::kPointer && info.element ? Value(info.element) : cls, {}));
    } else if ((flags & (kInput | kOutput)) != kOutput && (flags & kDefaultsToZero) == 0) {
      const Ref passed =
          used < given.size() ? Ref(given[used++]) : KR_TRY(dict_pop(thread, keywords, name));
      value = passed.or_else(value);
    }
    if (value.is_absent()) {
      return name.is_none() ? raise(thread, TypeError, "not enough arguments")
                            : raise(thread, TypeError, "required argument '{}' missing", name);
    }
    if ((flags & kOutput) != 0) {
      outputs.push_back(
          KR_TRY(make_tuple(thread, {value, Value::from_bool((flags & kInput) == 0)})));
    }
    bound.push_back(value);
  }
  if (used < given.size() || dict_size(keywords) != 0) {
    return raise(thread, TypeError, "call takes exactly {} arguments ({} given)", used,
                 given.size() + dict_size(keywords));
  }
  return make_tuple(thread, Items(bound));
}

Ref call_function(Thread& thread, Data& self, Arguments given) {
  RefVector outputs;  // each is (value, whether it was made here)
  const Ref arguments = KR_TRY(self.parameters ? bind_parameters(thread, self, given, outputs)
                                               : make_tuple(thread, given));
  Ref result =
      KR_TRY(call_foreign(thread, self.pointer(), {argument_types_of(self), result_type_of(self)},
                          self.info().flags, arguments, self.is_of_c_api));
  if (const Ref check = self.error_check) {
    if (Ref checked = call(thread, check, {result, self, arguments}); checked != arguments) {
      return checked;
    }
  }
  for (Ref& output : outputs) {
    const Items parts = tuple_items(output);
    output = parts[1] == True
                 ? KR_TRY(call_method(thread, "__ctypes_from_outparam__"_name, {parts[0]}))
                 : Ref(parts[0]);
  }
  if (outputs.size() <= 1) {
    return outputs.empty() ? result : outputs[0];
  }
  return make_tuple(thread, Items(outputs));
}

// ---- Function pointers ----

Status check_parameter(Thread& thread, Value parameter, Value type, size_t position) {
  const Items parts = parameter.is_tuple() ? tuple_items(parameter) : Items();
  if (parts.empty() || parts.size() > 3 || !parts[0].is_int() ||
      (parts.size() > 1 && !parts[1].is_str() && !parts[1].is_none())) {
    return raise(thread, TypeError,
                 "paramflags must be a sequence of (int [,string [,value]]) tuples");
  }
  const int64_t flags = KR_TRY(to_int64(thread, parts[0]));
  const int64_t known = flags & (kInput | kOutput | kDefaultsToZero);
  if ((known & kDefaultsToZero) != 0 && known != (kInput | kDefaultsToZero)) {
    return raise(thread, TypeError, "paramflag value {} not supported", flags);
  }
  const TypeInfo* info = find_info(type);
  const bool is_address =
      info != nullptr && (info->kind == Kind::kPointer || info->kind == Kind::kArray ||
                          (info->code != 0 && std::strchr("zZP", info->code) != nullptr));
  if (known == kOutput && !is_address) {
    return raise(thread, TypeError, "'out' parameter {} must be a pointer type, not {}", position,
                 type_name(type.is_type() ? type : type_of(type)));
  }
  return Ok;
}

Status set_parameters(Thread& thread, Data& self, Value parameters) {
  const Ref types = argument_types_of(self);
  if (parameters.is_absent_or_none() || !types) {
    return Ok;
  }
  if (!parameters.is_tuple()) {
    return raise(thread, TypeError, "paramflags must be a tuple or None");
  }
  if (tuple_items(parameters).size() != tuple_items(types).size()) {
    return raise(thread, ValueError, "paramflags must have the same length as argtypes");
  }
  for (size_t i = 0; i < tuple_items(types).size(); ++i) {
    KR_TRY(check_parameter(thread, tuple_items(parameters)[i], tuple_items(types)[i], i + 1));
  }
  self.parameters = parameters;
  return Ok;
}

// `source` is an address, (name, library) or a callable.
Ref construct(Thread& thread, Value cls, Value source, Value parameters) {
  RefTo<Data> self = KR_TRY(make_data(thread, cls));
  if (source.is_int()) {
    self->pointer() = reinterpret_cast<char*>(KR_TRY(to_bits(thread, source)));
  } else if (source.is_tuple() && tuple_items(source).size() == 2) {
    const Value library = tuple_items(source)[1];
    self->pointer() = static_cast<char*>(
        KR_TRY(find_in_library(thread, library, tuple_items(source)[0], AttributeError)));
    KR_TRY(keep(thread, *self, self->memory, library));
    KR_TRY(set_parameters(thread, *self, parameters));
    self->is_of_c_api = (self->info().flags & kKeepsGil) != 0;
  } else if (is_callable(source.or_else(None))) {
    KR_TRY(make_callback(thread, *self, source));
  } else if (!source.is_absent()) {
    return raise(thread, TypeError, "argument must be callable or integer function address");
  }
  return self;
}

Value or_none(Value value) {
  return value ? value : None;
}

void define_attributes(const TypeBuilder& type) {
  type.property(
      "restype", "The type of the result.",
      [](Data& self) -> Ref { return or_none(result_type_of(self)); },
      [](Thread& thread, Data& self, Value result_type) -> Status {
        KR_TRY(check_result_type(thread, result_type));
        self.prototype.result_type = result_type.or_else({});
        return Ok;
      });
  type.property(
      "argtypes", "The types of the arguments.",
      [](Data& self) -> Ref { return or_none(argument_types_of(self)); },
      [](Thread& thread, Data& self, Value given) -> Status {
        Ref types = given.is_absent_or_none() ? Value() : given;
        KR_TRY(types ? check_argument_types(thread, types) : Ok);
        self.prototype.argument_types = types;
        return Ok;
      });
  type.property(
      "errcheck", "Called with the result, the function and the arguments.",
      [](Data& self) { return or_none(self.error_check); },
      [](Thread& thread, Data& self, Value check) -> Status {
        if (!check.is_absent() && !is_callable(check)) {
          return raise(thread, TypeError, "the errcheck attribute must be callable");
        }
        self.error_check = check.or_else({});
        return Ok;
      });
}

}  // namespace

Status describe_function(Thread& thread, Value cls, TypeInfo& info) {
  const Ref flags = KR_TRY(find_attribute(thread, cls, "_flags_"_name));
  if (!flags.is_int()) {
    return raise(thread, TypeError, "class must define _flags_ which must be an integer");
  }
  info.flags = KR_TRY(to_int64(thread, flags));
  info.format = "X{}";
  Ref types = KR_TRY(find_attribute(thread, cls, "_argtypes_"_name));
  KR_TRY(types.is_absent() ? Ok : check_argument_types(thread, types));
  const Ref result_type = KR_TRY(find_attribute(thread, cls, "_restype_"_name));
  KR_TRY(check_result_type(thread, result_type));
  info.prototype = {types.or_else({}), result_type.or_else({})};
  return Ok;
}

void define_functions(const ModuleBuilder& module) {
  Thread& thread = module.thread();
  define_callbacks(thread);
  const TypeBuilder type(thread, root_class(Kind::kFunction));
  type.constructor("__new__(cls, source=<unrepresentable>, paramflags=None, /)", named<construct>);
  type.special("__call__(self, /, *args, **kwargs)", named<call_function>);
  type.special("__repr__(self, /)", named<represent_plainly>);
  type.special("__bool__(self, /)", [](Data& self) { return self.pointer() != nullptr; });
  define_attributes(type);

  define_exception_class(module, argument_error, "ctypes.ArgumentError",
                         "An argument cannot be converted for a foreign call.",
                         {builtin_exception(Exception)});
  module.attribute("FUNCFLAG_CDECL", int64_t{kCdecl});
  module.attribute("FUNCFLAG_PYTHONAPI", int64_t{kKeepsGil});
  module.attribute("FUNCFLAG_USE_ERRNO", int64_t{kUsesErrno});
  module.attribute("FUNCFLAG_USE_LASTERROR", int64_t{kUsesLastError});
  module.attribute("CTYPES_MAX_ARGCOUNT", kMostArguments);
  for (const char* signature :
       {"call_function(func, arguments, /)", "call_cdeclfunction(func, arguments, /)"}) {
    module.function(signature, "Call the function at an address.", named<call_address>);
  }
  module.function("get_errno()", "The errno that the last call with use_errno left.",
                  [](Thread& thread) -> Result<int> {
                    KR_TRY(audit(thread, {"ctypes.get_errno"_name}));
                    return saved_errno;
                  });
  module.function("set_errno(value, /)",
                  "Set the errno for the next such call, and return the old one.",
                  [](Thread& thread, int number) -> Result<int> {
                    KR_TRY(audit(thread, {"ctypes.set_errno"_name, Value::from_small_int(number)}));
                    return std::exchange(saved_errno, number);
                  });
}

}  // namespace krait::ctypes
