// The kernel answers a touch of a page that a mapped file no longer has with SIGBUS.
#pragma once

#include <krait/errors.h>

#include <csignal>

namespace krait {

// Sets the handler behind `touch_mapped_memory`, once.
void watch_bus_errors();

// The first thing that any handler of SIGBUS does. It does not return if the signal came from
// inside `touch_mapped_memory`. Otherwise it names the cause on `descriptor`, if that is a lost
// page.
void meet_bus_error(const siginfo_t& details, int descriptor);

}  // namespace krait
