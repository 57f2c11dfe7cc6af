// `repr`, `str` and `format`, for any object.
#include "model.h"

namespace krait {
namespace {

Ref call_for_text(Thread& thread, Special which, Value value, const char* name) {
  if (!has_special(value, which)) {
    return format(thread, "<{!t} object at {}>", value, address_of(value));
  }
  Ref text = KR_TRY(call_special(thread, which, value));
  if (!text.is_str()) {
    return raise(thread, TypeError, "{} returned non-string (type {!t})", name, text);
  }
  return text;
}

}  // namespace

Ref repr_of(Thread& thread, Value value) {
  KR_TRY(check_stack(thread, " while getting the repr of an object"));
  return call_for_text(thread, Special::Repr, value, "__repr__");
}

Ref str_of(Thread& thread, Value value) {
  if (value.is_exact<Str>()) {
    return value;
  }
  KR_TRY(check_stack(thread, " while getting the str of an object"));
  return call_for_text(thread, Special::Str, value, "__str__");
}

Ref format_value(Thread& thread, Value value, Value specification) {
  const bool is_plain = !specification || specification.as<Str>().length == 0;
  if (is_plain && (value.is_exact<Str>() || value.is_exact_int())) {
    return str_of(thread, value);
  }
  const Ref method = KR_TRY(find_special_method(thread, value, "__format__"_name));
  if (method.is_absent()) {
    return raise(thread, TypeError, "Type {!t} doesn't define __format__", value);
  }
  Ref text = KR_TRY(call(thread, method, {specification ? specification : ""_name}));
  if (!text.is_str()) {
    return raise(thread, TypeError, "__format__ must return a str, not {!t}", text);
  }
  return text;
}

Result<bool> enter_repr(Thread& thread, Value container) {
  std::vector<Value>& open = state_of(thread).in_repr;
  if (std::find(open.begin(), open.end(), container) != open.end()) {
    return true;
  }
  open.push_back(container);
  return false;
}

void leave_repr(Thread& thread, Value container) {
  std::vector<Value>& open = state_of(thread).in_repr;
  if (const auto place = std::find(open.rbegin(), open.rend(), container); place != open.rend()) {
    open.erase(std::next(place).base());
  }
}

}  // namespace krait
