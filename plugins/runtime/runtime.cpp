#include "runtime.h"

#include <charconv>

namespace krait {

std::string address_text(Value object) {
  char digits[2 * sizeof object.bits];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), object.bits, 16).ptr);
}

Ref make_exception_class(Thread& thread, std::string_view name, KrBuiltinException base) {
  KR_TRY(Status(!is_raising(thread)));
  const size_t dot = name.rfind('.');
  const Ref attributes = KR_TRY(make_dict(thread));
  KR_TRY(
      dict_set(thread, attributes, "__module__"_name, KR_TRY(intern(thread, name.substr(0, dot)))));
  const Ref bases = KR_TRY(make_tuple(thread, {builtin_exception(base)}));
  const Ref own_name = KR_TRY(intern(thread, name.substr(dot + 1)));
  return call(thread, builtin_type(KR_KIND_TYPE), {own_name, bases, attributes});
}

}  // namespace krait
