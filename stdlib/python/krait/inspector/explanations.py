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


# The machine gives this failure for any instruction, so the last miss has to explain it.
KEEPS_CHANGING = "operands that keep changing"

LARGE_INT = "an int was 2**62 or more in size"
ODD_FLOAT = "a float was NaN, or its size was outside 6e-39 to 6e38"
NOT_READY = "its code was still warming up, or ran on another tier"

# Why a specialization misses although the classes are those that it expects, by a part of its name.
# The first that fits counts.
CAUSES = {
    "SUBSCR_GETITEM": f"the class was changed, or {NOT_READY}",
    "SUBSCR_SETITEM": f"the class was changed, or {NOT_READY}",
    "SUBSCR_NATIVE": "the class was changed",
    "SUBSCR": "the index was out of range",
    "_PYTHON": f"the class was changed, or {NOT_READY}",
    "BINARY_OP_NATIVE": "the operator refused these values",
    "COMPARE_OP_INT": LARGE_INT,
    "COMPARE_OP_FLOAT": f"{ODD_FLOAT}, or an int was beyond 2**53",
    "TRUE_DIVIDE_INT": "the divisor was zero, or an int was beyond 2**53",
    "TRUE_DIVIDE": f"the divisor was zero, or {ODD_FLOAT}",
    "FLOOR_DIVIDE": f"the divisor was zero, or {LARGE_INT}",
    "REMAINDER": f"the divisor was zero, or {LARGE_INT}",
    "POWER_INT": f"the exponent was negative, or {LARGE_INT}, if only the result",
    "SHIFT": f"the count was negative or large, or {LARGE_INT}, if only the result",
    "_INT": f"{LARGE_INT}, if only the result",
    "_FLOAT": f"{ODD_FLOAT}, if only the result",
    "_NUMBER": f"an int was beyond 2**53, or {ODD_FLOAT}, if only the result",
    "UNPACK": "it had the wrong number of items",
    "_GEN": f"it had finished, or {NOT_READY}",
    "ATTR_MODULE": "the module gained or lost a name, or it was another module",
    "ATTR_PROPERTY": f"the class was changed, or {NOT_READY}",
    "ATTR": "the class was changed, or the instance lacks it or has had its `__dict__` used",
    "CALL": f"it was another function of that name, or {NOT_READY}",
    "": "it was another class of that name, or the class was changed",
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
    action = pattern.format(*_operands(row, "unexpected"), name=name)
    kind = row["attribute_class"] if row["failure"] not in (None, KEEPS_CHANGING) else None
    return f"{action} (in the class, a `{kind}`)" if kind else action


def _about_variable(row: Row, name: str) -> str:
    if row["failure"] not in (None, KEEPS_CHANGING):
        return f"`{name}` cannot be cached: {row['failure']}"
    places = (*row["expected"], *row["unexpected"])
    if places == ("builtin", "global"):
        return f"`{name}` was shadowed"
    if places[0] != places[-1]:
        return f"`{name}` was deleted"
    return f"names were added or deleted beside `{name}`, or the code ran with other globals"


def _about_miss(row: Row, action: str) -> str:
    if row["expected"] != row["unexpected"]:
        return f"{action}, but was specialized for {' and '.join(_operands(row, 'expected'))}"
    cause = next(cause for part, cause in CAUSES.items() if part in (row["missed"] or ""))
    return f"{action}: {cause}"


def explain(row: Row, names: tuple[str, ...]) -> str:
    """Empty if nothing has gone wrong. `names` is the code's `co_names`."""
    if not row["failure"] and not row["misses"]:
        return ""
    instruction = row["instruction"]
    name = names[row["argument"] >> NAME_SHIFTS[instruction]] if instruction in NAME_SHIFTS else ""
    if instruction.endswith(("_GLOBAL", "_NAME")):
        return _about_variable(row, name)
    action = _action(row, name)
    if row["failure"] == KEEPS_CHANGING:
        return f"{_about_miss(row, action)}; that happened so often that it stopped specializing"
    return f"{action}: {row['failure']}" if row["failure"] else _about_miss(row, action)


def back_off(row: Row) -> str:
    attempts, countdown = row["attempts"], row["countdown"]
    if not attempts:
        return "warming up"
    tried = "1 attempt" if attempts == 1 else f"{attempts} attempts"
    if row["is_specialized"]:
        return f"{tried}; specializes anew after {countdown:,} more misses"
    return f"{tried}; tries again after {countdown:,} more runs"
