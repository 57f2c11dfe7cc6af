// What the files for annotations and type parameters share. Much of their behaviour is written in
// the library's `typing`, which they import when they need it.
#pragma once

#include "model.h"
#include "text/text_view.h"

namespace krait {

// The intrinsics that make type variables, `Generic[...]` and type aliases.
Ref call_typing_intrinsic(Thread& thread, KrIntrinsic which, Value first, Value second);

// `typing.name(*arguments)`.
Ref call_typing(Thread& thread, Value name, Arguments arguments);
// `typing.Unpack[value]`.
Ref unpack(Thread& thread, Value value);

// Appends a value as annotations show it: a class by its name alone.
Status append_annotation(Thread& thread, StrBuilder& text, Value item);
Status append_annotations(Thread& thread, StrBuilder& text, Items items, const char* separator);

// Gives a type the operator `|`, which makes a union, and lets its instances be members of one.
void make_unionable(const TypeBuilder& type);
// `typing.Union[left, right]`, which also takes what `typing` can turn into a type.
Ref make_checked_union(Thread& thread, Value left, Value right);
Value union_type();

// A tuple of the type variables that occur in some type arguments, each once.
Ref collect_type_parameters(Thread& thread, Items arguments);
// The tuple `arguments` of `alias`, with `given` in the place of its type variables.
Ref substitute_type_parameters(Thread& thread, Value alias, Value arguments, Value given);

// An expression that is evaluated at its first use, so that it may name what is defined later.
struct Lazy {
  Ref function;
  Ref value;

  Ref get(Thread& thread, Value fallback);
  // A function that takes an annotation format; or None, if there is no value.
  Ref evaluator(Thread& thread) const;
  void traverse(Visitor& visit) { visit(function, value); }
};

struct TypeParameter : Object {
  Ref name;
  Ref attributes;
  Lazy bound;
  Lazy constraints;
  Lazy default_value;
  bool is_covariant = false;
  bool is_contravariant = false;
  bool infers_variance = false;

  void traverse(Visitor& visit) {
    visit(name, attributes);
    for (Lazy* part : {&bound, &constraints, &default_value}) {
      part->traverse(visit);
    }
  }
};

struct TypeVariable : TypeParameter {};
struct ParameterSpecification : TypeParameter {};
struct TypeVariableTuple : TypeParameter {};

// `typing.NoDefault`.
Value no_default();
// The name of the module whose code is running, or None.
Value calling_module(Thread& thread);
// Adds the classes of type parameters to `_typing`.
void publish_type_parameters(const Builder& module);

}  // namespace krait
