// Calls from threads other than the interpreter's.
#include <krait/waiting.h>

#include <atomic>
#include <memory>

#include "common.h"

namespace krait::tcl {
namespace {

constexpr double kSecondsBetweenLooks = 0.1;
constexpr int kLooksWithoutLoop = 10;

struct Posted : Tcl_Event {
  Home home;
  std::function<void()>* job;
};

int run_posted(Tcl_Event* event, int /*flags*/) {
  const auto& posted = *static_cast<Posted*>(event);
  const std::unique_ptr<std::function<void()>> job(posted.job);
  if (posted.home.is_here()) {
    (*job)();
  }
  return 1;
}

// Guarded by the GIL. The caller may give up until the job has started.
struct Request {
  explicit Request(const std::function<Ref(Thread&)>& job) : job(&job) { sem_init(&done, 0, 0); }

  void serve() {
    Callback().run([&](Thread& thread) {
      if (const auto* taken = std::exchange(job, nullptr)) {
        try {
          result = (*taken)(thread);
        } catch (...) {
          raise_cpp_exception(thread);
        }
        failure = take_exception(thread);
        sem_post(&done);
      }
      return Ok;
    });
  }

  const std::function<Ref(Thread&)>* job;  // null once it has been taken, or withdrawn
  Ref result;
  Ref failure;
  sem_t done{};
};

}  // namespace

Home::Home() : thread_(Tcl_GetCurrentThread()) {
  static std::atomic<uint64_t> count = 0;
  thread_local const uint64_t own = ++count;
  serial_ = own;
}

void Home::post(std::function<void()> job) const {
  auto* owned = new std::function<void()>(std::move(job));
  auto* event = new (Tcl_Alloc(sizeof(Posted))) Posted{{run_posted}, *this, owned};
  Tcl_ThreadQueueEvent(thread_, event, TCL_QUEUE_TAIL);
  Tcl_ThreadAlert(thread_);
}

Ref at_home(Thread& thread, Application& application, const std::function<Ref(Thread&)>& job) {
  if (application.home.is_here()) {
    return job(thread);
  }
  const auto request = std::make_shared<Request>(job);
  application.home.post([request] { request->serve(); });
  for (int idle_looks = 0; !sleep_on(thread, request->done, Deadline(kSecondsBetweenLooks));) {
    idle_looks = application.is_dispatching ? 0 : idle_looks + 1;
    if (request->job != nullptr && idle_looks >= kLooksWithoutLoop) {
      request->job = nullptr;
      return raise(thread, RuntimeError, "main thread is not in main loop");
    }
  }
  restore_exception(thread, std::move(request->failure));
  return std::move(request->result);
}

}  // namespace krait::tcl
