// The names of files: making, moving and removing them, and working on paths as text.
#include <memory>

#include "common.h"

namespace krait::posix {
namespace {

template <class Function>
Status perform_on_two(Thread& thread, const Path& source, const Path& target, Function function) {
  if (perform(thread, function, source.object).ok()) {
    return Ok;
  }
  Ref error = take_exception(thread);
  if (exception_matches(error, builtin_exception(OSError))) {
    KR_TRY(set_attribute(thread, error, "filename2"_name, target.object));
  }
  return restore_exception(thread, std::move(error));
}

Status make_directory(Thread& thread, Path path, std::optional<int> given, Directory directory) {
  const int mode = given.value_or(0777);
  KR_TRY(audit(thread,
               {"os.mkdir"_name, path.object, Value::from_small_int(mode), directory.for_audit()}));
  return perform(
      thread, [&] { return mkdirat(directory, path.text, mode); }, path.object);
}

Status make_pipe(Thread& thread, Path path, std::optional<int> mode, Directory directory) {
  return perform(thread, [&] { return mkfifoat(directory, path.text, mode.value_or(0666)); });
}

Status remove_directory(Thread& thread, Path path, Directory directory) {
  KR_TRY(audit(thread, {"os.rmdir"_name, path.object, directory.for_audit()}));
  return perform(
      thread, [&] { return unlinkat(directory, path.text, AT_REMOVEDIR); }, path.object);
}

Status remove_file(Thread& thread, const Path& path, Directory directory) {
  KR_TRY(audit(thread, {"os.remove"_name, path.object, directory.for_audit()}));
  return perform(
      thread, [&] { return unlinkat(directory, path.text, 0); }, path.object);
}

Status move(Thread& thread, const Path& source, const Path& target, Directory from, Directory to) {
  KR_TRY(audit(thread,
               {"os.rename"_name, source.object, target.object, from.for_audit(), to.for_audit()}));
  return perform_on_two(thread, source, target,
                        [&] { return renameat(from, source.text, to, target.text); });
}

Status make_hard_link(Thread& thread, Path source, Path target, Directory from, Directory to,
                      Follow follow) {
  KR_TRY(audit(thread,
               {"os.link"_name, source.object, target.object, from.for_audit(), to.for_audit()}));
  return perform_on_two(thread, source, target, [&] {
    return linkat(from, source.text, to, target.text, follow ? AT_SYMLINK_FOLLOW : 0);
  });
}

Status make_symbolic_link(Thread& thread, Path source, Path target, Value /*is_directory*/,
                          Directory directory) {
  KR_TRY(audit(thread, {"os.symlink"_name, source.object, target.object, directory.for_audit()}));
  return perform_on_two(thread, source, target,
                        [&] { return symlinkat(source.text, directory, target.text); });
}

Ref read_link(Thread& thread, Path path, Directory directory) {
  char target[PATH_MAX];
  const size_t size = KR_TRY(system_call(
      thread, [&] { return readlinkat(directory, path.text, target, sizeof target); },
      path.object));
  return path.make_name(thread, {target, size});
}

template <Ref (*Make)(Thread&, std::string_view)>
Ref current_directory(Thread& thread) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      without_gil(thread, [] { return getcwd(nullptr, 0); }), &std::free);
  return name ? Make(thread, name.get()) : os_error(thread);
}

Status change_directory(Thread& thread, const Path& path) {
  KR_TRY(audit(thread, {"os.chdir"_name, path.object ? Value(path.object)
                                                     : Value::from_small_int(path.descriptor)}));
  const auto change = [&] {
    return path.is_descriptor() ? fchdir(path.descriptor) : chdir(path.text);
  };
  return perform(thread, change, path.object);
}

// A path's characters or bytes. It need not be one that the system would accept.
class PathText {
 public:
  static Result<PathText> of(Thread& thread, Value value, const char* function) {
    const Ref path = KR_TRY(find_path(thread, value));
    if (path.is_absent()) {
      return raise(thread, TypeError, "{}: path should be string, bytes or os.PathLike, not {!t}",
                   function, value);
    }
    PathText result;
    result.is_bytes_ = path.is_bytes();
    const KrCharacters view =
        path.is_bytes() ? KrCharacters{bytes_data(path).data(), bytes_data(path).size(), 1}
                        : str_characters(path);
    result.text_.resize(view.length);
    for (size_t i = 0; i < view.length; ++i) {
      result.text_[i] = view.width == 1   ? static_cast<const uint8_t*>(view.data)[i]
                        : view.width == 2 ? static_cast<const uint16_t*>(view.data)[i]
                                          : static_cast<const uint32_t*>(view.data)[i];
    }
    return result;
  }

  // POSIX lets exactly two slashes mean something other than one.
  std::u32string_view root() const {
    const size_t slashes = std::min(text_.find_first_not_of(U'/'), text_.size());
    return std::u32string_view(text_).substr(0, slashes > 2 ? 1 : slashes);
  }
  std::u32string_view rest() const { return std::u32string_view(text_).substr(root().size()); }

  // A str or bytes, as the path was.
  Ref make(Thread& thread, std::u32string_view text) const {
    return is_bytes_ ? make_bytes(thread, std::string(text.begin(), text.end()))
                     : str_from_characters(thread, {text.data(), text.size(), 4});
  }

 private:
  std::u32string text_;
  bool is_bytes_ = false;
};

Ref split_root(Thread& thread, Value value) {
  const PathText path = KR_TRY(PathText::of(thread, value, "_path_splitroot_ex"));
  return tuple_of(thread, path.make(thread, U""), path.make(thread, path.root()),
                  path.make(thread, path.rest()));
}

Ref normalize(Thread& thread, Value value) {
  const PathText path = KR_TRY(PathText::of(thread, value, "_path_normpath"));
  std::vector<std::u32string_view> parts;
  for (std::u32string_view rest = path.rest(); !rest.empty();) {
    const std::u32string_view part = rest.substr(0, rest.find(U'/'));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    if (part == U".." && !parts.empty() && parts.back() != U"..") {
      parts.pop_back();
    } else if (part == U".." ? path.root().empty() : !part.empty() && part != U".") {
      parts.push_back(part);
    }
  }
  std::u32string result(path.root());
  for (const std::u32string_view part : parts) {
    result += result.size() > path.root().size() ? U"/" : U"";
    result += part;
  }
  return path.make(thread, result.empty() ? U"." : result);
}

void define_links(const ModuleBuilder& module) {
  module.function("mkdir(path, mode=0o777, *, dir_fd=None)", "Create a directory.",
                  named<make_directory>);
  module.function("mkfifo(path, mode=0o666, *, dir_fd=None)", "Create a named pipe.",
                  named<make_pipe>);
  module.function("rmdir(path, *, dir_fd=None)", "Remove an empty directory.",
                  named<remove_directory>);
  module.function("unlink(path, *, dir_fd=None)", "Remove a file's name.",
                  [](Thread& thread, Path path, Directory directory) {
                    return remove_file(thread, path, directory);
                  });
  module.function("remove(path, *, dir_fd=None)", "The same as unlink.",
                  [](Thread& thread, Path path, Directory directory) {
                    return remove_file(thread, path, directory);
                  });
  module.function("rename(src, dst, *, src_dir_fd=None, dst_dir_fd=None)",
                  "Give a file or directory another name.",
                  [](Thread& thread, Path source, Path target, Directory from, Directory to) {
                    return move(thread, source, target, from, to);
                  });
  module.function("replace(src, dst, *, src_dir_fd=None, dst_dir_fd=None)",
                  "As rename, and replaces dst on every system.",
                  [](Thread& thread, Path source, Path target, Directory from, Directory to) {
                    return move(thread, source, target, from, to);
                  });
  module.function("link(src, dst, *, src_dir_fd=None, dst_dir_fd=None, follow_symlinks=True)",
                  "Give the file src the further name dst.", named<make_hard_link>);
  module.function("symlink(src, dst, target_is_directory=False, *, dir_fd=None)",
                  "Create the symbolic link dst, which points to src.", named<make_symbolic_link>);
  module.function("readlink(path, *, dir_fd=None)", "What a symbolic link points to.",
                  named<read_link>);
}

}  // namespace

void define_names(const ModuleBuilder& module) {
  define_links(module);
  module.function("getcwd()", "The current directory.",
                  named<current_directory<decode_system_text>>);
  module.function("getcwdb()", "The current directory, in bytes.",
                  named<current_directory<make_bytes>>);
  module.function(
      "chdir(path)", "Change the current directory.",
      [](Thread& thread, PathOrDescriptor path) { return change_directory(thread, path); });
  module.function("fchdir(fd)", "Make an open directory the current one.",
                  [](Thread& thread, Descriptor directory) {
                    return change_directory(thread, Path::of_descriptor(directory));
                  });
  module.function("chroot(path)", "Change the root directory.", [](Thread& thread, Path path) {
    return perform(
        thread, [&] { return chroot(path.text); }, path.object);
  });
  module.function("fspath(path)", "The str or bytes behind a path-like object.", named<to_path>);
  module.function("_path_splitroot_ex(p)", "Split a path into its drive, its root and the rest.",
                  named<split_root>);
  module.function("_path_normpath(path)",
                  "Remove doubled slashes, and steps that go nowhere or back.", named<normalize>);
}

}  // namespace krait::posix
