// The module `_thread`: starting threads, and waiting for them.
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <memory>

#include "reports/reports.h"
#include "threads/semaphore.h"
#include "threads/threads.h"

namespace krait {
namespace {

constexpr int64_t kSmallestStack = 32768;
// Whatever a program asks for. Libraries such as GMP and OpenSSL take stack without checking, and
// pages that are never touched cost nothing.
constexpr int64_t kLeastRealStack = 768 << 10;
constexpr int64_t kDefaultStack = 8 << 20;
constexpr size_t kLongestName = 15;

struct Handle : Object {
  enum State : uint8_t { kNew, kRunning, kDone };

  State state = kNew;
  bool is_daemon = true;
  uint64_t identity = 0;
  Semaphore ended{false};
};

int64_t stack_size = 0;
int64_t running_count = 0;
RefVector& running_handles = *new RefVector;

void mark_done(Handle& handle) {
  const Ref keep = handle;
  if (std::exchange(handle.state, Handle::kDone) != Handle::kDone) {
    handle.ended.give();
    std::erase(running_handles, keep);
  }
}

// What a new thread starts from. It is made and destroyed under the GIL.
struct Errand {
  Ref handle;
  Ref function;
  Ref arguments;
  Ref keywords;  // a dict, or null
};

Status perform(Thread& thread, const Errand& errand) {
  const Items positional = tuple_items(errand.arguments);
  RefVector values(positional.begin(), positional.end());
  std::vector<Value> names;
  size_t cursor = 0;
  for (Value name, value; errand.keywords && dict_next(errand.keywords, &cursor, &name, &value);) {
    if (!name.is_str()) {
      return raise(thread, TypeError, "keywords must be strings");
    }
    names.push_back(name);
    values.emplace_back(value);
  }
  const Ref keywords = names.empty() ? Ref() : KR_TRY(krait::make_tuple(thread, Items(names)));
  KR_TRY(call(thread, errand.function, {values.data(), positional.size(), keywords}));
  return Ok;
}

void* run_errand(void* given) {
  PythonThread thread{};
  attach_thread(thread);
  ++running_count;
  Ref handle;
  {
    const std::unique_ptr<Errand> errand(static_cast<Errand*>(given));
    handle = errand->handle;
    if (!perform(thread, *errand).ok() && !catch_exception(thread, SystemExit)) {
      report_failure_of(thread, "Exception ignored in thread started by {!r}", errand->function);
    }
  }
  clear_thread(thread);
  --running_count;
  mark_done(handle.as<Handle>());
  handle.reset();
  detach_thread(thread);
  return nullptr;
}

// A thread that gets a stack but no heap dies before it has told `Thread.start`, which then hangs.
bool has_address_space_for(size_t stack) {
  constexpr size_t kHeadroom = 16 << 20;
  void* const probe =
      mmap(nullptr, stack + kHeadroom, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return probe != MAP_FAILED && munmap(probe, stack + kHeadroom) == 0;
}

Status start(Thread& thread, Errand errand) {
  Handle& handle = errand.handle.as<Handle>();
  if (is_finalizing()) {
    return raise(thread, PythonFinalizationError,
                 "can't create new thread at interpreter shutdown");
  }
  if (handle.state != Handle::kNew) {
    return raise(thread, RuntimeError, "thread already started");
  }
  running_handles.emplace_back(handle);
  auto own = std::make_unique<Errand>(std::move(errand));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  const size_t stack = stack_size != 0 ? std::max(stack_size, kLeastRealStack) : kDefaultStack;
  pthread_attr_setstacksize(&attributes, stack);
  const bool has_started =
      has_address_space_for(stack) &&
      pthread_create(&handle.identity, &attributes, run_errand, own.get()) == 0;
  pthread_attr_destroy(&attributes);
  if (!has_started) {
    mark_done(handle);
    return raise(thread, RuntimeError, "can't start new thread");
  }
  own.release();
  handle.state = Handle::kRunning;
  return Ok;
}

Result<uint64_t> start_detached(Thread& thread, Value function, Value arguments, Value keywords) {
  if (!is_callable(function)) {
    return raise(thread, TypeError, "first arg must be callable");
  }
  if (!arguments.is_tuple()) {
    return raise(thread, TypeError, "2nd arg must be a tuple");
  }
  if (!keywords.is_absent() && !keywords.is_dict()) {
    return raise(thread, TypeError, "optional 3rd arg must be a dictionary");
  }
  KR_TRY(audit(thread,
               {"_thread.start_new_thread"_name, function, arguments, keywords.or_else(None)}));
  const RefTo<Handle> handle = KR_TRY(create<Handle>(thread));
  KR_TRY(start(thread, {handle, function, arguments, keywords.or_else({})}));
  return handle->identity;
}

Ref start_joinable(Thread& thread, Value function, Value given, std::optional<bool> is_daemon) {
  if (!is_callable(function)) {
    return raise(thread, TypeError, "thread function must be callable");
  }
  if (!given.is_absent_or_none() && !is_native<Handle>(given)) {
    return raise(thread, TypeError, "'handle' must be a _ThreadHandle");
  }
  KR_TRY(audit(thread,
               {"_thread.start_joinable_thread"_name, function,
                Value::from_small_int(is_daemon.value_or(true) ? 1 : 0), given.or_else(None)}));
  Ref handle = given.is_absent_or_none() ? KR_TRY(Ref(create<Handle>(thread))) : Ref(given);
  KR_TRY(start(thread, {handle, function, world().empty_tuple}));
  handle.as<Handle>().is_daemon = is_daemon.value_or(true);
  return handle;
}

Status join(Thread& thread, Handle& self, Value timeout) {
  const double seconds =
      timeout.is_absent_or_none() ? kForever : KR_TRY(to_double(thread, timeout));
  if (self.state == Handle::kNew) {
    return raise(thread, RuntimeError, "thread not started");
  }
  if (self.state == Handle::kDone) {
    return Ok;
  }
  if (self.identity == python_thread(thread).identity) {
    return raise(thread, RuntimeError, "Cannot join current thread");
  }
  if (is_finalizing()) {
    return raise(thread, PythonFinalizationError, "cannot join thread at interpreter shutdown");
  }
  if (KR_TRY(self.ended.take(thread, seconds >= 0 ? seconds : kForever))) {
    self.ended.give();  // for the next that joins
  }
  return Ok;
}

Status join_all(Thread& thread) {
  const auto is_awaited = [&](const Ref& each) {
    const Handle& handle = each.as<Handle>();
    return !handle.is_daemon && handle.identity != python_thread(thread).identity;
  };
  while (std::ranges::any_of(running_handles, is_awaited)) {
    const Ref handle = *std::ranges::find_if(running_handles, is_awaited);
    KR_TRY(join(thread, handle.as<Handle>(), None));
  }
  return Ok;
}

Ref handle_for(Thread& thread, int64_t identity) {
  RefTo<Handle> handle = KR_TRY(create<Handle>(thread));
  handle->identity = identity;
  handle->state = Handle::kRunning;
  running_handles.push_back(handle);
  return handle;
}

Result<int64_t> change_stack_size(Thread& thread, std::optional<int64_t> given) {
  const int64_t size = given.value_or(0);
  if (size < 0) {
    return raise(thread, ValueError, "size must be 0 or a positive value");
  }
  if (size != 0 && size < kSmallestStack) {
    return raise(thread, ValueError, "size not valid: {} bytes", size);
  }
  return std::exchange(stack_size, size);
}

Status interrupt_main(Thread& thread, std::optional<int64_t> given) {
  const int64_t number = given.value_or(SIGINT);
  if (number < 1 || number >= NSIG) {
    return raise(thread, ValueError, "signal number out of range");
  }
  trip_signal(static_cast<int>(number));
  return poll_interrupts(thread);
}

Status set_name(Thread& thread, Value name) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "set_name() argument 'name' must be str, not {!t}", name);
  }
  const Ref bytes = KR_TRY(encode_str(thread, name, "utf-8", "replace"));
  pthread_setname_np(pthread_self(),
                     std::string(bytes_data(bytes).substr(0, kLongestName)).c_str());
  return Ok;
}

Ref get_name(Thread& thread) {
  char name[kLongestName + 1] = "";
  pthread_getname_np(pthread_self(), name, sizeof name);
  return str_from_system(thread, name);
}

void define_handle(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Handle>("_thread._ThreadHandle", "A thread to wait for.");
  type.constructor("__new__(cls, /)",
                   [](Thread& thread, Value /*cls*/) { return create<Handle>(thread); });
  type.property("ident", nullptr, [](Handle& self) { return self.identity; });
  type.method("join(self, timeout=None, /)", "Wait until the thread has ended.", named<join>);
  type.method("is_done(self, /)", "Return whether the thread has ended.",
              [](Handle& self) { return self.state == Handle::kDone; });
  type.method("_set_done(self, /)", nullptr, [](Thread& thread, Handle& self) -> Status {
    if (self.state == Handle::kNew) {
      return raise(thread, RuntimeError, "thread not started");
    }
    mark_done(self);
    return Ok;
  });
}

}  // namespace

// One that has only just been started is known by its handle alone.
bool is_living_thread(uint64_t identity) {
  return std::ranges::count(threads.all, identity, &PythonThread::identity) != 0 ||
         std::ranges::any_of(running_handles, [&](Value handle) {
           return handle.as<Handle>().identity == identity;
         });
}

void abandon_other_handles() {
  running_count = 0;
  for (const Ref& handle : std::vector(running_handles)) {
    if (handle.as<Handle>().identity != pthread_self()) {
      mark_done(handle.as<Handle>());
    }
  }
}

KR_BUILTIN_MODULE(_thread, module) {
  define_locks(module);
  define_thread_local(module);
  define_handle(module);
  define_thread_exception_hook(module);
  module.attribute("error", builtin_exception(RuntimeError));
  module.attribute("_NAME_MAXLEN", kLongestName);
  module.function("start_new_thread(function, args, kwargs={}, /)",
                  "Call the function in a new thread, and return that thread's identity.",
                  named<start_detached>);
  module.function("start_joinable_thread(function, handle=None, daemon=True)",
                  "Call the function in a new thread, and return a handle.", named<start_joinable>);
  module.function("_make_thread_handle(ident, /)", nullptr, named<handle_for>);
  module.function("_shutdown()", "Wait for all threads that are no daemons.", named<join_all>);
  module.function("get_ident()", "Return a number that no other living thread has.",
                  [](Thread& thread) { return python_thread(thread).identity; });
  module.function("get_native_id()", "Return the system's number for this thread.",
                  [] { return gettid(); });
  module.function("_get_main_thread_ident()", nullptr, [] { return threads.main->identity; });
  module.function("_is_main_interpreter()", nullptr, [] { return true; });
  module.function("daemon_threads_allowed()", "Return True.", [] { return true; });
  module.function("_count()", "Return how many threads run besides the main one.",
                  [] { return running_count; });
  module.function("stack_size(size=0, /)",
                  "Set the stack size for new threads, and return what it was.",
                  named<change_stack_size>);
  module.function("exit()", "End this thread by raising SystemExit.", [](Thread& thread) -> Status {
    raise_exception(thread, KR_TRY(call(thread, builtin_exception(SystemExit), {})));
    return Error{};
  });
  module.function("interrupt_main(signum=2, /)", "Act as if the main thread had got a signal.",
                  named<interrupt_main>);
  module.function("set_name(name)", "Give this thread a name that the system's tools show.",
                  named<set_name>);
  module.function("_get_name()", "Return that name.", named<get_name>);
  for (const auto& [old_name, name] : {std::pair{"start_new", "start_new_thread"_name},
                                       {"allocate", "allocate_lock"_name},
                                       {"exit_thread", "exit"_name}}) {
    module.attribute(old_name, find_name(globals_of(module.owner()), name));
  }
}

}  // namespace krait
