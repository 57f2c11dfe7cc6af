import os
import signal
import subprocess
import sys


def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


calls = []
for name in "ab":
    os.register_at_fork(
        before=lambda name=name: calls.append(name),
        after_in_child=lambda name=name: calls.append(name.upper()),
    )
reader, writer = os.pipe()
if (child := os.fork()) == 0:
    os.writev(writer, [call.encode() for call in calls])
    os._exit(3)
print(os.read(reader, 9), calls, os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))

child = os.posix_spawnp(
    "sh",
    ["sh", "-c", "echo $WORD; kill -9 $$"],
    {"WORD": "spawned"},
    file_actions=[(os.POSIX_SPAWN_DUP2, writer, 1)],
)
print(os.read(reader, 99), os.WTERMSIG(os.waitpid(child, 0)[1]) == signal.SIGKILL)

program = "import sys; print(sys.stdin.read().upper()); sys.exit('failed')"
done = subprocess.run([sys.executable, "-c", program], input="\xe9", capture_output=True, text=True)
print(done.returncode, ascii(done.stdout), repr(done.stderr))

# A child keeps only the descriptors that it is given.
os.set_inheritable(reader, True)
check = f"test -e /dev/fd/{writer} && ! test -e /dev/fd/{reader} && pwd && umask"
print(subprocess.check_output(check, shell=True, pass_fds=[writer], cwd="/", umask=0o27))
print(subprocess.check_output(["true"], preexec_fn=lambda: os.write(1, "".join(calls).encode())))
attempt(subprocess.run, ["true"], preexec_fn=lambda: 1 / 0)
attempt(subprocess.run, ["true"], cwd="/no/such/folder")
attempt(subprocess.run, ["/no/such/program"])
attempt(subprocess.run, ["true", "a\0"])
attempt(os.waitpid, -1, 0)

program = """if True:
    import subprocess
    class Late:
        def __del__(self, start=subprocess.Popen):
            start(["/bin/true"], preexec_fn=int)
    late = Late()
"""
print(subprocess.run([sys.executable, "-c", program], capture_output=True).stderr.splitlines()[-1])
