// The module `_posixsubprocess`, which starts the children of `subprocess`.
//
// Between the fork and the exec, a lock that another thread held stays locked, and after `vfork`
// the memory is even the parent's. So all is converted first, and the child makes only system
// calls.
#include <fcntl.h>
#include <grp.h>
#include <krait/system.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <csignal>

#include "../support/processes.h"

namespace krait {
namespace {

// The positions of `fork_exec`'s arguments.
enum Argument {
  kArguments,
  kPrograms,
  kClosesOthers,
  kKept,
  kDirectory,
  kEnvironment,
  kInputRead,
  kInputWrite,
  kOutputRead,
  kOutputWrite,
  kErrorRead,
  kErrorWrite,
  kReportRead,
  kReportWrite,
  kRestoresSignals,
  kStartsSession,
  kProcessGroup,
  kGroup,
  kExtraGroups,
  kUser,
  kMask,
  kHook,
  kArgumentCount
};

struct Plan {
  SystemTexts arguments;
  SystemTexts programs;  // the paths to try, in order
  std::optional<SystemTexts> environment;
  SystemText directory;
  int streams[3] = {};      // what become the standard streams; -1 leaves one as it is
  int parent_ends[4] = {};  // of the pipes
  int report = -1;          // a pipe that tells the parent of a failure, and that `exec` closes
  std::vector<int> kept;    // ascending
  bool closes_others = false;
  bool restores_signals = false;
  bool starts_session = false;
  int process_group = -1;
  int mask = -1;
  std::optional<gid_t> group;
  std::optional<std::vector<gid_t>> extra_groups;
  std::optional<uid_t> user;
  Value hook;  // `preexec_fn`, or None
};

// ---- In the child ----

// `subprocess` reads "type:errno in hex:message".
[[noreturn]] void fail(const Plan& plan, int number, std::string_view message) {
  char text[128];
  char* end =
      std::ranges::copy(std::string_view(number != 0 ? "OSError:" : "SubprocessError:"), text).out;
  end = std::to_chars(end, end + 16, number, 16).ptr;
  *end++ = ':';
  end = std::ranges::copy(message, end).out;
  [[maybe_unused]] const ssize_t written = write(plan.report, text, end - text);
  _exit(255);
}

void require(const Plan& plan, int result, std::string_view message = "noexec") {
  if (result == -1) {
    fail(plan, errno, message);
  }
}

void arrange_descriptors(const Plan& plan) {
  for (const int descriptor : plan.kept) {
    require(plan, descriptor == plan.report ? 0 : fcntl(descriptor, F_SETFD, 0));
  }
  for (const int descriptor : plan.parent_ends) {
    require(plan, descriptor == -1 ? 0 : close(descriptor));
  }
  // A source that is itself an earlier standard stream would be overwritten before its turn.
  int sources[3];
  for (int i = 0; i < 3; ++i) {
    sources[i] = plan.streams[i];
    if (sources[i] >= 0 && sources[i] < i) {
      require(plan, sources[i] = fcntl(sources[i], F_DUPFD_CLOEXEC, 3));
    }
  }
  for (int i = 0; i < 3; ++i) {
    if (sources[i] != -1) {
      require(plan, sources[i] == i ? fcntl(i, F_SETFD, 0) : dup2(sources[i], i));
    }
  }
}

void close_other_descriptors(const Plan& plan) {
  int first = 3;
  for (const int descriptor : plan.kept) {
    if (descriptor > first) {
      close_descriptors(first, descriptor - 1);
    }
    first = std::max(first, descriptor + 1);
  }
  close_descriptors(first, INT_MAX);
}

void take_identity(const Plan& plan) {
  require(plan, plan.starts_session ? setsid() : 0);
  require(plan, plan.process_group >= 0 ? setpgid(0, plan.process_group) : 0);
  require(plan,
          plan.extra_groups ? setgroups(plan.extra_groups->size(), plan.extra_groups->data()) : 0);
  require(plan, plan.group ? setregid(*plan.group, *plan.group) : 0);
  require(plan, plan.user ? setreuid(*plan.user, *plan.user) : 0);
}

// A handler must not run in a child that shares its parent's memory.
void drop_handlers_and_unblock(const sigset_t& mask) {
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN &&
        action.sa_handler != SIG_DFL) {
      signal(number, SIG_DFL);
    }
  }
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
}

// `inherited` may be null, for `environ` as the hook leaves it.
[[noreturn, gnu::noinline]] void become_program(Thread& thread, const Plan& plan,
                                                const sigset_t* mask, char* const* inherited) {
  arrange_descriptors(plan);
  require(plan, plan.directory.text != nullptr ? chdir(plan.directory.text) : 0, "noexec:chdir");
  if (plan.mask >= 0) {
    umask(plan.mask);
  }
  if (plan.restores_signals) {
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
  }
  if (mask != nullptr) {
    drop_handlers_and_unblock(*mask);
  }
  take_identity(plan);
  if (!plan.hook.is_none() && !call(thread, plan.hook, {})) {
    fail(plan, 0, "Exception occurred in preexec_fn.");
  }
  if (plan.closes_others) {
    close_other_descriptors(plan);
  }
  inherited = inherited != nullptr ? inherited : environ;
  // The first error that says more than "not here" is the one to report.
  int error = ENOENT;
  for (char* const* program = plan.programs.data(); *program != nullptr; ++program) {
    execve(*program, plan.arguments.data(),
           plan.environment ? plan.environment->data() : inherited);
    error = error == ENOENT || error == ENOTDIR ? errno : error;
  }
  fail(plan, error, "");
}

// ---- In the parent ----

Result<std::vector<int>> to_kept_descriptors(Thread& thread, Value given) {
  if (!given.is_tuple()) {
    return raise(thread, TypeError, "fork_exec() argument 4 must be tuple, not {!t}", given);
  }
  std::vector<int> kept;
  for (const Value item : tuple_items(given)) {
    if (!item.is_small_int() || item.small_int() <= (kept.empty() ? -1 : kept.back()) ||
        item.small_int() >= INT_MAX) {
      return raise(thread, ValueError, "bad value(s) in fds_to_keep");
    }
    kept.push_back(static_cast<int>(item.small_int()));
  }
  return kept;
}

Result<uid_t> to_id(Thread& thread, Value value) {
  const int64_t number = KR_TRY(to_int64(thread, value));
  if (number < -1 || number >= UINT32_MAX) {
    return raise(thread, OverflowError, "uid or gid is out of range");
  }
  return static_cast<uid_t>(number);
}

Result<std::vector<gid_t>> to_groups(Thread& thread, Value given) {
  if (!given.is_list()) {
    return raise(thread, TypeError, "setgroups argument must be a list");
  }
  std::vector<gid_t> groups;
  KR_TRY(for_each(thread, given, [&](Value item) -> Status {
    Result<uid_t> id = to_id(thread, item);
    if (!id.ok()) {
      return catch_exception(thread, OverflowError) ? raise(thread, ValueError, "invalid group id")
                                                    : Error{};
    }
    groups.push_back(id.value());
    return Ok;
  }));
  return groups;
}

Status read_descriptors(Thread& thread, Items given, Plan& plan) {
  const std::pair<Argument, int*> places[] = {
      {kInputRead, &plan.streams[0]},      {kOutputWrite, &plan.streams[1]},
      {kErrorWrite, &plan.streams[2]},     {kInputWrite, &plan.parent_ends[0]},
      {kOutputRead, &plan.parent_ends[1]}, {kErrorRead, &plan.parent_ends[2]},
      {kReportRead, &plan.parent_ends[3]}, {kReportWrite, &plan.report}};
  for (const auto& [argument, place] : places) {
    *place = KR_TRY(to_c_int(thread, given[argument]));
  }
  plan.closes_others = KR_TRY(is_true(thread, given[kClosesOthers]));
  if (plan.closes_others && plan.report < 3) {
    return raise(thread, ValueError, "errpipe_write must be >= 3");
  }
  plan.kept = KR_TRY(to_kept_descriptors(thread, given[kKept]));
  return Ok;
}

Result<Plan> make_plan(Thread& thread, Items given) {
  Plan plan;
  KR_TRY(read_descriptors(thread, given, plan));
  plan.programs = KR_TRY(SystemTexts::of(thread, given[kPrograms]));
  if (!given[kArguments].is_none()) {
    plan.arguments = KR_TRY(SystemTexts::of(thread, given[kArguments]));
  }
  if (!given[kEnvironment].is_none()) {
    plan.environment = KR_TRY(SystemTexts::of(thread, given[kEnvironment]));
  }
  if (!given[kDirectory].is_none()) {
    plan.directory = KR_TRY(SystemText::of(thread, given[kDirectory]));
  }
  if (!given[kGroup].is_none()) {
    plan.group = KR_TRY(to_id(thread, given[kGroup]));
  }
  if (!given[kExtraGroups].is_none()) {
    plan.extra_groups = KR_TRY(to_groups(thread, given[kExtraGroups]));
  }
  if (!given[kUser].is_none()) {
    plan.user = KR_TRY(to_id(thread, given[kUser]));
  }
  plan.restores_signals = KR_TRY(is_true(thread, given[kRestoresSignals]));
  plan.starts_session = KR_TRY(is_true(thread, given[kStartsSession]));
  plan.process_group = KR_TRY(to_c_int(thread, given[kProcessGroup]));
  plan.mask = KR_TRY(to_c_int(thread, given[kMask]));
  plan.hook = given[kHook];
  return plan;
}

// `vfork` copies no page tables, so its cost does not grow with the heap. It stops this thread
// until the child has run its program, so call this without the GIL.
[[gnu::noinline]] pid_t start_in_shared_memory(Thread& thread, const Plan& plan,
                                               char* const* inherited) {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &previous);
  const pid_t child = vfork();
  if (child == 0) {
    become_program(thread, plan, &previous, inherited);
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  return child;
}

Result<int64_t> start(Thread& thread, Arguments given) {
  if (given.size() != kArgumentCount) {
    return raise(thread, TypeError, "fork_exec expected {} arguments, got {}", int{kArgumentCount},
                 given.size());
  }
  const Plan plan = KR_TRY(make_plan(thread, given));
  KR_TRY(audit(thread, {"_posixsubprocess.fork_exec"_name, given[kPrograms], given[kArguments],
                        given[kEnvironment]}));
  // To change an id, the C library signals all the threads that its memory lists.
  if (plan.hook.is_none() && !plan.user && !plan.group && !plan.extra_groups) {
    const std::vector<char*> inherited = copy_environment();
    return checked(thread, without_gil(thread, [&] {
                     return start_in_shared_memory(thread, plan, inherited.data());
                   }));
  }
  const int64_t child =
      plan.hook.is_none()
          ? KR_TRY(checked(thread, fork()))
          : KR_TRY(to_int64(thread, KR_TRY(call_method(thread, "_fork_for_exec"_name,
                                                       {KR_TRY(import_module(thread, "posix"))}))));
  if (child == 0) {
    become_program(thread, plan, nullptr, nullptr);
  }
  return child;
}

}  // namespace
}  // namespace krait

KRAIT_MODULE(_posixsubprocess, module) {
  module.attribute("__doc__", "Starts the children of `subprocess`.");
  module.function("fork_exec(*arguments)", "Run a program in a new process, and return its id.",
                  krait::named<krait::start>);
}
