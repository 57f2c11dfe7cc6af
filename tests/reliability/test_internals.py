"""Programs that reach for what the runtime relies on. CPython crashes on some of them."""

from support import BACKENDS, LauncherTest

CLASS_DICT = """
class Thief:
    def __eq__(self, other): other.clear()
    __ror__ = __eq__
class Victim:
    def method(self): return 1
victim, total = Victim(), 0
for turn in range(99):
    total += victim.method()
    if turn == 50:
        vars(Victim) == Thief(), vars(int) | Thief(), vars(Victim) | Thief()
print(total.real)
"""

HIDDEN_VARIABLES = """
import sys
def spoil(frame, event, argument):
    for name in set(frame.f_locals) & {".defaults", ".kwdefaults"}:
        frame.f_locals[name] = 5
sys.settrace(spoil)
def generic[T](a=1, *, b=2): pass
generic()
"""


class Internals(LauncherTest):
    def test_a_class_dict_does_not_escape_through_an_operator(self):
        for backend in BACKENDS:
            self.assert_prints(self.krait("--eval", backend, "-c", CLASS_DICT), "99\n")

    def test_the_compilers_own_variables(self):
        result = self.krait("-c", "__conditional_annotations__ = 5\nif 1:\n x: int")
        self.assert_fails(result, 1, "TypeError: expected a set, not int")
        self.assert_fails(self.krait("-c", HIDDEN_VARIABLES), 1, "missing 1 required positional")

    def test_a_wrong_argument_where_a_class_or_code_is_wanted(self):
        result = self.krait("-c", "import sys; sys._clear_type_descriptors(1)")
        self.assert_fails(result, 1, "must be type, not int")
