// What the parts of `posix` share: their parameter types, and records such as `stat_result`.
#pragma once

#include <fcntl.h>
#include <krait/system.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string>
#include <vector>

namespace krait::posix {

// A file as a caller named it.
struct Path {
  Ref object;  // for error messages and audit hooks
  Ref bytes;   // owns `text`
  const char* text = nullptr;
  int descriptor = -1;

  static Path of_descriptor(int descriptor) { return {.descriptor = descriptor}; }

  bool is_descriptor() const { return text == nullptr; }
  // Whoever names a path in bytes gets names back in bytes.
  bool wants_bytes() const { return object.is_bytes(); }
  Ref make_name(Thread& thread, std::string_view name) const {
    return wants_bytes() ? make_bytes(thread, name) : decode_system_text(thread, name);
  }
};

struct PathOrDescriptor : Path {};
// None, or no argument, means the current directory.
struct OptionalPath : Path {};

// A `dir_fd`: the directory that a relative path starts from. None is the current one.
struct Directory {
  int descriptor = AT_FDCWD;

  operator int() const { return descriptor; }
  bool is_given() const { return descriptor != AT_FDCWD; }
  Value for_audit() const { return Value::from_small_int(is_given() ? descriptor : -1); }
};

// A `follow_symlinks`, which is true unless given.
struct Follow {
  bool follows = true;

  operator bool() const { return follows; }
  int flags() const { return follows ? 0 : AT_SYMLINK_NOFOLLOW; }
};

// The id of a user or a group. -1 stands for "leave it as it is".
struct Id {
  uid_t number;

  operator uid_t() const { return number; }
};

enum class PathForm { kName, kNameOrDescriptor, kOptional };

Status load_path(Thread& thread, Value value, Path& out, Parameter parameter, PathForm form);
Result<Id> to_id(Thread& thread, Value value);
Value from_id(uid_t id);
Ref from_device(Thread& thread, dev_t device);
// An int from 0 to 2**64 - 1.
Result<uint64_t> to_unsigned(Thread& thread, Value value);
Result<sched_param> to_scheduling_parameter(Thread& thread, Value value);
// A descriptor is already open, so it cannot have a directory or be a link.
Status check_descriptor_options(Thread& thread, const char* function, const Path& path,
                                Directory directory, Follow follow);

// Makes a struct sequence type and binds it in the module. `fields` has spaces between its names,
// and all are items unless `item_count` says otherwise.
void define_record(const ModuleBuilder& module, Value& type, const char* name, const char* doc,
                   std::string_view fields, size_t item_count = SIZE_MAX);

// A struct sequence of `type` or, if that is null, a tuple. The fields are C++ or Python values.
template <class... Fields>
Ref make_record(Thread& thread, Value type, Fields&&... fields) {
  const Ref values[] = {to_python(thread, std::forward<Fields>(fields))...};
  KR_TRY(Status(!is_raising(thread)));
  const Items items(values, sizeof...(fields));
  return type ? make_struct_sequence(thread, type, items) : make_tuple(thread, items);
}

template <class... Fields>
Ref tuple_of(Thread& thread, Fields&&... fields) {
  return make_record(thread, Value(), std::forward<Fields>(fields)...);
}

Ref make_stat_result(Thread& thread, const struct stat& status);

void define_constants_and_options(const ModuleBuilder& module);
void define_status(const ModuleBuilder& module);
void define_names(const ModuleBuilder& module);
void define_directories(const ModuleBuilder& module);
void define_descriptors(const ModuleBuilder& module);
void define_special_files(const ModuleBuilder& module);
void define_processes(const ModuleBuilder& module);
void define_programs(const ModuleBuilder& module);
void define_identities(const ModuleBuilder& module);
void define_scheduling(const ModuleBuilder& module);

}  // namespace krait::posix

namespace krait {

template <std::derived_from<posix::Path> T>
struct Converter<T> : PassByValue<T> {
  static Status load(Thread& thread, Value value, T& out, Parameter parameter) {
    using enum posix::PathForm;
    const auto form = std::is_same_v<T, posix::Path>           ? kName
                      : std::is_same_v<T, posix::OptionalPath> ? kOptional
                                                               : kNameOrDescriptor;
    return posix::load_path(thread, value, out, parameter, form);
  }
};

template <>
struct Converter<posix::Directory> : PassByValue<posix::Directory> {
  static Status load(Thread& thread, Value value, posix::Directory& out, Parameter parameter);
};

template <>
struct Converter<posix::Follow> : PassByValue<posix::Follow> {
  static Status load(Thread& thread, Value value, posix::Follow& out, Parameter /*parameter*/) {
    out.follows = value.is_absent() || KR_TRY(is_true(thread, value));
    return Ok;
  }
};

template <>
struct Converter<posix::Id> : PassByValue<posix::Id> {
  static Status load(Thread& thread, Value value, posix::Id& out, Parameter /*parameter*/) {
    out = KR_TRY(posix::to_id(thread, value));
    return Ok;
  }
};

}  // namespace krait
