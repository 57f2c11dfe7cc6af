from support import LauncherTest
from terminal_session import Session

UP, LEFT = "\x1b[A", "\x1b[D"

HISTORY = """
import readline
for line in "one", "twö", "three", "four":
    readline.add_history(line)
readline.remove_history_item(0)
readline.replace_history_item(1, "drei")
readline.set_history_length(2)
readline.write_history_file("history")
readline.append_history_file(1, "history")
print(readline.get_history_item(1), readline.get_history_item(9), readline.get_history_item(-1))
readline.clear_history()
readline.read_history_file("history")
print([readline.get_history_item(i + 1) for i in range(readline.get_current_history_length())])
for bad in lambda: readline.remove_history_item(7), lambda: readline.read_history_file("absent"):
    try:
        bad()
    except (ValueError, OSError) as error:
        print(type(error).__name__)
print(input("prompt>"))
"""

ECHO = """
import readline
def complete(text, state):
    span = readline.get_begidx(), readline.get_endidx()
    return [f"{text}:{span[0]}:{span[1]}", None][state]
readline.set_completer(complete)
readline.parse_and_bind("tab: complete")
while True:
    try:
        print(ascii(input("say> ")) + "!")
    except KeyboardInterrupt:
        print("interrupted")
    except EOFError:
        break
"""


class WithoutTerminal(LauncherTest):
    def test_history_and_plain_input(self):
        expected = "twö None None\n['four', 'four']\nValueError\nFileNotFoundError\nprompt>piped\n"
        self.assert_prints(self.krait("-c", HISTORY, stdin="piped\n"), expected)


class OnTerminal(LauncherTest):
    def start(self, *arguments, **variables):
        return Session(self, self.executable, *arguments, LC_ALL="C.UTF-8", **variables)

    def test_input(self):
        session = self.start("-c", ECHO)
        session.expect("say> ")
        session.type(f"ac{LEFT}b\r", then="'abc'!\nsay> ")
        session.type(f"{UP}d\r", then="'abcd'!\nsay> ")
        session.type("é wo\t\r", then="'\\xe9 wo:2:4'!\nsay> ")
        session.type("dropped", then="dropped")
        session.type("\x03", then="interrupted\nsay> ")
        session.type("next\r", then="'next'!\nsay> ")
        session.type("\x04")
        self.assertEqual(session.status(), 0)

    def test_the_up_arrow_in_pdb(self):
        session = self.start("-c", "number = 111; breakpoint(); pass")
        session.expect("(Pdb) ")
        session.type("p number * 2\r", then="222\n(Pdb) ")
        session.type(f"{UP}\x7f3\r", then="333\n(Pdb) ")
        session.type("c\r")
        self.assertEqual(session.status(), 0)

    def test_the_basic_prompt(self):
        session = self.start("-q", PYTHON_BASIC_REPL="1")
        session.expect(">>> ")
        session.type("divmo\t700, 6)\r", then="(116, 4)\n>>> ")
        session.type("\x04")
        self.assertEqual(session.status(), 0)
        self.assertEqual((self.folder / ".python_history").read_text(), "divmod(700, 6)\n")
