// A list has one storage. Extensions read and write a list's array without a call, so once C has
// seen a list, it is *away*, and that array is the truth.
//
// It comes home when C holds no reference to it, no C call that has seen it is still in progress,
// and Python code has used it enough to pay for the move.
#pragma once

#include "bridge/excursion.h"

namespace krait::cpython {

// For a list that has just been paired, and has no items of its own.
Status start_absence(Thread& thread, List& list, PyObject* twin);
// For one that is losing its twin. It may be at home.
void end_absence(List& list);
// Keeps the list away until the C call in progress has returned.
void note_visit(List& list);
// Does that for one that is away, and gives its twin.
PyObject* visit_away_list(List& list);

// Makes sure that a list's array is the truth, as it may not be if C has kept a borrowed pointer.
// Null, with an exception on C's thread, on failure.
PyListObject* list_in_c(PyObject* list);
// Sets the size. Added items are unwritten. False, with no exception, if memory runs out.
bool resize_list(PyListObject& list, size_t size);
// Replaces `count` items with new references to `items`, which are not the list's own. Likewise.
bool splice_list(PyListObject& list, size_t start, size_t count, std::span<PyObject* const> items);

// The object model's calls: see ForeignHeap.
size_t away_length(const List& list);
Value away_item(List& list, size_t index);
Items away_items(List& list);
Status splice_away(Thread& thread, List& list, size_t start, size_t count, Items items);

}  // namespace krait::cpython
