// Attribute access, beyond what the SDK offers.
#pragma once

#include <layouts/internals.h>

namespace krait {

// Whether a module's code is still running for its import.
Result<bool> is_being_imported(Thread& thread, Value module);

// The interned form of a name that came from Python code. Raises TypeError if it is no str.
Ref attribute_name(Thread& thread, Value name);

// These take such a name, and pass it to a class's hooks as it is: it may be of a subclass of str.
// The first gives Absent in place of an AttributeError, if that `is_optional`.
Ref get_named_attribute(Thread& thread, Value object, Value name, bool is_optional);
Status set_named_attribute(Thread& thread, Value object, Value name, Value value);

// Gives `value`, once audit hooks have heard that it is read from one of the attributes that lead
// to code or frames.
inline Ref audited_read(Thread& thread, Value object, const char* name, Ref value) {
  if (is_audited()) [[unlikely]] {
    KR_TRY(audit(thread, {"object.__getattr__"_name, object, KR_TRY(intern(thread, name))}));
  }
  return value;
}

// Tells them that such an attribute, or one that changes what an object is, is about to be written.
inline Status audit_write(Thread& thread, Value object, Value name, Value value) {
  return value.is_absent() ? audit(thread, {"object.__delattr__"_name, object, name})
                           : audit(thread, {"object.__setattr__"_name, object, name, value});
}

// What `attribute`, found in `owner`, gives for `instance`: its `__get__`, if it has one.
// `instance` is null for an access through the class.
Ref bind_attribute(Thread& thread, Value attribute, Value instance, Value owner);

// Adds the `__dict__` property to a type that has a `dict_offset`.
void define_dict_property(const TypeBuilder& type);

}  // namespace krait
