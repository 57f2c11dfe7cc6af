// Getting and setting attributes: the descriptor protocol, and the hooks that replace it.
#include "exceptions/exception.h"
#include "model.h"
#include "types/instance_attributes.h"

namespace krait {
namespace {

bool is_data_descriptor(Value attribute) {
  return has_special(attribute, Special::Set) || has_special(attribute, Special::Delete);
}

// A missing attribute is Absent, or an AttributeError from user code. Hooks are given `spelled`.
Ref look_up(Thread& thread, Value object, Value name, Value spelled) {
  const Type& type = class_of(object);
  const bool has_fallback = type.special(Special::GetAttr) != nullptr;
  Ref result = type.has(kPlainGetAttribute)
                   ? plain_get_attribute(thread, object, name)
                   : call_special(thread, Special::GetAttribute, object, spelled);
  if (has_fallback && has_special(object, Special::GetAttr) &&
      (result.is_absent() || (!result && catch_exception(thread, AttributeError)))) {
    return call_special(thread, Special::GetAttr, object, spelled);
  }
  return result;
}

Ref get(Thread& thread, Value object, Value name, Value spelled) {
  Ref result = look_up(thread, object, name, spelled);
  return result.is_absent() ? raise_missing_attribute(thread, object, name) : std::move(result);
}

Ref find(Thread& thread, Value object, Value name, Value spelled) {
  Ref result = look_up(thread, object, name, spelled);
  return !result && catch_exception(thread, AttributeError) ? Ref(Absent) : std::move(result);
}

Status set(Thread& thread, Value object, Value name, Value spelled, Value value) {
  if (class_of(object).has(kPlainSetAttribute)) {
    return plain_set_attribute(thread, object, name, value);
  }
  KR_TRY(value.is_absent() ? call_special(thread, Special::DelAttr, object, spelled)
                           : call_special(thread, Special::SetAttr, object, spelled, value));
  return Ok;
}

Error raise_cannot_store(Thread& thread, Value object, Value name, Value in_type) {
  if (in_type) {
    return raise(thread, AttributeError, "'{!t}' object attribute '{}' is read-only", object, name);
  }
  if (class_of(object).has(kPlainSetAttribute)) {
    return raise(thread, AttributeError,
                 "'{!t}' object has no attribute '{}' and no __dict__ for setting new attributes",
                 object, name);
  }
  return raise_missing_attribute(thread, object, name);
}

// An attribute of the module's `__spec__`; None if either is missing.
Ref spec_attribute(Thread& thread, Value module, Value name) {
  const Ref spec = or_none(find_name(module.as<Module>().attributes, "__spec__"_name));
  const Ref value = KR_TRY(find_attribute(thread, spec, name));
  return value.or_else(None);
}

Error raise_missing_from_module(Thread& thread, Value module, Value title, Value name) {
  constexpr const char* kHint = "(most likely due to a circular import)";
  if (const Ref advice = KR_TRY(import_hint(thread, module, title, Absent)); advice.is_str()) {
    return raise(thread, AttributeError, "module '{}' has no attribute '{}' ({})", title, name,
                 advice);
  }
  if (KR_TRY(is_being_imported(thread, module))) {
    const Ref origin = KR_TRY(spec_attribute(thread, module, "origin"_name));
    const bool is_file =
        origin.is_str() && KR_TRY(spec_attribute(thread, module, "has_location"_name)) == True;
    const Ref place = is_file ? KR_TRY(format(thread, " from '{}'", origin)) : Ref(""_name);
    return raise(thread, AttributeError,
                 "partially initialized module '{}'{} has no attribute '{}' {}", title, place, name,
                 kHint);
  }
  const Ref pending = KR_TRY(spec_attribute(thread, module, "_uninitialized_submodules"_name));
  if (!pending.is_none() && KR_TRY(contains(thread, pending, name))) {
    return raise(thread, AttributeError, "cannot access submodule '{}' of module '{}' {}", name,
                 title, kHint);
  }
  return raise(thread, AttributeError, "module '{}' has no attribute '{}'", title, name);
}

void raise_missing_message(Thread& thread, Value object, Value name) {
  if (object.is_type()) {
    raise(thread, AttributeError, "type object '{}' has no attribute '{}'", type_name(object),
          name);
  } else if (!object.is<Module>()) {
    raise(thread, AttributeError, "'{!t}' object has no attribute '{}'", object, name);
  } else if (const Value title = find_name(object.as<Module>().attributes, "__name__"_name);
             title.is_str()) {
    raise_missing_from_module(thread, object, Ref(title), name);
  } else {
    raise(thread, AttributeError, "module has no attribute '{}'", name);
  }
}

}  // namespace

Result<bool> is_being_imported(Thread& thread, Value module) {
  return is_true(thread, KR_TRY(spec_attribute(thread, module, "_initializing"_name)));
}

Error raise_missing_attribute(Thread& thread, Value object, Value name) {
  raise_missing_message(thread, object, name);
  return is_raising(thread, AttributeError) ? raise_with_missing_name(thread, name, object)
                                            : Error{};
}

Ref attribute_name(Thread& thread, Value name) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "attribute name must be string, not '{!t}'", name);
  }
  return name.as<Str>().is_interned ? Ref(name) : intern_str(thread, name);
}

Ref bind_attribute(Thread& thread, Value attribute, Value instance, Value owner) {
  if (attribute.is_exact<Function>()) {
    return instance ? make_method(thread, attribute, instance) : Ref(attribute);
  }
  if (!has_special(attribute, Special::Get)) {
    return attribute;
  }
  // `__get__` takes None to mean the class, so None's own attributes are bound here.
  if (instance.is_none() && (attribute.is<NativeMethod>() || attribute.is<NativeProperty>())) {
    return bind_native(thread, attribute, instance, owner);
  }
  const Ref keep_attribute = attribute;
  const Ref keep_owner = owner;
  return call_special(thread, Special::Get, attribute, or_none(instance), owner);
}

Ref plain_get_attribute(Thread& thread, Value object, Value name) {
  Type& type = class_of(object);
  const Value in_type = find_in_type(type, name);
  if (in_type && is_data_descriptor(in_type) && has_special(in_type, Special::Get)) {
    return bind_attribute(thread, in_type, object, type);
  }
  if (const Value own = find_own_attribute(object, type, name)) {
    return own;
  }
  return in_type ? bind_attribute(thread, in_type, object, type) : Ref(Absent);
}

Status store_through_descriptor(Thread& thread, Value descriptor, Value object, Value value) {
  const Ref keep = descriptor;
  const Special special = value.is_absent() ? Special::Delete : Special::Set;
  if (!has_special(descriptor, special)) {
    return raise_with(thread, AttributeError,
                      value.is_absent() ? "__delete__"_name : "__set__"_name);
  }
  KR_TRY(value.is_absent() ? call_special(thread, special, descriptor, object)
                           : call_special(thread, special, descriptor, object, value));
  return Ok;
}

Value find_data_descriptor(Type& type, Value name) {
  const Value attribute = find_in_type(type, name);
  return attribute && is_data_descriptor(attribute) ? attribute : Value();
}

Status plain_set_attribute(Thread& thread, Value object, Value name, Value value) {
  Type& type = class_of(object);
  if (const Value descriptor = find_data_descriptor(type, name)) {
    return store_through_descriptor(thread, descriptor, object, value);
  }
  if (type.dict_offset == 0) {
    return raise_cannot_store(thread, object, name, find_in_type(type, name));
  }
  if (!value.is_absent()) {
    return store_own_attribute(thread, *object.object(), name, value);
  }
  const Ref removed = KR_TRY(remove_own_attribute(thread, *object.object(), name));
  return removed.is_absent() ? raise_missing_attribute(thread, object, name) : Ok;
}

Ref get_attribute(Thread& thread, Value object, Value name) {
  return get(thread, object, name, name);
}

Ref find_attribute(Thread& thread, Value object, Value name) {
  return find(thread, object, name, name);
}

Status set_attribute(Thread& thread, Value object, Value name, Value value) {
  return set(thread, object, name, name, value);
}

Ref get_named_attribute(Thread& thread, Value object, Value name, bool is_optional) {
  const Ref interned = KR_TRY(attribute_name(thread, name));
  return (is_optional ? find : get)(thread, object, interned, name);
}

Status set_named_attribute(Thread& thread, Value object, Value name, Value value) {
  return set(thread, object, KR_TRY(attribute_name(thread, name)), name, value);
}

Ref find_special_method(Thread& thread, Value object, Value name) {
  Type& type = class_of(object);
  const Value method = find_in_type(type, name);
  return method ? bind_attribute(thread, method, object, type) : Ref(Absent);
}

Ref load_special_method(Thread& thread, Value object, Value name, bool* unbound) {
  const Value method = find_in_type(class_of(object), name);
  *unbound = binds_as_method(method);
  return *unbound ? Ref(method) : find_special_method(thread, object, name);
}

Ref load_method(Thread& thread, Value object, Value name, bool* unbound) {
  Type& type = class_of(object);
  const Value method = type.has(kPlainGetAttribute) ? find_in_type(type, name) : Value();
  *unbound = binds_as_method(method) && !find_own_attribute(object, type, name);
  return *unbound ? Ref(method) : get_attribute(thread, object, name);
}

}  // namespace krait
