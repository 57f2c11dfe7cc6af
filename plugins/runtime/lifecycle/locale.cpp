// A process with no locale, as in a container or a cron job, gets the C locale, whose encoding is
// ASCII. That is hardly ever what its text is in.
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "options.h"

namespace krait {
namespace {

bool is_c_locale() {
  const std::string_view name = std::setlocale(LC_CTYPE, nullptr);
  return name == "C" || name == "POSIX";
}

// The variable also reaches the libraries that read it, and child processes.
void coerce(bool warns) {
  for (const char* name : {"C.UTF-8", "C.utf8", "UTF-8"}) {
    if (std::setlocale(LC_CTYPE, name) != nullptr) {
      setenv("LC_CTYPE", name, 1);
      std::setlocale(LC_ALL, "");
      if (warns) {
        std::fprintf(stderr,
                     "Python detected LC_CTYPE=C: LC_CTYPE coerced to %s (set another locale or "
                     "PYTHONCOERCECLOCALE=0 to disable this locale coercion behavior).\n",
                     name);
      }
      return;
    }
  }
}

}  // namespace

void adopt_locale(const Options& options) {
  std::setlocale(LC_CTYPE, "");
  if (!is_c_locale()) {
    return;
  }
  const char* overriding = std::getenv("LC_ALL");
  if (options.coerces_c_locale && (overriding == nullptr || *overriding == '\0')) {
    coerce(options.warns_of_c_locale);
  }
  if (options.warns_of_c_locale && is_c_locale()) {
    std::fputs(
        "Python runtime initialized with LC_CTYPE=C (a locale with default ASCII encoding), which "
        "may cause Unicode compatibility problems. Using C.UTF-8, C.utf8, or UTF-8 (if available) "
        "as alternative Unicode-compatible locales is recommended.\n",
        stderr);
  }
}

}  // namespace krait
