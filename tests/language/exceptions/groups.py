"""Exception groups, and `except*`."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def tree():
    inner = ExceptionGroup("inner", [KeyError(2), ValueError(3)])
    return ExceptionGroup("outer", [ValueError(1), inner, TypeError(4)])


def shape(error):
    if isinstance(error, BaseExceptionGroup):
        return error.message, [shape(member) for member in error.exceptions]
    return error


def handle(exception, action):
    try:
        try:
            raise exception
        except* ValueError as group:
            print("caught", shape(group))
            if action == "reraise":
                raise
            if action == "replace":
                raise OSError("new") from None
        except* TypeError:
            pass
    except Exception as error:
        print("escaped", shape(error))


group = tree()
group.add_note("note")
match, rest = group.split(ValueError)
print(group, shape(match), shape(rest), rest.__notes__, group.subgroup(OSError))
print(shape(group.subgroup(lambda error: error.args == (2,))), group.subgroup(Exception) is group)
print(type(BaseExceptionGroup("", [KeyError()])), type(BaseExceptionGroup("", [SystemExit()])))
for action in ("ignore", "reraise", "replace"):
    handle(tree(), action)
    handle(ValueError("lone"), action)
show(lambda: ExceptionGroup("", []))
show(lambda: ExceptionGroup("", [1]))
show(lambda: ExceptionGroup("", [SystemExit()]))
show(lambda: group.split(1))
