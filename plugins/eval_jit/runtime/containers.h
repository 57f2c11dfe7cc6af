// Containers for compiled code. Operands are borrowed.
#pragma once

#include <layouts/internals.h>

namespace krait::jit {

// ---- These may run any code, and give null for an exception ----

Value load_any_item(Thread& thread, Value container, Value key);
Value store_any_item(Thread& thread, Value container, Value key, Value value);
Value store_any_slice(Thread& thread, Value container, Value start, Value stop, Value items);
Value store_in_dict(Thread& thread, Value dict, Value key, Value value);
Value add_to_set(Thread& thread, Value set, Value item);
Value contains_item(Thread& thread, Value container, Value item);
Value iterator_over(Thread& thread, Value iterable);

// ---- These run none, and give null, with no exception, for what they cannot do ----

// The value is borrowed. For a key that is missing, it is `fallback`.
Value find_by_plain_key(const Dict& dict, Value key, Value fallback);
Value has_plain_key(const Dict& dict, Value key);
Value slice_of(Thread& thread, Value sequence, Value start, Value stop);
Value stepped_slice_of(Thread& thread, const List& list, Value start, Value stop, Value step);
Value grow_and_append(Thread& thread, List& list, Value item);

// For a container that `is_array_of_numbers`. It has no items unless they are of this format.
int64_t count_array_items(Value array, int64_t format);
int64_t address_of_array_items(Value array, int64_t format);

// This one raises.
Value character_at(Thread& thread, const Str& str, size_t index);
// The strs of one character below 256, which are never freed. Null if memory runs out.
const Value* narrow_characters();

}  // namespace krait::jit
