// The module `select`: three ways to wait until descriptors are ready.
#include <krait/system.h>
#include <krait/waiting.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <unistd.h>

#include <atomic>
#include <memory>

namespace krait {
namespace {

// For poll and epoll, to which None and a negative timeout mean "for ever".
Result<Deadline> to_deadline(Thread& thread, Value value, double units_per_second) {
  const double timeout =
      value.is_absent_or_none()
          ? -1
          : KR_TRY(to_timeout(thread, value, INT_MAX * (units_per_second / 1e3)));
  return Deadline(timeout / units_per_second);
}

Result<uint32_t> to_events(Thread& thread, Value value, uint32_t most) {
  const Ref number = KR_TRY(to_index(thread, value));
  if (uint64_t scratch = 0; int_limbs(number, &scratch).negative) {
    return raise(thread, ValueError, "Cannot convert negative int");
  }
  if (!number.is_small_int() || number.small_int() > most) {
    return raise(thread, OverflowError, "event mask is too large");
  }
  return static_cast<uint32_t>(number.small_int());
}

Status add_event(Thread& thread, Value list, int descriptor, uint32_t events) {
  return list_append(thread, list,
                     KR_TRY(make_tuple(thread, {Value::from_small_int(descriptor),
                                                Value::from_small_int(events)})));
}

constexpr Value kDefaultEvents = Value::from_small_int(POLLIN | POLLPRI | POLLOUT);

// ---- select ----

struct Watched {
  std::vector<std::pair<int, Ref>> files;
  fd_set set{};

  Status fill(Thread& thread, Value iterable, int& limit) {
    return for_each(thread, iterable, [&](Value file) -> Status {
      const int descriptor = KR_TRY(to_descriptor(thread, file));
      if (descriptor >= FD_SETSIZE || files.size() >= FD_SETSIZE) {
        return raise(thread, ValueError,
                     descriptor >= FD_SETSIZE ? "filedescriptor out of range in select()"
                                              : "too many file descriptors in select()");
      }
      FD_SET(descriptor, &set);
      files.emplace_back(descriptor, file);
      limit = std::max(limit, descriptor + 1);
      return Ok;
    });
  }

  Ref list_ready(Thread& thread) const {
    Ref ready = KR_TRY(make_list(thread, {}));
    for (const auto& [descriptor, file] : files) {
      KR_TRY(FD_ISSET(descriptor, &set) ? list_append(thread, ready, file) : Ok);
    }
    return ready;
  }
};

Ref select_files(Thread& thread, Value readers, Value writers, Value others, Value timeout) {
  Deadline deadline;
  if (!timeout.is_absent_or_none()) {
    const double seconds = KR_TRY(to_timeout(thread, timeout, Deadline::kMostSeconds));
    if (seconds < 0) {
      return raise(thread, ValueError, "timeout must be non-negative");
    }
    deadline = Deadline(seconds);
  }
  Watched reading;
  Watched writing;
  Watched other;
  int limit = 0;
  KR_TRY(reading.fill(thread, readers, limit));
  KR_TRY(writing.fill(thread, writers, limit));
  KR_TRY(other.fill(thread, others, limit));
  KR_TRY(perform(thread, [&] {
    timeval storage{};
    return select(limit, &reading.set, &writing.set, &other.set, deadline.time_left(storage));
  }));
  const Ref lists[] = {reading.list_ready(thread), writing.list_ready(thread),
                       other.list_ready(thread)};
  return is_raising(thread) ? Ref() : make_tuple(thread, Items(lists, 3));
}

// ---- poll ----

struct Poll : Object {
  Ref watched;  // a dict of small ints: descriptor -> events
  bool is_polling = false;
};

Ref make_poll(Thread& thread) {
  RefTo<Poll> self = KR_TRY(create<Poll>(thread));
  self->watched = KR_TRY(make_dict(thread));
  return self;
}

template <bool kMustBeWatched>
Status watch(Thread& thread, Poll& self, Descriptor file, Value mask) {
  const uint32_t events = KR_TRY(to_events(thread, mask.or_else(kDefaultEvents), USHRT_MAX));
  const Value key = Value::from_small_int(file);
  if (kMustBeWatched && KR_TRY(dict_get(thread, self.watched, key)).is_absent()) {
    return os_error(thread, ENOENT);
  }
  return dict_set(thread, self.watched, key, Value::from_small_int(events));
}

Status unwatch(Thread& thread, Poll& self, Descriptor file) {
  const Value key = Value::from_small_int(file);
  return KR_TRY(dict_pop(thread, self.watched, key)).is_absent() ? raise_with(thread, KeyError, key)
                                                                 : Ok;
}

Ref run_poll(Thread& thread, Poll& self, Value timeout) {
  const Deadline deadline = KR_TRY(to_deadline(thread, timeout, 1e3));
  std::vector<pollfd> watched;
  watched.reserve(dict_size(self.watched));
  Value descriptor;
  Value events;
  for (size_t cursor = 0; dict_next(self.watched, &cursor, &descriptor, &events);) {
    watched.push_back(
        {static_cast<int>(descriptor.small_int()), static_cast<short>(events.small_int())});
  }
  if (std::exchange(self.is_polling, true)) {
    return raise(thread, RuntimeError, "concurrent poll() invocation");
  }
  const Status status = perform(
      thread, [&] { return poll(watched.data(), watched.size(), deadline.milliseconds_left()); });
  self.is_polling = false;
  KR_TRY(status);
  Ref ready = KR_TRY(make_list(thread, {}));
  for (const pollfd& file : watched) {
    KR_TRY(file.revents != 0
               ? add_event(thread, ready, file.fd, static_cast<uint16_t>(file.revents))
               : Ok);
  }
  return ready;
}

void define_poll(const ModuleBuilder& module) {
  define_constants(
      module, {KR_NAMED(POLLIN), KR_NAMED(POLLPRI), KR_NAMED(POLLOUT), KR_NAMED(POLLERR),
               KR_NAMED(POLLHUP), KR_NAMED(POLLNVAL), KR_NAMED(POLLRDNORM), KR_NAMED(POLLRDBAND),
               KR_NAMED(POLLWRNORM), KR_NAMED(POLLWRBAND), KR_NAMED(POLLMSG), KR_NAMED(POLLRDHUP)});
  module.function("poll()", "A new, empty set of descriptors to poll.", named<make_poll>);
  const TypeBuilder type =
      define_native_type<Poll>(module.thread(), "select.poll", "A set of descriptors to poll.");
  type.method("register(self, fd, eventmask=POLLIN | POLLPRI | POLLOUT, /)",
              "Watch a descriptor for events.", named<watch<false>>);
  type.method("modify(self, fd, eventmask, /)", "Change the events of a watched descriptor.",
              named<watch<true>>);
  type.method("unregister(self, fd, /)", "Stop watching a descriptor.", named<unwatch>);
  type.method("poll(self, timeout=None, /)",
              "Wait at most timeout milliseconds. List (fd, events) pairs.", named<run_poll>);
}

// ---- epoll ----

struct EventPoll : Object {
  EventPoll() = default;
  EventPoll(const EventPoll&) = delete;
  ~EventPoll() { close(); }

  void close() {
    if (descriptor >= 0) {
      ::close(descriptor.exchange(-1));
    }
  }

  // Read afresh for each wait: once it is closed, another file takes its number.
  std::atomic<int> descriptor = -1;
};

Result<int> descriptor_of(Thread& thread, EventPoll& self) {
  return self.descriptor >= 0 ? Result<int>(self.descriptor)
                              : raise(thread, ValueError, "I/O operation on closed epoll object");
}

Ref adopt(Thread& thread, Value cls, int descriptor) {
  RefTo<EventPoll> self = KR_TRY(create<EventPoll>(thread, cls));
  self->descriptor = descriptor;
  return self;
}

Ref make_event_poll(Thread& thread, Value cls, std::optional<int> size_hint,
                    std::optional<int> flags) {
  if (size_hint.value_or(-1) != -1 && *size_hint <= 0) {
    return raise(thread, ValueError, "negative sizehint");
  }
  if (flags.value_or(0) != 0 && flags != EPOLL_CLOEXEC) {
    return raise(thread, OSError, "invalid flags");
  }
  return adopt(thread, cls,
               static_cast<int>(KR_TRY(checked(thread, epoll_create1(EPOLL_CLOEXEC)))));
}

template <int kOperation>
Status control(Thread& thread, EventPoll& self, Descriptor file, Value mask) {
  epoll_event event{KR_TRY(to_events(thread, mask.or_else(kDefaultEvents), UINT32_MAX)),
                    {.fd = file}};
  return check(thread, epoll_ctl(KR_TRY(descriptor_of(thread, self)), kOperation, file, &event));
}

Ref wait_for_events(Thread& thread, EventPoll& self, Value timeout, std::optional<int> given) {
  const Deadline deadline = KR_TRY(to_deadline(thread, timeout, 1));
  KR_TRY(descriptor_of(thread, self));
  const int most = given.value_or(-1) == -1 ? FD_SETSIZE - 1 : *given;
  if (most < 1) {
    return raise(thread, ValueError, "maxevents must be greater than 0, got {}", most);
  }
  const auto events = std::make_unique_for_overwrite<epoll_event[]>(most);
  const int64_t count = KR_TRY(system_call(thread, [&] {
    return epoll_wait(self.descriptor, events.get(), most, deadline.milliseconds_left());
  }));
  Ref ready = KR_TRY(make_list(thread, {}));
  for (int64_t i = 0; i < count; ++i) {
    KR_TRY(add_event(thread, ready, events[i].data.fd, events[i].events));
  }
  return ready;
}

void define_event_poll(const ModuleBuilder& module) {
  define_constants(
      module, {KR_NAMED(EPOLLIN), KR_NAMED(EPOLLOUT), KR_NAMED(EPOLLPRI), KR_NAMED(EPOLLERR),
               KR_NAMED(EPOLLHUP), KR_NAMED(EPOLLRDHUP), KR_NAMED(EPOLLET), KR_NAMED(EPOLLONESHOT),
               KR_NAMED(EPOLLEXCLUSIVE), KR_NAMED(EPOLLRDNORM), KR_NAMED(EPOLLRDBAND),
               KR_NAMED(EPOLLWRNORM), KR_NAMED(EPOLLWRBAND), KR_NAMED(EPOLLMSG),
               KR_NAMED(EPOLLWAKEUP), KR_NAMED(EPOLL_CLOEXEC)});
  const TypeBuilder type =
      module.type<EventPoll>("select.epoll", "A set of descriptors that the kernel watches.");
  type.constructor("__new__(cls, /, sizehint=-1, flags=0)", named<make_event_poll>);
  type.class_method("fromfd(cls, fd, /)", "Take over an epoll descriptor.", named<adopt>);
  type.method("register(self, /, fd, eventmask=EPOLLIN | EPOLLPRI | EPOLLOUT)",
              "Watch a descriptor for events.", named<control<EPOLL_CTL_ADD>>);
  type.method("modify(self, /, fd, eventmask)", "Change the events of a watched descriptor.",
              named<control<EPOLL_CTL_MOD>>);
  type.method("unregister(self, /, fd)", "Stop watching a descriptor.",
              named<control<EPOLL_CTL_DEL>>);
  type.method("poll(self, /, timeout=None, maxevents=-1)",
              "Wait at most timeout seconds. List (fd, events) pairs.", named<wait_for_events>);
  type.method("fileno(self, /)", "The epoll descriptor.", named<descriptor_of>);
  type.method("close(self, /)", "Close the epoll descriptor.",
              [](EventPoll& self) { self.close(); });
  type.property("closed", "Whether it is closed.",
                [](EventPoll& self) { return self.descriptor < 0; });
  type.special("__enter__(self, /)", [](Thread& thread, EventPoll& self) -> Ref {
    KR_TRY(descriptor_of(thread, self));
    return self;
  });
  type.special("__exit__(self, /, *args)", [](EventPoll& self) { self.close(); });
}

}  // namespace
}  // namespace krait

KRAIT_MODULE(select, module) {
  module.attribute("__doc__", "Waiting until file descriptors are ready.");
  module.attribute("error", krait::builtin_exception(krait::OSError));
  module.attribute("PIPE_BUF", PIPE_BUF);
  module.function(
      "select(rlist, wlist, xlist, timeout=None, /)",
      "Wait at most timeout seconds for files to be readable, writable or in an unusual state.\n\n"
      "Return a list for each of the three, of those that are.",
      krait::named<krait::select_files>);
  krait::define_poll(module);
  krait::define_event_poll(module);
}
