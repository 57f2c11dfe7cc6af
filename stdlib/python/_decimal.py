"""The library's Python implementation of `decimal`, with short cuts for everyday arithmetic.

A short cut takes finite operands of modest size, and works on ints. It leaves rounding, signals and
all other operands to the library.
"""

import _pydecimal
from _operator import add, eq, ge, gt, le, lt, sub
from _pydecimal import *  # noqa: F403
from _pydecimal import __libmpdec_version__, __version__  # type: ignore[attr-defined]  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # Typeshed does not describe the fields of a Decimal.
    type Method = Callable[..., Any]

__all__ = _pydecimal.__all__

_library: Any = _pydecimal
_Decimal = _library.Decimal
_allocate = object.__new__
_MOST_DIGITS = 100
_LARGEST_INT = 10**_MOST_DIGITS


def _split(number: Any) -> tuple[int, int] | None:
    """The signed coefficient and the exponent."""
    if type(number) is _Decimal:
        if not number._is_special and len(number._int) <= _MOST_DIGITS:
            return -int(number._int) if number._sign else int(number._int), number._exp
    elif type(number) is int and -_LARGEST_INT < number < _LARGEST_INT:
        return number, 0
    return None


def _align(left: Any, right: Any) -> tuple[int, int, int] | None:
    """Both coefficients for one exponent, and that."""
    if (first := _split(left)) is None or (second := _split(right)) is None:
        return None
    shift = first[1] - second[1]
    if shift == 0:
        return first[0], second[0], first[1]
    if 0 < shift <= _MOST_DIGITS:
        return first[0] * 10**shift, second[0], second[1]
    if 0 < -shift <= _MOST_DIGITS:
        return first[0], second[0] * 10**-shift, first[1]
    return None


def _fill(number: Any, is_negative: bool, digits: str, exponent: int) -> Any:
    number._sign = 1 if is_negative else 0
    number._int = digits
    number._exp = exponent
    number._is_special = False
    return number


def _result(coefficient: int, exponent: int, context: Any) -> Any:
    """The coefficient is not zero, whose sign has rules of its own."""
    if context is None:
        context = _library.getcontext()
    digits = str(abs(coefficient))
    exact = _fill(_allocate(_Decimal), coefficient < 0, digits, exponent)
    if len(digits) <= context.prec and context.Emin <= exponent <= context.Emax - context.prec:
        return exact
    return exact._fix(context)


def _sum(general: Method, operation: Callable[[int, int], int]) -> Method:
    def method(self: Any, other: Any, context: Any = None) -> Any:
        if (terms := _align(self, other)) and (total := operation(terms[0], terms[1])):
            return _result(total, terms[2], context)
        return general(self, other, context)

    return method


def _product(general: Method) -> Method:
    def method(self: Any, other: Any, context: Any = None) -> Any:
        if (left := _split(self)) and (right := _split(other)) and left[0] and right[0]:
            return _result(left[0] * right[0], left[1] + right[1], context)
        return general(self, other, context)

    return method


def _comparison(general: Method, operation: Callable[[int, int], bool]) -> Method:
    def method(self: Any, other: Any, context: Any = None) -> Any:
        if terms := _align(self, other):
            return operation(terms[0], terms[1])
        return general(self, other, context)

    return method


def _constructor(general: Method) -> Method:
    def method(cls: Any, value: Any = "0", context: Any = None) -> Any:
        if type(value) is str and value.isascii():
            whole, _, fraction = value.removeprefix("-").partition(".")
            if (digits := whole + fraction).isdigit():
                digits = digits.lstrip("0") or "0"
                return _fill(_allocate(cls), value[0] == "-", digits, -len(fraction))
        return general(cls, value, context)

    return method


def _install(name: str, make: Callable[..., Any], *operation: object) -> None:
    general = getattr(_Decimal, name)
    method = make(general, *operation)
    method.__wrapped__ = general
    for attribute in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(method, attribute, getattr(general, attribute))
    setattr(_Decimal, name, staticmethod(method) if name == "__new__" else method)


_install("__new__", _constructor)
_install("__add__", _sum, add)
_install("__radd__", _sum, add)
_install("__sub__", _sum, sub)
_install("__mul__", _product)
_install("__rmul__", _product)
for _operation in (eq, lt, le, gt, ge):
    _install(f"__{_operation.__name__}__", _comparison, _operation)
