"""A str is extended in place only where nobody can tell."""
import dataclasses

LONG = "x" * 600


def fresh():
    text = LONG + "y"
    text += "z"  # now it has room to spare
    return text


class Spy:
    def __setattr__(self, name, value):
        print(len(self.__dict__.get(name, "")), len(value))
        self.__dict__[name] = value


@dataclasses.dataclass(frozen=True)
class Frozen:
    text: str


class Refusing(dict):
    def __setitem__(self, key, value):
        raise KeyError(key)


def with_alias():
    text = fresh()
    alias = text
    text += "a" if alias else "b"
    return len(alias), len(text)


def with_operand_below():
    text = fresh()
    before, text = text, text + "a"
    return len(before), len(text)


def with_itself():
    holder = [fresh()]
    holder[0] += holder[0]
    return len(holder[0]), holder[0][601:604]


def into_another_place():
    pair = [fresh(), ""]
    pair[1] = pair[0] + "a"
    other = pair[0] + "b"
    return len(pair[0]), pair[1][-1], other[-1]


def when_the_store_fails():
    frozen, refusing, fixed = Frozen(fresh()), Refusing(key=fresh()), (fresh(),)
    try:
        frozen.text += "a"
    except AttributeError:
        pass
    try:
        refusing["key"] += "a"
    except KeyError:
        pass
    try:
        fixed[0] += "a"
    except TypeError:
        pass
    return len(frozen.text), len(refusing["key"]), len(fixed[0])


def after_hashing_and_widening():
    table = {0: fresh()}
    for piece in "a", "\xe9", "\u20ac", "b", "\U0001f600":
        hash(table[0])
        table[0] += piece
    expected = LONG + "yza\xe9\u20acb\U0001f600"
    return table[0] == expected, hash(table[0]) == hash(expected), table[0].isascii()


for case in (with_alias, with_operand_below, with_itself, into_another_place,
             when_the_store_fails, after_hashing_and_widening):
    print(case.__name__, {case() for _ in range(20)})

spy = Spy()
spy.text = fresh()
spy.text += "a"
