// The service "thread_events".
#pragma once

#include <services/thread_events.h>

#include <atomic>

namespace krait {

inline std::atomic<const ThreadListener*> thread_listener = nullptr;

inline constexpr ThreadEventsService thread_events_table{
    .service = KR_THREAD_EVENTS_SERVICE,
    .listen = [](const ThreadListener* listener) { thread_listener = listener; }};

inline void tell_listener(void (*ThreadListener::*event)(Thread&), Thread& thread) {
  if (const ThreadListener* listener = thread_listener) [[unlikely]] {
    (listener->*event)(thread);
  }
}

}  // namespace krait
