// Whom a process belongs to: users, groups, sessions and terminals.
#include <grp.h>
#include <pty.h>
#include <utmp.h>

#include "common.h"

namespace krait::posix {
namespace {

template <auto Get>
Value read_id() {
  return from_id(Get());
}

template <auto Get>
Ref read_three_ids(Thread& thread) {
  uid_t ids[3] = {};
  KR_TRY(check(thread, Get(&ids[0], &ids[1], &ids[2])));
  return tuple_of(thread, from_id(ids[0]), from_id(ids[1]), from_id(ids[2]));
}

// Binds a system call that only succeeds or fails.
template <auto Function, class... Parameters>
Status command(Thread& thread, Parameters... arguments) {
  return check(thread, Function(arguments...));
}

// Binds one that returns a number.
template <auto Function, class... Parameters>
Result<int64_t> query(Thread& thread, Parameters... arguments) {
  return checked(thread, Function(arguments...));
}

Ref to_list(Thread& thread, const std::vector<gid_t>& groups) {
  std::vector<Value> ids(groups.size());
  std::transform(groups.begin(), groups.end(), ids.begin(), from_id);
  return make_list(thread, ids);
}

Ref own_groups(Thread& thread) {
  std::vector<gid_t> groups(KR_TRY(checked(thread, getgroups(0, nullptr))));
  KR_TRY(check(thread, getgroups(static_cast<int>(groups.size()), groups.data())));
  return to_list(thread, groups);
}

Ref groups_of_user(Thread& thread, SystemText user, Id group) {
  std::vector<gid_t> groups;
  int count = 0;
  const auto look_up = [&] { return getgrouplist(user.text, group, groups.data(), &count); };
  while (without_gil(thread, look_up) < 0) {
    // The count does not grow if the failure was for want of memory.
    KR_TRY(count > std::ssize(groups) ? Ok : no_memory(thread));
    groups.resize(count);
  }
  groups.resize(count);
  return to_list(thread, groups);
}

Status set_groups(Thread& thread, Value given) {
  if (KR_TRY(length_of(thread, given)) > sysconf(_SC_NGROUPS_MAX)) {
    return raise(thread, ValueError, "too many groups");
  }
  std::vector<gid_t> groups;
  KR_TRY(for_each(thread, given, [&](Value group) -> Status {
    groups.push_back(KR_TRY(to_id(thread, group)));
    return Ok;
  }));
  return check(thread, setgroups(groups.size(), groups.data()));
}

// For a function that fills in a name, and returns an error number.
template <class Function>
Ref read_name(Thread& thread, Function function) {
  char name[PATH_MAX];
  const int error = without_gil(thread, [&] { return function(name, sizeof name); });
  return error == 0 ? decode_system_text(thread, name) : os_error(thread, error);
}

template <auto Function>
Ref read_terminal_name(Thread& thread, int file) {
  return read_name(thread, [&](char* name, size_t size) { return Function(file, name, size); });
}

Ref open_terminal(Thread& thread) {
  int ends[2];
  KR_TRY(check(thread, openpty(&ends[0], &ends[1], nullptr, nullptr, nullptr)));
  for (const int end : ends) {
    KR_TRY(check(thread, fcntl(end, F_SETFD, FD_CLOEXEC)));
  }
  return tuple_of(thread, ends[0], ends[1]);
}

void define_users(const ModuleBuilder& module) {
  module.function("getuid()", "The real user.", named<read_id<getuid>>);
  module.function("geteuid()", "The effective user.", named<read_id<geteuid>>);
  module.function("getresuid()", "The real, effective and saved users.",
                  named<read_three_ids<getresuid>>);
  module.function("setuid(uid, /)", "Set the user.", named<command<setuid, Id>>);
  module.function("seteuid(euid, /)", "Set the effective user.", named<command<seteuid, Id>>);
  module.function("setreuid(ruid, euid, /)", "Set the real and effective users.",
                  named<command<setreuid, Id, Id>>);
  module.function("setresuid(ruid, euid, suid, /)", "Set the real, effective and saved users.",
                  named<command<setresuid, Id, Id, Id>>);
  module.function("getlogin()", "The name of the user who logged in at the terminal.",
                  [](Thread& thread) { return read_name(thread, getlogin_r); });
}

void define_groups(const ModuleBuilder& module) {
  module.function("getgid()", "The real group.", named<read_id<getgid>>);
  module.function("getegid()", "The effective group.", named<read_id<getegid>>);
  module.function("getresgid()", "The real, effective and saved groups.",
                  named<read_three_ids<getresgid>>);
  module.function("setgid(gid, /)", "Set the group.", named<command<setgid, Id>>);
  module.function("setegid(egid, /)", "Set the effective group.", named<command<setegid, Id>>);
  module.function("setregid(rgid, egid, /)", "Set the real and effective groups.",
                  named<command<setregid, Id, Id>>);
  module.function("setresgid(rgid, egid, sgid, /)", "Set the real, effective and saved groups.",
                  named<command<setresgid, Id, Id, Id>>);
  module.function("getgroups()", "The supplementary groups.", named<own_groups>);
  module.function("setgroups(groups, /)", "Set the supplementary groups.", named<set_groups>);
  module.function("getgrouplist(user, group, /)", "The groups that a user is in, and group.",
                  named<groups_of_user>);
  module.function("initgroups(username, gid, /)",
                  "Make those of getgrouplist the supplementary groups.",
                  [](Thread& thread, SystemText user, Id group) {
                    return perform(thread, [&] { return initgroups(user.text, group); });
                  });
}

void define_sessions(const ModuleBuilder& module) {
  module.function("getppid()", "The id of the parent process.", named<query<getppid>>);
  module.function("getpgrp()", "This process's process group.", named<query<getpgrp>>);
  module.function("getpgid(pid)", "A process's process group.", named<query<getpgid, int>>);
  module.function("setpgrp()", "Start a new process group.", named<command<setpgrp>>);
  module.function("setpgid(pid, pgrp, /)", "Move a process to a process group.",
                  named<command<setpgid, int, int>>);
  module.function("getsid(pid, /)", "A process's session.", named<query<getsid, int>>);
  module.function("setsid()", "Start a new session.", named<command<setsid>>);
  module.function(
      "unshare(flags)", "Stop sharing the given namespaces and resources.",
      [](Thread& thread, int flags) { return perform(thread, [&] { return unshare(flags); }); });
  module.function("setns(fd, nstype=0)", "Join a namespace.",
                  [](Thread& thread, Descriptor file, std::optional<int> kind) {
                    return perform(thread, [&] { return setns(file, kind.value_or(0)); });
                  });
}

void define_terminals(const ModuleBuilder& module) {
  module.function("tcgetpgrp(fd, /)", "A terminal's foreground process group.",
                  named<query<tcgetpgrp, int>>);
  module.function("tcsetpgrp(fd, pgid, /)", "Set a terminal's foreground process group.",
                  named<command<tcsetpgrp, int, int>>);
  module.function("ctermid()", "The path of the controlling terminal.",
                  [] { return ctermid(nullptr); });
  module.function("ttyname(fd, /)", "The path of a terminal.",
                  named<read_terminal_name<ttyname_r>>);
  module.function("ptsname(fd, /)", "The path of a pseudo-terminal's other end.",
                  named<read_terminal_name<ptsname_r>>);
  module.function("openpty()", "Open both ends of a new pseudo-terminal.", named<open_terminal>);
  module.function(
      "posix_openpt(oflag, /)", "Open the master end of a new pseudo-terminal.",
      [](Thread& thread, int flags) { return checked(thread, posix_openpt(flags | O_CLOEXEC)); });
  module.function("grantpt(fd, /)", "Give this user a pseudo-terminal's other end.",
                  named<command<grantpt, Descriptor>>);
  module.function("unlockpt(fd, /)", "Let a pseudo-terminal's other end be opened.",
                  named<command<unlockpt, Descriptor>>);
  module.function("login_tty(fd, /)", "Start a session on a terminal, as the standard streams.",
                  named<command<login_tty, Descriptor>>);
}

}  // namespace

void define_identities(const ModuleBuilder& module) {
  define_users(module);
  define_groups(module);
  define_sessions(module);
  define_terminals(module);
}

}  // namespace krait::posix
