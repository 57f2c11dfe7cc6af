// The module `posix`: its conversions, the environment and facts about the machine.
#include <krait/locale_text.h>
#include <sys/random.h>
#include <sys/utsname.h>

#include "common.h"

namespace krait::posix {
namespace {

Value uname_result;

// "stat: path", from the function's signature.
std::string subject_of(Parameter parameter) {
  std::string_view rest = *parameter.signature;
  const std::string function(rest.substr(0, rest.find('(')));
  rest.remove_prefix(function.size() + 1);
  for (size_t i = 0; i < parameter.index; ++i) {
    rest.remove_prefix(rest.find(", ") + 2);
  }
  return function + ": " + std::string(rest.substr(0, rest.find_first_of(",=)")));
}

Result<int> to_plain_descriptor(Thread& thread, Value value) {
  KR_TRY(warn_of_bool_descriptor(thread, value));
  return to_c_int(thread, value);
}

// Of two variables with one name, the first counts, as it does for `getenv`.
Ref read_environment(Thread& thread) {
  Ref variables = KR_TRY(make_dict(thread));
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const char* equals = std::strchr(*entry, '=');
    if (equals == nullptr) {
      continue;
    }
    const Ref name = KR_TRY(make_bytes(thread, std::string_view(*entry, equals)));
    if (KR_TRY(dict_get(thread, variables, name)).is_absent()) {
      KR_TRY(dict_set(thread, variables, name, KR_TRY(make_bytes(thread, equals + 1))));
    }
  }
  return variables;
}

Status set_variable(Thread& thread, SystemText name, SystemText value) {
  if (std::strchr(name.text, '=') != nullptr) {
    return raise(thread, ValueError, "illegal environment variable name");
  }
  KR_TRY(audit(thread, {"os.putenv"_name, name.bytes, value.bytes}));
  return check(thread, setenv(name.text, value.text, 1));
}

Status remove_variable(Thread& thread, SystemText name) {
  KR_TRY(audit(thread, {"os.unsetenv"_name, name.bytes}));
  return check(thread, unsetenv(name.text));
}

Ref describe_system(Thread& thread) {
  utsname system{};
  KR_TRY(check(thread, uname(&system)));
  return make_record(thread, uname_result, system.sysname, system.nodename, system.release,
                     system.version, system.machine);
}

Ref unpredictable_bytes(Thread& thread, int64_t size) {
  if (size < 0) {
    return raise(thread, ValueError, "negative argument not allowed");
  }
  std::string bytes(size, '\0');
  for (int64_t done = 0; done < size;) {
    done += KR_TRY(system_call(thread, [&] { return getrandom(&bytes[done], size - done, 0); }));
  }
  return make_bytes(thread, bytes);
}

Ref random_bytes(Thread& thread, int64_t size, std::optional<int> flags) {
  if (size < 0) {
    return os_error(thread, EINVAL);
  }
  std::string bytes(size, '\0');
  bytes.resize(KR_TRY(
      system_call(thread, [&] { return getrandom(bytes.data(), size, flags.value_or(0)); })));
  return make_bytes(thread, bytes);
}

Ref load_averages(Thread& thread) {
  double loads[3];
  if (getloadavg(loads, 3) != 3) {
    return raise(thread, OSError, "Load averages are unobtainable");
  }
  return tuple_of(thread, loads[0], loads[1], loads[2]);
}

// From these `os` learns which functions take a descriptor, a `dir_fd` or `follow_symlinks`.
Ref list_abilities(Thread& thread) {
  const Ref names = KR_TRY(make_str(
      thread,
      "HAVE_EVENTFD HAVE_TIMERFD_CREATE HAVE_FACCESSAT HAVE_FCHDIR HAVE_FCHMOD HAVE_FCHMODAT "
      "HAVE_FCHOWN HAVE_FCHOWNAT HAVE_FEXECVE HAVE_FDOPENDIR HAVE_FPATHCONF HAVE_FSTATAT "
      "HAVE_FSTATVFS HAVE_FTRUNCATE HAVE_FUTIMENS HAVE_FUTIMES HAVE_FUTIMESAT HAVE_LINKAT "
      "HAVE_LCHOWN HAVE_LSTAT HAVE_LUTIMES HAVE_MKDIRAT HAVE_MKFIFOAT HAVE_MKNODAT HAVE_OPENAT "
      "HAVE_READLINKAT HAVE_RENAMEAT HAVE_SYMLINKAT HAVE_UNLINKAT HAVE_UTIMENSAT HAVE_PTSNAME_R"));
  return call_method(thread, "split"_name, {names});
}

void define_environment(const ModuleBuilder& module) {
  module.attribute("environ", read_environment(module.thread()));
  module.function("_create_environ()", "The environment as it is now, in a dict of bytes.",
                  named<read_environment>);
  module.function("putenv(name, value, /)", "Set an environment variable.", named<set_variable>);
  module.function("unsetenv(name, /)", "Remove an environment variable.", named<remove_variable>);
}

void define_machine(const ModuleBuilder& module) {
  define_record(module, uname_result, "posix.uname_result", "The result of uname().",
                "sysname nodename release version machine");
  module.function("_is_inputhook_installed()", "Whether a toolkit must run while the prompt waits.",
                  [](Thread& thread) -> Result<bool> {
                    return !KR_TRY(sys_attribute(thread, "_input_hook")).is_absent();
                  });
  module.function("_inputhook()", "Run it until a key comes.", [](Thread& thread) -> Result<int> {
    const Ref hook = KR_TRY(sys_attribute(thread, "_input_hook"));
    KR_TRY(hook.is_absent() ? hook : call(thread, hook, {}));
    return 0;
  });
  module.function("uname()", "Name the operating system and the machine.", named<describe_system>);
  module.function("cpu_count()", "How many logical processors are online, or None if unknown.",
                  []() -> Ref {
                    const int64_t chosen = option_level("cpu_count");
                    const int64_t count = chosen > 0 ? chosen : sysconf(_SC_NPROCESSORS_ONLN);
                    return count > 0 ? Value::from_small_int(count) : None;
                  });
  module.function("getloadavg()", "The mean run queue over the last 1, 5 and 15 minutes.",
                  named<load_averages>);
  module.function("urandom(size, /)", "Random bytes that are fit for cryptography.",
                  named<unpredictable_bytes>);
  module.function("getrandom(size, flags=0)", "At most size random bytes from the kernel.",
                  named<random_bytes>);
  module.function(
      "strerror(code, /)", "The message for an error number.",
      [](Thread& thread, int code) { return decode_locale_text(thread, std::strerror(code)); });
  module.function("getpid()", "The id of this process.", [] { return getpid(); });
}

}  // namespace

Status load_path(Thread& thread, Value value, Path& out, Parameter parameter, PathForm form) {
  if (form == PathForm::kOptional && value.is_absent_or_none()) {
    out.object = None;
    out.text = ".";
    return Ok;
  }
  if (form != PathForm::kName && KR_TRY(has_index(thread, value))) {
    out.object = value;
    out.descriptor = KR_TRY(to_plain_descriptor(thread, value));
    return Ok;
  }
  out.object = KR_TRY(find_path(thread, value));
  if (out.object.is_absent()) {
    constexpr const char* kEndings[] = {" or os.PathLike", ", os.PathLike or integer",
                                        ", os.PathLike, integer or None"};
    return raise(thread, TypeError, "{} should be string, bytes{}, not {!t}", subject_of(parameter),
                 kEndings[static_cast<int>(form)], value);
  }
  out.bytes = KR_TRY(encode_system_text(thread, out.object));
  const std::string_view text = bytes_data(out.bytes);
  if (text.find('\0') != std::string_view::npos) {
    const std::string subject = subject_of(parameter);
    const size_t colon = subject.find(':');
    return raise(thread, ValueError, "{}: embedded null character in{}", subject.substr(0, colon),
                 subject.substr(colon + 1));
  }
  out.text = text.data();
  return Ok;
}

Result<Id> to_id(Thread& thread, Value value) {
  if (!KR_TRY(has_index(thread, value))) {
    return raise(thread, TypeError, "uid or gid should be integer, not {!t}", value);
  }
  const int64_t number = KR_TRY(to_int64(thread, value));
  if (number < -1 || number > UINT32_MAX) {
    return raise(thread, OverflowError, "uid or gid is {}",
                 number < 0 ? "less than minimum" : "greater than maximum");
  }
  return Id{static_cast<uid_t>(number)};
}

Value from_id(uid_t id) {
  return Value::from_small_int(id == static_cast<uid_t>(-1) ? -1 : int64_t{id});
}

Ref from_device(Thread& thread, dev_t device) {
  return device == static_cast<dev_t>(-1) ? make_int(thread, -1) : make_unsigned(thread, device);
}

Result<uint64_t> to_unsigned(Thread& thread, Value value) {
  const Ref number = KR_TRY(to_index(thread, value));
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(number, &scratch);
  if (limbs.negative) {
    return raise(thread, OverflowError, "can't convert negative value to unsigned int");
  }
  if (limbs.count > 1) {
    return raise(thread, OverflowError, "Python int too large to convert to C unsigned long");
  }
  return limbs.count == 0 ? 0 : limbs.data[0];
}

Status check_descriptor_options(Thread& thread, const char* function, const Path& path,
                                Directory directory, Follow follow) {
  if (path.is_descriptor() && directory.is_given()) {
    return raise(thread, ValueError, "{}: can't specify both dir_fd and fd", function);
  }
  if (path.is_descriptor() && !follow) {
    return raise(thread, ValueError, "{}: cannot use fd and follow_symlinks together", function);
  }
  return Ok;
}

void define_record(const ModuleBuilder& module, Value& type, const char* name, const char* doc,
                   std::string_view fields, size_t item_count) {
  Thread& thread = module.thread();
  RefVector names;
  while (!type && !fields.empty() && !is_raising(thread)) {
    const std::string_view field = fields.substr(0, fields.find(' '));
    names.push_back(intern(thread, field));
    fields.remove_prefix(std::min(field.size() + 1, fields.size()));
  }
  if (!type && !is_raising(thread)) {
    type = make_struct_sequence_type(thread, name, doc, names, std::min(item_count, names.size()));
  }
  module.attribute(std::strrchr(name, '.') + 1, type);
}

}  // namespace krait::posix

krait::Status krait::Converter<krait::posix::Directory>::load(Thread& thread, Value value,
                                                              posix::Directory& out,
                                                              Parameter /*parameter*/) {
  if (value.is_absent_or_none()) {
    return Ok;
  }
  if (!KR_TRY(has_index(thread, value))) {
    return raise(thread, TypeError, "argument should be integer or None, not {!t}", value);
  }
  out.descriptor = KR_TRY(posix::to_plain_descriptor(thread, value));
  return Ok;
}

KRAIT_MODULE(posix, module) {
  using namespace krait::posix;
  module.attribute("__doc__", "The operating system's calls. Programs use them through `os`.");
  module.attribute("error", krait::builtin_exception(krait::OSError));
  module.attribute("_have_functions", list_abilities(module.thread()));
  define_constants_and_options(module);
  define_environment(module);
  define_machine(module);
  define_status(module);
  define_names(module);
  define_directories(module);
  define_descriptors(module);
  define_special_files(module);
  define_processes(module);
  define_programs(module);
  define_identities(module);
  define_scheduling(module);
}
