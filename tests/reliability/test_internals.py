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

OWN_DICT = """
import gc
class Base:
    size: int
    def value(self): return 1
class Derived(Base): pass
own = Base.__annotate__.__closure__[0].cell_contents
assert own is gc.get_referents(vars(Base))[0]
item = Derived()
def look():
    try:
        return {item.value() for _ in range(99)}, len(item)
    except (AttributeError, TypeError) as error:
        return type(error).__name__
def store(name, number):
    for _ in range(99):
        own[name] = lambda self: number
        look()
print(look())
store("__len__", 2), store("value", 3)
print(look())
own["look"] = look
exec("for number in range(99):\\n value = lambda self: number\\n look()", own)
print(look())
own.clear()
print(look())
own.update({"value": lambda self: 4, "__len__": lambda self: 5})
print(look())
del own["__len__"]
print(look())
built_in = gc.get_referents(vars(str))[0]
for number in range(3):
    built_in["extra"] = lambda self, number=number: number
    print({"".extra() for _ in range(99)})
"""
SEEN = "TypeError|({3}, 2)|({98}, 2)|AttributeError|({4}, 5)|TypeError|{0}|{1}|{2}|"

HIDDEN_VARIABLES = """
import sys
def spoil(frame, event, argument):
    for name in set(frame.f_locals) & {".defaults", ".kwdefaults"}:
        frame.f_locals[name] = 5
sys.settrace(spoil)
def generic[T](a=1, *, b=2): pass
generic()
"""

DAMAGED = """
import dis, marshal
def sample(a):
    b = [a for _ in "x"]
    return lambda: (b, a.real, "text")
code = sample.__code__
def changed(old, new):
    units = bytearray(code.co_code)
    units[2 * units[::2].index(dis.opmap[old])] = dis.opmap.get(new, new)
    return code.replace(co_code=bytes(units))
for damaged in (
    changed("RESUME", 229),
    changed("BUILD_LIST", "BUILD_SET"),
    changed("MAKE_CELL", "NOP"),
    changed("RETURN_VALUE", "POP_TOP"),
    code.replace(co_consts=()),
    code.replace(co_stacksize=1),
    marshal.loads(marshal.dumps(code.replace(co_code=b""))),
    code.replace(co_name="sound"),
):
    sample.__code__ = damaged
    try:
        print(sample(1)())
    except SystemError as error:
        print(error)
"""
FAULTS = [
    "unknown opcode 229 at offset 4",
    "LIST_APPEND at offset 26 may get an operand of the wrong kind",
    "LOAD_DEREF at offset 24 names a variable that may be no cell",
    "POP_TOP at offset 54 leads to a place that another path reaches with a different stack",
    "LOAD_CONST at offset 6 has an argument that is out of range",
    "LOAD_FAST_AND_CLEAR at offset 10 needs a larger co_stacksize",
    "the end at offset 0 leads to no instruction",
]

HIDDEN_CELL = """
import marshal, sys
def sample():
    x = 1
    try:
        copy = [x for x in "ab"]
    except KeyError:
        x = 1
    return (lambda: x)() + x
def interrupt(frame, event, argument):
    global steps_left
    frame.f_trace_opcodes = True
    if frame.f_lineno == 6 and (steps_left := steps_left - 1) == 0:
        raise KeyError
    return interrupt
sample.__code__ = marshal.loads(marshal.dumps(sample.__code__))
for steps_left in range(1, 40):
    sys.settrace(interrupt)
    print(sample(), end="")
"""

JUMP_INTO_A_DISPLAY = """
import sys
def sample(items):
    abs.__class__ is (
        items.copy())
    return [*items,
        items.copy()]
def jump(frame, event, argument):
    if event == "line" and frame.f_lineno == 5:
        frame.f_lineno = 7
    return jump
sys.settrace(jump)
sample([])
"""


class Internals(LauncherTest):
    def test_a_class_dict_does_not_escape_through_an_operator(self):
        for backend in BACKENDS:
            self.assert_prints(self.krait("--eval", backend, "-c", CLASS_DICT), "99\n")

    def test_a_class_follows_changes_to_its_own_dict(self):
        for backend in BACKENDS:
            result = self.krait("--eval", backend, "-c", OWN_DICT)
            self.assert_prints(result, SEEN.replace("|", "\n"))

    def test_the_compilers_own_variables(self):
        result = self.krait("-c", "__conditional_annotations__ = 5\nif 1:\n x: int")
        self.assert_fails(result, 1, "TypeError: expected a set, not int")
        self.assert_fails(self.krait("-c", HIDDEN_VARIABLES), 1, "missing 1 required positional")

    def test_damaged_bytecode_is_named_at_its_first_call(self):
        errors = "".join(f"bad bytecode in sample: {fault}\n" for fault in FAULTS)
        for backend in BACKENDS:
            result = self.krait("--eval", backend, "-c", DAMAGED)
            self.assert_prints(result, errors + "([1], 1, 'text')\n")

    def test_an_exception_while_a_comprehension_has_the_slot_of_a_cell(self):
        for backend in BACKENDS:
            self.assert_prints(self.krait("--eval", backend, "-c", HIDDEN_CELL), "2" * 39)

    def test_a_jump_cannot_put_another_object_in_the_place_of_a_list(self):
        result = self.krait("-c", JUMP_INTO_A_DISPLAY)
        self.assert_fails(result, 1, "ValueError: incompatible stacks")

    def test_a_wrong_argument_where_a_class_or_code_is_wanted(self):
        result = self.krait("-c", "import sys; sys._clear_type_descriptors(1)")
        self.assert_fails(result, 1, "must be type, not int")
