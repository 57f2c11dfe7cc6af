// Reading directories: listdir, scandir and DirEntry.
#include <dirent.h>

#include <memory>

#include "../support/stream_lock.h"
#include "common.h"

namespace krait::posix {
namespace {

// An open directory.
class Listing {
 public:
  Listing(DIR* stream, bool is_shared) : stream_(stream), is_shared_(is_shared) {}
  Listing(const Listing&) = delete;
  ~Listing() {
    if (is_shared_) {
      rewinddir(stream_);
    }
    closedir(stream_);
  }

  static Result<std::shared_ptr<Listing>> open(Thread& thread, const Path& path) {
    // The stream closes its descriptor, so it gets a copy of the caller's.
    const int copy = path.is_descriptor()
                         ? KR_TRY(checked(thread, fcntl(path.descriptor, F_DUPFD_CLOEXEC, 0)))
                         : -1;
    DIR* stream =
        without_gil(thread, [&] { return copy < 0 ? opendir(path.text) : fdopendir(copy); });
    if (stream == nullptr) {
      const int number = errno;
      if (copy >= 0) {
        close(copy);
      }
      return os_error(thread, number, path.object.is_none() ? Value() : Value(path.object));
    }
    return std::make_shared<Listing>(stream, path.is_descriptor());
  }

  // The next entry other than "." and "..". Null at the end, and then errno is zero.
  const dirent* next() {
    while (true) {
      errno = 0;
      const dirent* entry = readdir(stream_);
      if (entry == nullptr ||
          (std::strcmp(entry->d_name, ".") != 0 && std::strcmp(entry->d_name, "..") != 0)) {
        return entry;
      }
    }
  }

 private:
  DIR* stream_;
  bool is_shared_;  // the caller's descriptor has the same position
};

Ref list_names(Thread& thread, OptionalPath path) {
  KR_TRY(audit(thread, {"os.listdir"_name, path.object}));
  const std::shared_ptr<Listing> listing = KR_TRY(Listing::open(thread, path));
  Ref names = KR_TRY(make_list(thread, {}));
  while (const dirent* entry = without_gil(thread, [&] { return listing->next(); })) {
    KR_TRY(list_append(thread, names, KR_TRY(path.make_name(thread, entry->d_name))));
  }
  return errno == 0 ? names : os_error(thread, errno, path.object);
}

struct Entry : Object {
  Ref name;
  Ref path;
  Directory directory;
  ino_t inode = 0;
  uint8_t type = DT_UNKNOWN;
  Ref statuses[2];  // once asked for: of the entry itself, and of what it leads to
};

Result<bool> has_file_type(Thread& thread, Entry& self, uint8_t type, Follow follow);

Ref entry_status(Thread& thread, Entry& self, Follow follow) {
  Ref& cached = self.statuses[follow ? 1 : 0];
  if (cached) {
    return cached;
  }
  if (follow && !KR_TRY(has_file_type(thread, self, DT_LNK, {false}))) {
    return cached = KR_TRY(entry_status(thread, self, {false}));
  }
  const SystemText path = KR_TRY(SystemText::of(thread, self.path));
  const int directory = self.directory;
  struct stat status {};
  KR_TRY(perform(
      thread, [&] { return fstatat(directory, path.text, &status, follow.flags()); }, self.path));
  return cached = make_stat_result(thread, status);
}

// Most file systems give the type with the name, which spares a system call.
Result<bool> has_file_type(Thread& thread, Entry& self, uint8_t type, Follow follow) {
  if (self.type != DT_UNKNOWN && !(self.type == DT_LNK && follow)) {
    return self.type == type;
  }
  const Ref status = entry_status(thread, self, follow);
  if (!status && catch_exception(thread, FileNotFoundError)) {
    return false;
  }
  return IFTODT(tuple_items(KR_TRY(status))[0].small_int()) == type;
}

struct Scanner : Object {
  Path path;
  std::shared_ptr<Listing> listing;  // null once closed
  StreamLock lock;                   // a stream has one entry at a time

  void traverse(Visitor& visit) { visit(path.object); }
};

Ref scan(Thread& thread, OptionalPath path) {
  KR_TRY(audit(thread, {"os.scandir"_name, path.object}));
  RefTo<Scanner> self = KR_TRY(create<Scanner>(thread));
  self->listing = KR_TRY(Listing::open(thread, path));
  self->path = std::move(path);
  return self;
}

Ref next_entry(Thread& thread, Scanner& self) {
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  const std::shared_ptr<Listing> listing = self.listing;  // another thread may close the scanner
  const dirent* found = listing ? without_gil(thread, [&] { return listing->next(); }) : nullptr;
  if (found == nullptr) {
    const int number = listing ? errno : 0;
    self.listing.reset();
    return number == 0 ? Ref(Absent) : os_error(thread, number, self.path.object);
  }
  const std::string name = found->d_name;
  const ino_t inode = found->d_ino;
  const uint8_t type = found->d_type;
  RefTo<Entry> entry = KR_TRY(create<Entry>(thread));
  entry->inode = inode;
  entry->type = type;
  entry->name = KR_TRY(self.path.make_name(thread, name));
  if (self.path.is_descriptor()) {
    entry->directory = {self.path.descriptor};
    entry->path = entry->name;
  } else {
    const std::string folder = self.path.text;
    entry->path =
        KR_TRY(self.path.make_name(thread, folder + (folder.ends_with('/') ? "" : "/") + name));
  }
  return entry;
}

void close_scanner(Scanner& self) {
  self.listing.reset();
}

void finalize_scanner(Thread& thread, Scanner& self) {
  if (std::exchange(self.listing, nullptr)) {
    warn_of_resource(thread, format(thread, "unclosed scandir iterator {!r}", Value(self)));
  }
}

void define_entry(const TypeBuilder& type) {
  type.property("name", "The entry's name in its directory.",
                [](Entry& self) { return self.name; });
  type.property("path", "The name, joined to the path that was scanned.",
                [](Entry& self) { return self.path; });
  type.special("__fspath__(self, /)", [](Entry& self) { return self.path; });
  type.special("__repr__(self, /)", [](Thread& thread, Entry& self) {
    return format(thread, "<DirEntry {!r}>", self.name);
  });
  type.class_method("__class_getitem__(cls, item, /)", "Return the class with type arguments.",
                    named<make_generic_alias>);
  type.method("inode(self, /)", "The entry's inode number.",
              [](Entry& self) { return self.inode; });
  type.method("stat(self, /, *, follow_symlinks=True)", "The entry's status. It is read once.",
              named<entry_status>);
  type.method("is_dir(self, /, *, follow_symlinks=True)", "Whether the entry is a directory.",
              [](Thread& thread, Entry& self, Follow follow) {
                return has_file_type(thread, self, DT_DIR, follow);
              });
  type.method("is_file(self, /, *, follow_symlinks=True)", "Whether the entry is a regular file.",
              [](Thread& thread, Entry& self, Follow follow) {
                return has_file_type(thread, self, DT_REG, follow);
              });
  type.method(
      "is_symlink(self, /)", "Whether the entry is a symbolic link.",
      [](Thread& thread, Entry& self) { return has_file_type(thread, self, DT_LNK, {false}); });
  type.method("is_junction(self, /)", "False: only Windows has junctions.", [] { return false; });
}

}  // namespace

void define_directories(const ModuleBuilder& module) {
  module.function("listdir(path=None)", "The names in a directory, apart from . and ..",
                  named<list_names>);
  module.function("scandir(path=None)", "An iterator of a DirEntry for each name in a directory.",
                  named<scan>);
  define_entry(module.type<Entry>("posix.DirEntry", "One name in a directory, from scandir()."));
  const TypeBuilder scanner =
      define_native_type<Scanner>(module.thread(), "posix.ScandirIterator", nullptr);
  scanner.iterator(named<next_entry>);
  scanner.method("close(self, /)", "Close the directory.", named<close_scanner>);
  scanner.special("__enter__(self, /)", [](Value self) { return self; });
  scanner.special("__exit__(self, /, *args)", named<close_scanner>);
  scanner.special("__del__(self, /)", named<finalize_scanner>);
}

}  // namespace krait::posix
