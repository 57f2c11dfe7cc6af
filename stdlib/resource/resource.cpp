// The module `resource`: limits on what a process may use, and how much it has used.
#include <krait/system.h>
#include <sys/resource.h>
#include <unistd.h>

namespace krait {
namespace {

Value usage_type;

Result<__rlimit_resource> checked_resource(Thread& thread, int resource) {
  if (resource < 0 || resource >= RLIM_NLIMITS) {
    return raise(thread, ValueError, "invalid resource specified");
  }
  return static_cast<__rlimit_resource>(resource);
}

// RLIM_INFINITY is written -1.
Result<rlim_t> to_limit(Thread& thread, Value given) {
  const Ref number = KR_TRY(to_index(thread, given));
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(number, &scratch);
  if (limbs.negative) {
    return number == Value::from_small_int(-1)
               ? Result<rlim_t>(RLIM_INFINITY)
               : raise(thread, ValueError, "Cannot convert negative int");
  }
  if (limbs.count > 1) {
    return raise(thread, OverflowError, "Python int too large to convert to C rlim_t");
  }
  return limbs.count == 0 ? 0 : limbs.data[0];
}

Ref from_limit(Thread& thread, rlim_t limit) {
  return limit == RLIM_INFINITY ? make_int(thread, -1) : make_unsigned(thread, limit);
}

Result<rlimit> limits_from(Thread& thread, Value given) {
  const Ref pair = KR_TRY(to_tuple(thread, given));
  if (tuple_items(pair).size() != 2) {
    return raise(thread, ValueError, "expected a tuple of 2 integers");
  }
  const rlim_t soft = KR_TRY(to_limit(thread, tuple_items(pair)[0]));
  const rlim_t hard = KR_TRY(to_limit(thread, tuple_items(pair)[1]));
  return rlimit{soft, hard};
}

Ref exchange_limits(Thread& thread, int process, int resource, Value given) {
  const auto which = KR_TRY(checked_resource(thread, resource));
  const rlimit wanted = given.is_absent_or_none() ? rlimit{} : KR_TRY(limits_from(thread, given));
  rlimit before{};
  if (prlimit(process, which, given.is_absent_or_none() ? nullptr : &wanted, &before) != 0) {
    return errno == EINVAL ? raise(thread, ValueError, "current limit exceeds maximum limit")
                           : os_error(thread);
  }
  return make_tuple(thread, {KR_TRY(from_limit(thread, before.rlim_cur)),
                             KR_TRY(from_limit(thread, before.rlim_max))});
}

Ref exchange_limits_of(Thread& thread, int process, int resource, Value limits) {
  KR_TRY(checked_resource(thread, resource));
  KR_TRY(audit(thread, {"resource.prlimit"_name, Value::from_small_int(process),
                        Value::from_small_int(resource), limits.or_else(None)}));
  return exchange_limits(thread, process, resource, limits);
}

Status set_limits(Thread& thread, int resource, Value limits) {
  KR_TRY(checked_resource(thread, resource));
  KR_TRY(audit(thread, {"resource.setrlimit"_name, Value::from_small_int(resource), limits}));
  if (exchange_limits(thread, 0, resource, KR_TRY(to_tuple(thread, limits)))) {
    return Ok;
  }
  return catch_exception(thread, PermissionError)
             ? raise(thread, ValueError, "not allowed to raise maximum limit")
             : Error{};
}

Ref get_usage(Thread& thread, int who) {
  rusage usage{};
  if (getrusage(static_cast<__rusage_who>(who), &usage) != 0) {
    return raise(thread, ValueError, "invalid who parameter");
  }
  std::vector<Ref> values;
  for (const timeval time : {usage.ru_utime, usage.ru_stime}) {
    values.push_back(
        KR_TRY(make_float(thread, static_cast<double>(time.tv_sec) + time.tv_usec / 1e6)));
  }
  for (const int64_t count :
       {usage.ru_maxrss, usage.ru_ixrss, usage.ru_idrss, usage.ru_isrss, usage.ru_minflt,
        usage.ru_majflt, usage.ru_nswap, usage.ru_inblock, usage.ru_oublock, usage.ru_msgsnd,
        usage.ru_msgrcv, usage.ru_nsignals, usage.ru_nvcsw, usage.ru_nivcsw}) {
    values.push_back(KR_TRY(make_int(thread, count)));
  }
  return make_struct_sequence(thread, usage_type, values);
}

}  // namespace
}  // namespace krait

KRAIT_MODULE(resource, module) {
  using namespace krait;
  const Value fields[] = {
      "ru_utime"_name,  "ru_stime"_name,    "ru_maxrss"_name,  "ru_ixrss"_name,
      "ru_idrss"_name,  "ru_isrss"_name,    "ru_minflt"_name,  "ru_majflt"_name,
      "ru_nswap"_name,  "ru_inblock"_name,  "ru_oublock"_name, "ru_msgsnd"_name,
      "ru_msgrcv"_name, "ru_nsignals"_name, "ru_nvcsw"_name,   "ru_nivcsw"_name};
  usage_type = make_struct_sequence_type(module.thread(), "resource.struct_rusage",
                                         "What getrusage() reports.", {fields, std::size(fields)},
                                         std::size(fields));
  module.attribute("struct_rusage", usage_type);
  module.attribute("error", builtin_exception(OSError));
  module.attribute("RLIM_INFINITY", -1);
  define_constants(
      module,
      {KR_NAMED(RLIMIT_AS), KR_NAMED(RLIMIT_CORE), KR_NAMED(RLIMIT_CPU), KR_NAMED(RLIMIT_DATA),
       KR_NAMED(RLIMIT_FSIZE), KR_NAMED(RLIMIT_MEMLOCK), KR_NAMED(RLIMIT_MSGQUEUE),
       KR_NAMED(RLIMIT_NICE), KR_NAMED(RLIMIT_NOFILE), KR_NAMED(RLIMIT_NPROC),
       KR_NAMED(RLIMIT_OFILE), KR_NAMED(RLIMIT_RSS), KR_NAMED(RLIMIT_RTPRIO),
       KR_NAMED(RLIMIT_RTTIME), KR_NAMED(RLIMIT_SIGPENDING), KR_NAMED(RLIMIT_STACK),
       KR_NAMED(RUSAGE_CHILDREN), KR_NAMED(RUSAGE_SELF), KR_NAMED(RUSAGE_THREAD)});
  module.function(
      "getrlimit(resource, /)", "Return the soft and the hard limit.",
      [](Thread& thread, int resource) { return exchange_limits(thread, 0, resource, None); });
  module.function("setrlimit(resource, limits, /)", "Set the soft and the hard limit.",
                  named<set_limits>);
  module.function("prlimit(pid, resource, limits=None, /)",
                  "Return another process's limits, and set them if new ones are given.",
                  named<exchange_limits_of>);
  module.function("getrusage(who, /)", "Return what this process, or its children, have used.",
                  named<get_usage>);
  module.function("getpagesize()", "Return the size of a memory page.",
                  [] { return getpagesize(); });
}
