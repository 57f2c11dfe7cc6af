// super: attribute lookup that starts further along an object's MRO.
#include "model.h"

namespace krait {
namespace {

struct Super : Object {
  static constexpr uint8_t kKind = kSuperKind;

  Ref start;  // the lookup begins after this class
  Ref self;   // null if unbound, like `self_class`
  Ref self_class;

  void traverse(Visitor& visit) { visit(start, self, self_class); }
};

// The class whose MRO is searched.
Ref class_to_search(Thread& thread, Value start, Value self) {
  if (self.is_type() && is_subtype(self, start)) {
    return self;
  }
  if (is_subtype(class_of(self), start)) {
    return class_of(self);
  }
  Ref claimed = KR_TRY(find_attribute(thread, self, "__class__"_name));
  if (claimed.is_type() && is_subtype(claimed, start)) {
    return claimed;
  }
  return raise(thread, TypeError,
               "super(type, obj): obj ({} {}) is not an instance or subtype of type ({}).",
               self.is_type() ? "type" : "instance of",
               type_name(self.is_type() ? self : type_of(self)), type_name(start));
}

// `super()` takes its arguments from the calling method: its `__class__` cell and first parameter.
Status find_implicit_arguments(Thread& thread, Ref& start, Ref& self) {
  const KrFrame* frame = thread.frame;
  if (frame == nullptr || frame->code->argument_count == 0) {
    return raise(thread, RuntimeError, "super(): no arguments");
  }
  const KrCode& code = *frame->code;
  self = frame->slots[0];
  if ((code.variable_kinds[0] & KR_VARIABLE_CELL) != 0 && self.is<Cell>()) {
    self = self.as<Cell>().value;
  }
  if (!self) {
    return raise(thread, RuntimeError, "super(): arg[0] deleted");
  }
  for (size_t i = 0; i < code.variable_count; ++i) {
    const Value cell = frame->slots[i];
    if ((code.variable_kinds[i] & KR_VARIABLE_FREE) != 0 && cell.is<Cell>() &&
        Value(code.variable_names[i]) == "__class__"_name) {
      start = cell.as<Cell>().value;
      return start ? Ok : raise(thread, RuntimeError, "super(): empty __class__ cell");
    }
  }
  return raise(thread, RuntimeError, "super(): __class__ cell not found");
}

Status initialize(Thread& thread, Super& super, Value given_start, Value given_self) {
  Ref start = given_start;
  Ref self = given_self;
  if (start.is_absent()) {
    KR_TRY(find_implicit_arguments(thread, start, self));
  }
  if (!start.is_type()) {
    return raise(thread, TypeError, "super() argument 1 must be a type, not {!t}", start);
  }
  const bool is_bound = !self.is_absent_or_none();
  super.self_class = is_bound ? KR_TRY(class_to_search(thread, start, self)) : Ref();
  super.self = is_bound ? self : Ref();
  super.start = start;
  return Ok;
}

Ref get(Thread& thread, Super& super, Value given_name) {
  const Ref name = KR_TRY(attribute_name(thread, given_name));
  if (super.self_class && name != "__class__"_name) {
    if (const Value found = find_after(super.self_class.as<Type>(), super.start, name)) {
      const Ref instance = super.self == super.self_class ? Value() : Value(super.self);
      return bind_attribute(thread, found, instance, super.self_class);
    }
  }
  return plain_get_attribute(thread, super, name);
}

Ref repr(Thread& thread, Super& super) {
  const char* start = super.start ? type_name(super.start) : "NULL";
  if (!super.self_class) {
    return format(thread, "<super: <class '{}'>, NULL>", start);
  }
  return format(thread, "<super: <class '{}'>, <{} object>>", start, type_name(super.self_class));
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Super>(
      thread, "super",
      "A view of an object that finds attributes in the classes after a given one.",
      KR_TYPE_SUBCLASSABLE);
  publish(type);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return allocate_as<Super>(thread, cls); });
  type.special("__init__(self, type=None, object=None, /)", named<initialize>);
  type.special("__getattribute__(self, name, /)", named<get>);
  type.special("__repr__(self, /)", named<repr>);
  type.special("__get__(self, instance, owner=None, /)",
               [](Thread& thread, Super& super, Value instance) -> Ref {
                 if (instance.is_none() || super.self || !super.start) {
                   return super;
                 }
                 return call(thread, Ref(class_of(super)), {Ref(super.start), instance});
               });
  type.property("__thisclass__", nullptr, [](Super& super) { return or_none(super.start); });
  type.property("__self__", nullptr, [](Super& super) { return or_none(super.self); });
  type.property("__self_class__", nullptr, [](Super& super) { return or_none(super.self_class); });
}

}  // namespace krait
