// What loading and storing an attribute share.
#pragma once

#include <functional>

#include "instructions/guessing.h"

namespace krait::jit {

// Finishes the instruction with `build(place, others)`, once for all the classes that keep the name
// in one place, and with `otherwise()` for the rest. `others` is as for `check`.
void by_place(Builder& b, Guess guess, const std::function<Place(Type&)>& find,
              const std::function<void(const Place&, Edges*)>& build,
              const std::function<void()>& otherwise);

// A wrapper such as a property can be initialized again, and its class does not notice. So this
// checks that it still has the function, which must have been relied on.
void check_wrapped(Builder& b, Value wrapper, Field field, Value function);
// Exits, or goes to `others`, unless the instance has room for that inline value.
void check_has_room(Builder& b, Node* instance, const Place& place, Edges* others);

inline Field field_of(const Place& place) {
  return changing_word_at(place.word * sizeof(Value));
}

// The count that follows so many inline values.
inline Field count_of_inline_values(size_t first_offset, size_t capacity) {
  return {static_cast<int32_t>(first_offset + capacity * sizeof(Value)), 1, kOrders};
}

}  // namespace krait::jit
