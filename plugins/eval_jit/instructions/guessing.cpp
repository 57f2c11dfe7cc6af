#include "instructions/guessing.h"

namespace krait::jit {
namespace {

constexpr int64_t kTagBits = 7;

// No forms if the class's instances are objects.
Fact immediates_of(Type& type) {
  for (const Fact fact :
       {Fact::small_int(), Fact::immediate_float(), Fact::boolean(), Fact::of(None)}) {
    if (fact.type == &type) {
      return fact;
    }
  }
  return {};
}

bool is_immediate(Type* type) {
  return immediates_of(*type).forms != 0;
}

Test test_for_immediate(Builder& b, Node* value, Fact wanted) {
  switch (wanted.forms) {
    case Fact::kSmallInt:
      return {Condition::kAnyBits, value, b.word(1)};
    case Fact::kImmediateFloat:
      return {Condition::kNoBits, b.add(value, -2), b.word(3)};
    case Fact::kBool:
      return {Condition::kNoBits, b.add(value, -KR_FALSE_BITS),
              b.word(~(KR_TRUE_BITS - KR_FALSE_BITS))};
    default:
      return b.is(value, None);
  }
}

void narrow_to_immediate(Builder& b, Node* value, Fact wanted, Edges* others, Reason reason) {
  if (!b.fact(value).is(wanted.forms)) {
    check(b, test_for_immediate(b, value, wanted), others, reason);
    b.learn(value, wanted);
  }
}

// A kind is the shorter test, where one stands for the class alone.
void narrow_object(Builder& b, Node* object, Type& type, Edges* others, Reason reason) {
  if (b.fact(object).type == &type) {
    return;
  }
  const uint8_t kind = type.instance_kind;
  const bool has_own_kind =
      ((kind >= KR_KIND_STR && kind <= KR_KIND_ASYNC_GENERATOR && kind != KR_KIND_EXCEPTION) ||
       (kind >= kListIteratorKind && kind <= kRangeIteratorKind)) &&
      &type_of_kind(kind) == &type;
  check(b,
        has_own_kind
            ? b.equals(b.load(object, field::kKind), kind)
            : Test{Condition::kEqual, b.load(object, field::kClass), b.graph.address(&type)},
        others, reason);
  b.learn(object, Fact::object(&type));
}

// The two singletons' classes have no test of their own. C code can change a foreign type
// unnoticed.
bool can_be_guessed(Type& type) {
  return !type.has(kForeign) && type.mro && &type != &class_of(NotImplemented) &&
         &type != &class_of(Ellipsis);
}

}  // namespace

void check(Builder& b, Test test, Edges* others, Reason reason) {
  if (others != nullptr) {
    others->push_back(b.branch(test));
  } else {
    b.guard(test, reason);
  }
}

void narrow_to_small_int(Builder& b, Node* value, Edges* others) {
  narrow_to_immediate(b, value, Fact::small_int(), others, Reason::kNumber);
}

void narrow_to_immediate_float(Builder& b, Node* value) {
  narrow_to_immediate(b, value, Fact::immediate_float(), nullptr, Reason::kNumber);
}

void narrow_to_bool(Builder& b, Node* value, Reason reason) {
  narrow_to_immediate(b, value, Fact::boolean(), nullptr, reason);
}

void narrow_to_object(Builder& b, Node* value, Edges* others, Reason reason) {
  const Fact known = b.fact(value);
  if (!known.is(Fact::kObject | Fact::kNull)) {
    check(b, {Condition::kNoBits, value, b.word(kTagBits)}, others, reason);
    b.learn(value, Fact::object(known.type));
  }
}

void narrow_to_kind(Builder& b, Node* value, uint8_t kind, Edges* others, Reason reason) {
  narrow_to_object(b, value, others, reason);
  narrow_object(b, value, type_of_kind(kind), others, reason);
}

void check_list_is_home(Builder& b, Node* list) {
  b.guard(b.equals(b.load(list, field::kListAbsence), 0), Reason::kOperand);
}

bool has_size_field(const Type& type) {
  constexpr uint8_t kKinds[] = {KR_KIND_LIST, KR_KIND_TUPLE, KR_KIND_STR, KR_KIND_BYTES,
                                KR_KIND_DICT};
  return std::ranges::any_of(kKinds,
                             [&](uint8_t kind) { return acts_as(type, kind, Special::Len); });
}

bool acts_as(const Type& type, uint8_t kind, Special method) {
  return (type.instance_kind & ~KR_KIND_SUBCLASS) == kind &&
         type.special(method) == type_of_kind(kind).special(method);
}

Node* load_size(Builder& b, Node* value, const Type& type) {
  switch (type.instance_kind & ~KR_KIND_SUBCLASS) {
    case KR_KIND_LIST:
      check_list_is_home(b, value);
      return b.load(value, field::kListSize);
    case KR_KIND_TUPLE:
      return b.load(value, field::kTupleSize);
    case KR_KIND_STR:
      return b.load(value, field::kStrLength);
    case KR_KIND_BYTES:
      return b.load(value, field::kBytesSize);
    default:
      return b.compute(Op::kAnd, b.load(value, field::kDictSize), b.word(UINT32_MAX));
  }
}

uint8_t number_forms(Builder& b, const Entry& entry, uint8_t seen) {
  const Fact fact = b.fact(entry).without(Fact::kNull);
  if (fact.is(Fact::kSmallInt | Fact::kImmediateFloat)) {
    return (fact.may_be(Fact::kSmallInt) ? OperandFeedback::kSmallInt : 0) |
           (fact.may_be(Fact::kImmediateFloat) ? OperandFeedback::kImmediateFloat : 0);
  }
  if (fact.has_kind(KR_KIND_FLOAT)) {
    return OperandFeedback::kImmediateFloat | OperandFeedback::kBoxedFloat;
  }
  const bool is_something_else =
      fact.type != nullptr || entry.node == nullptr || entry.is_constant();
  return is_something_else || seen == 0 ? uint8_t{OperandFeedback::kNoNumber} : seen;
}

Guess guess_class(Builder& b, const Entry& entry, const OperandFeedback* seen) {
  if (!b.may_guess()) {
    return {};
  }
  if (Type* const known = b.known_class(entry)) {
    const bool is_boxed_number = is_immediate(known) && b.fact(entry).may_be(Fact::kObject);
    return can_be_guessed(*known) && !is_boxed_number ? Guess{{known}, false} : Guess();
  }
  if (seen == nullptr || seen->classes.has_more || entry.node == nullptr || entry.is_constant()) {
    return {};
  }
  constexpr uint8_t kBoxed = OperandFeedback::kBoxedInt | OperandFeedback::kBoxedFloat;
  Guess guess{.is_open = b.misses() != 0 || (seen->forms & kBoxed) != 0};
  for (size_t i = 0; i < seen->classes.count; ++i) {
    const Value type = seen_at(seen->classes, i);
    if (type && can_be_guessed(type.as<Type>()) && b.rely_on(type.as<Type>())) {
      guess.classes.push_back(&type.as<Type>());
    } else {
      guess.is_open = true;
    }
  }
  std::ranges::stable_partition(guess.classes, is_immediate);
  return guess;
}

Guess guess_subject(Builder& b, const Entry& entry) {
  const auto* record = b.feedback<SubjectFeedback>();
  return guess_class(b, entry, record != nullptr ? &record->subject : nullptr);
}

const OperandFeedback* seen_on_left(Builder& b) {
  const auto* record = b.feedback<OperatorFeedback>();
  return record != nullptr ? &record->left : nullptr;
}

const OperandFeedback* seen_on_right(Builder& b) {
  const auto* record = b.feedback<OperatorFeedback>();
  return record != nullptr ? &record->right : nullptr;
}

Edges split_by_class(Builder& b, Entry& entry, const Guess& guess, Edges& others) {
  Edges paths;
  if (Type* const only = guess.only_class(); only != nullptr && b.known_class(entry) == only) {
    paths.push_back(b.park());
    return paths;
  }
  Node* const value = guess.classes.empty() ? nullptr : b.value(entry);
  for (Type* const type : guess.classes) {
    Edges rest;
    Edges* const next = guess.is_open || type != guess.classes.back() ? &rest : nullptr;
    if (is_immediate(type)) {
      narrow_to_immediate(b, value, immediates_of(*type), next, Reason::kClass);
    } else {
      narrow_to_object(b, value, guess.is_open ? &others : nullptr, Reason::kClass);
      narrow_object(b, value, *type, next, Reason::kClass);
    }
    paths.push_back(b.park());
    merge(b, std::move(rest));
  }
  others.push_back(b.park());
  return paths;
}

void narrow_to_guess(Builder& b, Entry& entry, const Guess& guess) {
  Edges others;
  merge(b, split_by_class(b, entry, guess, others));
}

}  // namespace krait::jit
