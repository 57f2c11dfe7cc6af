#pragma once

#include <services/threads.h>

namespace krait {

extern const ThreadsService threads_table;

// See ThreadsService.
bool take_signal(int number);

}  // namespace krait
