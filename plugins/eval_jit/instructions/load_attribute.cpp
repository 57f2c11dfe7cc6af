// LOAD_ATTR and LOAD_SUPER_ATTR. For a call they leave a method and its `self`, or a callable and
// null.
#include <layouts/shortcuts.h>

#include "instructions/attributes.h"
#include "instructions/inlining.h"
#include "instructions/instructions.h"
#include "runtime/attributes.h"
#include "runtime/making.h"

namespace krait::jit {
namespace {

bool is_for_call(Builder& b) {
  return (b.argument() & 1) != 0;
}

void finish_with(Builder& b, Entry attribute) {
  b.replace_top(1, std::move(attribute));
  if (is_for_call(b)) {
    b.push(b.watched(Value()));
  }
}

// The top of the stack is the method's first argument.
void finish_with_method(Builder& b, Entry method) {
  Entry self = b.pop();
  b.push(std::move(method));
  b.push(std::move(self));
}

// Its class must not gain a `__get__`.
bool stays_plain(Builder& b, Value attribute) {
  return class_of(attribute).special(Special::Get) == nullptr && b.rely_on(class_of(attribute));
}

// Null unless it is of that kind, and holds a function that can be relied on.
Value wrapped_function(Builder& b, Value wrapper, uint8_t kind) {
  const Value function =
      wrapper.has_exact_kind(kind) ? Value(wrapper.as<FunctionWrapper>().function) : Value();
  const bool is_plain =
      function.is_exact<Function>() && b.rely_on({Dependency::kFunction, function.object()});
  return is_plain ? function : Value();
}

// ---- A constant module or class ----

bool load_from_module(Builder& b, Value module, Value name) {
  const Value dict = module.as<Module>().attributes;
  if (!is_plain_namespace(dict) || find_in_type(class_of(module), name) ||
      !b.rely_on(class_of(module))) {
    return false;
  }
  std::optional<Entry> attribute = load_from_namespace(b, dict.as<Dict>(), name, false);
  if (attribute) {
    finish_with(b, std::move(*attribute));
  }
  return attribute.has_value();
}

bool load_from_class(Builder& b, Type& type, Value name) {
  const Value attribute = find_in_type(type, name);
  if (!attribute || !leaves_attribute_to_class(class_of(type), name) || type.has(kForeign) ||
      !b.rely_on(type) || !b.rely_on(class_of(type))) {
    return false;
  }
  if (const Value function = wrapped_function(b, attribute, kStaticMethodKind)) {
    check_wrapped(b, attribute, field::kWrappedFunction, function);
    finish_with(b, b.watched(function));
    return true;
  }
  if (const Value function =
          is_for_call(b) ? wrapped_function(b, attribute, kClassMethodKind) : Value()) {
    check_wrapped(b, attribute, field::kWrappedFunction, function);
    finish_with_method(b, b.watched(function));
    return true;
  }
  const bool is_function = attribute.is_exact<Function>() ||
                           (attribute.is_exact<NativeMethod>() && binds_as_method(attribute));
  if (!is_function && !stays_plain(b, attribute)) {
    return false;
  }
  finish_with(b, b.watched(attribute));
  return true;
}

// ---- An instance ----

// A static method is as a plain value of the class, but for `check_wrapped`.
Place find_usable_place(Builder& b, Type& type, Value name) {
  Place place = find_place(type, name, Access::kLoad);
  switch (place.kind) {
    case Place::kElsewhere: {
      const Value attribute = find_in_type(type, name);
      const bool is_static = type.has(kPlainGetAttribute) && type.shape.index_of(name) < 0 &&
                             wrapped_function(b, attribute, kStaticMethodKind);
      return is_static ? Place{.kind = Place::kInClass, .value = attribute} : place;
    }
    case Place::kInline:
      return !place.value || class_of(place.value).special(Special::Get) == nullptr
                 ? place
                 : Place{place.kind, place.index, place.word};
    case Place::kMethod:
      return is_for_call(b) || place.value.is_exact<Function>() ? place : Place();
    case Place::kInClass:
      return stays_plain(b, place.value) ? place : Place();
    case Place::kProperty:
      return plan_call(b, place.value.as<Property>().getter, 1) ? place : Place();
    case Place::kNativeProperty:
      return place.value.as<NativeProperty>().getter->keeper ? Place() : place;
    case Place::kDict:
      return {};
    default:
      return place;
  }
}

void check_has_no_dict(Builder& b, Entry& owner, Edges* others) {
  const Type* const type = b.fact(owner).type;
  if (type != nullptr && type->dict_offset == 0) {
    return;
  }
  Node* const instance = b.value(owner);
  // Classes with one method may have been merged, and some may be of immediate values.
  narrow_to_object(b, instance, others, Reason::kClass);
  check(b, {Condition::kNoBits, b.load(instance, field::kFlags), b.word(kHasDict)}, others,
        Reason::kAttribute);
}

void load_field(Builder& b, const Place& place, Edges* others) {
  Node* const instance = b.value_at(1);
  if (place.kind == Place::kInline) {
    check_has_room(b, instance, place, others);
  }
  Node* const own = b.load(instance, field_of(place), Fact::value_or_null());
  const Test is_set = !b.is(own, Value());
  const auto finish_with_own = [&] { finish_with(b, {own, Hold::kFragile}); };
  if (place.value) {
    return either(b, is_set, finish_with_own, [&] { finish_with(b, b.watched(place.value)); });
  }
  check(b, is_set, others, Reason::kAttribute);
  finish_with_own();
}

void load_class_value(Builder& b, Value attribute) {
  if (attribute.is_exact<StaticMethod>()) {
    const Value function = attribute.as<StaticMethod>().function;
    check_wrapped(b, attribute, field::kWrappedFunction, function);
    return finish_with(b, b.watched(function));
  }
  finish_with(b, b.watched(attribute));
}

void bind_method(Builder& b, Value function) {
  Node* const method =
      b.call(make_bound_method, {b.graph.thread, b.constant(function), b.value_at(1)},
             Fact::object(KR_KIND_METHOD));
  finish_with(b, b.check_for_exception(method));
}

void load_from_place(Builder& b, const Place& place, Edges* others) {
  switch (place.kind) {
    case Place::kMethod:
      check_has_no_dict(b, b.peek(), others);
      return is_for_call(b) ? finish_with_method(b, b.watched(place.value))
                            : bind_method(b, place.value);
    case Place::kInClass:
      check_has_no_dict(b, b.peek(), others);
      return load_class_value(b, place.value);
    case Place::kProperty: {
      const Value getter = place.value.as<Property>().getter;
      check_wrapped(b, place.value, field::kGetter, getter);
      const CallPlan plan = *plan_call(b, getter, 1);
      return call_function(b, plan, b.watched(getter), {b.pop()}, Waiting::kForResult);
    }
    case Place::kNativeProperty:
      return finish_with(
          b, call_body(b, place.value.as<NativeProperty>().getter->body, topmost_values(b, 1)));
    default:
      return load_field(b, place, others);
  }
}

void load_generally(Builder& b, Value name) {
  Node* const interned = b.graph.address(name.object());
  if (!is_for_call(b)) {
    return b.replace_top(1,
                         b.call_out(load_any_attribute, {b.graph.thread, b.value_at(1), interned}));
  }
  Node* const operands = store_operands(b, 1);
  b.call_out(load_any_method, {b.graph.thread, operands, interned});
  take_results(b, 1, 2);
}

// The class whose body holds the current function, among these ancestors; or null.
Value find_defining_class(const Code& code, const Type& type) {
  for (const Value ancestor : type.mro.as<Tuple>().items()) {
    const Value member = find_name(ancestor.as<Type>().attributes, code.parts.name);
    if (member.is_exact<Function>() && member.as<Function>().code == Value(code)) {
      return ancestor;
    }
  }
  return {};
}

}  // namespace

void load_attribute(Builder& b) {
  const Value name = b.name(b.argument() >> 1);
  if (const Value owner = b.peek().is_constant() && b.may_guess() ? b.peek().node->value() : None;
      (owner.is_exact<Module>() && load_from_module(b, owner, name)) ||
      (owner.is_type() && load_from_class(b, owner.as<Type>(), name))) {
    return;
  }
  by_place(
      b, guess_subject(b, b.peek()), [&](Type& type) { return find_usable_place(b, type, name); },
      [&](const Place& place, Edges* others) { load_from_place(b, place, others); },
      [&] { load_generally(b, name); });
}

// [ super | class | self ]
void load_super_attribute(Builder& b) {
  const Value name = b.name(b.argument() >> 2);
  const Entry& super = b.peek(3);
  if (!is_for_call(b) || !super.is_constant() ||
      super.node->value() != Value(type_of_kind(kSuperKind))) {
    return run_in_place(b);
  }
  const Code& code = b.scope().code;
  const auto find_method = [&](Type& type) {
    const Value start = type.instance_kind != (KR_KIND_TYPE | KR_KIND_SUBCLASS)
                            ? find_defining_class(code, type)
                            : Value();
    const Value method = start ? find_after(type, start, name) : Value();
    return method && binds_as_method(method) ? method : Value();
  };
  Guess guess = guess_subject(b, b.peek());
  guess.keep_only([&](Type& type) { return static_cast<bool>(find_method(type)); });
  const auto finish_with_found = [&](Type& type) {
    b.guard(b.is(b.value_at(2), find_defining_class(code, type)), Reason::kOperand);
    b.drop(std::exchange(b.peek(2), b.watched(find_method(type))));
    b.frame().stack.erase(b.frame().stack.end() - 3);
    b.peek().is_stored = false;
  };
  const auto search = [&] {
    Node* const operands = store_operands(b, 3);
    b.call_out(load_super_method, {b.graph.thread, operands, b.word(b.argument())});
    take_results(b, 3, 2);
  };
  by_class(b, b.peek(), guess, finish_with_found, search);
}

}  // namespace krait::jit
