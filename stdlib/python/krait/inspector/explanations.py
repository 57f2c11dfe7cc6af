"""Says in plain words what a site does, and why it missed or did not specialize."""

from typing import Any

Row = dict[str, Any]

# By BINARY_OP's argument. `{0}` is the left operand's class, and `{1}` the right one's.
OPERATORS = [
    "adds {1} to {0}",
    "applies & to {0} and {1}",
    "floor-divides {0} by {1}",
    "shifts {0} left by {1}",
    "applies @ to {0} and {1}",
    "multiplies {0} by {1}",
    "applies % to {0} and {1}",
    "applies | to {0} and {1}",
    "raises {0} to the power of {1}",
    "shifts {0} right by {1}",
    "subtracts {1} from {0}",
    "divides {0} by {1}",
    "applies ^ to {0} and {1}",
]
SUBSCRIPT = 26

ACTIONS = {
    "BINARY_SLICE": "slices {0}",
    "CALL": "calls {0}",
    "COMPARE_OP": "compares {0} with {1}",
    "FOR_ITER": "loops over {0}",
    "LOAD_ATTR": "reads `{name}` of {0}",
    "LOAD_SUPER_ATTR": "reads `{name}` of {0} through super()",
    "SEND": "awaits or delegates to {0}",
    "STORE_ATTR": "sets `{name}` of {0}",
    "STORE_SUBSCR": "stores into {0} by {1}",
    "UNPACK_SEQUENCE": "unpacks {0}",
}

# How far an instruction's argument is shifted from the index of its name.
NAME_SHIFTS = {
    "LOAD_ATTR": 1,
    "LOAD_GLOBAL": 1,
    "LOAD_NAME": 0,
    "LOAD_SUPER_ATTR": 2,
    "STORE_ATTR": 0,
    "STORE_GLOBAL": 0,
    "STORE_NAME": 0,
}


def _operands(row: Row, which: str) -> list[str]:
    """An attribute's owner that is a class comes as its name and the word "class"."""
    is_class = row["instruction"].endswith("_ATTR") and len(row[which]) == 2
    return [f"the class {row[which][0]}"] if is_class else list(row[which])


def _action(row: Row, name: str) -> str:
    if row["instruction"] != "BINARY_OP":
        pattern = ACTIONS[row["instruction"]]
    elif row["argument"] == SUBSCRIPT:
        pattern = "indexes {0} with {1}"
    else:
        pattern = OPERATORS[row["argument"] % len(OPERATORS)]
    return pattern.format(*_operands(row, "unexpected"), name=name)


def _about_variable(row: Row, name: str) -> str:
    if row["failure"]:
        return f"`{name}` cannot be cached: {row['failure']}"
    places = (*row["expected"], *row["unexpected"])
    if places == ("builtin", "global"):
        return f"`{name}` was shadowed"
    if places[0] != places[-1]:
        return f"`{name}` was deleted"
    return f"names were added or deleted beside `{name}`, or the code ran with other globals"


def explain(row: Row, names: tuple[str, ...]) -> str:
    """Empty if nothing has gone wrong. `names` is the code's `co_names`."""
    if not row["failure"] and not row["misses"]:
        return ""
    instruction = row["instruction"]
    name = names[row["argument"] >> NAME_SHIFTS[instruction]] if instruction in NAME_SHIFTS else ""
    if instruction.endswith(("_GLOBAL", "_NAME")):
        return _about_variable(row, name)
    action = _action(row, name)
    if row["failure"]:
        return f"{action}: {row['failure']}"
    if row["expected"] != row["unexpected"]:
        return f"{action}, but was specialized for {' and '.join(_operands(row, 'expected'))}"
    if instruction == "CALL":
        return f"{action}, which was not quickened yet, or is not the same function each time"
    if instruction.endswith("_ATTR"):
        return f"{action}, whose class changed, or whose instances differ"
    is_subscript = instruction == "STORE_SUBSCR" or row["argument"] == SUBSCRIPT
    example = "one that is missing" if is_subscript else "a very large int"
    return f"{action}, with a value that the quick path leaves out, such as {example}"


def back_off(row: Row) -> str:
    attempts, countdown = row["attempts"], row["countdown"]
    if not attempts:
        return "warming up"
    tried = "1 attempt" if attempts == 1 else f"{attempts} attempts"
    if row["is_specialized"]:
        return f"{tried}; specializes anew after {countdown:,} more misses"
    return f"{tried}; tries again after {countdown:,} more runs"
