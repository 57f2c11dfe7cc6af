// What frames, frame objects and generators need of each other.
#pragma once

#include <layouts/internals.h>

namespace krait {

// The variable's slot, or the inside of the cell that it holds.
KrValue& variable_place(KrFrame& frame, size_t index);
// Null if the variable is unbound.
inline Value variable_value(KrFrame& frame, size_t index) {
  return variable_place(frame, index);
}
// A new dict of the variables that are bound. `object` is the frame object, or null.
Ref copy_variables(Thread& thread, KrFrame& frame, Value object);
Ref make_locals_proxy(Thread& thread, Value frame);

// Fills the parameters of a frame whose variables are all null.
Status bind_arguments(Thread& thread, KrFrame& frame, const Arguments& arguments);

// Releases all that an ended frame owns, or passes it to a frame object that is still in use.
// `frame.caller` is still set.
void release_frame(KrFrame& frame);
void release_variables(KrFrame& frame);
// Lets a frame object take over an ended frame. False if nothing else refers to the object.
bool outlive_call(FrameObject& object, KrFrame& frame);
// Visits the function, the namespace and the variables.
void traverse_frame(KrFrame& frame, Visitor& visit);

// Moves a traced frame to the start of a line, as setting `f_lineno` does.
Status jump_to_line(Thread& thread, FrameObject& object, Value line);

// Ends a generator's frame, and with it the generator.
void finish(Resumable& generator);

}  // namespace krait
