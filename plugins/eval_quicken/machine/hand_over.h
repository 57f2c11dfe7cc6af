// Frames leaving this backend: for `eval_switch`, if they are cold, traced or too large for
// registers; or for whichever backend the user has chosen instead.
#pragma once

#include "machine/machine.h"

namespace krait::quicken {

// Whether the current frame belongs elsewhere.
inline bool should_leave() {
  return thread->is_traced || chosen_backend(*frame->code) != &backend;
}

// These two stop, so that the driver passes the current frame on. It is in portable form, and
// `previous` is as in KR_EVENT_START.
void pass_on(Value previous = {});  // as it should leave
void lend(Value previous = {});     // to `eval_switch`, on the terms in its `backend_word`
// False if `eval_switch` is missing.
bool can_lend();
// The current frame, whose thread is traced, has been waiting for `result`.
void hand_over_with_result(Value result);

// Only code that is open is entered without a look at which backend is chosen for it.
void open_to_calls(Translation& translation);
void close_to_calls(Code& code);

// See KrBackend.
void reconsider(KrThread* given);
// Likewise for the current frame, whose code is closed. A suspended one was on no thread to be
// told.
void reconsider_resumed_frame();

// The handler of every operation of a code whose frames are to leave.
void trap();
void set_trapped(Translation& translation, bool is_trapped);

}  // namespace krait::quicken
