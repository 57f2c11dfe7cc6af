// Processes: forking, signalling, ending and waiting for them.
#include <pty.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/times.h>
#include <sys/wait.h>

#include <csignal>

#include "common.h"

namespace krait::posix {
namespace {

Value times_result;
Value waitid_result;

struct ForkHooks {
  RefVector before;  // the latest comes first
  RefVector in_child;
  RefVector in_parent;
};

// Never destroyed, since static objects outlive the interpreter.
ForkHooks& hooks = *new ForkHooks;

Status register_hooks(Thread& thread, Value before, Value in_child, Value in_parent) {
  if (before.is_absent() && in_child.is_absent() && in_parent.is_absent()) {
    return raise(thread, TypeError, "At least one argument is required.");
  }
  const std::pair<const char*, Value> given[] = {
      {"before", before}, {"after_in_child", in_child}, {"after_in_parent", in_parent}};
  for (const auto& [name, hook] : given) {
    if (!hook.is_absent() && !is_callable(hook)) {
      return raise(thread, TypeError, "'{}' must be callable, not {!t}", name, hook);
    }
  }
  hooks.before.insert(hooks.before.begin(), before.is_absent() ? 0 : 1, before);
  hooks.in_child.insert(hooks.in_child.end(), in_child.is_absent() ? 0 : 1, in_child);
  hooks.in_parent.insert(hooks.in_parent.end(), in_parent.is_absent() ? 0 : 1, in_parent);
  return Ok;
}

// Takes a copy, since a hook may register another.
void run_hooks(Thread& thread, RefVector functions) {
  for (const Ref& function : functions) {
    if (!call(thread, function, {})) {
      report_unraisable(thread, "Exception ignored in atfork callback"_name);
    }
  }
}

// The runtime mends its own state in the child, through `pthread_atfork`. The import lock is held
// meanwhile, so that the child does not find a search half done.
Status before_fork(Thread& thread) {
  const Ref importer = KR_TRY(import_module(thread, "_imp"));
  run_hooks(thread, hooks.before);
  if (!call_method(thread, "acquire_lock"_name, {importer})) {
    Ref interruption = take_exception(thread);
    run_hooks(thread, hooks.in_parent);
    return restore_exception(thread, std::move(interruption));
  }
  return Ok;
}

void after_fork(Thread& thread, bool in_child) {
  const Ref importer = import_module(thread, "_imp");
  if (!importer || !call_method(thread, "release_lock"_name, {importer})) {
    take_exception(thread);  // the caller must learn of its child
  }
  run_hooks(thread, in_child ? hooks.in_child : hooks.in_parent);
}

template <class Fork>
Result<int64_t> fork_with_hooks(Thread& thread, Fork fork) {
  KR_TRY(before_fork(thread));
  const pid_t child = fork();
  const int number = errno;
  after_fork(thread, child == 0);
  return child < 0 ? Result<int64_t>(os_error(thread, number)) : child;
}

Status refuse_at_exit(Thread& thread, const char* refusal) {
  if (is_finalizing()) {
    return raise(thread, PythonFinalizationError, "{} at interpreter shutdown", refusal);
  }
  return Ok;
}

// Threads that native libraries started count too, so this asks the kernel. Each is a subdirectory.
bool has_other_threads() {
  struct stat tasks {};
  return stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > 3;
}

template <class Fork>
Result<int64_t> fork_program(Thread& thread, Value event, const char* name, Fork fork) {
  KR_TRY(refuse_at_exit(thread, "can't fork"));
  KR_TRY(audit(thread, {event}));
  bool is_risky = false;
  const int64_t child = KR_TRY(fork_with_hooks(thread, [&] {
    is_risky = has_other_threads();
    return fork();
  }));
  if (child != 0 && is_risky) {
    const Ref message = format(
        thread,
        "This process (pid={}) is multi-threaded, use of {}() may lead to deadlocks in the child.",
        getpid(), name);
    if (!message || !warn(thread, builtin_exception(DeprecationWarning), message).ok()) {
      take_exception(thread);  // the caller must learn of its child
    }
  }
  return child;
}

Ref fork_with_terminal(Thread& thread) {
  int master = -1;
  const int64_t child = KR_TRY(fork_program(thread, "os.forkpty"_name, "forkpty", [&] {
    return forkpty(&master, nullptr, nullptr, nullptr);
  }));
  KR_TRY(child == 0 ? Ok : check(thread, fcntl(master, F_SETFD, FD_CLOEXEC)));
  return tuple_of(thread, child, master);
}

// A signal to this process is handled before the call returns.
Status send_signal(Thread& thread, Value event, int (*send)(pid_t, int), int target, int signal) {
  KR_TRY(audit(thread, {event, Value::from_small_int(target), Value::from_small_int(signal)}));
  KR_TRY(check(thread, send(target, signal)));
  return poll_interrupts(thread);
}

Result<int> run_shell(Thread& thread, SystemText command) {
  KR_TRY(audit(thread, {"os.system"_name, command.bytes}));
  return without_gil(thread, [&] { return std::system(command.text); });
}

Ref wait_for(Thread& thread, int process, int options) {
  int status = 0;
  const int64_t child =
      KR_TRY(system_call(thread, [&] { return waitpid(process, &status, options); }));
  return tuple_of(thread, child, status);
}

double in_seconds(timeval time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

Ref wait_with_usage(Thread& thread, int process, int options) {
  const Ref type = KR_TRY(
      get_attribute(thread, KR_TRY(import_module(thread, "resource")), "struct_rusage"_name));
  int status = 0;
  rusage used{};
  const int64_t child =
      KR_TRY(system_call(thread, [&] { return wait4(process, &status, options, &used); }));
  const Ref fields =
      KR_TRY(tuple_of(thread, in_seconds(used.ru_utime), in_seconds(used.ru_stime), used.ru_maxrss,
                      used.ru_ixrss, used.ru_idrss, used.ru_isrss, used.ru_minflt, used.ru_majflt,
                      used.ru_nswap, used.ru_inblock, used.ru_oublock, used.ru_msgsnd,
                      used.ru_msgrcv, used.ru_nsignals, used.ru_nvcsw, used.ru_nivcsw));
  return tuple_of(thread, child, status, call(thread, type, {fields}));
}

Ref wait_for_event(Thread& thread, int kind, int id, int options) {
  siginfo_t event{};
  KR_TRY(perform(thread, [&] { return waitid(static_cast<idtype_t>(kind), id, &event, options); }));
  if (event.si_pid == 0) {
    return None;
  }
  return make_record(thread, waitid_result, event.si_pid, from_id(event.si_uid), event.si_signo,
                     event.si_status, event.si_code);
}

Result<int> to_exit_code(Thread& thread, int status) {
  if (WIFEXITED(status) || WIFSIGNALED(status)) {
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  return WIFSTOPPED(status) ? raise(thread, ValueError, "process stopped by delivery of signal {}",
                                    WSTOPSIG(status))
                            : raise(thread, ValueError, "unknown wait status: {}", status);
}

Ref read_times(Thread& thread) {
  tms used{};
  const clock_t elapsed = times(&used);
  const auto seconds = [rate = static_cast<double>(sysconf(_SC_CLK_TCK))](clock_t ticks) {
    return static_cast<double>(ticks) / rate;
  };
  return make_record(thread, times_result, seconds(used.tms_utime), seconds(used.tms_stime),
                     seconds(used.tms_cutime), seconds(used.tms_cstime), seconds(elapsed));
}

void define_forks(const ModuleBuilder& module) {
  module.function(
      "fork()", "Copy this process. Return the child's id, or 0 in the child.",
      [](Thread& thread) { return fork_program(thread, "os.fork"_name, "fork", fork); });
  module.function("forkpty()",
                  "As fork, with a new terminal for the child. Also return its master end.",
                  named<fork_with_terminal>);
  module.function("_before_fork()", "For native code that is about to fork.", named<before_fork>);
  module.function("_after_fork(in_child, /)", "For native code that has forked.",
                  named<after_fork>);
  module.function("_fork_for_exec()", "As fork, for a child that is about to run another program.",
                  [](Thread& thread) -> Result<int64_t> {
                    KR_TRY(refuse_at_exit(thread, "preexec_fn not supported"));
                    return fork_with_hooks(thread, fork);
                  });
  module.function(
      "register_at_fork(*, before=<unrepresentable>, after_in_child=<unrepresentable>, "
      "after_in_parent=<unrepresentable>)",
      "Have functions called around each fork.", named<register_hooks>);
  module.function("system(command)", "Run a command in a shell, and return its wait status.",
                  named<run_shell>);
  module.function("_exit(status)", "End the process at once, with no clean-up.",
                  [](int status) { _exit(status); });
  module.function("abort()", "End the process at once, by SIGABRT.", [] { std::abort(); });
  module.function("kill(pid, signal, /)", "Send a signal to a process.",
                  [](Thread& thread, int process, int signal) {
                    return send_signal(thread, "os.kill"_name, kill, process, signal);
                  });
  module.function("killpg(pgid, signal, /)", "Send a signal to a process group.",
                  [](Thread& thread, int group, int signal) {
                    return send_signal(thread, "os.killpg"_name, killpg, group, signal);
                  });
  module.function("pidfd_open(pid, flags=0)", "A descriptor that stands for a process.",
                  [](Thread& thread, int process, std::optional<int> flags) {
                    return checked(thread, syscall(SYS_pidfd_open, process, flags.value_or(0)));
                  });
}

void define_waits(const ModuleBuilder& module) {
  module.function("wait()", "Wait for any child to end. Return its id and status.",
                  [](Thread& thread) { return wait_for(thread, -1, 0); });
  module.function("waitpid(pid, options, /)", "Wait for a child. Return its id and status.",
                  named<wait_for>);
  module.function("wait3(options)", "As wait4, for any child.",
                  [](Thread& thread, int options) { return wait_with_usage(thread, -1, options); });
  module.function("wait4(pid, options)", "As waitpid, and also return what the child used.",
                  named<wait_with_usage>);
  define_record(module, waitid_result, "posix.waitid_result", "The result of waitid().",
                "si_pid si_uid si_signo si_status si_code");
  module.function("waitid(idtype, id, options, /)", "Wait for a child to change. None if none has.",
                  named<wait_for_event>);
  define_record(module, times_result, "posix.times_result", "The result of times().",
                "user system children_user children_system elapsed");
  module.function("times()", "The seconds that this process and its ended children have used.",
                  named<read_times>);
}

void define_statuses(const ModuleBuilder& module) {
  module.function("waitstatus_to_exitcode(status)", "The exit code, or minus the fatal signal.",
                  named<to_exit_code>);
  module.function("WIFEXITED(status)", "Whether the child exited.",
                  [](int status) { return WIFEXITED(status); });
  module.function("WEXITSTATUS(status)", "The code it exited with.",
                  [](int status) { return WEXITSTATUS(status); });
  module.function("WIFSIGNALED(status)", "Whether a signal ended the child.",
                  [](int status) { return WIFSIGNALED(status); });
  module.function("WTERMSIG(status)", "The signal that ended it.",
                  [](int status) { return WTERMSIG(status); });
  module.function("WCOREDUMP(status, /)", "Whether it dumped core.",
                  [](int status) { return WCOREDUMP(status) != 0; });
  module.function("WIFSTOPPED(status)", "Whether the child was stopped.",
                  [](int status) { return WIFSTOPPED(status); });
  module.function("WSTOPSIG(status)", "The signal that stopped it.",
                  [](int status) { return WSTOPSIG(status); });
  module.function("WIFCONTINUED(status)", "Whether it was resumed.",
                  [](int status) { return WIFCONTINUED(status); });
}

}  // namespace

void define_processes(const ModuleBuilder& module) {
  define_forks(module);
  define_waits(module);
  define_statuses(module);
}

}  // namespace krait::posix
