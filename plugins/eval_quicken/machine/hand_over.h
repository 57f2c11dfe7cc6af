// Frames leaving this backend: for the fallback, if they are cold, too large for registers or on
// their way between the plain and the traced translation; or for whichever backend the user has
// chosen instead. And frames that the chosen backend has lent to this one.
#pragma once

#include "machine/dispatch.h"

namespace krait::quicken {

// These four stop, so that the driver passes the current frame on. It is in portable form, and
// `previous` is as in KR_EVENT_START.
void hand_to_chosen(Machine& machine, Value previous);
// To the fallback, on the terms in its `backend_word`.
void lend(Machine& machine, Value previous = {});
// To the fallback, until its next back edge.
void lend_for_a_turn(Machine& machine, Value previous);
// As a frame should leave the plain translation.
void pass_on(Machine& machine, Value previous = {});

// The current operation is a back edge, and the frame's loan has run out. It stops too.
void return_loan(Machine& machine);
// The current frame is a plain one whose thread is traced, and has been waiting for `result`.
void hand_over_with_result(Machine& machine, Value result);

// A frame of this code is about to be run here. `loan` is blank if this backend is the chosen one.
void take_on(Translation& translation, Loan loan);
void open_if_possible(Translation& translation);
void close_to_calls(Code& code);

// Whether frames of this code may run here.
inline bool is_welcome(const Translation& translation) {
  const KrBackend* const chosen = chosen_backend(*translation.code);
  return chosen == &backend || chosen == translation.loan.lender;
}

// See KrBackend.
void reconsider(KrThread* given);
// Likewise for the current frame, whose code is closed. A suspended one was on no thread to be
// told.
void reconsider_resumed_frame(Machine& machine);

// Stands before every operation of a code whose frames are to leave.
Handler spring_trap(Machine& machine);
void set_trapped(Translation& translation, bool is_trapped);

}  // namespace krait::quicken
