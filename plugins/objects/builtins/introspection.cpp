// The built-in functions that ask about an object or reach its attributes.
#include "containers/list.h"

namespace krait {
namespace {

Ref get_named(Thread& thread, Value object, Value name, Value fallback) {
  return KR_TRY(get_named_attribute(thread, object, name, !fallback.is_absent())).or_else(fallback);
}

Result<bool> has_named(Thread& thread, Value object, Value name) {
  return !KR_TRY(get_named_attribute(thread, object, name, true)).is_absent();
}

Result<uint64_t> identity_of(Thread& thread, Value object) {
  if (is_audited()) [[unlikely]] {
    KR_TRY(audit(thread, {"builtins.id"_name, KR_TRY(make_unsigned(thread, object.bits))}));
  }
  return object.bits;
}

Ref unsorted_names(Thread& thread, Value object) {
  if (object.is_absent()) {
    if (thread.frame == nullptr) {
      return raise(thread, SystemError, "frame does not exist");
    }
    return call_method(thread, "keys"_name, {KR_TRY(locals_of(thread, *thread.frame))});
  }
  const Ref method = KR_TRY(find_special_method(thread, object, "__dir__"_name));
  if (method.is_absent()) {
    return raise(thread, TypeError, "object does not provide __dir__");
  }
  return call(thread, method, {});
}

Ref list_names(Thread& thread, Value object) {
  RefTo<List> names = KR_TRY(list_from(thread, KR_TRY(unsorted_names(thread, object))));
  KR_TRY(sort_list(thread, *names, None, false));
  return names;
}

}  // namespace

KR_AT_BOOT(thread) {
  const Builder module = builtins_module(thread);
  module.function("getattr(object, name, default=<unrepresentable>, /)",
                  "Return the named attribute, or default if that is given and there is none.",
                  named<get_named>);
  module.function("hasattr(obj, name, /)", "Return whether obj has the named attribute.",
                  named<has_named>);
  module.function("setattr(obj, name, value, /)", "Set the named attribute.",
                  named<set_named_attribute>);
  module.function("delattr(obj, name, /)", "Delete the named attribute.",
                  [](Thread& thread, Value object, Value name) {
                    return set_named_attribute(thread, object, name, Absent);
                  });
  module.function("dir(object=<unrepresentable>, /)",
                  "Return the sorted names of an object's attributes, or of the local variables.",
                  named<list_names>);

  module.function("isinstance(obj, class_or_tuple, /)",
                  "Return whether obj is an instance of the class, or of any class in the tuple.",
                  named<is_instance>);
  module.function("issubclass(cls, class_or_tuple, /)",
                  "Return whether cls derives from the class, or from any class in the tuple.",
                  named<is_subclass>);
  module.function("callable(obj, /)", "Return whether obj can be called.", named<is_callable>);
  module.function("id(obj, /)", "Return an int that no other object has while obj lives.",
                  named<identity_of>);
  module.function("hash(obj, /)", "Return the hash of obj. Equal objects have equal hashes.",
                  named<hash_of>);
  module.function("len(obj, /)", "Return the number of items in a container.", named<length_of>);
  module.function("repr(obj, /)", "Return a str that shows obj as a programmer would write it.",
                  named<repr_of>);
}

}  // namespace krait
