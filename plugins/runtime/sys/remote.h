// Requests from another process: a script for `sys.remote_exec`, or a question from
// `_remote_debugging`.
//
// The sender writes into this process's memory, so the kernel admits just those who may trace it.
// There is no socket, file or thread, and nothing is spent until a request comes.
#pragma once

#include "runtime.h"

namespace krait {

// The interrupt that a sender sets. It has a byte of the word to itself, since a write from outside
// could not be atomic with the others' bits.
inline constexpr uint32_t kRemoteRequest = 1 << 24;

// At the start, and in the child of a fork. It is the main thread that serves requests.
void open_mailbox(Thread& main_thread);
// Lets a sender end the main thread's waits, with a signal whose default is to be ignored.
Status listen_for_wake_ups(Thread& thread);
// The program takes a signal for itself, which may be that one.
void give_up_signal(int number);
// Whether that signal has come since the last call.
bool take_wake_up();
void serve_remote_request(Thread& thread);

void define_remote_functions(const Builder& sys);

}  // namespace krait
