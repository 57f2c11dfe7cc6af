// What frames, frame objects and generators need of each other.
#pragma once

#include <layouts/internals.h>

namespace krait {

// Fills the parameters of a frame whose variables are all null.
Status bind_arguments(Thread& thread, KrFrame& frame, Arguments arguments);

// Releases all that an ended frame owns, or passes it to a frame object that is still in use.
// `frame.caller` is still set.
void release_frame(KrFrame& frame);
void release_variables(KrFrame& frame);
// Lets a frame object take over an ended frame. False if nothing else refers to the object.
bool outlive_call(FrameObject& object, KrFrame& frame);
// Visits the function, the namespace and the variables.
void traverse_frame(KrFrame& frame, Visitor& visit);

void free_frame_stack(ThreadState& thread);

// Ends a generator's frame, and with it the generator.
void finish(Resumable& generator);

}  // namespace krait
