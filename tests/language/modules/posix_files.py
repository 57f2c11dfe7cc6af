import errno
import posix


def attempt(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


class Wrapped:
    def __init__(self, path):
        self.path = path

    def __fspath__(self):
        return self.path


print(errno.errorcode[errno.EWOULDBLOCK], errno.errorcode[errno.ENOENT])
home = "/tmp/krait-posix-" + posix.urandom(8).hex()
posix.mkdir(home)
posix.chdir(home)

file = posix.open("data", posix.O_RDWR | posix.O_CREAT, 0o600)
print(posix.write(file, b"abcdef"), posix.lseek(file, 1, 0), posix.read(file, 2))
target = bytearray(5)
print(posix.readinto(file, target), target, posix.pread(file, 2, 4), posix.get_inheritable(file))
attempt(posix.readinto, file, b"fixed")
posix.close(file)
attempt(posix.close, file)

# A time is an int as an item, and a float by name.
posix.utime("data", (-1.5, 2.25))
status = posix.stat(Wrapped("data"))
print(status[6:9], status.st_atime, status.st_mtime_ns, oct(status.st_mode))
made = posix.stat_result(range(10))
print(made, made.st_mtime, made.st_mtime_ns, made.n_unnamed_fields, len(made.__match_args__))
attempt(made.__replace__, st_size=1)

posix.mkdir("folder")
posix.symlink("folder", "link")
posix.symlink("nowhere", b"\xed\xa0\x80\xff")
print(ascii(sorted(posix.listdir())), sorted(posix.listdir(b".")))
with posix.scandir("./") as entries:
    for entry in sorted(entries, key=lambda entry: entry.name):
        print(ascii(entry.path), entry.is_dir(), entry.is_dir(follow_symlinks=False),
              entry.is_file(), entry.is_symlink())
folder = posix.open(".", posix.O_RDONLY)
print(len(posix.listdir(folder)), len(posix.listdir(folder)), posix.readlink("link", dir_fd=folder))

attempt(posix.stat, "missing")
attempt(posix.rename, "missing", b"other")
attempt(posix.stat, 1.5)
attempt(posix.rename, "data", None)
attempt(posix.lstat, "a\0b")
attempt(posix.stat, folder, follow_symlinks=False)
attempt(posix.fspath, Wrapped(3))
attempt(posix.putenv, "a=b", "c")
for path in ("", "//a/./b/../../..", "///a//b/", "a/../../\u0394/..", b"/../x"):
    print(repr(posix._path_normpath(path)), ascii(posix._path_splitroot_ex(path)))

posix.close(folder)
posix.rmdir("folder")
for name in posix.listdir():
    posix.unlink(name)
posix.rmdir(home)
