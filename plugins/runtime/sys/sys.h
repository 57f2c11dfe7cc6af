// The module `sys`.
#pragma once

#include "runtime.h"

namespace krait {

// Makes `sys` and `sys.modules`.
Status start_sys(Thread& thread);

// What says which Python this is, and what its numbers can hold.
void define_facts(const Builder& sys);
void define_auditing(const Builder& sys);
void define_hooks(const Builder& sys);
void define_async_hooks(const Builder& sys);
// `stdin`, `stdout` and `stderr`, on the process's own descriptors.
void define_streams(const Builder& sys);

}  // namespace krait
