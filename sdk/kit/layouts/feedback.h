// What the instructions of a code object have met, for an optimizing backend to guess from. One
// backend may write it and another read it. It is advice: the next operand may be anything.
#pragma once

#include <krait/instructions.h>
#include <krait/value.h>

#include <map>
#include <variant>

namespace krait {

// The first few objects that a site has met in one role. They may die: read them with `seen_at`.
struct SeenObjects {
  static constexpr size_t kMost = 4;

  Ref references[kMost];
  uint8_t count = 0;
  bool has_more = false;  // there were others, which are not listed
};

struct OperandFeedback {
  // An exact int or float has two forms, which its class does not tell apart.
  enum Form : uint8_t {
    kSmallInt = 1 << 0,
    kBoxedInt = 1 << 1,
    kImmediateFloat = 1 << 2,
    kBoxedFloat = 1 << 3,
    kNoNumber = 1 << 4
  };

  static constexpr char kSeveralFormats = '*';

  uint8_t forms = 0;
  char item_format = 0;  // if `is_array_of_numbers`: its letter, as in `struct`
  SeenObjects classes;
};

// For a subscript, and a store to one, these are the container and the key.
struct OperatorFeedback {
  OperandFeedback left;
  OperandFeedback right;
};

// The one operand that decides what happens: an attribute's owner, an iterator, and so on.
struct SubjectFeedback {
  OperandFeedback subject;
};

struct CallFeedback {
  enum Form : uint8_t {
    kPlain = 1 << 0,
    kBoundMethod = 1 << 1,
    kSeveralNatives = 1 << 2,
    kOtherObject = 1 << 3  // no function, native or class
  };

  // One of the first arguments, not counting `self`.
  struct Argument {
    static constexpr uint8_t kSeveralKinds = 0xff;

    uint8_t forms = 0;             // of OperandFeedback
    uint8_t kind = KR_KIND_OTHER;  // of those that were no numbers
  };

  SeenObjects callees;  // for a method, its function
  SeenObjects codes;    // of those written in Python; closures have many functions and one code
  // A bound native function soon dies, but this lasts for ever. It is never a closure's.
  const struct Native* native = nullptr;
  uint8_t forms = 0;
  Argument arguments[2];
};

using SiteFeedback = std::variant<OperatorFeedback, SubjectFeedback, CallFeedback>;

struct Feedback {
  // Recording is slow, so backends do it only while this is set: see `want_feedback`.
  bool is_wanted = false;
  std::map<uint32_t, SiteFeedback> sites;  // by position; those that have run

  // Null if the instruction has not been seen to run, or has a record of another type.
  template <class Record>
  const Record* find(uint32_t position) const {
    const auto found = sites.find(position);
    return found != sites.end() ? std::get_if<Record>(&found->second) : nullptr;
  }
};

// Which record an instruction has, and from which of the values that it pops. Zero is the lowest.
struct FeedbackSource {
  enum Kind : uint8_t { kNone, kOperator, kSubject, kCall };

  Kind kind = kNone;
  uint8_t first = 0;
};

constexpr FeedbackSource feedback_source(KrOpcode opcode) {
  switch (opcode) {
    case KR_BINARY_OP:
    case KR_COMPARE_OP:
    case KR_CONTAINS_OP:
      return {FeedbackSource::kOperator, 0};
    case KR_STORE_SUBSCR:
      return {FeedbackSource::kOperator, 1};
    case KR_BINARY_SLICE:
    case KR_FOR_ITER:
    case KR_FORMAT_SIMPLE:
    case KR_GET_ITER:
    case KR_LOAD_ATTR:
    case KR_SEND:
    case KR_TO_BOOL:
    case KR_UNARY_INVERT:
    case KR_UNARY_NEGATIVE:
    case KR_UNPACK_SEQUENCE:
      return {FeedbackSource::kSubject, 0};
    case KR_STORE_ATTR:
    case KR_STORE_SLICE:
      return {FeedbackSource::kSubject, 1};
    case KR_LOAD_SUPER_ATTR:
      return {FeedbackSource::kSubject, 2};
    case KR_CALL:
    case KR_CALL_FUNCTION_EX:
    case KR_CALL_KW:
      return {FeedbackSource::kCall, 0};
    default:
      return {};
  }
}

}  // namespace krait
