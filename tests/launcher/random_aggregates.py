"""Usage: krait random_aggregates.py FIRST_SEED COUNT

Passes random structures and unions by value to code that GCC has compiled, gets them back, and
receives them in a callback, after a random run of scalars that use up registers.
"""

import ctypes
import random
import subprocess
import sys
import tempfile

INTEGERS = {
    "signed char": ctypes.c_byte,
    "short": ctypes.c_short,
    "unsigned": ctypes.c_uint,
    "long": ctypes.c_long,
}
FLOATS = {"float": ctypes.c_float, "double": ctypes.c_double}
RARE = {"long double": ctypes.c_longdouble, "float _Complex": ctypes.c_float_complex}
SCALARS = INTEGERS | FLOATS | RARE


def make_member(chance, name, depth, allows_bits):
    """Returns its declaration in C, and its entry in `_fields_`."""
    kind = chance.choice([*INTEGERS, *FLOATS, *FLOATS] * 4 + [*RARE])
    cls = SCALARS[kind]
    if allows_bits and kind in INTEGERS and chance.random() < 0.4:
        width = chance.randint(1, 8 * ctypes.sizeof(cls))
        return f"{kind} {name}: {width};", (name, cls, width)
    if depth < 2 and chance.random() < 0.25:
        kind, cls = make_aggregate(chance, depth + 1)
    if chance.random() < 0.2:
        length = chance.randint(1, 3)
        return f"{kind} {name}[{length}];", (name, cls * length)
    return f"{kind} {name};", (name, cls)


def make_aggregate(chance, depth=0):
    keyword, base = chance.choice([("struct", ctypes.Structure)] * 2 + [("union", ctypes.Union)])
    attribute, settings = chance.choice(
        [("", {})] * 8
        + [("packed", {"_pack_": 1, "_layout_": "ms"}), ("aligned(16)", {"_align_": 16})]
    )
    names = "abc"[: chance.randint(1, 3)]
    members = [make_member(chance, name, depth, attribute != "packed") for name in names]
    text = f"{keyword} __attribute__(({attribute})) {{ {' '.join(each for each, _ in members)} }}"
    return text, type("Aggregate", (base,), settings | {"_fields_": [each for _, each in members]})


def contents(value):
    """All the numbers in it, as text, so that padding does not count and a NaN equals itself."""
    if isinstance(value, ctypes.Array):
        return [contents(item) for item in value]
    if isinstance(value, (ctypes.Structure, ctypes.Union)):
        return [contents(getattr(value, field[0])) for field in value._fields_]
    return repr(value)


class Case:
    def __init__(self, seed):
        self.seed = seed
        self.chance = random.Random(seed)
        self.text, self.cls = make_aggregate(self.chance)
        kinds = self.chance.choice([["long"], ["double"], ["long", "double", "long double"]])
        self.leading = self.chance.choices(kinds, k=self.chance.randint(0, 9))

    def source(self):
        """The function stores the aggregate, passes all on to a callback, and returns it."""
        name = f"T{self.seed}"
        kinds = [*self.leading, name, "long", "double"]
        names = [f"p{i}" for i in range(len(kinds))]
        parameters = ", ".join(f"{kind} {each}" for kind, each in zip(kinds, names, strict=True))
        return f"""
            typedef {self.text} {name};
            {name} seen{self.seed};
            long size{self.seed} = sizeof({name});
            {name} relay{self.seed}({parameters}, void (*callback)({parameters})) {{
                __builtin_memcpy(&seen{self.seed}, &{names[-3]}, sizeof({name}));
                callback({", ".join(names)});
                return {names[-3]};
            }}"""

    def check(self, library):
        assert ctypes.c_long.in_dll(library, f"size{self.seed}").value == ctypes.sizeof(self.cls)
        # With the top bit of each byte set, no long double in it is invalid.
        data = bytes(self.chance.randrange(0x80, 0xC0) for _ in range(ctypes.sizeof(self.cls)))
        value = self.cls.from_buffer_copy(data)
        types = [*map(SCALARS.get, self.leading), self.cls, ctypes.c_long, ctypes.c_double]
        arguments = [*range(1, len(self.leading) + 1), value, 77, 0.5]
        received = []
        callback_type = ctypes.CFUNCTYPE(None, *types)
        relay = ctypes.CFUNCTYPE(self.cls, *types, callback_type)((f"relay{self.seed}", library))
        result = relay(*arguments, callback_type(lambda *given: received.extend(given)))
        for copy in self.cls.in_dll(library, f"seen{self.seed}"), received[-3], result:
            assert contents(copy) == contents(value)
        received[-3] = value
        assert received == arguments


def main(first_seed, count):
    cases = [Case(seed) for seed in range(first_seed, first_seed + count)]
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/relays.so"
        command = ["gcc", "-w", "-Wno-psabi", "-shared", "-fPIC", "-xc", "-", "-o", path]
        subprocess.run(command, input="".join(map(Case.source, cases)), text=True, check=True)
        library = ctypes.CDLL(path)
    failures = 0
    for case in cases:
        try:
            case.check(library)
        except AssertionError:
            failures += 1
            print(f"seed {case.seed}: {case.text} after {case.leading}", flush=True)
    print(count - failures, "agree")


main(*map(int, sys.argv[1:]))
