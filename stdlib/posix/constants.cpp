// The constants of `posix`, and the system's limits and options, which are asked for by name.
#include <dlfcn.h>
#include <linux/limits.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/timerfd.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <sysexits.h>

#include <span>

#include "common.h"

namespace krait::posix {
namespace {

// clang-format off
constexpr IntegerConstant kConstants[] = {
    KR_NAMED(CLD_CONTINUED), KR_NAMED(CLD_DUMPED), KR_NAMED(CLD_EXITED), KR_NAMED(CLD_KILLED),
    KR_NAMED(CLD_STOPPED), KR_NAMED(CLD_TRAPPED), KR_NAMED(CLONE_FILES), KR_NAMED(CLONE_FS),
    KR_NAMED(CLONE_NEWCGROUP), KR_NAMED(CLONE_NEWIPC), KR_NAMED(CLONE_NEWNET),
    KR_NAMED(CLONE_NEWNS), KR_NAMED(CLONE_NEWPID), KR_NAMED(CLONE_NEWTIME), KR_NAMED(CLONE_NEWUSER),
    KR_NAMED(CLONE_NEWUTS), KR_NAMED(CLONE_SIGHAND), KR_NAMED(CLONE_SYSVSEM),
    KR_NAMED(CLONE_THREAD), KR_NAMED(CLONE_VM), KR_NAMED(EFD_CLOEXEC), KR_NAMED(EFD_NONBLOCK),
    KR_NAMED(EFD_SEMAPHORE), KR_NAMED(EX_CANTCREAT), KR_NAMED(EX_CONFIG), KR_NAMED(EX_DATAERR),
    KR_NAMED(EX_IOERR), KR_NAMED(EX_NOHOST), KR_NAMED(EX_NOINPUT), KR_NAMED(EX_NOPERM),
    KR_NAMED(EX_NOUSER), KR_NAMED(EX_OK), KR_NAMED(EX_OSERR), KR_NAMED(EX_OSFILE),
    KR_NAMED(EX_PROTOCOL), KR_NAMED(EX_SOFTWARE), KR_NAMED(EX_TEMPFAIL), KR_NAMED(EX_UNAVAILABLE),
    KR_NAMED(EX_USAGE), KR_NAMED(F_LOCK), KR_NAMED(F_OK), KR_NAMED(F_TEST), KR_NAMED(F_TLOCK),
    KR_NAMED(F_ULOCK), KR_NAMED(GRND_NONBLOCK), KR_NAMED(GRND_RANDOM), KR_NAMED(MFD_ALLOW_SEALING),
    KR_NAMED(MFD_CLOEXEC), KR_NAMED(MFD_HUGETLB), KR_NAMED(NGROUPS_MAX), KR_NAMED(O_ACCMODE),
    KR_NAMED(O_APPEND), KR_NAMED(O_ASYNC), KR_NAMED(O_CLOEXEC), KR_NAMED(O_CREAT),
    KR_NAMED(O_DIRECT), KR_NAMED(O_DIRECTORY), KR_NAMED(O_DSYNC), KR_NAMED(O_EXCL),
    KR_NAMED(O_FSYNC), KR_NAMED(O_LARGEFILE), KR_NAMED(O_NDELAY), KR_NAMED(O_NOATIME),
    KR_NAMED(O_NOCTTY), KR_NAMED(O_NOFOLLOW), KR_NAMED(O_NONBLOCK), KR_NAMED(O_PATH),
    KR_NAMED(O_RDONLY), KR_NAMED(O_RDWR), KR_NAMED(O_RSYNC), KR_NAMED(O_SYNC), KR_NAMED(O_TMPFILE),
    KR_NAMED(O_TRUNC), KR_NAMED(O_WRONLY), KR_NAMED(POSIX_FADV_DONTNEED),
    KR_NAMED(POSIX_FADV_NOREUSE), KR_NAMED(POSIX_FADV_NORMAL), KR_NAMED(POSIX_FADV_RANDOM),
    KR_NAMED(POSIX_FADV_SEQUENTIAL), KR_NAMED(POSIX_FADV_WILLNEED), KR_NAMED(PRIO_PGRP),
    KR_NAMED(PRIO_PROCESS), KR_NAMED(PRIO_USER), KR_NAMED(P_ALL), KR_NAMED(P_PGID), KR_NAMED(P_PID),
    KR_NAMED(P_PIDFD), KR_NAMED(RTLD_DEEPBIND), KR_NAMED(RTLD_GLOBAL), KR_NAMED(RTLD_LAZY),
    KR_NAMED(RTLD_LOCAL), KR_NAMED(RTLD_NODELETE), KR_NAMED(RTLD_NOLOAD), KR_NAMED(RTLD_NOW),
    KR_NAMED(RWF_APPEND), KR_NAMED(RWF_DSYNC), KR_NAMED(RWF_HIPRI), KR_NAMED(RWF_NOWAIT),
    KR_NAMED(RWF_SYNC), KR_NAMED(R_OK), KR_NAMED(SCHED_BATCH), KR_NAMED(SCHED_DEADLINE),
    KR_NAMED(SCHED_FIFO), KR_NAMED(SCHED_IDLE), KR_NAMED(SCHED_OTHER),
    KR_NAMED(SCHED_RESET_ON_FORK), KR_NAMED(SCHED_RR), KR_NAMED(SEEK_DATA), KR_NAMED(SEEK_HOLE),
    KR_NAMED(SPLICE_F_MORE), KR_NAMED(SPLICE_F_MOVE), KR_NAMED(SPLICE_F_NONBLOCK),
    KR_NAMED(ST_APPEND), KR_NAMED(ST_MANDLOCK), KR_NAMED(ST_NOATIME), KR_NAMED(ST_NODEV),
    KR_NAMED(ST_NODIRATIME), KR_NAMED(ST_NOEXEC), KR_NAMED(ST_NOSUID), KR_NAMED(ST_RDONLY),
    KR_NAMED(ST_RELATIME), KR_NAMED(ST_SYNCHRONOUS), KR_NAMED(ST_WRITE), KR_NAMED(TFD_CLOEXEC),
    KR_NAMED(TFD_NONBLOCK), KR_NAMED(TFD_TIMER_ABSTIME), KR_NAMED(TFD_TIMER_CANCEL_ON_SET),
    KR_NAMED(TMP_MAX), KR_NAMED(WCONTINUED), KR_NAMED(WEXITED), KR_NAMED(WNOHANG),
    KR_NAMED(WNOWAIT), KR_NAMED(WSTOPPED), KR_NAMED(WUNTRACED), KR_NAMED(W_OK),
    KR_NAMED(XATTR_CREATE), KR_NAMED(XATTR_REPLACE), KR_NAMED(XATTR_SIZE_MAX), KR_NAMED(X_OK),
    {"SCHED_NORMAL", SCHED_OTHER},
};

// In Python these names lack the first underscore.
constexpr IntegerConstant kPathOptions[] = {
    KR_NAMED(_PC_ASYNC_IO), KR_NAMED(_PC_CHOWN_RESTRICTED), KR_NAMED(_PC_FILESIZEBITS),
    KR_NAMED(_PC_LINK_MAX), KR_NAMED(_PC_MAX_CANON), KR_NAMED(_PC_MAX_INPUT),
    KR_NAMED(_PC_NAME_MAX), KR_NAMED(_PC_NO_TRUNC), KR_NAMED(_PC_PATH_MAX), KR_NAMED(_PC_PIPE_BUF),
    KR_NAMED(_PC_PRIO_IO), KR_NAMED(_PC_SOCK_MAXBUF), KR_NAMED(_PC_SYNC_IO), KR_NAMED(_PC_VDISABLE),
    KR_NAMED(_PC_ALLOC_SIZE_MIN), KR_NAMED(_PC_REC_INCR_XFER_SIZE), KR_NAMED(_PC_REC_MAX_XFER_SIZE),
    KR_NAMED(_PC_REC_MIN_XFER_SIZE), KR_NAMED(_PC_REC_XFER_ALIGN), KR_NAMED(_PC_SYMLINK_MAX),
};

constexpr IntegerConstant kTextOptions[] = {
    KR_NAMED(_CS_GNU_LIBC_VERSION), KR_NAMED(_CS_GNU_LIBPTHREAD_VERSION),
    KR_NAMED(_CS_LFS64_CFLAGS), KR_NAMED(_CS_LFS64_LDFLAGS), KR_NAMED(_CS_LFS64_LIBS),
    KR_NAMED(_CS_LFS64_LINTFLAGS), KR_NAMED(_CS_LFS_CFLAGS), KR_NAMED(_CS_LFS_LDFLAGS),
    KR_NAMED(_CS_LFS_LIBS), KR_NAMED(_CS_LFS_LINTFLAGS), KR_NAMED(_CS_PATH),
    KR_NAMED(_CS_XBS5_ILP32_OFF32_CFLAGS), KR_NAMED(_CS_XBS5_ILP32_OFF32_LDFLAGS),
    KR_NAMED(_CS_XBS5_ILP32_OFF32_LIBS), KR_NAMED(_CS_XBS5_ILP32_OFF32_LINTFLAGS),
    KR_NAMED(_CS_XBS5_ILP32_OFFBIG_CFLAGS), KR_NAMED(_CS_XBS5_ILP32_OFFBIG_LDFLAGS),
    KR_NAMED(_CS_XBS5_ILP32_OFFBIG_LIBS), KR_NAMED(_CS_XBS5_ILP32_OFFBIG_LINTFLAGS),
    KR_NAMED(_CS_XBS5_LP64_OFF64_CFLAGS), KR_NAMED(_CS_XBS5_LP64_OFF64_LDFLAGS),
    KR_NAMED(_CS_XBS5_LP64_OFF64_LIBS), KR_NAMED(_CS_XBS5_LP64_OFF64_LINTFLAGS),
    KR_NAMED(_CS_XBS5_LPBIG_OFFBIG_CFLAGS), KR_NAMED(_CS_XBS5_LPBIG_OFFBIG_LDFLAGS),
    KR_NAMED(_CS_XBS5_LPBIG_OFFBIG_LIBS), KR_NAMED(_CS_XBS5_LPBIG_OFFBIG_LINTFLAGS),
};

constexpr IntegerConstant kSystemOptions[] = {
    KR_NAMED(_SC_2_CHAR_TERM), KR_NAMED(_SC_2_C_BIND), KR_NAMED(_SC_2_C_DEV),
    KR_NAMED(_SC_2_C_VERSION), KR_NAMED(_SC_2_FORT_DEV), KR_NAMED(_SC_2_FORT_RUN),
    KR_NAMED(_SC_2_LOCALEDEF), KR_NAMED(_SC_2_SW_DEV), KR_NAMED(_SC_2_UPE), KR_NAMED(_SC_2_VERSION),
    KR_NAMED(_SC_AIO_LISTIO_MAX), KR_NAMED(_SC_AIO_MAX), KR_NAMED(_SC_AIO_PRIO_DELTA_MAX),
    KR_NAMED(_SC_ARG_MAX), KR_NAMED(_SC_ASYNCHRONOUS_IO), KR_NAMED(_SC_ATEXIT_MAX),
    KR_NAMED(_SC_AVPHYS_PAGES), KR_NAMED(_SC_BC_BASE_MAX), KR_NAMED(_SC_BC_DIM_MAX),
    KR_NAMED(_SC_BC_SCALE_MAX), KR_NAMED(_SC_BC_STRING_MAX), KR_NAMED(_SC_CHARCLASS_NAME_MAX),
    KR_NAMED(_SC_CHAR_BIT), KR_NAMED(_SC_CHAR_MAX), KR_NAMED(_SC_CHAR_MIN), KR_NAMED(_SC_CHILD_MAX),
    KR_NAMED(_SC_CLK_TCK), KR_NAMED(_SC_COLL_WEIGHTS_MAX), KR_NAMED(_SC_DELAYTIMER_MAX),
    KR_NAMED(_SC_EQUIV_CLASS_MAX), KR_NAMED(_SC_EXPR_NEST_MAX), KR_NAMED(_SC_FSYNC),
    KR_NAMED(_SC_GETGR_R_SIZE_MAX), KR_NAMED(_SC_GETPW_R_SIZE_MAX), KR_NAMED(_SC_INT_MAX),
    KR_NAMED(_SC_INT_MIN), KR_NAMED(_SC_IOV_MAX), KR_NAMED(_SC_JOB_CONTROL), KR_NAMED(_SC_LINE_MAX),
    KR_NAMED(_SC_LOGIN_NAME_MAX), KR_NAMED(_SC_LONG_BIT), KR_NAMED(_SC_MAPPED_FILES),
    KR_NAMED(_SC_MB_LEN_MAX), KR_NAMED(_SC_MEMLOCK), KR_NAMED(_SC_MEMLOCK_RANGE),
    KR_NAMED(_SC_MEMORY_PROTECTION), KR_NAMED(_SC_MESSAGE_PASSING), KR_NAMED(_SC_MQ_OPEN_MAX),
    KR_NAMED(_SC_MQ_PRIO_MAX), KR_NAMED(_SC_NGROUPS_MAX), KR_NAMED(_SC_NL_ARGMAX),
    KR_NAMED(_SC_NL_LANGMAX), KR_NAMED(_SC_NL_MSGMAX), KR_NAMED(_SC_NL_NMAX),
    KR_NAMED(_SC_NL_SETMAX), KR_NAMED(_SC_NL_TEXTMAX), KR_NAMED(_SC_NPROCESSORS_CONF),
    KR_NAMED(_SC_NPROCESSORS_ONLN), KR_NAMED(_SC_NZERO), KR_NAMED(_SC_OPEN_MAX),
    KR_NAMED(_SC_PAGESIZE), KR_NAMED(_SC_PAGE_SIZE), KR_NAMED(_SC_PASS_MAX),
    KR_NAMED(_SC_PHYS_PAGES), KR_NAMED(_SC_PII), KR_NAMED(_SC_PII_INTERNET),
    KR_NAMED(_SC_PII_INTERNET_DGRAM), KR_NAMED(_SC_PII_INTERNET_STREAM), KR_NAMED(_SC_PII_OSI),
    KR_NAMED(_SC_PII_OSI_CLTS), KR_NAMED(_SC_PII_OSI_COTS), KR_NAMED(_SC_PII_OSI_M),
    KR_NAMED(_SC_PII_SOCKET), KR_NAMED(_SC_PII_XTI), KR_NAMED(_SC_POLL),
    KR_NAMED(_SC_PRIORITIZED_IO), KR_NAMED(_SC_PRIORITY_SCHEDULING), KR_NAMED(_SC_REALTIME_SIGNALS),
    KR_NAMED(_SC_RE_DUP_MAX), KR_NAMED(_SC_RTSIG_MAX), KR_NAMED(_SC_SAVED_IDS),
    KR_NAMED(_SC_SCHAR_MAX), KR_NAMED(_SC_SCHAR_MIN), KR_NAMED(_SC_SELECT),
    KR_NAMED(_SC_SEMAPHORES), KR_NAMED(_SC_SEM_NSEMS_MAX), KR_NAMED(_SC_SEM_VALUE_MAX),
    KR_NAMED(_SC_SHARED_MEMORY_OBJECTS), KR_NAMED(_SC_SHRT_MAX), KR_NAMED(_SC_SHRT_MIN),
    KR_NAMED(_SC_SIGQUEUE_MAX), KR_NAMED(_SC_SSIZE_MAX), KR_NAMED(_SC_STREAM_MAX),
    KR_NAMED(_SC_SYNCHRONIZED_IO), KR_NAMED(_SC_THREADS), KR_NAMED(_SC_THREAD_ATTR_STACKADDR),
    KR_NAMED(_SC_THREAD_ATTR_STACKSIZE), KR_NAMED(_SC_THREAD_DESTRUCTOR_ITERATIONS),
    KR_NAMED(_SC_THREAD_KEYS_MAX), KR_NAMED(_SC_THREAD_PRIORITY_SCHEDULING),
    KR_NAMED(_SC_THREAD_PRIO_INHERIT), KR_NAMED(_SC_THREAD_PRIO_PROTECT),
    KR_NAMED(_SC_THREAD_PROCESS_SHARED), KR_NAMED(_SC_THREAD_SAFE_FUNCTIONS),
    KR_NAMED(_SC_THREAD_STACK_MIN), KR_NAMED(_SC_THREAD_THREADS_MAX), KR_NAMED(_SC_TIMERS),
    KR_NAMED(_SC_TIMER_MAX), KR_NAMED(_SC_TTY_NAME_MAX), KR_NAMED(_SC_TZNAME_MAX),
    KR_NAMED(_SC_T_IOV_MAX), KR_NAMED(_SC_UCHAR_MAX), KR_NAMED(_SC_UINT_MAX),
    KR_NAMED(_SC_UIO_MAXIOV), KR_NAMED(_SC_ULONG_MAX), KR_NAMED(_SC_USHRT_MAX),
    KR_NAMED(_SC_VERSION), KR_NAMED(_SC_WORD_BIT), KR_NAMED(_SC_XBS5_ILP32_OFF32),
    KR_NAMED(_SC_XBS5_ILP32_OFFBIG), KR_NAMED(_SC_XBS5_LP64_OFF64), KR_NAMED(_SC_XBS5_LPBIG_OFFBIG),
    KR_NAMED(_SC_XOPEN_CRYPT), KR_NAMED(_SC_XOPEN_ENH_I18N), KR_NAMED(_SC_XOPEN_LEGACY),
    KR_NAMED(_SC_XOPEN_REALTIME), KR_NAMED(_SC_XOPEN_REALTIME_THREADS), KR_NAMED(_SC_XOPEN_SHM),
    KR_NAMED(_SC_XOPEN_UNIX), KR_NAMED(_SC_XOPEN_VERSION), KR_NAMED(_SC_XOPEN_XCU_VERSION),
    KR_NAMED(_SC_XOPEN_XPG2), KR_NAMED(_SC_XOPEN_XPG3), KR_NAMED(_SC_XOPEN_XPG4),
    KR_NAMED(_SC_HOST_NAME_MAX), KR_NAMED(_SC_MINSIGSTKSZ),
};
// clang-format on

using Options = std::span<const IntegerConstant>;

Ref to_dict(Thread& thread, Options options) {
  Ref dict = KR_TRY(make_dict(thread));
  for (const IntegerConstant& option : options) {
    const Ref name = KR_TRY(make_str(thread, option.name + 1));
    KR_TRY(dict_set(thread, dict, name, Value::from_small_int(option.value)));
  }
  return dict;
}

Result<int> find_option(Thread& thread, Options options, Value name) {
  if (KR_TRY(has_index(thread, name))) {
    return to_c_int(thread, name);
  }
  if (!name.is_str()) {
    return raise(thread, TypeError, "configuration names must be strings or integers");
  }
  const std::string_view text = KR_TRY(str_text(thread, name));
  for (const IntegerConstant& option : options) {
    if (text == option.name + 1) {
      return static_cast<int>(option.value);
    }
  }
  return raise(thread, ValueError, "unrecognized configuration name");
}

// Here -1 without an errno means "no limit".
Result<int64_t> path_option(Thread& thread, const Path& path, Value name) {
  const int option = KR_TRY(find_option(thread, kPathOptions, name));
  const int64_t limit = without_gil(thread, [&] {
    errno = 0;
    return path.is_descriptor() ? fpathconf(path.descriptor, option) : pathconf(path.text, option);
  });
  if (limit == -1 && errno != 0) {
    return os_error(thread, errno, errno == EINVAL ? Value() : Value(path.object));
  }
  return limit;
}

Result<int64_t> system_option(Thread& thread, Value name) {
  const int option = KR_TRY(find_option(thread, kSystemOptions, name));
  errno = 0;
  const int64_t limit = sysconf(option);
  return errno != 0 ? checked(thread, limit) : limit;
}

Ref text_option(Thread& thread, Value name) {
  const int option = KR_TRY(find_option(thread, kTextOptions, name));
  errno = 0;
  std::string text(confstr(option, nullptr, 0), '\0');
  if (text.empty()) {
    return errno != 0 ? Ref(os_error(thread)) : Ref(None);
  }
  confstr(option, text.data(), text.size());
  return decode_system_text(thread, text.c_str());
}

}  // namespace

void define_constants_and_options(const ModuleBuilder& module) {
  for (const IntegerConstant& constant : kConstants) {
    module.attribute(constant.name, constant.value);
  }
  module.attribute("pathconf_names", to_dict(module.thread(), kPathOptions));
  module.attribute("confstr_names", to_dict(module.thread(), kTextOptions));
  module.attribute("sysconf_names", to_dict(module.thread(), kSystemOptions));
  module.function("pathconf(path, name)", "A limit that applies to the file, or -1 if it has none.",
                  [](Thread& thread, PathOrDescriptor path, Value name) {
                    return path_option(thread, path, name);
                  });
  module.function("fpathconf(fd, name, /)", "As pathconf, for an open file.",
                  [](Thread& thread, Descriptor file, Value name) {
                    return path_option(thread, Path::of_descriptor(file), name);
                  });
  module.function("sysconf(name, /)", "A limit or option of the system, as an int.",
                  named<system_option>);
  module.function("confstr(name, /)", "An option of the system, as a str.", named<text_option>);
}

}  // namespace krait::posix
