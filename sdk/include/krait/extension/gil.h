// Using Python from several threads.
#pragma once

#include <krait/module.h>

// For the binder's state, of which each module has its own whatever its compiler's flags are.
#define KRAIT_PER_MODULE __attribute__((visibility("hidden")))

namespace krait {

// Lets other threads run until the end of the scope, in which no Python value may be touched.
class WithoutGil {
 public:
  WithoutGil() : thread_(*current_thread()) { release_gil(thread_); }
  WithoutGil(const WithoutGil&) = delete;
  ~WithoutGil() { acquire_gil(thread_); }

 private:
  Thread& thread_;
};

// Lets any thread use Python until the end of the scope, whether or not it has the GIL already.
class WithGil {
 public:
  WithGil() : thread_(adopt_thread()) {
    if (thread_ == nullptr) {
      throw std::bad_alloc();
    }
  }
  WithGil(const WithGil&) = delete;
  ~WithGil() { disown_thread(*thread_); }

 private:
  Thread* thread_;
};

namespace detail {

// A reference that C++ code holds without knowing it. Making one needs the GIL, but any thread may
// destroy it, at any time. The collector never clears it.
class Held {
 public:
  explicit Held(Value value) : value_(value) { keep_value(value); }
  Held(const Held&) = delete;
  ~Held() { drop_value(value_); }

  Value value() const { return value_; }
  void traverse(Visitor& visit) const { visit_kept_value(&visit, value_); }

 private:
  Value value_;
};

}  // namespace detail
}  // namespace krait
