// What each instruction becomes. Each function builds the current one, or one of a family.
#pragma once

#include <functional>

#include "builder/merging.h"

namespace krait::jit {

void build_instruction(Builder& b);

// ---- general.cpp: for whatever has no better way ----

// Has the instruction's meaning run on the real frame's stack.
void run_in_place(Builder& b);
// Puts the topmost entries on that stack, for a call to consume. Returns the address of the lowest.
Node* store_operands(Builder& b, size_t count);
// Forgets the entries that the call has consumed, and takes its results from that stack.
void take_results(Builder& b, size_t consumed, size_t count);
// The topmost values, the lowest first.
std::vector<Node*> topmost_values(Builder& b, size_t count);
// Calls out to a special method's body, which borrows these.
Entry call_body(Builder& b, KrNativeBody body, std::span<Node* const> arguments);

// ---- variables.cpp ----
void load_variable(Builder& b, uint32_t index);
void load_checked_variable(Builder& b);
void load_and_clear_variable(Builder& b);
void store_variable(Builder& b, uint32_t index);
void delete_variable(Builder& b);
void make_cell(Builder& b);
void copy_free_variables(Builder& b);
void load_from_cell(Builder& b);
void store_in_cell(Builder& b);

// ---- globals.cpp ----
void load_global(Builder& b);
void store_global(Builder& b);
// Nothing, if the name is not in this dict of a module.
std::optional<Entry> load_from_namespace(Builder& b, Dict& dict, Value name, bool is_bound_here);

// ---- operators.cpp, text.cpp ----
void binary_operation(Builder& b);
void unary_operation(Builder& b);
void compare(Builder& b);
void add_strs(Builder& b);
void add_anything(Builder& b);
void compare_strs_for_equality(Builder& b, bool wants_equal);
void format_simply(Builder& b);
void build_str(Builder& b);

// ---- branches.cpp ----
void test_truth(Builder& b);
void negate_truth(Builder& b);
void test_identity(Builder& b);
void test_membership(Builder& b);
void jump_if(Builder& b);
void poll(Builder& b);

// ---- load_attribute.cpp, store_attribute.cpp ----
void load_attribute(Builder& b);
void load_super_attribute(Builder& b);
void store_attribute(Builder& b);

// ---- subscripts.cpp ----
void load_item(Builder& b);
void store_item(Builder& b);
void load_slice(Builder& b);
void store_slice(Builder& b);

// ---- sequences.cpp ----
void build_display(Builder& b, Unmade kind, size_t count);
void build_dict(Builder& b);
void build_slice(Builder& b);
void unpack_sequence(Builder& b);
// Finishes the instruction with `finish`, on each path. The item's entry is for that to drop.
void append_to_list(Builder& b, Node* list, size_t item_distance,
                    const std::function<void()>& finish);
void add_to_display(Builder& b);

// ---- iteration.cpp ----
void get_iterator(Builder& b);
void next_in_loop(Builder& b);
// Turns a list, a tuple or an unmade range into an unmade iterator. It cannot exit.
Entry unmade_iterator_over(Builder& b, Entry iterable);

// ---- calls.cpp ----
void call(Builder& b);

// ---- returns.cpp, generators.cpp ----
void return_value(Builder& b);
// Exits unless the frame is one that `end_frame` can end.
void check_frame_can_end(Builder& b);
// Ends it, with the result that is on the stack.
void end_frame(Builder& b);
void return_generator(Builder& b);
void yield_value(Builder& b);
void get_awaitable(Builder& b);
void send(Builder& b);

}  // namespace krait::jit
