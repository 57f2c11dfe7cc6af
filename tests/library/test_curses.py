import textwrap

from support import LauncherTest
from terminal_session import Session

FRAME = """
import curses, curses.panel, gc, io, threading

def failure(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__

def main(screen):
{}

print("result", ascii(curses.wrapper(main)), "end")
"""

DRAW = """
curses.init_pair(1, curses.COLOR_RED, curses.COLOR_BLUE)
window = curses.newwin(5, 20, 1, 2)
window.box()
window.addstr(1, 1, "héllo", curses.A_BOLD | curses.color_pair(1))
window.insch(1, 1, ">")
part = window.derwin(1, 5, 1, 2)
assert window.inch(1, 2) == ord("h") | curses.A_BOLD | curses.color_pair(1)
saved = io.BytesIO()
window.putwin(saved)
saved.seek(0)
lower, upper = map(curses.panel.new_panel, (window, curses.getwin(saved)))
lower.top()
assert curses.panel.top_panel() is lower and lower.below() is upper
upper.set_userptr(upper)
del upper, window
gc.collect()
assert lower.below() is None
curses.panel.update_panels()
curses.doupdate()
assert failure(lambda: part.addstr(3, 0, "outside")) == "error"
assert failure(lambda: part.addstr("a\\0")) == "ValueError"
assert failure(lambda: curses.init_pair(-1, 0, 0)) == "ValueError"
assert failure(lambda: curses.tparm(b"%p1%s", 1)) == "error"
assert curses.tparm(curses.tigetstr("cup"), 2, 3) == b"\\x1b[3;4H"
assert failure(lambda: curses.panel.new_panel(curses.newpad(2, 2))) == "error"
narrow = curses.newwin(2, 1)
narrow.box()
narrow.insstr("漢字")
narrow.scrollok(True)
narrow.scroll(-2**31)
assert failure(lambda: narrow.insch("漢")) == failure(lambda: narrow.resize(1, 65537)) == "error"
return part.instr(0, 0).decode(), part.getbegyx(), curses.pair_content(1)
"""

READ = """
def ask(step, read):
    screen.addstr(step, 0, f"step{step}:")
    return read()

screen.timeout(1)
keys = [screen.getch()]
screen.timeout(-1)
keys += [ask(1, screen.getkey), ask(2, screen.get_wch)]
curses.echo()
keys += [ask(3, screen.getstr), screen.instr(3, 0, 10)]
curses.nocbreak()
keys += [ask(4, screen.getch), screen.getch(), screen.getch()]
return keys
"""

TWO_THREADS = """
typed = []
def read():
    while (key := screen.getch()) != ord("q"):
        typed.extend([key] if key == ord("k") else [])
reader = threading.Thread(target=read)
screen.addstr("started")
screen.refresh()
reader.start()
for turn in range(300):
    curses.resizeterm(20 + turn % 5, 60 + turn % 7)
    screen.addstr(turn % 20, 0, "x" * (turn % 50))
    curses.newwin(3, 3).refresh()
screen.clear()
screen.addstr("drawn")
screen.refresh()
reader.join()
return len(typed)
"""


class Curses(LauncherTest):
    def start(self, body):
        source = FRAME.format(textwrap.indent(body, "    "))
        return Session(self, self.executable, "-c", source, LC_ALL="C.UTF-8")

    def finish(self, session, result):
        session.expect(f"result {result} end")
        self.assertEqual(session.status(), 0)

    def test_drawing(self):
        session = self.start(DRAW)
        session.expect("héllo")
        self.finish(session, "('h\\xe9llo', (2, 4), (1, 4))")

    def test_keys_and_lines(self):
        session = self.start(READ)
        for step, keys in enumerate(["\x1bOA", "€", "abé\x7fc\r", "xy\r"], 1):
            session.expect(f"step{step}:")
            session.type(keys)
        self.finish(session, "[-1, 'KEY_UP', '\\u20ac', b'abc', b'step3:abc ', 120, 121, 10]")

    def test_one_thread_draws_while_another_reads(self):
        session = self.start(TWO_THREADS)
        session.expect("started")
        session.type("k" * 200, then="drawn")
        session.type("q")
        self.finish(session, "200")

    def test_without_a_terminal(self):
        for source, message in [
            ("import curses; curses.initscr()", "error: setupterm: could not find terminal"),
            ("import _curses; _curses.initscr()", "could not find terminal"),
            ("import curses; curses.newwin(1, 1)", "error: must call initscr() first"),
        ]:
            self.assert_fails(self.krait("-c", source, TERM="no-such-terminal"), 1, message)
