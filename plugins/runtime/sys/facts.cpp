// The attributes of `sys` that never change.
#include <unistd.h>

#include <cfloat>

#include "sys/sys.h"

namespace krait {
namespace {

struct Field {
  std::string_view name;
  Ref value;
};

// The one instance of a new subclass of tuple, whose items have names.
Ref make_record(Thread& thread, const char* name, const std::vector<Field>& fields,
                size_t unlisted = 0) {
  KR_TRY(Status(!is_raising(thread)));
  RefVector names;
  std::vector<Value> values;
  for (const Field& field : fields) {
    names.push_back(KR_TRY(intern(thread, field.name)));
    values.push_back(field.value);
  }
  const Value type =
      KR_TRY(make_struct_sequence_type(thread, name, nullptr, names, names.size() - unlisted));
  return make_struct_sequence(thread, type, values);
}

// Leaves a record the only instance of its type.
Ref sealed(Thread& thread, Ref record) {
  TypeBuilder(thread, type_of(KR_TRY(Value(record))))
      .constructor("__new__(cls, /, *args, **kwargs)", [](Thread& thread, Value cls) -> Ref {
        return raise(thread, TypeError, "cannot create '{}' instances", type_name(cls));
      });
  return record;
}

Value integer(int64_t number) {
  return Value::from_small_int(number);
}

Ref describe_implementation(Thread& thread, Value version, Value hexadecimal) {
  Ref result = KR_TRY(make_namespace(thread));
  const Value name = runtime.options.is_drop_in ? "cpython"_name : "krait"_name;
  KR_TRY(set_attribute(thread, result, "name"_name, name));
  // Under either name: a `.pyc` of Krait's is not for CPython, and both may use one folder.
  KR_TRY(set_attribute(thread, result, "cache_tag"_name, "krait-314"_name));
  KR_TRY(set_attribute(thread, result, "version"_name, KR_TRY(version)));
  KR_TRY(set_attribute(thread, result, "hexversion"_name, hexadecimal));
  KR_TRY(set_attribute(thread, result, "supports_isolated_interpreters"_name, False));
  return result;
}

Ref describe_flags(Thread& thread, const Options& options) {
  constexpr size_t kUnlisted = 3;
  std::vector<Field> fields;
  for (const auto& [name, level, is_bool] : flags_of(options)) {
    fields.push_back({name, is_bool ? Ref(Value::from_bool(level != 0)) : make_int(thread, level)});
  }
  return make_record(thread, "sys.flags", fields, kUnlisted);
}

// Krait compiles no machine code.
Ref describe_jit(Thread& thread) {
  Ref module = KR_TRY(make_module(thread, "sys._jit"_name));
  for (const char* signature : {"is_available()", "is_enabled()", "is_active()"}) {
    Builder(thread, module).function(signature, "Return False.", [] { return false; });
  }
  return module;
}

void define_number_facts(const Builder& sys) {
  Thread& thread = sys.thread();
  sys.attribute("int_info", make_record(thread, "sys.int_info",
                                        {{"bits_per_digit", integer(64)},
                                         {"sizeof_digit", integer(8)},
                                         {"default_max_str_digits", integer(4300)},
                                         {"str_digits_check_threshold", integer(640)}}));
  sys.attribute("hash_info", make_record(thread, "sys.hash_info",
                                         {{"width", integer(64)},
                                          {"modulus", integer((int64_t{1} << 61) - 1)},
                                          {"inf", integer(314159)},
                                          {"nan", integer(0)},
                                          {"imag", integer(1000003)},
                                          {"algorithm", "siphash13"_name},
                                          {"hash_bits", integer(64)},
                                          {"seed_bits", integer(128)},
                                          {"cutoff", integer(0)}}));
  sys.attribute("float_repr_style", "short");
  sys.attribute("float_info", make_record(thread, "sys.float_info",
                                          {{"max", make_float(thread, DBL_MAX)},
                                           {"max_exp", integer(DBL_MAX_EXP)},
                                           {"max_10_exp", integer(DBL_MAX_10_EXP)},
                                           {"min", make_float(thread, DBL_MIN)},
                                           {"min_exp", integer(DBL_MIN_EXP)},
                                           {"min_10_exp", integer(DBL_MIN_10_EXP)},
                                           {"dig", integer(DBL_DIG)},
                                           {"mant_dig", integer(DBL_MANT_DIG)},
                                           {"epsilon", make_float(thread, DBL_EPSILON)},
                                           {"radix", integer(FLT_RADIX)},
                                           {"rounds", integer(FLT_ROUNDS)}}));
}

}  // namespace

void define_facts(const Builder& sys) {
  Thread& thread = sys.thread();
  const Value hexadecimal = integer(0x030e00f0);
  const Ref version = make_record(thread, "sys.version_info",
                                  {{"major", integer(3)},
                                   {"minor", integer(14)},
                                   {"micro", integer(0)},
                                   {"releaselevel", "final"_name},
                                   {"serial", integer(0)}});
  // `platform` parses this, and wants CPython's pattern. A fixed date keeps builds reproducible.
  sys.attribute("version",
                "3.14.0 (krait " KRAIT_VERSION ", Jan  1 2026, 00:00:00) [GCC " __VERSION__ "]");
  sys.attribute("version_info", sealed(thread, version));
  sys.attribute("hexversion", hexadecimal);
  sys.attribute("implementation", describe_implementation(thread, version, hexadecimal));
  sys.attribute("api_version", 1013);  // of the C API that goes with this version of Python
  sys.attribute("platform", "linux");
  sys.attribute("byteorder", "little");
  sys.attribute("maxsize", INT64_MAX);
  sys.attribute("maxunicode", 0x10ffff);
  sys.attribute("abiflags", "");
  sys.attribute("platlibdir", "lib");
  sys.attribute("_framework", "");
  sys.attribute("_git", make_tuple(thread, {"Krait"_name, ""_name, ""_name}));
  sys.attribute("copyright", "The standard library is copyright the Python Software Foundation.");
  sys.attribute("flags", sealed(thread, describe_flags(thread, runtime.options)));
  sys.attribute("_jit", describe_jit(thread));
  char threads_library[32] = "";
  confstr(_CS_GNU_LIBPTHREAD_VERSION, threads_library, sizeof threads_library);
  const Ref threads_version = make_str(thread, threads_library);
  sys.attribute("thread_info",
                make_record(thread, "sys.thread_info",
                            {{"name", "pthread"_name},
                             {"lock", "semaphore"_name},
                             {"version", threads_version ? Value(threads_version) : None}}));
  define_number_facts(sys);
}

}  // namespace krait
