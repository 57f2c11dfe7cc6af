// The module `syslog`: the C library's interface to the system log. Each call takes a lock, which
// a thread holds for as long as the log keeps it waiting, so none is made with the GIL.
#include <krait/system.h>
#include <syslog.h>

#include <set>
#include <string>

namespace krait {
namespace {

bool is_open = false;

// Each name that the log was opened with, for good: the C library keeps a pointer to the one that
// reached it last.
std::set<std::string>& identities = *new std::set<std::string>;

// The file name of the running script; or None, for the C library's default.
Ref script_name(Thread& thread) {
  const Ref arguments = KR_TRY(sys_attribute(thread, "argv"));
  const Items items = arguments.is_list() ? list_items(arguments) : Items();
  if (items.empty() || !items[0].is_str() || str_characters(items[0]).length == 0) {
    return None;
  }
  const std::string_view path = KR_TRY(str_text(thread, items[0]));
  return make_str(thread, path.substr(path.rfind('/') + 1));
}

// It lasts as long as `text`.
Result<const char*> to_c_string(Thread& thread, Value text, const char* function) {
  if (!text.is_str()) {
    return raise(thread, TypeError, "{}() argument must be str, not {!t}", function, text);
  }
  // This refuses lone surrogates, which `str_text` lets pass.
  KR_TRY(call_method(thread, "encode"_name, {builtin_type(KR_KIND_STR), text}));
  return KR_TRY(str_text(thread, text)).data();
}

Status open_log(Thread& thread, Value given, std::optional<int> given_options,
                std::optional<int> given_facility) {
  const int options = given_options.value_or(0);
  const int facility = given_facility.value_or(LOG_USER);
  const Ref name = given.is_absent() ? KR_TRY(script_name(thread)) : Ref(given);
  const bool is_unnamed = given.is_absent() && name.is_none();
  const char* text = is_unnamed ? nullptr : KR_TRY(to_c_string(thread, name, "openlog"));
  KR_TRY(audit(thread, {"syslog.openlog"_name, name, Value::from_small_int(options),
                        Value::from_small_int(facility)}));
  text = is_unnamed ? nullptr : identities.emplace(text).first->c_str();
  release_gil(thread);
  openlog(text, options, facility);
  acquire_gil(thread);
  is_open = true;
  return Ok;
}

Status write_log(Thread& thread, Arguments arguments) {
  if (arguments.empty() || arguments.size() > 2) {
    return raise(thread, TypeError, "syslog.syslog requires 1 to 2 arguments");
  }
  const int priority = arguments.size() == 2 ? KR_TRY(to_c_int(thread, arguments[0])) : LOG_INFO;
  const Value message = arguments[arguments.size() - 1];
  const char* text = KR_TRY(to_c_string(thread, message, "syslog"));
  if (std::strlen(text) != KR_TRY(str_text(thread, message)).size()) {
    return raise(thread, ValueError, "embedded null character");
  }
  KR_TRY(audit(thread, {"syslog.syslog"_name, Value::from_small_int(priority), message}));
  if (!is_open) {
    KR_TRY(open_log(thread, Absent, {}, {}));
  }
  release_gil(thread);
  syslog(priority, "%s", text);
  acquire_gil(thread);
  return Ok;
}

Status close_log(Thread& thread) {
  KR_TRY(audit(thread, {"syslog.closelog"_name}));
  if (std::exchange(is_open, false)) {
    release_gil(thread);
    closelog();
    acquire_gil(thread);
  }
  return Ok;
}

Result<int> set_mask(Thread& thread, int mask) {
  KR_TRY(audit(thread, {"syslog.setlogmask"_name, Value::from_small_int(mask)}));
  return without_gil(thread, [&] { return setlogmask(mask); });
}

// The C macros leave a shift by too much undefined.
int64_t mask_of(int64_t priority) {
  return static_cast<int32_t>(uint32_t{1} << (priority & 31));
}

}  // namespace
}  // namespace krait

KRAIT_MODULE(syslog, module) {
  using namespace krait;
  module.attribute("__doc__", "Writes to the system log.");
  module.function("openlog(ident=<unrepresentable>, logoption=0, facility=LOG_USER)",
                  "Set the name, the options and the facility for later messages.",
                  named<open_log>);
  module.function("syslog(*args)", "syslog([priority,] message): log a message.", named<write_log>);
  module.function("closelog()", "Close the log, and forget what openlog set.", named<close_log>);
  module.function("setlogmask(maskpri, /)",
                  "Choose the priorities to log, and return the old mask.", named<set_mask>);
  module.function("LOG_MASK(pri, /)", "Return the mask for one priority.", named<mask_of>);
  module.function("LOG_UPTO(pri, /)", "Return the mask for a priority and all more urgent ones.",
                  [](int64_t priority) { return 2 * mask_of(priority) - 1; });
  define_constants(
      module,
      {KR_NAMED(LOG_EMERG),    KR_NAMED(LOG_ALERT),  KR_NAMED(LOG_CRIT),   KR_NAMED(LOG_ERR),
       KR_NAMED(LOG_WARNING),  KR_NAMED(LOG_NOTICE), KR_NAMED(LOG_INFO),   KR_NAMED(LOG_DEBUG),
       KR_NAMED(LOG_PID),      KR_NAMED(LOG_CONS),   KR_NAMED(LOG_NDELAY), KR_NAMED(LOG_ODELAY),
       KR_NAMED(LOG_NOWAIT),   KR_NAMED(LOG_PERROR), KR_NAMED(LOG_KERN),   KR_NAMED(LOG_USER),
       KR_NAMED(LOG_MAIL),     KR_NAMED(LOG_DAEMON), KR_NAMED(LOG_AUTH),   KR_NAMED(LOG_LPR),
       KR_NAMED(LOG_SYSLOG),   KR_NAMED(LOG_CRON),   KR_NAMED(LOG_UUCP),   KR_NAMED(LOG_NEWS),
       KR_NAMED(LOG_AUTHPRIV), KR_NAMED(LOG_FTP),    KR_NAMED(LOG_LOCAL0), KR_NAMED(LOG_LOCAL1),
       KR_NAMED(LOG_LOCAL2),   KR_NAMED(LOG_LOCAL3), KR_NAMED(LOG_LOCAL4), KR_NAMED(LOG_LOCAL5),
       KR_NAMED(LOG_LOCAL6),   KR_NAMED(LOG_LOCAL7)});
}
