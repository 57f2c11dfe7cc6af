#include "runtime/attributes.h"

#include <layouts/place_cache.h>
#include <layouts/shortcuts.h>

#include "runtime/calls.h"

namespace krait::jit {
namespace {

constinit PlaceCache places_of_loads;
constinit PlaceCache places_of_stores;

// Borrowed; null if it takes a call. A method is not bound.
KR_ALWAYS_INLINE Value read_place(Value owner, const Place& place, Value name, bool& is_method) {
  if (place.kind == Place::kSlot) {
    return word_of(owner, place.word);
  }
  Value own;
  if (place.kind == Place::kElsewhere || place.kind >= Place::kProperty ||
      !find_own_quickly(owner, place, name, own)) {
    return {};
  }
  is_method = !own && place.kind == Place::kMethod;
  if (own || is_method) {
    return own ? own : place.value;
  }
  return place.value ? unless_descriptor(place.value) : Value();
}

// Likewise, of a class or a module.
KR_ALWAYS_INLINE Value read_namespace(Value owner, Value name) {
  if (owner.is_exact<Module>()) {
    const bool is_plain = !find_in_type(class_of(owner), name);
    return is_plain ? find_name(owner.as<Module>().attributes, name) : Value();
  }
  if (!owner.is_type() || !leaves_attribute_to_class(class_of(owner), name)) {
    return {};
  }
  const Value attribute = find_in_type(owner.as<Type>(), name);
  return attribute ? as_read_from_class(attribute) : Value();
}

[[gnu::noinline]] Value load_by_calling(ThreadState& thread, Value owner, Value name,
                                        const Place& place) {
  if (place.kind == Place::kProperty && place.value.as<Property>().getter.is_exact<Function>()) {
    return call_with_borrowed(thread, Ref(place.value.as<Property>().getter), {owner});
  }
  if (place.kind == Place::kNativeProperty) {
    return place.value.as<NativeProperty>().getter->call(thread, &owner, 1);
  }
  const Value known = place.kind == Place::kElsewhere ? read_namespace(owner, name) : Value();
  return known ? Ref(known).leak() : get_attribute(thread, owner, name).leak();
}

}  // namespace

Value load_any_attribute(ThreadState& thread, Value owner, Value name) {
  const Place& place = places_of_loads.find(class_of(owner), name, Access::kLoad);
  bool is_method = false;
  const Value known = read_place(owner, place, name, is_method);
  return known && !is_method ? Ref(known).leak() : load_by_calling(thread, owner, name, place);
}

Value load_any_method(ThreadState& thread, Value* operands, Value name) {
  const Value owner = operands[0];
  const Place& place = places_of_loads.find(class_of(owner), name, Access::kLoad);
  bool is_method = false;
  Ref callable = read_place(owner, place, name, is_method);
  if (!callable && place.kind == Place::kElsewhere) {
    callable = read_namespace(owner, name);
  }
  if (!callable) {
    callable = load_method(thread, owner, name, &is_method);
  }
  operands[0] = callable.leak();
  operands[1] = is_method ? owner : Value();
  if (!is_method) {
    kr_release(owner);
  }
  return operands[0] ? None : Value();
}

Value load_super_method(ThreadState& thread, Value* operands, uint32_t argument) {
  const auto [super, start, self] = std::tuple(operands[0], operands[1], operands[2]);
  const Value method =
      self.is_type() ? Value()
                     : find_after(class_of(self), start, thread.frame->code->names[argument >> 2]);
  if (!method || !binds_as_method(method)) {
    return run_meaning(thread, operands, 3, semantics::LOAD_SUPER_ATTR, argument);
  }
  operands[0] = Ref(method).leak();
  operands[1] = self;
  kr_release(super);
  kr_release(start);
  return None;
}

Value store_any_attribute(ThreadState& thread, Value owner, Value name, Value value) {
  const Place& place = places_of_stores.find(class_of(owner), name, Access::kStore);
  if (place.kind == Place::kInline && place.index < owner.object()->inline_capacity) {
    kr_release(exchange_inline(owner, place.index, place.word, Ref(value).leak()));
  } else if (place.kind == Place::kSlot) {
    replace(word_of(owner, place.word), value);
  } else if ((place.kind == Place::kInline || place.kind == Place::kDict) && has_dict(owner)) {
    return dict_set(thread, Ref(dict_of(owner)), name, value).ok() ? None : Value();
  } else if (!set_attribute(thread, owner, name, value).ok()) {
    return {};
  }
  return None;
}

// The answer holds for as long as the dict keeps its version.
int64_t is_unwatched(Value dict, int64_t name_bits) {
  struct Answer {
    uint64_t version;
    Value name;
  };
  static constinit std::array<Answer, 64> answers{};
  const Value name = Value::from_bits(name_bits);
  Answer& last = answers[(name.bits >> 4) % answers.size()];
  if (last.version != keys_version(dict.as<Dict>()) || last.name != name) [[unlikely]] {
    if (dict.as<Dict>().is_of_class || is_name_watched(dict.as<Dict>(), name)) {
      return 0;
    }
    last = {dict.as<Dict>().version, name};
  }
  return 1;
}

}  // namespace krait::jit
