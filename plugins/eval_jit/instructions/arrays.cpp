// Items of an `array` or a `bytearray`, straight from its memory. Only other code can move that.
#include "instructions/numbers.h"
#include "instructions/subscripts.h"
#include "runtime/containers.h"

namespace krait::jit {
namespace {

struct ItemFormat {
  char letter;
  uint8_t width;
  int64_t least = 0;  // for an int of fewer than 63 bits
  int64_t most = 0;
};

constexpr ItemFormat kFormats[] = {
    {'B', 1, 0, UINT8_MAX}, {'i', 4, INT32_MIN, INT32_MAX}, {'l', 8}, {'q', 8}, {'d', 8}};

const ItemFormat* seen_format(Builder& b) {
  const OperandFeedback* const seen = seen_on_left(b);
  const auto* const found =
      std::ranges::find(kFormats, seen != nullptr ? seen->item_format : '\0', &ItemFormat::letter);
  return found != std::end(kFormats) ? found : nullptr;
}

struct Item {
  Node* first;
  Node* index;
  Field field;
};

Item find_item(Builder& b, const ItemFormat& format) {
  Node* const array = b.value_at(2);
  Node* const letter = b.word(format.letter);
  Node* const first = b.ask(address_of_array_items, array, letter);
  return {
      first, check_index(b, b.ask(count_array_items, array, letter)), {0, format.width, kUnshared}};
}

Node* convert(Builder& b, Entry& value, const ItemFormat& format) {
  if (format.letter == 'd') {
    return float_of(b, value, number_forms(b, value, kPlainNumberForms) & kPlainNumberForms);
  }
  Node* const number = b.untag(small_int_of(b, value));
  if (format.most != 0) {
    b.guard(
        {Condition::kBelow, b.add(number, -format.least), b.word(format.most - format.least + 1)},
        Reason::kOperand);
  }
  return number;
}

}  // namespace

std::optional<Entry> load_array_item(Builder& b) {
  const ItemFormat* const format = seen_format(b);
  if (format == nullptr) {
    return std::nullopt;
  }
  const auto [first, index, field] = find_item(b, *format);
  Node* const item = b.load(first, field, {}, index);
  if (format->letter == 'd') {
    item->is_float = true;
    item->fact = Fact::immediate_float();
    return Entry(item, Hold::kFree);
  }
  return Entry(format->most != 0 ? b.tag(item) : tag_checked(b, item), Hold::kFree);
}

// A bool may be stored too, but is no small int.
bool can_store_array_item(Builder& b) {
  const ItemFormat* const format = seen_format(b);
  const uint8_t forms = number_forms(b, b.peek(3), OperandFeedback::kSmallInt);
  return format != nullptr &&
         are_within(forms, format->letter == 'd' ? kPlainNumberForms
                                                 : uint8_t{OperandFeedback::kSmallInt});
}

void store_array_item(Builder& b) {
  const ItemFormat& format = *seen_format(b);
  const auto [first, index, field] = find_item(b, format);
  b.store(first, field, convert(b, b.peek(3), format), index);
}

}  // namespace krait::jit
