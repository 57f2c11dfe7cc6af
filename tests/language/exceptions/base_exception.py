"""What every exception has."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


for error in (ValueError(), ValueError("a"), ValueError("a", 2), KeyError(""), KeyError(1, 2)):
    print(repr(error), repr(str(error)), error.args)
error = ValueError("old")
error.args = ["new"]
error.add_note("first")
error.add_note("second")
error.__setstate__({"code": 7})
print(error, error.__notes__, error.__reduce__(), error.with_traceback(None) is error)
print(StopIteration().value, StopIteration(1, 2).value, SystemExit(3).code, SystemExit(1, 2).code)
print([cls.__name__ for cls in ExceptionGroup.__mro__], IOError is EnvironmentError is OSError)
show(lambda: ValueError(code=1))
show(lambda: error.add_note(1))
show(lambda: error.with_traceback(1))
show(lambda: setattr(error, "__cause__", 1))
show(lambda: delattr(error, "__context__"))
