// The module `_dbm`: POSIX's hashed files, as GNU dbm provides them.
#include <fcntl.h>
extern "C" {
#include <ndbm.h>
}

#include "../support/c_string.h"
#include "../support/hashed_file.h"

namespace krait::dbm {
namespace {

// The library owns what these calls return.
struct Posix {
  using Handle = DBM*;
  static constexpr const char* kName = "DBM";
  static inline Value error;

  static Found fetch(Handle file, datum key) { return copy_of(dbm_fetch(file, key)); }
  static Found first_key(Handle file) { return copy_of(dbm_firstkey(file)); }
  static Found next_key(Handle file, std::string_view /*key*/) {
    return copy_of(dbm_nextkey(file));
  }
  static int store(Handle file, datum key, datum value) {
    return dbm_store(file, key, value, DBM_REPLACE);
  }
  static int remove(Handle file, datum key) { return dbm_delete(file, key); }
  static int close(Handle file) {
    dbm_close(file);
    return gdbm_errno;
  }
};

using File = HashedFile<Posix>;

Result<int> access_for(Thread& thread, std::string_view flags) {
  if (flags == "r" || flags == "w") {
    return flags == "r" ? O_RDONLY : O_RDWR;
  }
  if (flags == "c" || flags == "rw" || flags == "n") {
    return O_RDWR | O_CREAT | (flags == "n" ? O_TRUNC : 0);
  }
  return raise(thread, Posix::error, "arg 2 to open should be 'r', 'w', 'c', or 'n'");
}

Ref open_file(Thread& thread, Value path, std::optional<CString> flags, std::optional<int> mode) {
  const int access = KR_TRY(access_for(thread, flags ? flags->text : "r"));
  return File::open(thread, path, [&](const char* name) {
    return dbm_open(const_cast<char*>(name), access | O_CLOEXEC, mode.value_or(0666));
  });
}

}  // namespace
}  // namespace krait::dbm

KRAIT_MODULE(_dbm, module) {
  using namespace krait;
  using namespace krait::dbm;
  File::define(module, "_dbm.dbm", "_dbm.error")
      .method("setdefault(self, key, default=b'', /)",
              "Return the key's value, after storing the default if there is none.",
              [](Thread& thread, File& self, Value key, Value fallback) -> Ref {
                const Ref empty = KR_TRY(make_bytes(thread, ""));
                return File::set_default(thread, self, key, fallback.or_else(empty));
              });
  module.function(
      "open(filename, flags='r', mode=0o666, /)",
      "Open a database to read (r), to write (w), to create if need be (c) or anew (n).",
      named<open_file>);
  module.attribute("library", "GNU gdbm");
}
