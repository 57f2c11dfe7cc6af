import os
import subprocess

from support import LauncherTest
from terminal_session import Session

VALUES = """
import tkinter
tcl = tkinter.Tcl()
for value in "a\\0é\\U0001f40d", b"\\0\\xff", -5, 2**63, -10**30, 1.5, (1, ("two", 3.0), "a b"):
    tcl.setvar("kept", value)
    assert tcl.getvar("kept") == value, value
assert tcl.splitlist(tcl.call("dict", "create", "key", 1)) == ("key", 1)
assert (tcl.getint("0x10"), tcl.getint(str(2**64)), tcl.getboolean("on")) == (16, 2**64, True)
tcl.createcommand("twice", lambda text: text * 2)
tcl.tk.createtimerhandler(0, lambda: print(tcl.eval("twice ab")))
tcl.tk.createtimerhandler(0, lambda: print("cancelled")).deletetimerhandler()
tcl.dooneevent()
try:
    tcl.call("no such command")
except tkinter.TclError as error:
    print(error)
"""

WIDGETS = """
import threading, tkinter
from tkinter import ttk
root = tkinter.Tk()
text = tkinter.StringVar(value="a")
entry = ttk.Entry(root, textvariable=text)
entry.grid(row=2)
button = tkinter.Button(root, command=lambda: entry.insert("end", "b"))
root.bind("<<Note>>", lambda event: entry.insert("end", event.x))

def work():
    button.invoke()
    root.event_generate("<<Note>>", x=7)
    try:
        button["colour"]
    except tkinter.TclError as error:
        print(error)
    root.quit()

worker = threading.Thread(target=work)
root.after_idle(worker.start)
root.mainloop()
worker.join()
print(text.get(), entry.grid_info()["row"] + 1)
root.after(0, lambda: exit(3))
root.mainloop()
"""

NO_LOOP = """
import threading, tkinter
made = [tkinter.Tcl()]
def misuse():
    try:
        made.pop().eval("list")
    except RuntimeError as error:
        print(error)
worker = threading.Thread(target=misuse)
worker.start()
worker.join()
"""

AT_INPUT = """
import tkinter
tkinter.Tk().after(0, lambda: print("served", flush=True))
print(input().upper())
"""


class WithoutDisplay(LauncherTest):
    def test_values(self):
        expected = 'abab\ninvalid command name "no such command"\n'
        self.assert_prints(self.krait("-c", VALUES), expected)

    def test_a_thread_without_the_loop(self):
        self.assert_prints(self.krait("-c", NO_LOOP), "main thread is not in main loop\n")

    def test_no_window(self):
        result = self.krait("-c", "import tkinter; tkinter.Tk()", DISPLAY="")
        self.assert_fails(result, 1, "_tkinter.TclError: couldn't connect to display")


class OnDisplay(LauncherTest):
    @classmethod
    def setUpClass(cls):
        """The server chooses a free display, and names it once it is ready."""
        reader, writer = os.pipe()
        command = ["Xvfb", "-displayfd", str(writer), "-nolisten", "tcp", "-noreset"]
        server = subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL)
        cls.addClassCleanup(server.wait)
        cls.addClassCleanup(server.terminate)
        os.close(writer)
        with open(reader) as announcement:
            cls.display = f":{int(announcement.readline())}"

    def test_widgets_from_two_threads(self):
        result = self.krait("-c", WIDGETS, DISPLAY=self.display)
        expected = 'unknown option "-colour"\nab7 3\n'
        self.assertEqual((result.returncode, result.stdout, result.stderr), (3, expected, ""))

    def test_events_are_served_during_input(self):
        for prefix in "", "import readline":
            session = Session(self, self.executable, "-c", prefix + AT_INPUT, DISPLAY=self.display)
            session.expect("served")
            session.type("typed\r", then="TYPED")
            self.assertEqual(session.status(), 0)
