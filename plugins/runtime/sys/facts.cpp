// The attributes of `sys` that never change.
#include <cfloat>

#include "sys/sys.h"

namespace krait {
namespace {

struct Field {
  const char* name;
  Ref value;
};

// The one instance of a new subclass of tuple, whose items have names.
Ref make_record(Thread& thread, const char* name, std::initializer_list<Field> fields) {
  KR_TRY(Status(!is_raising(thread)));
  std::vector<Ref> names;
  std::vector<Value> values;
  for (const Field& field : fields) {
    names.push_back(KR_TRY(intern(thread, field.name)));
    values.push_back(field.value);
  }
  const Value type = KR_TRY(make_struct_sequence_type(thread, name, nullptr, names, names.size()));
  return make_struct_sequence(thread, type, values);
}

Value integer(int64_t number) {
  return Value::from_small_int(number);
}

Ref describe_implementation(Thread& thread, Value version, Value hexadecimal) {
  Ref result = KR_TRY(make_namespace(thread));
  KR_TRY(set_attribute(thread, result, "name"_name, "krait"_name));
  KR_TRY(set_attribute(thread, result, "cache_tag"_name, "krait-314"_name));
  KR_TRY(set_attribute(thread, result, "version"_name, KR_TRY(version)));
  KR_TRY(set_attribute(thread, result, "hexversion"_name, hexadecimal));
  return result;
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
  sys.attribute("version_info", version);
  sys.attribute("hexversion", hexadecimal);
  sys.attribute("implementation", describe_implementation(thread, version, hexadecimal));
  sys.attribute("platform", "linux");
  sys.attribute("byteorder", "little");
  sys.attribute("maxsize", INT64_MAX);
  sys.attribute("maxunicode", 0x10ffff);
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

}  // namespace krait
