"""A program on a pseudo-terminal of its own, driven as a person would."""

import os
import pty
import re
import select
import signal
import time

PATIENCE_SECONDS = 30
ESCAPES = re.compile(r"\x1b(\[[0-9;?]*[A-Za-z]|[=>])|\r")


class Session:
    def __init__(self, test, *command, **variables):
        self.raw = ""
        self.seen = 0  # of the text without escapes
        inherited = {name: text for name, text in os.environ.items() if "COLOR" not in name}
        environment = inherited | {"TERM": "xterm", "HOME": str(test.folder)} | variables
        self.process, self.terminal = pty.fork()
        if self.process == 0:
            os.chdir(test.folder)
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job starts with it ignored
            os.execve(command[0], command, environment)
        test.addCleanup(self.close)

    def close(self):
        if self.process is not None:
            os.kill(self.process, signal.SIGKILL)
            os.waitpid(self.process, 0)
        os.close(self.terminal)

    def read(self, deadline):
        """False at the end."""
        if not select.select([self.terminal], [], [], max(deadline - time.monotonic(), 0))[0]:
            raise TimeoutError(f"it has shown only {self.raw[-2000:]!r}")
        try:
            self.raw += os.read(self.terminal, 65536).decode(errors="replace")
        except OSError:
            return False
        return True

    def expect(self, text):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (found := ESCAPES.sub("", self.raw).find(text, self.seen)) < 0:
            assert self.read(deadline), f"it ended without {text!r}: {self.raw[-2000:]!r}"
        self.seen = found + len(text)

    def type(self, keys, then=None):
        os.write(self.terminal, keys.encode())
        if then is not None:
            self.expect(then)

    def status(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.read(deadline):
            pass
        _, status = os.waitpid(self.process, 0)
        self.process = None
        return os.waitstatus_to_exitcode(status)
