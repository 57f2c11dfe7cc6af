// The module `_stat`: what the bits of a file's mode mean. Every start imports it, so it has no
// file of its own.
#include <krait/system.h>
#include <sys/stat.h>

#include "runtime.h"

namespace krait {
namespace {

Result<mode_t> to_mode(Thread& thread, Value given) {
  const int64_t mode = KR_TRY(to_int64(thread, given));
  if (!std::in_range<mode_t>(mode)) {
    return raise(thread, OverflowError, "mode out of range");
  }
  return static_cast<mode_t>(mode);
}

template <mode_t kMask>
Result<mode_t> select_bits(Thread& thread, Value mode) {
  return KR_TRY(to_mode(thread, mode)) & kMask;
}

// A kind that Linux lacks is zero, and no file has it.
template <mode_t kKind>
Result<bool> is_kind(Thread& thread, Value mode) {
  return (KR_TRY(to_mode(thread, mode)) & S_IFMT) == kKind && kKind != 0;
}

Result<std::string> describe(Thread& thread, Value given) {
  constexpr std::string_view kLetterOfKind = "?pc?d?b?-?l?s???";
  const mode_t mode = KR_TRY(to_mode(thread, given));
  std::string text(1, kLetterOfKind[(mode & S_IFMT) >> 12]);
  for (int party = 0; party < 3; ++party) {
    const mode_t rights = mode >> (6 - 3 * party);
    const bool is_special = (mode & (S_ISUID >> party)) != 0;
    const char* execution = !is_special ? "-x" : party == 2 ? "Tt" : "Ss";
    text += (rights & S_IROTH) != 0 ? 'r' : '-';
    text += (rights & S_IWOTH) != 0 ? 'w' : '-';
    text += execution[rights & S_IXOTH];
  }
  return text;
}

void define_numbers(const Builder& module) {
  define_constants(module,
                   {KR_NAMED(S_IFDIR), KR_NAMED(S_IFCHR),    KR_NAMED(S_IFBLK),  KR_NAMED(S_IFREG),
                    KR_NAMED(S_IFIFO), KR_NAMED(S_IFLNK),    KR_NAMED(S_IFSOCK), {"S_IFDOOR", 0},
                    {"S_IFPORT", 0},   {"S_IFWHT", 0},       KR_NAMED(S_ISUID),  KR_NAMED(S_ISGID),
                    KR_NAMED(S_ISVTX), {"S_ENFMT", S_ISGID}, KR_NAMED(S_IREAD),  KR_NAMED(S_IWRITE),
                    KR_NAMED(S_IEXEC), KR_NAMED(S_IRWXU),    KR_NAMED(S_IRUSR),  KR_NAMED(S_IWUSR),
                    KR_NAMED(S_IXUSR), KR_NAMED(S_IRWXG),    KR_NAMED(S_IRGRP),  KR_NAMED(S_IWGRP),
                    KR_NAMED(S_IXGRP), KR_NAMED(S_IRWXO),    KR_NAMED(S_IROTH),  KR_NAMED(S_IWOTH),
                    KR_NAMED(S_IXOTH)});
  // The flags of BSD's files.
  define_constants(module, {{"UF_SETTABLE", 0xffff},
                            {"UF_NODUMP", 0x1},
                            {"UF_IMMUTABLE", 0x2},
                            {"UF_APPEND", 0x4},
                            {"UF_OPAQUE", 0x8},
                            {"UF_NOUNLINK", 0x10},
                            {"UF_COMPRESSED", 0x20},
                            {"UF_TRACKED", 0x40},
                            {"UF_DATAVAULT", 0x80},
                            {"UF_HIDDEN", 0x8000},
                            {"SF_SETTABLE", 0xffff0000},
                            {"SF_ARCHIVED", 0x10000},
                            {"SF_IMMUTABLE", 0x20000},
                            {"SF_APPEND", 0x40000},
                            {"SF_NOUNLINK", 0x100000},
                            {"SF_SNAPSHOT", 0x200000},
                            {"SF_FIRMLINK", 0x800000},
                            {"SF_DATALESS", 0x40000000}});
  int index = 0;
  for (const char* field : {"ST_MODE", "ST_INO", "ST_DEV", "ST_NLINK", "ST_UID", "ST_GID",
                            "ST_SIZE", "ST_ATIME", "ST_MTIME", "ST_CTIME"}) {
    module.attribute(field, index++);
  }
}

}  // namespace

KR_BUILTIN_MODULE(_stat, module) {
  module.function("S_IMODE(mode, /)", "Return the bits that chmod sets.",
                  named<select_bits<07777>>);
  module.function("S_IFMT(mode, /)", "Return the bits that give the kind of file.",
                  named<select_bits<S_IFMT>>);
  module.function("S_ISDIR(mode, /)", "Is it a directory?", named<is_kind<S_IFDIR>>);
  module.function("S_ISCHR(mode, /)", "Is it a character device?", named<is_kind<S_IFCHR>>);
  module.function("S_ISBLK(mode, /)", "Is it a block device?", named<is_kind<S_IFBLK>>);
  module.function("S_ISREG(mode, /)", "Is it a regular file?", named<is_kind<S_IFREG>>);
  module.function("S_ISFIFO(mode, /)", "Is it a named pipe?", named<is_kind<S_IFIFO>>);
  module.function("S_ISLNK(mode, /)", "Is it a symbolic link?", named<is_kind<S_IFLNK>>);
  module.function("S_ISSOCK(mode, /)", "Is it a socket?", named<is_kind<S_IFSOCK>>);
  module.function("S_ISDOOR(mode, /)", "Is it a door?", named<is_kind<0>>);
  module.function("S_ISPORT(mode, /)", "Is it an event port?", named<is_kind<0>>);
  module.function("S_ISWHT(mode, /)", "Is it a whiteout?", named<is_kind<0>>);
  module.function("filemode(mode, /)", "Return the mode as ls shows it: '-rwxr-xr-x'.",
                  named<describe>);
  define_numbers(module);
}

}  // namespace krait
