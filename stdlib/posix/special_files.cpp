// The less common uses of files: vectors, copies inside the kernel, files that have no name, locks
// and extended attributes.
#include <linux/limits.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <sys/xattr.h>

#include "common.h"

namespace krait::posix {
namespace {

// `offset` is -1 for the file's own position.
template <auto Transfer>
Result<int64_t> transfer_vector(Thread& thread, int file, Value given, int64_t offset,
                                std::optional<int> flags) {
  if (given.is_dict() ||
      KR_TRY(find_special_method(thread, given, "__getitem__"_name)).is_absent()) {
    return raise(thread, TypeError, "buffers must be a sequence, not {!t}", given);
  }
  std::vector<Buffer, ReferenceAllocator<Buffer>> buffers;
  std::vector<iovec> parts;
  KR_TRY(for_each(thread, given, [&](Value item) -> Status {
    const Buffer& buffer = buffers.emplace_back(KR_TRY(Buffer::of(thread, item)));
    parts.push_back({buffer.data, buffer.size});
    return Transfer == preadv2 && !buffer.writable
               ? raise(thread, BufferError, "Object is not writable.")
               : Ok;
  }));
  const auto count = static_cast<int>(std::min<size_t>(parts.size(), INT_MAX));
  return system_call(
      thread, [&] { return Transfer(file, parts.data(), count, offset, flags.value_or(0)); });
}

template <auto Transfer>
Result<int64_t> transfer_vector_here(Thread& thread, int file, Value buffers) {
  return transfer_vector<Transfer>(thread, file, buffers, -1, 0);
}

// A place in a file, or None for its own position.
struct Offset {
  std::optional<off_t> number;

  static Result<Offset> of(Thread& thread, Value value) {
    return value.is_absent_or_none() ? Offset{} : Offset{KR_TRY(to_int64(thread, value))};
  }
  off_t* pointer() { return number ? &*number : nullptr; }
};

Result<int64_t> send_file(Thread& thread, int target, int source, Value start, int64_t count) {
  Offset offset = KR_TRY(Offset::of(thread, start));
  return system_call(thread, [&] { return sendfile(target, source, offset.pointer(), count); });
}

template <auto Copy>
Result<int64_t> copy_range(Thread& thread, int source, int target, int64_t count,
                           Value source_start, Value target_start, std::optional<int> flags) {
  if (count < 0) {
    return raise(thread, ValueError, "negative value for 'count' parameter");
  }
  Offset from = KR_TRY(Offset::of(thread, source_start));
  Offset to = KR_TRY(Offset::of(thread, target_start));
  return system_call(thread, [&] {
    return Copy(source, from.pointer(), target, to.pointer(), count, flags.value_or(0));
  });
}

// For a call that returns its error number.
template <class Function>
Status perform_posix(Thread& thread, Function function) {
  return perform(thread, [&] { return (errno = function()) == 0 ? 0 : -1; });
}

Status lock_range(Thread& thread, int file, int command, int64_t length) {
  KR_TRY(audit(thread, {"os.lockf"_name, Value::from_small_int(file),
                        Value::from_small_int(command), KR_TRY(make_int(thread, length))}));
  return perform(thread, [&] { return lockf(file, command, length); });
}

Result<int64_t> make_counter(Thread& thread, Value initial, std::optional<int> flags) {
  const uint64_t count = KR_TRY(to_unsigned(thread, initial));
  if (count > UINT_MAX) {
    return raise(thread, OverflowError, "Python int too large for C unsigned int");
  }
  return checked(thread, eventfd(count, flags.value_or(EFD_CLOEXEC)));
}

// Calls the one of three functions that suits how the file is named.
template <auto ByPath, auto ByLink, auto ByDescriptor, class... Rest>
Result<int64_t> on_attributes(Thread& thread, const char* name, const Path& path, Follow follow,
                              Rest... rest) {
  KR_TRY(check_descriptor_options(thread, name, path, {}, follow));
  const auto function = [&] {
    return path.is_descriptor() ? ByDescriptor(path.descriptor, rest...)
                                : (follow ? ByPath : ByLink)(path.text, rest...);
  };
  return system_call(thread, function, path.object);
}

Ref get_extended(Thread& thread, PathOrDescriptor path, Path name, Follow follow) {
  KR_TRY(audit(thread, {"os.getxattr"_name, path.object, name.object}));
  std::string value(XATTR_SIZE_MAX, '\0');
  value.resize(KR_TRY(on_attributes<getxattr, lgetxattr, fgetxattr>(
      thread, "getxattr", path, follow, name.text, value.data(), value.size())));
  return make_bytes(thread, value);
}

Status set_extended(Thread& thread, PathOrDescriptor path, Path name, Buffer value,
                    std::optional<int> given, Follow follow) {
  const int flags = given.value_or(0);
  if (is_audited()) {
    KR_TRY(
        audit(thread, {"os.setxattr"_name, path.object, name.object,
                       KR_TRY(make_bytes(thread, value.bytes())), Value::from_small_int(flags)}));
  }
  KR_TRY(on_attributes<setxattr, lsetxattr, fsetxattr>(thread, "setxattr", path, follow, name.text,
                                                       value.data, value.size, flags));
  return Ok;
}

Status remove_extended(Thread& thread, PathOrDescriptor path, Path name, Follow follow) {
  KR_TRY(audit(thread, {"os.removexattr"_name, path.object, name.object}));
  KR_TRY(on_attributes<removexattr, lremovexattr, fremovexattr>(thread, "removexattr", path, follow,
                                                                name.text));
  return Ok;
}

Ref list_extended(Thread& thread, OptionalPath path, Follow follow) {
  KR_TRY(audit(thread, {"os.listxattr"_name, path.object}));
  std::string all(XATTR_LIST_MAX, '\0');
  all.resize(KR_TRY(on_attributes<listxattr, llistxattr, flistxattr>(
      thread, "listxattr", path, follow, all.data(), all.size())));
  Ref names = KR_TRY(make_list(thread, {}));
  for (size_t start = 0; start < all.size(); start += std::strlen(&all[start]) + 1) {
    KR_TRY(list_append(thread, names, KR_TRY(decode_system_text(thread, &all[start]))));
  }
  return names;
}

void define_bulk_transfers(const ModuleBuilder& module) {
  module.function("readv(fd, buffers, /)", "Read into several buffers. Return the count.",
                  named<transfer_vector_here<preadv2>>);
  module.function("writev(fd, buffers, /)", "Write several buffers. Return the count.",
                  named<transfer_vector_here<pwritev2>>);
  module.function("preadv(fd, buffers, offset, flags=0, /)", "As readv, at an offset.",
                  named<transfer_vector<preadv2>>);
  module.function("pwritev(fd, buffers, offset, flags=0, /)", "As writev, at an offset.",
                  named<transfer_vector<pwritev2>>);
  module.function("sendfile(out_fd, in_fd, offset, count)", "Copy at most count bytes from a file.",
                  named<send_file>);
  module.function("copy_file_range(src, dst, count, offset_src=None, offset_dst=None)",
                  "Copy at most count bytes between two files.",
                  named<copy_range<copy_file_range>>);
  module.function("splice(src, dst, count, offset_src=None, offset_dst=None, flags=0)",
                  "Move at most count bytes to or from a pipe.", named<copy_range<splice>>);
}

void define_ranges(const ModuleBuilder& module) {
  module.function(
      "posix_fallocate(fd, offset, length, /)", "Reserve disk space for a part of a file.",
      [](Thread& thread, int file, int64_t offset, int64_t length) {
        return perform_posix(thread, [&] { return posix_fallocate(file, offset, length); });
      });
  module.function(
      "posix_fadvise(fd, offset, length, advice, /)", "Say how a part of a file will be used.",
      [](Thread& thread, int file, int64_t offset, int64_t length, int advice) {
        return perform_posix(thread, [&] { return posix_fadvise(file, offset, length, advice); });
      });
  module.function("lockf(fd, command, length, /)",
                  "Take, test or release a lock on a part of a file.", named<lock_range>);
}

void define_nameless_files(const ModuleBuilder& module) {
  module.function("memfd_create(name, flags=MFD_CLOEXEC)", "Create a file in memory.",
                  [](Thread& thread, SystemText name, std::optional<int> flags) {
                    return checked(thread, memfd_create(name.text, flags.value_or(MFD_CLOEXEC)));
                  });
  module.function("eventfd(initval, flags=EFD_CLOEXEC)", "Create a counter that can be waited for.",
                  named<make_counter>);
  module.function("eventfd_read(fd)", "Wait for a counter, and take its count.",
                  [](Thread& thread, Descriptor file) -> Result<uint64_t> {
                    eventfd_t count = 0;
                    KR_TRY(perform(thread, [&] { return eventfd_read(file, &count); }));
                    return count;
                  });
  module.function("eventfd_write(fd, value)", "Add to a counter.",
                  [](Thread& thread, Descriptor file, Value value) -> Status {
                    const uint64_t count = KR_TRY(to_unsigned(thread, value));
                    return perform(thread, [&] { return eventfd_write(file, count); });
                  });
}

}  // namespace

void define_special_files(const ModuleBuilder& module) {
  define_bulk_transfers(module);
  define_ranges(module);
  define_nameless_files(module);
  module.function("getxattr(path, attribute, *, follow_symlinks=True)",
                  "Read an extended attribute.", named<get_extended>);
  module.function("setxattr(path, attribute, value, flags=0, *, follow_symlinks=True)",
                  "Set an extended attribute.", named<set_extended>);
  module.function("removexattr(path, attribute, *, follow_symlinks=True)",
                  "Remove an extended attribute.", named<remove_extended>);
  module.function("listxattr(path=None, *, follow_symlinks=True)",
                  "The names of a file's extended attributes.", named<list_extended>);
}

}  // namespace krait::posix
