#include "verifier/abstract_frame.h"

#include <bit>

namespace krait::verifier {
namespace {

Entry entry_for_tuple(Items items) {
  const auto all_are = [&](KrKind kind) {
    return std::all_of(items.begin(), items.end(),
                       [&](Value item) { return item.has_exact_kind(kind); });
  };
  Entry entry{kIsValue | kIsTuple, static_cast<uint32_t>(items.size())};
  if (all_are(KR_KIND_STR)) {
    entry.facts |= kIsNames;
  } else if (all_are(KR_KIND_CELL)) {
    entry.facts |= kIsCells;
  }
  return entry;
}

}  // namespace

Entry entry_for(Value value) {
  if (!value) {
    return {kIsHeld | kIsPrivateDictOrNull};
  }
  switch (value.is_heap() ? value.object()->kind : uint8_t{KR_KIND_OTHER}) {
    case KR_KIND_STR:
      return {kIsValue | kIsStr};
    case KR_KIND_TUPLE:
      return entry_for_tuple(tuple_items(value));
    case KR_KIND_CODE:
      return {kIsValue | kIsCode, value.as<Code>().free_count};
    case KR_KIND_FUNCTION:
      return {kIsValue | kIsFunction, value.as<Function>().code.as<Code>().free_count};
    case KR_KIND_CELL:
      return {kIsValue | kIsCell};
    case KR_KIND_LIST:
      return {kIsValue | kIsList};
    case KR_KIND_SET:
      return {kIsValue | kIsSet};
    default:
      return {};
  }
}

AbstractFrame AbstractFrame::at_start(const Code& code) {
  const size_t parameters = size_t{code.argument_count} + code.keyword_only_count +
                            std::popcount(code.flags & (KR_CODE_VARARGS | KR_CODE_VARKEYWORDS));
  AbstractFrame frame{std::string(code.variable_count, kIsHeld)};
  std::fill_n(frame.variables.begin(), parameters, kIsValue);
  frame.stack.reserve(std::min(code.stack_size, code.unit_count));
  return frame;
}

AbstractFrame AbstractFrame::of(const KrFrame& frame, size_t depth) {
  const KrCode& code = *frame.code;
  AbstractFrame result{std::string(code.variable_count, 0)};
  for (uint32_t i = 0; i < code.variable_count; ++i) {
    result.set_variable(code, i, entry_for(frame.slots[i]));
  }
  for (const Value value : Items(frame.slots + code.variable_count, depth)) {
    const bool is_private_dict =
        value.has_exact_kind(KR_KIND_DICT) && value.object()->reference_count == 1;
    result.stack.push_back(is_private_dict ? Entry{kIsValue | kIsPrivateDictOrNull}
                                           : entry_for(value));
  }
  result.is_in_generator = (frame.flags & kInGenerator) != 0;
  return result;
}

// `f_locals` can put any value in a variable, but leaves a cell in place where one is declared.
void AbstractFrame::set_variable(const KrCode& code, uint32_t index, Entry entry) {
  const uint32_t kept = is_shared(code, index) ? kIsValue | kIsCell : kIsValue;
  variables[index] = static_cast<char>(entry.facts & kept);
}

bool AbstractFrame::merge(const AbstractFrame& other, uint32_t source) {
  if (stack.size() != other.stack.size() || is_in_generator != other.is_in_generator) {
    throw Fault{source, "leads to a place that another path reaches with a different stack"};
  }
  uint32_t lost = 0;
  for (size_t i = 0; i < variables.size(); ++i) {
    lost |= variables[i] & ~other.variables[i];
    variables[i] = static_cast<char>(variables[i] & other.variables[i]);
  }
  for (size_t i = 0; i < stack.size(); ++i) {
    const Entry theirs = other.stack[i];
    const uint32_t common =
        theirs.count == stack[i].count ? theirs.facts : theirs.facts & ~uint32_t{kIsCounted};
    lost |= stack[i].facts & ~common;
    stack[i].facts &= common;
  }
  return lost != 0;
}

}  // namespace krait::verifier
