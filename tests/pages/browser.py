"""Drives headless Chromium through its DevTools pipe, so that the tests need no package."""

import base64
import fcntl
import json
import os
import subprocess
import tempfile

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),  # it does not start as root otherwise
]


class Browser:
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        their_input, commands = os.pipe()
        replies, their_output = os.pipe()

        def move_pipes_to_3_and_4():
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD, 5) for end in (their_input, their_output)]
            os.dup2(copies[0], 3)
            os.dup2(copies[1], 4)

        self.process = subprocess.Popen(
            ["chromium", *FLAGS, f"--user-data-dir={self.profile.name}", "about:blank"],
            preexec_fn=move_pipes_to_3_and_4,
            close_fds=False,
            stderr=subprocess.DEVNULL,
        )
        os.close(their_input)
        os.close(their_output)
        self.commands, self.replies = open(commands, "wb", 0), open(replies, "rb", 0)
        self.unread, self.events, self.count, self.session = b"", [], 0, {}
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network"):
            self.send(f"{domain}.enable")
        self.resize(1280, 720)

    def close(self):
        self.commands.close()
        self.replies.close()
        self.process.terminate()
        self.process.wait()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            block = self.replies.read(1 << 20)
            assert block, "Chromium has ended"
            self.unread += block
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        self.events += [message] if "method" in message else []
        return message

    def send(self, method, **parameters):
        self.count += 1
        command = {"id": self.count, "method": method, "params": parameters, **self.session}
        self.commands.write(json.dumps(command).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.count:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path):
        self.load("Page.navigate", url=path.as_uri())

    def reload(self):
        self.load("Page.reload")

    def load(self, method, **parameters):
        self.events.clear()
        self.send(method, **parameters)
        while not self.heard("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression):
        reply = self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({selector!r})].map(e => e.textContent)"
        )

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key)

    def click(self, selector, index=0, across=0.5):
        box = self.evaluate(
            f"{{ const element = document.querySelectorAll({selector!r})[{index}];"
            "element.scrollIntoView({block: 'nearest'}); element.getBoundingClientRect().toJSON() }"
        )
        place = {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def choose(self, selector, index):
        self.evaluate(
            f"{{ const menu = document.querySelector({selector!r}); menu.selectedIndex = {index};"
            "menu.dispatchEvent(new Event('change', {bubbles: true})) }"
        )

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)

    def use_scheme(self, name):
        features = [{"name": "prefers-color-scheme", "value": name}]
        self.send("Emulation.setEmulatedMedia", features=features)

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])
