// What the file system records about a file: reading it, and changing modes, owners and times.
#include <sys/statvfs.h>
#include <sys/sysmacros.h>

#include <cmath>

#include "common.h"

namespace krait::posix {
namespace {

constexpr int64_t kBillion = 1'000'000'000;

Value stat_result;
Value statvfs_result;

double in_seconds(timespec time) {
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

Ref in_nanoseconds(Thread& thread, timespec time) {
  const __int128 total = static_cast<__int128>(time.tv_sec) * kBillion + time.tv_nsec;
  const __int128 magnitude = total < 0 ? -total : total;
  const uint64_t limbs[] = {static_cast<uint64_t>(magnitude),
                            static_cast<uint64_t>(magnitude >> 64)};
  return total == static_cast<int64_t>(total)
             ? make_int(thread, static_cast<int64_t>(total))
             : int_from_limbs(thread, {limbs, limbs[1] != 0 ? 2U : 1U, total < 0});
}

Ref read_status(Thread& thread, const Path& path, Directory directory, Follow follow) {
  KR_TRY(check_descriptor_options(thread, "stat", path, directory, follow));
  struct stat status {};
  const auto query = [&] {
    return path.is_descriptor() ? fstat(path.descriptor, &status)
                                : fstatat(directory, path.text, &status, follow.flags());
  };
  KR_TRY(perform(thread, query, path.object));
  return make_stat_result(thread, status);
}

Ref read_file_system(Thread& thread, const Path& path) {
  struct statvfs status {};
  const auto query = [&] {
    return path.is_descriptor() ? fstatvfs(path.descriptor, &status) : statvfs(path.text, &status);
  };
  KR_TRY(perform(thread, query, path.object));
  return make_record(thread, statvfs_result, status.f_bsize, status.f_frsize, status.f_blocks,
                     status.f_bfree, status.f_bavail, status.f_files, status.f_ffree,
                     status.f_favail, status.f_flag, status.f_namemax, status.f_fsid);
}

bool may_access(Thread& thread, Path path, int mode, Directory directory,
                std::optional<bool> is_effective, Follow follow) {
  const int flags = follow.flags() | (is_effective.value_or(false) ? AT_EACCESS : 0);
  return without_gil(thread, [&] {
           return flags == 0 && !directory.is_given()
                      ? access(path.text, mode)
                      : faccessat(directory, path.text, mode, flags);
         }) == 0;
}

Value audited(const Path& path) {
  return path.object ? Value(path.object) : Value::from_small_int(path.descriptor);
}

Status change_mode(Thread& thread, const Path& path, int mode, Directory directory, Follow follow) {
  KR_TRY(audit(thread, {"os.chmod"_name, audited(path), Value::from_small_int(mode),
                        directory.for_audit()}));
  const int64_t result = KR_TRY(attempt(thread, [&] {
    return path.is_descriptor() ? fchmod(path.descriptor, mode)
                                : fchmodat(directory, path.text, mode, follow.flags());
  }));
  if (result == -1 && errno == ENOTSUP && !follow) {
    return raise(thread, NotImplementedError,
                 "chmod: follow_symlinks unavailable on this platform");
  }
  return result == -1 ? os_error(thread, errno, path.object) : Ok;
}

Status change_owner(Thread& thread, const Path& path, Id user, Id group, Directory directory,
                    Follow follow) {
  KR_TRY(check_descriptor_options(thread, "chown", path, directory, follow));
  KR_TRY(audit(thread, {"os.chown"_name, audited(path), Value::from_small_int(user),
                        Value::from_small_int(group), directory.for_audit()}));
  const auto change = [&] {
    return path.is_descriptor() ? fchown(path.descriptor, user, group)
                                : fchownat(directory, path.text, user, group, follow.flags());
  };
  return perform(thread, change, path.object);
}

Result<timespec> from_seconds(Thread& thread, Value seconds) {
  if (!seconds.is_float()) {
    return timespec{KR_TRY(to_int64(thread, seconds)), 0};
  }
  const double number = KR_TRY(to_double(thread, seconds));
  if (std::isnan(number)) {
    return raise(thread, ValueError, "Invalid value NaN (not a number)");
  }
  if (std::abs(number) >= 0x1p63) {
    return raise(thread, OverflowError, "timestamp out of range for platform time_t");
  }
  double whole = 0;
  const auto fraction = static_cast<int64_t>(std::floor(std::modf(number, &whole) * kBillion));
  return timespec{static_cast<time_t>(whole) - (fraction < 0 ? 1 : 0),
                  fraction < 0 ? fraction + kBillion : fraction};
}

Result<timespec> from_nanoseconds(Thread& thread, Value nanoseconds) {
  const Ref total = KR_TRY(to_index(thread, nanoseconds));
  const Ref parts =
      KR_TRY(call_method(thread, "__divmod__"_name, {total, Value::from_small_int(kBillion)}));
  return timespec{KR_TRY(to_int64(thread, tuple_items(parts)[0])),
                  tuple_items(parts)[1].small_int()};
}

Status change_times(Thread& thread, PathOrDescriptor path, Value seconds, Value nanoseconds,
                    Directory directory, Follow follow) {
  const bool has_seconds = !seconds.is_absent_or_none();
  if (has_seconds && !nanoseconds.is_absent()) {
    return raise(thread, ValueError, "utime: you may specify either 'times' or 'ns' but not both");
  }
  timespec times[2] = {{0, UTIME_NOW}, {0, UTIME_NOW}};
  if (const Value pair = has_seconds ? seconds : nanoseconds; !pair.is_absent()) {
    if (!pair.is_tuple() || tuple_items(pair).size() != 2) {
      return raise(thread, TypeError,
                   has_seconds ? "utime: 'times' must be either a tuple of two ints or None"
                               : "utime: 'ns' must be a tuple of two ints");
    }
    for (size_t i = 0; i < 2; ++i) {
      times[i] =
          KR_TRY((has_seconds ? from_seconds : from_nanoseconds)(thread, tuple_items(pair)[i]));
    }
  }
  KR_TRY(check_descriptor_options(thread, "utime", path, directory, follow));
  KR_TRY(audit(thread, {"os.utime"_name, path.object, seconds.or_else(None),
                        nanoseconds.or_else(None), directory.for_audit()}));
  const auto change = [&] {
    return path.is_descriptor() ? futimens(path.descriptor, times)
                                : utimensat(directory, path.text, times, follow.flags());
  };
  return perform(thread, change, path.object);
}

Status change_length(Thread& thread, const Path& path, int64_t length) {
  KR_TRY(audit(thread, {"os.truncate"_name, audited(path), KR_TRY(make_int(thread, length))}));
  const auto change = [&] {
    return path.is_descriptor() ? ftruncate(path.descriptor, length) : truncate(path.text, length);
  };
  return perform(thread, change, path.is_descriptor() ? Value() : Value(path.object));
}

// -1 stands for "no device", in a whole number and in its halves.
Result<dev_t> to_device(Thread& thread, Value value) {
  return value == Value::from_small_int(-1) ? static_cast<dev_t>(-1) : to_unsigned(thread, value);
}

Ref make_device(Thread& thread, Value major_number, Value minor_number) {
  const dev_t halves[] = {KR_TRY(to_device(thread, major_number)),
                          KR_TRY(to_device(thread, minor_number))};
  for (const dev_t half : halves) {
    if (half > UINT_MAX && half != static_cast<dev_t>(-1)) {
      return raise(thread, OverflowError, "Python int too large to convert to C unsigned int");
    }
  }
  return from_device(thread, makedev(halves[0], halves[1]));
}

Status make_node(Thread& thread, Path path, std::optional<int> mode, Value device_number,
                 Directory directory) {
  const dev_t device = KR_TRY(to_device(thread, device_number.or_else(False)));
  return perform(thread,
                 [&] { return mknodat(directory, path.text, mode.value_or(0600), device); });
}

void define_queries(const ModuleBuilder& module) {
  // The three times are ints as items, and floats by name.
  define_record(module, stat_result, "os.stat_result", "The result of stat(), lstat() or fstat().",
                "st_mode st_ino st_dev st_nlink st_uid st_gid st_size st_atime st_mtime st_ctime "
                "st_atime st_mtime st_ctime st_atime_ns st_mtime_ns st_ctime_ns "
                "st_blksize st_blocks st_rdev",
                10);
  define_record(module, statvfs_result, "os.statvfs_result", "The result of statvfs().",
                "f_bsize f_frsize f_blocks f_bfree f_bavail f_files f_ffree f_favail f_flag "
                "f_namemax f_fsid",
                10);
  module.function("stat(path, *, dir_fd=None, follow_symlinks=True)", "The status of a file.",
                  [](Thread& thread, PathOrDescriptor path, Directory directory, Follow follow) {
                    return read_status(thread, path, directory, follow);
                  });
  module.function("lstat(path, *, dir_fd=None)", "As stat, but of a symbolic link itself.",
                  [](Thread& thread, Path path, Directory directory) {
                    return read_status(thread, path, directory, {false});
                  });
  module.function("fstat(fd)", "The status of an open file.", [](Thread& thread, int file) {
    return read_status(thread, Path::of_descriptor(file), {}, {});
  });
  module.function(
      "statvfs(path)", "The status of the file system that holds a file.",
      [](Thread& thread, PathOrDescriptor path) { return read_file_system(thread, path); });
  module.function("fstatvfs(fd, /)", "As statvfs, for an open file.", [](Thread& thread, int file) {
    return read_file_system(thread, Path::of_descriptor(file));
  });
  module.function("access(path, mode, *, dir_fd=None, effective_ids=False, follow_symlinks=True)",
                  "Whether the user may use a file as mode says: F_OK, or R_OK, W_OK and X_OK.",
                  named<may_access>);
}

void define_changes(const ModuleBuilder& module) {
  module.function("chmod(path, mode, *, dir_fd=None, follow_symlinks=True)",
                  "Set a file's permissions.",
                  [](Thread& thread, PathOrDescriptor path, int mode, Directory directory,
                     Follow follow) { return change_mode(thread, path, mode, directory, follow); });
  module.function("fchmod(fd, mode)", "Set an open file's permissions.",
                  [](Thread& thread, int file, int mode) {
                    return change_mode(thread, Path::of_descriptor(file), mode, {}, {});
                  });
  module.function(
      "chown(path, uid, gid, *, dir_fd=None, follow_symlinks=True)",
      "Set a file's owner and group.",
      [](Thread& thread, PathOrDescriptor path, Id user, Id group, Directory directory,
         Follow follow) { return change_owner(thread, path, user, group, directory, follow); });
  module.function("fchown(fd, uid, gid)", "Set an open file's owner and group.",
                  [](Thread& thread, int file, Id user, Id group) {
                    return change_owner(thread, Path::of_descriptor(file), user, group, {}, {});
                  });
  module.function("lchown(path, uid, gid)", "As chown, but of a symbolic link itself.",
                  [](Thread& thread, Path path, Id user, Id group) {
                    return change_owner(thread, path, user, group, {}, {false});
                  });
  module.function(
      "utime(path, times=None, *, ns=<unrepresentable>, dir_fd=None, follow_symlinks=True)",
      "Set when a file was accessed and modified: a pair of times, or else now.",
      named<change_times>);
  module.function("truncate(path, length)", "Cut or extend a file to this length.",
                  [](Thread& thread, PathOrDescriptor path, int64_t length) {
                    return change_length(thread, path, length);
                  });
  module.function("ftruncate(fd, length, /)", "Cut or extend an open file to this length.",
                  [](Thread& thread, int file, int64_t length) {
                    return change_length(thread, Path::of_descriptor(file), length);
                  });
  module.function("umask(mask, /)", "Set the permissions that new files lack. Return the old ones.",
                  [](int mask) { return umask(mask); });
}

void define_devices(const ModuleBuilder& module) {
  module.function("major(device, /)", "The major half of a device number.",
                  [](Thread& thread, Value device) -> Ref {
                    return from_id(major(KR_TRY(to_device(thread, device))));
                  });
  module.function("minor(device, /)", "The minor half of a device number.",
                  [](Thread& thread, Value device) -> Ref {
                    return from_id(minor(KR_TRY(to_device(thread, device))));
                  });
  module.function("makedev(major, minor, /)", "A device number from its halves.",
                  named<make_device>);
  module.function("mknod(path, mode=0o600, device=0, *, dir_fd=None)",
                  "Create a file, a device or a pipe, as mode says.", named<make_node>);
}

}  // namespace

Ref make_stat_result(Thread& thread, const struct stat& status) {
  return make_record(thread, stat_result, status.st_mode, status.st_ino,
                     from_device(thread, status.st_dev), status.st_nlink, from_id(status.st_uid),
                     from_id(status.st_gid), status.st_size, status.st_atime, status.st_mtime,
                     status.st_ctime, in_seconds(status.st_atim), in_seconds(status.st_mtim),
                     in_seconds(status.st_ctim), in_nanoseconds(thread, status.st_atim),
                     in_nanoseconds(thread, status.st_mtim), in_nanoseconds(thread, status.st_ctim),
                     status.st_blksize, status.st_blocks, from_device(thread, status.st_rdev));
}

void define_status(const ModuleBuilder& module) {
  define_queries(module);
  define_changes(module);
  define_devices(module);
}

}  // namespace krait::posix
