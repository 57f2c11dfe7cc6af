// The built-in functions, methods and classes whose work is done in line.
#include <cmath>

#include "instructions/call_site.h"
#include "instructions/instructions.h"
#include "instructions/numbers.h"
#include "runtime/containers.h"
#include "runtime/operators.h"

namespace krait::jit {
namespace {

bool finish(const CallSite& call, Node* result, Hold hold = Hold::kFree) {
  call.finish_with({result, hold});
  return true;
}

// ---- Numbers ----

// Null unless the only argument has been an int or a float.
Node* float_argument(const CallSite& call) {
  const uint8_t forms = call.count == 1 ? call.forms_of(0) : uint8_t{OperandFeedback::kNoNumber};
  return are_within(forms, kPlainNumberForms) ? float_of(call.b, call.argument(0), forms) : nullptr;
}

bool square_root(const CallSite& call, Node* /*self*/) {
  Builder& b = call.b;
  Node* const number = float_argument(call);
  if (number == nullptr) {
    return false;
  }
  b.guard({Condition::kFloatLessEqual, b.graph.float_constant(0), number}, Reason::kOperand);
  return finish(call, b.compute_float(Op::kFloatRoot, {number}));
}

// Wherever Python would raise, the result is not finite.
template <double (*kFunction)(double)>
bool apply(const CallSite& call, Node* /*self*/) {
  Node* const number = float_argument(call);
  return number != nullptr && finish(call, check_finite(call.b, call.b.call(kFunction, {number})));
}

bool magnitude(const CallSite& call, Node* /*self*/) {
  Builder& b = call.b;
  const uint8_t forms = call.count == 1 ? call.forms_of(0) : uint8_t{OperandFeedback::kNoNumber};
  if (forms != OperandFeedback::kSmallInt) {
    return are_within(forms, kFloatForms) &&
           finish(call, b.compute_float(Op::kFloatMagnitude, {float_argument(call)}));
  }
  Node* const number = b.untag(small_int_of(b, call.argument(0)));
  Node* const sign = b.compute(Op::kShiftRight, number, b.word(63));
  return finish(call,
                tag_checked(b, b.compute(Op::kSubtract, b.compute(Op::kXor, number, sign), sign)));
}

// The first wins a tie, and against a NaN.
template <KrComparison kSecondWins>
bool extreme(const CallSite& call, Node* /*self*/) {
  Builder& b = call.b;
  if (call.count != 2 || !are_within(call.forms_of(0) | call.forms_of(1), kPlainNumberForms)) {
    return false;
  }
  const bool are_ints = (call.forms_of(0) | call.forms_of(1)) == OperandFeedback::kSmallInt;
  const auto read = [&](size_t i) {
    return are_ints ? small_int_of(b, call.argument(i))
                    : float_of(b, call.argument(i), call.forms_of(i));
  };
  Node* const first = read(0);
  Node* const second = read(1);
  const auto give = [&](size_t i) { call.finish_with(b.share(call.argument(i))); };
  either(
      b, compare_numbers(kSecondWins, second, first), [&] { give(1); }, [&] { give(0); });
  return true;
}

bool to_int(const CallSite& call) {
  Builder& b = call.b;
  if (call.forms_of(0) == OperandFeedback::kSmallInt) {
    return finish(call, small_int_of(b, call.argument(0)));
  }
  return are_within(call.forms_of(0), kFloatForms) &&
         finish(call, tag_checked(b, b.compute(Op::kFloatToInt, float_argument(call))));
}

// A float is its own result, identity and all.
bool to_float(const CallSite& call) {
  const uint8_t forms = call.forms_of(0);
  if (are_within(forms, kFloatForms)) {
    float_argument(call);
    call.finish_with(call.b.share(call.argument(0)));
    return true;
  }
  return forms == OperandFeedback::kSmallInt && finish(call, float_argument(call));
}

// ---- Containers and text ----

bool length(const CallSite& call, Node* /*self*/) {
  Builder& b = call.b;
  const Type* const type = call.count == 1 ? call.class_of_argument(0) : nullptr;
  if (type == nullptr || !has_size_field(*type)) {
    return false;
  }
  if (call.argument(0).unmade == Unmade::kTuple) {
    return finish(call, b.constant(Value::from_small_int(call.argument(0).parts.size())));
  }
  Node* const container = b.value(call.argument(0));
  if (b.fact(container).type != type) {
    narrow_to_kind(b, container, type->instance_kind);
  }
  return finish(call, b.tag(load_size(b, container, *type)));
}

bool ordinal(const CallSite& call, Node* /*self*/) {
  Builder& b = call.b;
  if (call.count != 1 || call.class_of_argument(0) != &type_of_kind(KR_KIND_STR)) {
    return false;
  }
  Node* const str = b.value(call.argument(0));
  narrow_to_kind(b, str, KR_KIND_STR);
  b.guard(b.equals(b.load(str, field::kStrLength), 1), Reason::kOperand);
  b.guard(b.equals(b.load(str, field::kStrWidth), 1), Reason::kOperand);
  return finish(call, b.tag(b.load(str, {sizeof(Str), 1, kFixed})));
}

bool append(const CallSite& call, Node* list) {
  if (call.count == 1) {
    append_to_list(call.b, list, 1, [&] { finish(call, call.b.constant(None)); });
  }
  return call.count == 1;
}

bool get_from_dict(const CallSite& call, Node* dict) {
  Builder& b = call.b;
  if (call.count == 0 || call.count > 2 ||
      (call.class_of_argument(0) != &type_of_kind(KR_KIND_STR) &&
       call.forms_of(0) != OperandFeedback::kSmallInt)) {
    return false;
  }
  Node* const key = b.value(call.argument(0));
  Node* const fallback = call.count == 2 ? b.value(call.argument(1)) : b.constant(None);
  Node* const value = b.call(find_by_plain_key, {dict, key, fallback}, Fact::any_value());
  b.guard(!b.is(value, Value()), Reason::kKey);
  return finish(call, value, Hold::kFragile);
}

// ---- Classes ----

// Empty unless each is a constant class whose metaclass has no hook.
std::vector<Node*> list_plain_classes(Builder& b, const Entry& entry) {
  std::vector<Value> classes;
  if (const Value known = entry.is_constant() ? entry.node->value() : None;
      known.is_exact<Tuple>()) {
    classes.assign(known.as<Tuple>().items().begin(), known.as<Tuple>().items().end());
  } else if (entry.unmade != Unmade::kTuple) {
    classes.push_back(known);
  }
  for (const Entry& part :
       entry.unmade == Unmade::kTuple ? std::span(entry.parts) : std::span<const Entry>()) {
    classes.push_back(part.is_constant() ? part.node->value() : None);
  }
  std::vector<Node*> nodes;
  for (const Value cls : classes) {
    if (!cls.is_type() || !class_of(cls).has(kPlainInstanceCheck) || !b.rely_on(class_of(cls))) {
      return {};
    }
    nodes.push_back(b.constant(cls));
  }
  return nodes;
}

bool is_instance(const CallSite& call, Node* /*self*/) {
  Builder& b = call.b;
  const std::vector<Node*> classes =
      call.count == 2 ? list_plain_classes(b, call.argument(1)) : std::vector<Node*>();
  if (classes.empty()) {
    return false;
  }
  if (const Type* type = b.known_class(call.argument(0));
      type != nullptr && type->has(kPlainClass) && type->mro) {
    const auto is_ancestor = [&](const Node* cls) { return has_ancestor(*type, cls->value()); };
    return finish(call, b.constant(Value::from_bool(std::ranges::any_of(classes, is_ancestor))));
  }
  Node* const value = b.value(call.argument(0));
  Node* const answer =
      classes.size() == 1
          ? b.call(is_instance_of_one, {value, classes[0]}, Fact::boolean())
          : b.call(is_instance_of_any, {value, b.put_in_scratch(classes), b.word(classes.size())},
                   Fact::boolean());
  b.guard(!b.is(answer, Value()), Reason::kOperand);
  return finish(call, answer);
}

bool class_of_argument(const CallSite& call) {
  Builder& b = call.b;
  if (Type* const known = b.known_class(call.argument(0))) {
    return finish(call, b.constant(*known), known->has(kHeapType) ? Hold::kFragile : Hold::kFree);
  }
  return finish(call, b.call(class_of_value, {b.value(call.argument(0))}, Fact::object()),
                Hold::kFragile);
}

// A step that varies is taken to be positive.
bool make_range(const CallSite& call) {
  Builder& b = call.b;
  if (call.count > 3 || call.forms_of(0) != OperandFeedback::kSmallInt ||
      (call.count > 1 && call.forms_of(1) != OperandFeedback::kSmallInt)) {
    return false;
  }
  std::vector<Entry> parts{
      {b.word(0), Hold::kFree}, {b.word(0), Hold::kFree}, {b.word(1), Hold::kFree}};
  for (size_t i = 0; i < call.count; ++i) {
    parts[call.count == 1 ? 1 : i].node = b.untag(small_int_of(b, call.argument(i)));
  }
  if (Node* const step = parts[2].node; !step->is_constant() || step->number == 0) {
    b.guard({Condition::kGreater, step, b.word(0)}, Reason::kOperand);
  }
  call.finish_with({Unmade::kRange, std::move(parts)});
  return true;
}

// `enumerate(items)` and `zip(first, second)`, if a loop takes them at once.
bool walk_in_step(const CallSite& call, Type& type, Unmade kind) {
  Builder& b = call.b;
  if (b.following().opcode != KR_GET_ITER || call.count != (kind == Unmade::kZip ? 2 : 1)) {
    return false;
  }
  const auto is_sequence = [](const Type* each) {
    return each == &type_of_kind(KR_KIND_LIST) || each == &type_of_kind(KR_KIND_TUPLE);
  };
  for (size_t i = 0; i < call.count; ++i) {
    if (call.argument(i).unmade != Unmade::kRange && !is_sequence(call.class_of_argument(i))) {
      return false;
    }
  }
  for (size_t i = 0; i < call.count; ++i) {
    if (call.argument(i).unmade != Unmade::kRange) {
      const uint8_t sequence_kind = call.class_of_argument(i)->instance_kind;
      narrow_to_kind(b, b.value(call.argument(i)), sequence_kind);
    }
  }
  if (!b.is_reachable()) {
    return true;
  }
  std::vector<Entry> parts(kind == Unmade::kEnumerate ? 1 : 0, {b.word(0), Hold::kFree});
  for (size_t i = 0; i < call.count; ++i) {
    call.argument(i).is_stored = false;
    parts.push_back(unmade_iterator_over(b, std::exchange(call.argument(i), b.watched(None))));
  }
  parts.push_back(b.watched(type));
  call.finish_with({kind, std::move(parts)});
  return true;
}

struct KnownNative {
  std::string_view owner;
  std::string_view name;
  bool (*build)(const CallSite& call, Node* self);
};

constexpr KnownNative kKnownNatives[] = {
    {"builtins", "abs", magnitude},        {"builtins", "isinstance", is_instance},
    {"builtins", "len", length},           {"builtins", "max", extreme<KR_GREATER>},
    {"builtins", "min", extreme<KR_LESS>}, {"builtins", "ord", ordinal},
    {"dict", "get", get_from_dict},        {"list", "append", append},
    {"math", "cos", apply<cos>},           {"math", "exp", apply<exp>},
    {"math", "log", apply<log>},           {"math", "sin", apply<sin>},
    {"math", "sqrt", square_root},
};

std::string_view ascii_text(Value str) {
  const bool is_ascii = str.is_exact<Str>() && str.as<Str>().is_ascii;
  return is_ascii ? std::string_view(static_cast<const char*>(str.as<Str>().data()),
                                     str.as<Str>().length)
                  : "";
}

// The name of a module, or of a class that has a kind.
std::string_view name_of_owner(const Native& native) {
  if (!native.owner.is_type()) {
    return ascii_text(native.owner);
  }
  const Type& type = native.owner.as<Type>();
  return is_kind(type, KR_KIND_LIST) || is_kind(type, KR_KIND_DICT) ? type.display_name : "";
}

const KnownNative* find_known(const Native& native) {
  const std::string_view owner = name_of_owner(native);
  const std::string_view name = ascii_text(native.name);
  const auto* const known = std::ranges::find_if(kKnownNatives, [&](const KnownNative& each) {
    return each.name == name && each.owner == owner;
  });
  return known != std::end(kKnownNatives) ? known : nullptr;
}

}  // namespace

bool is_known_native(const Native& native) {
  return find_known(native) != nullptr;
}

bool call_known_native(const CallSite& call, const Native& native, Node* self) {
  const KnownNative* const known = find_known(native);
  return known != nullptr && (self != nullptr) == native.owner.is_type() &&
         known->build(call, self);
}

bool call_known_class(const CallSite& call, Type& type) {
  if (call.count == 0 || type.has(kForeign)) {
    return false;
  }
  if (&type == &type_of_kind(KR_KIND_RANGE)) {
    return make_range(call);
  }
  const std::string_view name = type.display_name;
  if (name == "enumerate" || name == "zip") {
    return walk_in_step(call, type, name == "zip" ? Unmade::kZip : Unmade::kEnumerate);
  }
  return call.count == 1 && ((&type == &type_of_kind(KR_KIND_INT) && to_int(call)) ||
                             (&type == &type_of_kind(KR_KIND_FLOAT) && to_float(call)) ||
                             (&type == &type_of_kind(KR_KIND_TYPE) && class_of_argument(call)));
}

}  // namespace krait::jit
