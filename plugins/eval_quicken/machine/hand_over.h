// Frames leaving this backend: for the fallback, if they are cold, traced or too large for
// registers; or for whichever backend the user has chosen instead. And frames that the chosen
// backend has lent to this one.
#pragma once

#include "machine/dispatch.h"

namespace krait::quicken {

// These two stop, so that the driver passes the current frame on. It is in portable form, and
// `previous` is as in KR_EVENT_START.
void pass_on(Machine& machine, Value previous = {});  // as it should leave
void lend(Machine& machine,
          Value previous = {});  // to the fallback, on the terms in its `backend_word`
// The current operation is a back edge, and the frame's loan has run out. It stops too.
void return_loan(Machine& machine);
// The current frame, whose thread is traced, has been waiting for `result`.
void hand_over_with_result(Machine& machine, Value result);

// A frame of this code is about to be run here. `loan` is blank if this backend is the chosen one.
void take_on(Translation& translation, Loan loan);
void close_to_calls(Code& code);

// See KrBackend.
void reconsider(KrThread* given);
// Likewise for the current frame, whose code is closed. A suspended one was on no thread to be
// told.
void reconsider_resumed_frame(Machine& machine);

// Stands before every operation of a code whose frames are to leave.
Handler spring_trap(Machine& machine);
void set_trapped(Translation& translation, bool is_trapped);

}  // namespace krait::quicken
