// Keeps each type's table of special methods in step with its dict and its ancestors' dicts.
#include "types/specials.h"

#include "calls/natives.h"
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

constexpr size_t kSpecialCount = static_cast<size_t>(Special::Count);

struct SpecialFacts {
  const char* text;
  size_t argument_count;
  const char* doc;
};

constexpr SpecialFacts kFacts[] = {
#define KR_SPECIAL(name, text, arguments, purpose) {text, arguments, "Implement " purpose "."},
#include <layouts/specials.def>
#undef KR_SPECIAL
};

Value special_names[kSpecialCount];

// A class sets one of these methods to None to opt out of the protocol.
Error raise_disabled(Thread& thread, Special special, Value self) {
  switch (special) {
    case Special::Hash:
      return raise(thread, TypeError, "unhashable type: '{!t}'", self);
    case Special::Iter:
      return raise(thread, TypeError, "'{!t}' object is not iterable", self);
    case Special::Contains:
      return raise(thread, TypeError, "'{!t}' object is not a container", self);
    case Special::Bool:
      return raise(thread, TypeError, "'{!t}' cannot be interpreted as a boolean", self);
    default:
      return raise(thread, TypeError, "'NoneType' object is not callable");
  }
}

[[gnu::noinline]] Ref look_up_and_call(Thread& thread, Special special, Arguments arguments) {
  const Value self = arguments[0];
  const Ref method = find_in_type(class_of(self), name_of(special));
  if (!method) {
    return raise_missing_attribute(thread, self, name_of(special));
  }
  if (method.is_none()) {
    return raise_disabled(thread, special, self);
  }
  if (method.is_exact<Function>() ||
      (method.is_exact<NativeMethod>() &&
       method.as<NativeMethod>().native->role != KR_ROLE_CLASS_METHOD)) {
    return call(thread, method, arguments);
  }
  KR_TRY(check_stack(thread));
  const Ref bound = bind_attribute(thread, method, self, class_of(self));
  // A descriptor may decline to supply a comparison or a binary operator.
  if (!bound && special >= Special::Lt && catch_exception(thread, AttributeError)) {
    return NotImplemented;
  }
  return call(thread, KR_TRY(Value(bound)), arguments.without_first());
}

template <Special kSpecial>
KrValue dispatch(KrThread* thread, const KrValue* values, size_t count, KrValue keywords) {
  return look_up_and_call(*thread, kSpecial, {values, count, keywords}).leak();
}

constexpr KrNativeBody kDispatchers[] = {
#define KR_SPECIAL(name, ...) dispatch<Special::name>,
#include <layouts/specials.def>
#undef KR_SPECIAL
};

// The table has no room for a closure's data, so this stands in it.
template <Special kSpecial>
KrValue pass_to_closure(KrThread* thread, const KrValue* values, size_t count, KrValue keywords) {
  const Type& type = class_of(values[0]);
  if (type.special(kSpecial) != pass_to_closure<kSpecial>) [[unlikely]] {  // the class has changed
    return dispatch<kSpecial>(thread, values, count, keywords);
  }
  return type.special_closures[static_cast<size_t>(kSpecial)]->call(*thread, values, count,
                                                                    keywords);
}

constexpr KrNativeBody kPassers[] = {
#define KR_SPECIAL(name, ...) pass_to_closure<Special::name>,
#include <layouts/specials.def>
#undef KR_SPECIAL
};

// The native definition, if its body can stand in the table without any check of its arguments.
const Native* directly_callable(Type& type, Value method, size_t argument_count) {
  if (!method.is_exact<NativeMethod>()) {
    return nullptr;
  }
  const Native& native = *method.as<NativeMethod>().native;
  const bool fits = argument_count != 0 ? native.takes_directly(argument_count)
                                        : native.forwards_keywords && native.takes_directly(1) &&
                                              native.takes_directly(UINT32_MAX);
  const bool is_method = native.role != KR_ROLE_CLASS_METHOD;
  const bool stays = !may_leave_its_owner(native) || (native.owner.as<Type>().has(kForeign) &&
                                                      (type.header.flags & kBeingCollected) == 0);
  return fits && is_method && stays && is_subtype(type, native.owner) ? &native : nullptr;
}

void install(Type& type, size_t index, Value method) {
  const Native* native = directly_callable(type, method, kFacts[index].argument_count);
  type.specials[index] = native != nullptr ? native->body : kDispatchers[index];
  if (native != nullptr && native->keeper) {
    type.special_closures.resize(kSpecialCount);
    type.special_closures[index] = native;
    type.specials[index] = kPassers[index];
  }
  if (index >= static_cast<size_t>(Special::Add)) {
    const uint64_t bit = sequence_operator_bit(static_cast<Special>(index));
    const bool is_sequence = method.is_exact<NativeMethod>() &&
                             method.as<NativeMethod>().native->role == KR_ROLE_SEQUENCE_OPERATOR;
    type.sequence_operators = (type.sequence_operators & ~bit) | (is_sequence ? bit : 0);
  }
}

void install_from(Type& type, const Dict& attributes) {
  for (uint32_t i = 0; i < attributes.used; ++i) {
    const DictEntry& entry = attributes.entries[i];
    if (entry.key.is_exact<Str>() && entry.key.as<Str>().special != 0) {
      install(type, entry.key.as<Str>().special - 1, entry.value);
    }
  }
}

bool inherits_from_object(Type& type, Special special) {
  const Value name = name_of(special);
  return find_in_type(type, name) == find_name(builtin<Object>().attributes, name);
}

// Null if the type cannot be instantiated.
Native* find_constructor(Type& type) {
  Type& base = native_base(type);
  const Value method = find_in_type(base, "__new__"_name);
  const bool is_own = &base == &builtin<Object>() || !inherits_from_object(base, Special::New);
  return is_own && method.is<NativeFunction>() ? &*method.as<NativeFunction>().native : nullptr;
}

bool inherits_from(Type& ancestor, Type& type, Value name) {
  return find_in_type(type, name) == find_name(ancestor.attributes, name);
}

void refresh_flags(Type& type) {
  const auto set = [&](TypeFlag flag, bool condition) {
    type.flags = (type.flags & ~flag) | (condition ? uint32_t{flag} : 0);
  };
  set(kPlainGetAttribute, inherits_from_object(type, Special::GetAttribute));
  set(kPlainSetAttribute,
      inherits_from_object(type, Special::SetAttr) && inherits_from_object(type, Special::DelAttr));
  set(kPlainNew,
      inherits_from_object(type, Special::New) && &native_base(type) == &builtin<Object>());
  set(kPlainInit, inherits_from_object(type, Special::Init));
  type.constructor = find_constructor(type);
  const Value method = find_in_type(type, name_of(Special::New));
  set(kNativeNew,
      method.is<NativeFunction>() && method.as<NativeFunction>().native == type.constructor);
  set(kPlainClass,
      type.has(kPlainGetAttribute) && inherits_from(builtin<Object>(), type, "__class__"_name));
  set(kPlainInstanceCheck, (type.instance_kind & ~KR_KIND_SUBCLASS) == KR_KIND_TYPE &&
                               inherits_from(builtin<Type>(), type, "__instancecheck__"_name));
}

// Whether the MRO is the type itself and then the MRO of its base.
bool only_extends_base(const Type& type, Items mro) {
  if (type.base == nullptr || !type.base->mro || mro[0] != Value(type)) {
    return false;
  }
  const Items inherited = type.base->mro.as<Tuple>().items();
  return std::equal(mro.begin() + 1, mro.end(), inherited.begin(), inherited.end());
}

void refresh_own(Type& type) {
  Items sources = type.mro.as<Tuple>().items();
  if (only_extends_base(type, sources)) {
    std::copy_n(type.base->specials, kSpecialCount, type.specials);
    type.special_closures = type.base->special_closures;
    type.sequence_operators = type.base->sequence_operators;
    sources = sources.first(1);
  } else {
    // Callers count on every class having these, even if a program has emptied `object`'s dict.
    std::memmove(type.specials, builtin<Object>().specials, sizeof type.specials);
    type.sequence_operators = 0;
  }
  for (size_t i = sources.size(); i-- > 0;) {
    install_from(type, sources[i].as<Type>().attributes.as<Dict>());
  }
  refresh_flags(type);
}

}  // namespace

Status name_specials(Thread& thread) {
  for (size_t i = 0; i < kSpecialCount; ++i) {
    special_names[i] = KR_TRY(intern(thread, kFacts[i].text)).leak();
    special_names[i].as<Str>().special = static_cast<uint8_t>(i + 1);
  }
  return Ok;
}

const char* doc_of(Special special) {
  return kFacts[static_cast<size_t>(special)].doc;
}

Value name_of(Special special) {
  return special_names[static_cast<size_t>(special)];
}

void forget_special_closures(Type& type) {
  for (size_t i = 0; i < type.special_closures.size(); ++i) {
    if (type.specials[i] == kPassers[i]) {
      type.specials[i] = kDispatchers[i];
    }
  }
}

void refresh_specials(Type& type) {
  std::vector<Type*> pending = classes_with_foreign_ancestors();
  pending.push_back(&type);
  while (!pending.empty()) {
    Type& next = *pending.back();
    pending.pop_back();
    if (next.mro) {
      refresh_own(next);
      std::ranges::copy(subclasses_of(next), std::back_inserter(pending));
    }
  }
}

}  // namespace krait
