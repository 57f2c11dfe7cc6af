"""Contexts and causes. Raising never closes a cycle of contexts, nor hangs on one."""
def raise_during(handled, raised):
    try:
        try:
            raise handled
        except BaseException:
            raise raised
    except BaseException as error:
        return error


def raise_from(exception, cause):
    try:
        raise exception from cause
    except Exception as error:
        print(repr(error), repr(error.__cause__), error.__suppress_context__)


first, second = KeyError(1), KeyError(2)
print(repr(raise_during(first, second).__context__))
print(repr(raise_during(second, first).__context__), second.__context__)
print(raise_during(second, second).__context__)
first.__context__, second.__context__ = second, first
print(repr(raise_during(first, ValueError).__context__))

raise_from(ValueError, KeyError)
raise_from(ValueError(1), None)
raise_from(ValueError, 1)
raise_from(1, None)
