// The module `fcntl`: control of descriptors, and file locks.
#include <fcntl.h>
#include <krait/system.h>
#include <linux/fs.h>
#include <sys/file.h>
#include <sys/ioctl.h>

#include <string>

namespace krait {
namespace {

constexpr size_t kLargestCopy = 1024;

// The kernel does not know the argument's size, so it gets a copy with room to spare, and a mark
// after the data shows whether it wrote too much.
template <class Call>
Result<int64_t> call_with_copy(Thread& thread, std::string& data, Call call) {
  constexpr std::string_view kMark("\0\x9d\x37\xe1\x5b\xc4\x72\xa8", 8);
  std::string copy = data + std::string(kMark) + std::string(4 * kLargestCopy, '\0');
  const int64_t result = KR_TRY(system_call(thread, [&] { return call(copy.data()); }));
  if (copy.compare(data.size(), kMark.size(), kMark) != 0) {
    return raise(thread, SystemError, "buffer overflow");
  }
  data = copy.substr(0, data.size());
  return result;
}

// An int goes as it is, and the call's result comes back. Bytes go by address, and come back.
template <class Call>
Ref control(Thread& thread, const char* name, Value argument, Call call) {
  if (argument.is_absent() || KR_TRY(has_index(thread, argument))) {
    const int64_t number = KR_TRY(to_int64(thread, argument.or_else(False)));
    return make_int(thread, KR_TRY(system_call(thread, [&] { return call(number); })));
  }
  std::string data(argument.is_str() ? KR_TRY(str_text(thread, argument)) : "");
  if (!argument.is_str()) {
    const Buffer buffer = KR_TRY(Buffer::of(thread, argument));
    data = buffer.bytes();
  }
  if (data.size() > kLargestCopy) {
    return raise(thread, ValueError, "{} argument 3 is too long", name);
  }
  KR_TRY(call_with_copy(thread, data, call));
  return make_bytes(thread, data);
}

Ref control_file(Thread& thread, Descriptor file, int command, Value argument) {
  KR_TRY(audit(thread, {"fcntl.fcntl"_name, Value::from_small_int(file),
                        Value::from_small_int(command), argument.or_else(None)}));
  return control(thread, "fcntl", argument,
                 [&](auto passed) { return fcntl(file, command, passed); });
}

Ref control_device(Thread& thread, Descriptor file, int64_t request, Value argument,
                   std::optional<bool> mutates) {
  KR_TRY(audit(thread, {"fcntl.ioctl"_name, Value::from_small_int(file),
                        KR_TRY(make_int(thread, request)), argument.or_else(None)}));
  const auto call = [&](auto passed) { return ioctl(file, request, passed); };
  if (mutates.value_or(true) && argument.is_heap()) {
    Result<Buffer> found = Buffer::of(thread, argument);
    KR_TRY(Status(found.ok() || catch_exception(thread, TypeError)));
    if (const Buffer& buffer = found.value(); found.ok() && buffer.writable) {
      std::string data(buffer.bytes());
      const int64_t result = KR_TRY(call_with_copy(thread, data, call));
      data.copy(static_cast<char*>(buffer.data), buffer.size);
      return make_int(thread, result);
    }
  }
  return control(thread, "ioctl", argument, call);
}

Status lock_file(Thread& thread, Descriptor file, int operation) {
  KR_TRY(audit(
      thread, {"fcntl.flock"_name, Value::from_small_int(file), Value::from_small_int(operation)}));
  return perform(thread, [&] { return flock(file, operation); });
}

Status lock_range(Thread& thread, Descriptor file, int operation, Value length, Value start,
                  std::optional<int> whence) {
  KR_TRY(audit(thread, {"fcntl.lockf"_name, Value::from_small_int(file),
                        Value::from_small_int(operation), length.or_else(None), start.or_else(None),
                        Value::from_small_int(whence.value_or(0))}));
  if (operation != LOCK_UN && (operation & (LOCK_SH | LOCK_EX)) == 0) {
    return raise(thread, ValueError, "unrecognized lockf argument");
  }
  struct flock range {};
  range.l_type = operation == LOCK_UN ? F_UNLCK : (operation & LOCK_SH) != 0 ? F_RDLCK : F_WRLCK;
  range.l_whence = static_cast<int16_t>(whence.value_or(SEEK_SET));
  range.l_start = KR_TRY(to_int64(thread, start.or_else(False)));
  range.l_len = KR_TRY(to_int64(thread, length.or_else(False)));
  return perform(
      thread, [&] { return fcntl(file, (operation & LOCK_NB) != 0 ? F_SETLK : F_SETLKW, &range); });
}

}  // namespace
}  // namespace krait

KRAIT_MODULE(fcntl, module) {
  using namespace krait;
  module.attribute("__doc__", "Control of file descriptors, and file locks.");
  module.function("fcntl(fd, cmd, arg=0, /)", "Call fcntl(2). Bytes come back as it left them.",
                  named<control_file>);
  module.function("ioctl(fd, request, arg=0, mutate_flag=True, /)",
                  "Call ioctl(2). A writable buffer is changed in place.", named<control_device>);
  module.function("flock(fd, operation, /)", "Lock or unlock a whole file.", named<lock_file>);
  module.function("lockf(fd, cmd, len=0, start=0, whence=0, /)", "Lock or unlock part of a file.",
                  named<lock_range>);
  define_constants(
      module, {KR_NAMED(LOCK_SH),         KR_NAMED(LOCK_EX),      KR_NAMED(LOCK_NB),
               KR_NAMED(LOCK_UN),         KR_NAMED(LOCK_MAND),    KR_NAMED(LOCK_READ),
               KR_NAMED(LOCK_WRITE),      KR_NAMED(LOCK_RW),      KR_NAMED(F_DUPFD),
               KR_NAMED(F_DUPFD_CLOEXEC), KR_NAMED(F_GETFD),      KR_NAMED(F_SETFD),
               KR_NAMED(F_GETFL),         KR_NAMED(F_SETFL),      KR_NAMED(F_GETLK),
               KR_NAMED(F_SETLK),         KR_NAMED(F_SETLKW),     KR_NAMED(F_OFD_GETLK),
               KR_NAMED(F_OFD_SETLK),     KR_NAMED(F_OFD_SETLKW), KR_NAMED(F_GETOWN),
               KR_NAMED(F_SETOWN),        KR_NAMED(F_GETSIG),     KR_NAMED(F_SETSIG),
               KR_NAMED(F_RDLCK),         KR_NAMED(F_WRLCK),      KR_NAMED(F_UNLCK),
               KR_NAMED(F_GETLK64),       KR_NAMED(F_SETLK64),    KR_NAMED(F_SETLKW64),
               KR_NAMED(FASYNC),          KR_NAMED(F_SETLEASE),   KR_NAMED(F_GETLEASE),
               KR_NAMED(F_NOTIFY),        KR_NAMED(F_EXLCK),      KR_NAMED(F_SHLCK),
               KR_NAMED(F_SETPIPE_SZ),    KR_NAMED(F_GETPIPE_SZ), KR_NAMED(FICLONE),
               KR_NAMED(FICLONERANGE),    KR_NAMED(F_GETOWN_EX),  KR_NAMED(F_SETOWN_EX),
               KR_NAMED(F_OWNER_TID),     KR_NAMED(F_OWNER_PID),  KR_NAMED(F_OWNER_PGRP),
               KR_NAMED(FD_CLOEXEC),      KR_NAMED(DN_ACCESS),    KR_NAMED(DN_MODIFY),
               KR_NAMED(DN_CREATE),       KR_NAMED(DN_DELETE),    KR_NAMED(DN_RENAME),
               KR_NAMED(DN_ATTRIB),       KR_NAMED(DN_MULTISHOT), KR_NAMED(F_ADD_SEALS),
               KR_NAMED(F_GET_SEALS),     KR_NAMED(F_SEAL_SEAL),  KR_NAMED(F_SEAL_SHRINK),
               KR_NAMED(F_SEAL_GROW),     KR_NAMED(F_SEAL_WRITE), KR_NAMED(F_SEAL_FUTURE_WRITE)});
}
