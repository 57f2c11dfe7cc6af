"""Requests to other processes, each of which the test has started itself."""

import subprocess

from support import LauncherTest

# It waits in a system call until its input ends.
WAITER = """
import sys
state = "original"
print("ready", flush=True)
sys.stdin.read()
print(state)
"""

SPINNER = """
is_done = False
print("ready", flush=True)
while not is_done:
    pass
print("released")
"""

TASKS = """
import asyncio
async def innermost():
    print("ready", flush=True)
    await asyncio.Event().wait()
async def main():
    await asyncio.create_task(innermost(), name="worker")
asyncio.run(main())
"""

SCRIPT = """
import sys
sys._getframe(1).f_globals["state"] = "changed"
print("ran", flush=True)
"""


class RemoteTest(LauncherTest):
    def start(self, *command):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        target = self.enterContext(subprocess.Popen(command, text=True, cwd=self.folder, **pipes))
        self.addCleanup(target.kill)
        self.assertEqual(target.stdout.readline(), "ready\n")
        return target

    def start_krait(self, source, *options):
        return self.start(self.executable, *options, "-c", source)


class Scripts(RemoteTest):
    def send(self, target, script=SCRIPT):
        (self.folder / "script.py").write_text(script)
        return self.krait("-c", f"import sys; sys.remote_exec({target.pid}, 'script.py')")

    def test_a_waiting_process_runs_it_and_waits_on(self):
        target = self.start_krait(WAITER)
        self.assert_prints(self.send(target, "print('first', flush=True); 1 / 0"), "")
        self.assertEqual(target.stdout.readline(), "first\n")
        self.assert_prints(self.send(target), "")
        self.assertEqual(target.stdout.readline(), "ran\n")
        output, errors = target.communicate()
        self.assertEqual((target.returncode, output), (0, "changed\n"), errors)
        self.assertIn("ZeroDivisionError", errors)

    def test_one_that_refuses(self):
        target = self.start_krait(WAITER, "-X", "disable_remote_debug")
        self.assert_fails(self.send(target), 1, "RuntimeError: Remote debugging is not enabled in")
        self.assertEqual(target.communicate(), ("original\n", ""))

    def test_one_that_is_not_krait_or_has_gone(self):
        target = self.start("sh", "-c", "echo ready; read line; echo unharmed")
        self.assert_fails(self.send(target), 1, f"process {target.pid} is not running Krait")
        self.assertEqual(target.communicate(), ("unharmed\n", ""))
        self.assert_fails(self.send(target), 1, "ProcessLookupError")


class Tools(RemoteTest):
    def test_pdb(self):
        target = self.start_krait(SPINNER)
        result = self.krait("-m", "pdb", "-p", str(target.pid), stdin="is_done = 42\nis_done\nc\n")
        self.assertIn("(Pdb) 42\n", result.stdout, result.stderr)
        self.assertEqual(target.communicate(), ("released\n", ""))

    def test_the_tasks_of_an_idle_loop(self):
        result = self.krait("-m", "asyncio", "ps", str(self.start_krait(TASKS).pid))
        self.assertRegex(result.stdout, r"worker +Event.wait -> innermost +main +Task-1 ")

    def test_a_wake_up_does_not_end_a_pause(self):
        target = self.start_krait("import signal; print('ready', flush=True); signal.pause()")
        ask = f"__import__('_remote_debugging').RemoteUnwinder({target.pid}).get_stack_trace()"
        result = self.krait("-c", f"for _ in range(3): print({ask}[0].frame_info[-1].funcname)")
        self.assert_prints(result, "<module>\n" * 3)

    def test_without_the_right_to_trace(self):
        target = self.start_krait("import ctypes; ctypes.CDLL(None).prctl(4, 0, 0, 0, 0)" + WAITER)
        # The target is no longer dumpable, which keeps out all but root.
        source = f"""if True:
            import os, _krait_mailbox
            if os.getuid() == 0:
                os.setuid(65534)
            try:
                _krait_mailbox.Mailbox({target.pid})
            except PermissionError as error:
                print(error.strerror)
        """
        self.assert_prints(self.krait("-c", source), "Permission denied\n")
        self.assertEqual(target.communicate(), ("original\n", ""))
