#include "sampling.h"

#include <krait/system.h>
#include <layouts/internals.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

namespace krait::sampler {
namespace {

using namespace std::chrono_literals;

// Few programs use it, and one that resets every signal merely ignores it. SIGPROF would kill.
constexpr int kSignal = SIGURG;
// The kernel looks at such timers once a tick, which is 1 to 10 ms. The first is due at once, so
// that even a short thread has its chance of a sample.
constexpr itimerspec kSchedule{.it_interval = {0, nanoseconds(1ms).count()}, .it_value = {0, 1}};
// Reading a deep stack takes long, so it is done less often.
constexpr nanoseconds kRestForEachCall = 200ns;
// The processor's clock takes a system call, which a shorter absence is not worth.
constexpr nanoseconds kShortestWait = 100us;

Profile* profile = nullptr;
std::atomic<bool> is_sampling = false;

std::atomic_flag is_recording;  // guards the profile, and `stack`
Stack stack;

// What threads have run since their last sample, or without any. The next new thread to be sampled
// is charged with it, so many short threads add up to their true share.
std::atomic<int64_t> unsampled_nanoseconds = 0;

nanoseconds read_clock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return std::chrono::seconds(now.tv_sec) + nanoseconds(now.tv_nsec);
}

nanoseconds processor_time() {
  return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

class ThreadSampler {
 public:
  ~ThreadSampler() {
    if (has_timer_ && is_sampling) {
      timer_delete(timer_);
    }
  }

  bool has_begun() const { return thread_ != nullptr; }

  // False, with `errno` set, if the system has no timer for it.
  bool begin(Thread& thread) {
    sampled_until_ = processor_time();
    is_new_ = true;
    read_clocks();
    thread_ = &thread;
    if (has_timer_) {
      return true;  // a native thread has come back to Python
    }
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = kSignal;
    event.sigev_value.sival_ptr = this;  // a handler cannot safely look up a thread_local
    event._sigev_un._tid = gettid();
    has_timer_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
    return has_timer_ && timer_settime(timer_, 0, &kSchedule, nullptr) == 0;
  }

  void end() {
    if (thread_.exchange(nullptr) != nullptr) {
      unsampled_nanoseconds += (processor_time() - sampled_until_).count();
    }
  }

  // If the profile is busy, the time goes to the next sample.
  void take_sample(const ucontext_t& interrupted) {
    const nanoseconds now = processor_time();
    if (!has_begun() || now < rests_until_ || is_recording.test_and_set()) {
      return;
    }
    nanoseconds weight = now - std::exchange(sampled_until_, now);
    if (std::exchange(is_new_, false)) {
      weight += nanoseconds(unsampled_nanoseconds.exchange(0));
    }
    stack.read(*thread_, &interrupted);
    if (stack.depth() != 0) {
      profile->tree.find(stack.calls()).running += weight;
      ++profile->sample_count;
    }
    rests_until_ = now + kRestForEachCall * static_cast<int64_t>(stack.depth());
    is_recording.clear();
  }

  // How long the thread has been off the processor since the last call; or zero, if that is recent.
  nanoseconds measure_absence() {
    if (read_clock(CLOCK_MONOTONIC) - last_reading_ < kShortestWait) {
      return {};
    }
    const nanoseconds before = absence_;
    read_clocks();
    return absence_ - before;
  }

 private:
  void read_clocks() {
    last_reading_ = read_clock(CLOCK_MONOTONIC);
    absence_ = last_reading_ - processor_time();
  }

  std::atomic<Thread*> thread_ = nullptr;
  timer_t timer_{};
  bool has_timer_ = false;
  bool is_new_ = false;
  nanoseconds sampled_until_{};  // this and the next are in processor time
  nanoseconds rests_until_{};
  nanoseconds last_reading_{};
  nanoseconds absence_{};  // at that reading, from an arbitrary start
};

thread_local ThreadSampler own_sampler;

void handle_signal(int /*number*/, siginfo_t* information, void* context) {
  if (information->si_code == SI_TIMER && is_sampling) {
    const int interrupted_errno = errno;
    static_cast<ThreadSampler*>(information->si_value.sival_ptr)
        ->take_sample(*static_cast<ucontext_t*>(context));
    errno = interrupted_errno;
  }
}

void record_wait(const Thread& thread, nanoseconds wait) {
  while (is_recording.test_and_set()) {
    if (!is_sampling) {
      return;
    }
    sched_yield();
  }
  stack.read(thread, nullptr);
  if (stack.depth() != 0) {
    profile->tree.find(stack.calls()).waiting += wait;
  }
  is_recording.clear();
}

void note_arrival(Thread& thread) {
  const int callers_errno = errno;
  if (!own_sampler.has_begun()) {
    own_sampler.begin(thread);
  } else if (const nanoseconds wait = own_sampler.measure_absence(); wait >= kShortestWait) {
    record_wait(thread, wait);
  }
  errno = callers_errno;
}

constexpr ThreadListener kListener{.arrives = note_arrival,
                                   .leaves = [](Thread&) { own_sampler.measure_absence(); },
                                   .ends = [](Thread&) { own_sampler.end(); }};

void (*destroy_code)(KrObject* code) = nullptr;

void destroy_unless_sampled(KrObject* code) {
  profile->tree.keep_code();
  if (code->reference_count == 0) {
    destroy_code(code);
  }
}

void cease() {
  is_sampling = false;
  thread_events->listen(nullptr);
}

}  // namespace

Status start_sampling(Thread& thread) {
  if (profile != nullptr) {
    return raise(thread, RuntimeError, "the sampler has been started before");
  }
  struct sigaction action {};
  action.sa_sigaction = handle_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  if (sigaction(kSignal, &action, nullptr) != 0 || !own_sampler.begin(thread)) {
    return os_error(thread);
  }
  profile = new Profile;
  destroy_code = std::exchange(world().types[KR_KIND_CODE]->destroy, destroy_unless_sampled);
  pthread_atfork(nullptr, nullptr, cease);
  is_sampling = true;
  thread_events->listen(&kListener);
  return Ok;
}

const Profile* stop_sampling() {
  if (is_sampling) {
    cease();
    while (is_recording.test_and_set()) {  // for good
      sched_yield();
    }
    profile->tree.keep_code();
  }
  return profile;
}

}  // namespace krait::sampler
