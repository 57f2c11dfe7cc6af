// The types of None, NotImplemented and Ellipsis.
#include "model.h"

namespace krait {
namespace {

struct NotImplementedType : Object {};
struct EllipsisType : Object {};

template <class T, uint64_t kBits, detail::Literal kName>
TypeBuilder define_singleton(Thread& thread, const char* type_name, const char* doc) {
  const TypeBuilder type = define_type<T>(thread, type_name, doc);
  type.constructor("__new__(cls, /)", [] { return Value::from_bits(kBits); });
  type.special("__repr__(self, /)", [] { return std::string_view(kName.text); });
  if (kBits != KR_NONE_BITS) {
    type.special("__reduce__(self, /)", [] { return std::string_view(kName.text); });
  }
  builtins_module(thread).attribute(kName.text, Value::from_bits(kBits));
  world().immediate_types[kBits >> 3] = &builtin<T>();
  return type;
}

}  // namespace

KR_AT_BOOT(thread) {
  define_singleton<NoneType, KR_NONE_BITS, "None">(thread, "NoneType", "The type of None.")
      .special("__bool__(self, /)", [] { return false; });
  define_singleton<NotImplementedType, KR_NOT_IMPLEMENTED_BITS, "NotImplemented">(
      thread, "NotImplementedType", "The type of NotImplemented.")
      .special("__bool__(self, /)", [](Thread& thread) -> Status {
        return raise(thread, TypeError, "NotImplemented should not be used in a boolean context");
      });
  define_singleton<EllipsisType, KR_ELLIPSIS_BITS, "Ellipsis">(thread, "ellipsis",
                                                               "The type of Ellipsis.");
  const Builder builtins = builtins_module(thread);
  builtins.attribute("False", False);
  builtins.attribute("True", True);
  builtins.attribute("__debug__", True);
}

}  // namespace krait
