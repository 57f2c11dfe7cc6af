#include "c_api.h"

namespace krait::ctypes {
namespace {

bool is_object(const Passed& passed) {
  return is_native<Argument>(passed.owner) ? passed.owner.as<Argument>().code == 'O'
                                           : code_of(type_of(passed.owner)) == 'O';
}

}  // namespace

Ref load_c_api(Thread& thread) {
  return call_method(thread, "c_api"_name, {KR_TRY(import_module(thread, "_krait"))});
}

bool is_c_api_symbol(std::string_view name) {
  return name.starts_with("Py") || name.starts_with("_Py");
}

CApiCall::~CApiCall() {
  Ref pending = take_exception(thread_);
  for (const int64_t twin : twins_) {
    call_method(thread_, "from_c"_name, {api_, Value::from_small_int(twin)});
  }
  restore_exception(thread_, std::move(pending));
}

Result<Value> CApiCall::api() {
  if (!api_) {
    api_ = KR_TRY(load_c_api(thread_));
  }
  if (api_.is_none()) {
    return raise(thread_, RuntimeError, "passing an object needs the plugin cpython_abi");
  }
  return Value(api_);
}

Result<void*> CApiCall::translate(const Passed& passed) {
  if (!is_object(passed) || !*static_cast<Value*>(passed.memory)) {
    return passed.memory;
  }
  const Ref address = KR_TRY(
      call_method(thread_, "to_c"_name, {KR_TRY(api()), *static_cast<Value*>(passed.memory)}));
  return &twins_.emplace_back(address.small_int());
}

Status CApiCall::finish(bool returns_object, char* result) {
  if (!returns_object && KR_TRY(load_c_api(thread_)).is_none()) {
    return Ok;
  }
  KR_TRY(call_method(thread_, "check"_name, {KR_TRY(api())}));
  if (returns_object) {
    const Value address = Value::from_small_int(*reinterpret_cast<int64_t*>(result));
    *reinterpret_cast<Value*>(result) =
        KR_TRY(call_method(thread_, "from_c"_name, {api_, address})).leak();
  }
  return Ok;
}

}  // namespace krait::ctypes
