// Running another program, in this process or in a new one.
#include <spawn.h>

#include <csignal>

#include "../support/processes.h"
#include "common.h"

namespace krait::posix {
namespace {

enum FileAction { kOpen, kClose, kCopy, kCloseFrom };

Result<SystemTexts> to_arguments(Thread& thread, const char* function, Value given) {
  if (!given.is_list() && !given.is_tuple()) {
    return raise(thread, TypeError, "{}: argv must be a tuple or list", function);
  }
  SystemTexts arguments = KR_TRY(SystemTexts::of(thread, given));
  if (arguments.data()[0] == nullptr) {
    return raise(thread, ValueError, "{}: argv must not be empty", function);
  }
  if (arguments.data()[0][0] == '\0') {
    return raise(thread, ValueError, "{}: argv first element cannot be empty", function);
  }
  return arguments;
}

Result<SystemTexts> to_environment(Thread& thread, const char* function, Value mapping) {
  if (KR_TRY(find_special_method(thread, mapping, "__getitem__"_name)).is_absent()) {
    return raise(thread, TypeError, "{}: environment must be a mapping object", function);
  }
  const Ref names = KR_TRY(to_tuple(thread, KR_TRY(call_method(thread, "keys"_name, {mapping}))));
  const Ref values =
      KR_TRY(to_tuple(thread, KR_TRY(call_method(thread, "values"_name, {mapping}))));
  const Ref entries = KR_TRY(make_list(thread, {}));
  for (size_t i = 0; i < std::min(tuple_items(names).size(), tuple_items(values).size()); ++i) {
    const std::string name = KR_TRY(SystemText::of(thread, tuple_items(names)[i])).text;
    const SystemText value = KR_TRY(SystemText::of(thread, tuple_items(values)[i]));
    if (name.empty() || name.find('=', 1) != std::string::npos) {
      return raise(thread, ValueError, "illegal environment variable name");
    }
    KR_TRY(list_append(thread, entries, KR_TRY(make_bytes(thread, name + '=' + value.text))));
  }
  return SystemTexts::of(thread, entries);
}

Status replace_program(Thread& thread, Path path, Value given) {
  const SystemTexts arguments = KR_TRY(to_arguments(thread, "execv", given));
  KR_TRY(audit(thread, {"os.exec"_name, path.object, given, None}));
  execv(path.text, arguments.data());
  return os_error(thread);
}

Status replace_program_and_environment(Thread& thread, PathOrDescriptor path, Value given,
                                       Value mapping) {
  const SystemTexts arguments = KR_TRY(to_arguments(thread, "execve", given));
  const SystemTexts environment = KR_TRY(to_environment(thread, "execve", mapping));
  KR_TRY(audit(thread, {"os.exec"_name, path.object, given, mapping}));
  path.is_descriptor() ? fexecve(path.descriptor, arguments.data(), environment.data())
                       : execve(path.text, arguments.data(), environment.data());
  return os_error(thread, errno, path.object);
}

// What `posix_spawn` does in the child before it runs the program.
class Preparations {
 public:
  explicit Preparations(Thread& thread) : thread_(thread) {
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
  }
  Preparations(const Preparations&) = delete;
  ~Preparations() {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  }

  Status add_file_action(Value action) {
    if (!action.is_tuple() || tuple_items(action).empty()) {
      return raise(thread_, TypeError, "Each file_actions element must be a non-empty tuple");
    }
    constexpr size_t kSizes[] = {5, 2, 3, 2};
    const Items parts = tuple_items(action);
    const int kind = KR_TRY(to_c_int(thread_, parts[0]));
    if (kind < kOpen || kind > kCloseFrom) {
      return raise(thread_, TypeError, "Unknown file_actions identifier");
    }
    if (parts.size() != kSizes[kind]) {
      return raise(thread_, TypeError, "This file_action tuple must have {} elements",
                   kSizes[kind]);
    }
    const int file = KR_TRY(to_c_int(thread_, parts[1]));
    switch (kind) {
      case kOpen: {
        const SystemText path = KR_TRY(SystemText::of(thread_, parts[2]));
        const int flags = KR_TRY(to_c_int(thread_, parts[3]));
        const int mode = KR_TRY(to_c_int(thread_, parts[4]));
        return succeed(posix_spawn_file_actions_addopen(&actions, file, path.text, flags, mode));
      }
      case kClose:
        return succeed(posix_spawn_file_actions_addclose(&actions, file));
      case kCopy:
        return succeed(
            posix_spawn_file_actions_adddup2(&actions, file, KR_TRY(to_c_int(thread_, parts[2]))));
      default:
        return succeed(posix_spawn_file_actions_addclosefrom_np(&actions, file));
    }
  }

  Status set_group(Value group) {
    enable(POSIX_SPAWN_SETPGROUP);
    return succeed(posix_spawnattr_setpgroup(&attributes, KR_TRY(to_c_int(thread_, group))));
  }

  Status set_signals(Value numbers, short flag, decltype(posix_spawnattr_setsigmask) store) {
    sigset_t signals;
    sigemptyset(&signals);
    KR_TRY(for_each(thread_, numbers, [&](Value item) -> Status {
      const Ref number = KR_TRY(to_index(thread_, item));
      if (!number.is_small_int() || number.small_int() < 1 || number.small_int() >= NSIG) {
        return raise(thread_, ValueError, "signal number {} out of range [1; {}]", number,
                     NSIG - 1);
      }
      sigaddset(&signals, static_cast<int>(number.small_int()));
      return Ok;
    }));
    enable(flag);
    return succeed(store(&attributes, &signals));
  }

  Status set_scheduler(Value pair) {
    if (!pair.is_tuple() || tuple_items(pair).size() != 2) {
      return raise(thread_, TypeError,
                   "scheduler must be a tuple or None; the tuple is (policy, sched_param)");
    }
    const sched_param parameter = KR_TRY(to_scheduling_parameter(thread_, tuple_items(pair)[1]));
    if (const Value policy = tuple_items(pair)[0]; !policy.is_none()) {
      enable(POSIX_SPAWN_SETSCHEDULER);
      KR_TRY(
          succeed(posix_spawnattr_setschedpolicy(&attributes, KR_TRY(to_c_int(thread_, policy)))));
    }
    enable(POSIX_SPAWN_SETSCHEDPARAM);
    return succeed(posix_spawnattr_setschedparam(&attributes, &parameter));
  }

  void enable(int flags) {
    posix_spawnattr_setflags(&attributes, static_cast<short>(flags_ |= flags));
  }

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;

 private:
  Status succeed(int error) { return error == 0 ? Ok : os_error(thread_, error); }

  Thread& thread_;
  int flags_ = 0;
};

template <decltype(posix_spawn) Spawn>
Result<int> spawn(Thread& thread, Path path, Value given, Value mapping, Value file_actions,
                  Value group, std::optional<bool> resets_ids, std::optional<bool> starts_session,
                  Value blocked, Value defaulted, Value scheduler) {
  const SystemTexts arguments = KR_TRY(to_arguments(thread, "posix_spawn", given));
  const SystemTexts environment =
      mapping.is_none() ? SystemTexts() : KR_TRY(to_environment(thread, "posix_spawn", mapping));
  Preparations steps(thread);
  if (!file_actions.is_absent_or_none()) {
    KR_TRY(for_each(thread, file_actions,
                    [&](Value action) { return steps.add_file_action(action); }));
  }
  steps.enable((resets_ids.value_or(false) ? POSIX_SPAWN_RESETIDS : 0) |
               (starts_session.value_or(false) ? POSIX_SPAWN_SETSID : 0));
  KR_TRY(group.is_absent_or_none() ? Ok : steps.set_group(group));
  KR_TRY(blocked.is_absent()
             ? Ok
             : steps.set_signals(blocked, POSIX_SPAWN_SETSIGMASK, posix_spawnattr_setsigmask));
  KR_TRY(defaulted.is_absent()
             ? Ok
             : steps.set_signals(defaulted, POSIX_SPAWN_SETSIGDEF, posix_spawnattr_setsigdefault));
  KR_TRY(scheduler.is_absent_or_none() ? Ok : steps.set_scheduler(scheduler));
  KR_TRY(audit(thread, {"os.posix_spawn"_name, path.object, given, mapping}));
  pid_t child = 0;
  const std::vector<char*> inherited = copy_environment();
  char* const* variables = mapping.is_none() ? inherited.data() : environment.data();
  const int error = without_gil(thread, [&] {  // it waits for the child's preparations
    return Spawn(&child, path.text, &steps.actions, &steps.attributes, arguments.data(), variables);
  });
  return error == 0 ? Result<int>(child) : os_error(thread, error, path.object);
}

}  // namespace

void define_programs(const ModuleBuilder& module) {
  define_constants(module, {{"POSIX_SPAWN_OPEN", kOpen},
                            {"POSIX_SPAWN_CLOSE", kClose},
                            {"POSIX_SPAWN_DUP2", kCopy},
                            {"POSIX_SPAWN_CLOSEFROM", kCloseFrom}});
  module.function("execv(path, argv, /)", "Replace this process's program with another.",
                  named<replace_program>);
  module.function("execve(path, argv, env)", "As execv, with another environment.",
                  named<replace_program_and_environment>);
  module.function(
      "posix_spawn(path, argv, env, /, *, file_actions=(), setpgroup=None, resetids=False, "
      "setsid=False, setsigmask=(), setsigdef=(), scheduler=None)",
      "Run a program in a new process, and return its id.", named<spawn<posix_spawn>>);
  module.function(
      "posix_spawnp(path, argv, env, /, *, file_actions=(), setpgroup=None, resetids=False, "
      "setsid=False, setsigmask=(), setsigdef=(), scheduler=None)",
      "As posix_spawn, but looks for the program in PATH.", named<spawn<posix_spawnp>>);
}

}  // namespace krait::posix
