// The module `_gdbm`: the hashed files of GNU dbm.
#include "../support/c_string.h"
#include "../support/hashed_file.h"

namespace krait::dbm {
namespace {

Found take(datum data) {
  const std::unique_ptr<char, decltype(&std::free)> owned(data.dptr, std::free);
  return copy_of(data);
}

struct Gnu {
  using Handle = GDBM_FILE;
  static constexpr const char* kName = "GDBM";
  static inline Value error;

  static Found fetch(Handle file, datum key) { return take(gdbm_fetch(file, key)); }
  static Found first_key(Handle file) { return take(gdbm_firstkey(file)); }
  static Found next_key(Handle file, std::string_view key) {
    return take(gdbm_nextkey(file, datum_of(key)));
  }
  static int store(Handle file, datum key, datum value) {
    return gdbm_store(file, key, value, GDBM_REPLACE);
  }
  static int remove(Handle file, datum key) { return gdbm_delete(file, key); }
  static int close(Handle file) { return gdbm_close(file); }
};

using File = HashedFile<Gnu>;

constexpr std::string_view kAccessLetters = "rwcn";
constexpr int kAccesses[] = {GDBM_READER, GDBM_WRITER, GDBM_WRCREAT, GDBM_NEWDB};
constexpr std::string_view kOptionLetters = "fsu";
constexpr int kOptions[] = {GDBM_FAST, GDBM_SYNC, GDBM_NOLOCK};

Result<int> parse_flags(Thread& thread, std::string_view letters) {
  const size_t access = letters.empty() ? std::string_view::npos : kAccessLetters.find(letters[0]);
  if (access == std::string_view::npos) {
    return raise(thread, Gnu::error, "First flag must be one of 'r', 'w', 'c' or 'n'");
  }
  int flags = kAccesses[access] | GDBM_CLOEXEC;
  for (const char& letter : letters.substr(1)) {
    const size_t option = kOptionLetters.find(letter);
    if (option == std::string_view::npos) {
      return raise(thread, Gnu::error, "Flag '{}' is not supported.", std::string_view(&letter, 1));
    }
    flags |= kOptions[option];
  }
  return flags;
}

Ref open_file(Thread& thread, Value path, std::optional<CString> letters, std::optional<int> mode) {
  const int flags = KR_TRY(parse_flags(thread, letters ? letters->text : "r"));
  return File::open(thread, path, [&](const char* name) {
    return gdbm_open(name, 0, flags, mode.value_or(0666), nullptr);
  });
}

Ref first_key(Thread& thread, File& self) {
  const auto guard = KR_TRY(self.use(thread));
  return KR_TRY(self.to_bytes(thread, Gnu::first_key(self.handle))).or_else(None);
}

Ref next_key(Thread& thread, File& self, Value given) {
  const Field key = KR_TRY(Field::of(thread, given));
  const auto guard = KR_TRY(self.use(thread));
  return KR_TRY(self.to_bytes(thread, Gnu::next_key(self.handle, key.bytes))).or_else(None);
}

template <int (*Write)(GDBM_FILE)>
Status write_out(Thread& thread, File& self) {
  const auto guard = KR_TRY(self.use(thread));
  const GDBM_FILE file = self.handle;
  return self.check(thread, without_gil(thread, [&] { return Write(file); }));
}

}  // namespace
}  // namespace krait::dbm

KRAIT_MODULE(_gdbm, module) {
  using namespace krait;
  using namespace krait::dbm;
  const TypeBuilder type = File::define(module, "_gdbm.gdbm", "_gdbm.error");
  type.method("setdefault(self, key, default=None, /)",
              "Return the key's value, after storing the default if there is none.",
              [](Thread& thread, File& self, Value key, Value fallback) {
                return File::set_default(thread, self, key, fallback.or_else(None));
              });
  type.method("firstkey(self, /)", "Return the first key in the file's own order, or None.",
              named<first_key>);
  type.method("nextkey(self, key, /)", "Return the key that follows this one, or None.",
              named<next_key>);
  type.method("sync(self, /)", "Write all changes to the disk.", named<write_out<gdbm_sync>>);
  type.method("reorganize(self, /)", "Shrink the file after many deletions.",
              named<write_out<gdbm_reorganize>>);
  module.function(
      "open(filename, flags='r', mode=0o666, /)",
      "Open a database to read (r), to write (w), to create if need be (c) or anew (n). "
      "More letters make it fast (f), synchronized (s) or unlocked (u).",
      named<open_file>);
  module.attribute("open_flags", std::string(kAccessLetters).append(kOptionLetters));
  constexpr auto number = Value::from_small_int;
  module.attribute("_GDBM_VERSION", make_tuple(module.thread(), {number(GDBM_VERSION_MAJOR),
                                                                 number(GDBM_VERSION_MINOR),
                                                                 number(GDBM_VERSION_PATCH)}));
}
