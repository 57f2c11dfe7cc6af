"""The types that `types` names. Capsules belong to CPython's C API, which loads only if asked."""

import sys

TYPE_CHECKING = False  # `typing` itself needs this module
if TYPE_CHECKING:
    from collections.abc import Coroutine


def _generator() -> object:
    yield


async def _coroutine() -> None:
    pass


async def _async_generator() -> object:
    yield


def _cell_of(value: object) -> object:
    return ((lambda: value).__closure__ or ())[0]


def _type_once_closed(coroutine: Coroutine[None, None, None]) -> type:
    coroutine.close()
    return type(coroutine)


def _own_traceback() -> object:
    try:
        raise LookupError
    except LookupError as error:
        return error.__traceback__


FunctionType = LambdaType = type(_generator)
CodeType = type(_generator.__code__)
CellType = type(_cell_of(None))
GeneratorType = type(_generator())
CoroutineType = _type_once_closed(_coroutine())
AsyncGeneratorType = type(_async_generator())
MethodType = type(_generator.__get__(0))
BuiltinFunctionType = BuiltinMethodType = type(len)
WrapperDescriptorType = type(object.__init__)
MethodWrapperType = type(object().__str__)
MethodDescriptorType = type(str.join)
ClassMethodDescriptorType = type(vars(dict)["fromkeys"])
GetSetDescriptorType = type(vars(FunctionType)["__code__"])
MemberDescriptorType = type(vars(FunctionType)["__globals__"])
MappingProxyType = type(vars(type))
SimpleNamespace = type(sys.implementation)
ModuleType = type(sys)
TracebackType = type(_own_traceback())
FrameType = type(sys._getframe())
GenericAlias = type(list[int])
UnionType = type(int | str)
EllipsisType = type(...)
NoneType = type(None)
NotImplementedType = type(NotImplemented)


def __getattr__(name: str) -> type:
    if name == "CapsuleType":
        import _krait

        if c_api := _krait.c_api():
            capsule_type: type = c_api.CapsuleType
            return capsule_type
    raise AttributeError(f"module 'types' has no attribute {name!r}", name=name)


__all__ = [*(name for name in globals() if name[0].isupper() and not name.isupper()), "__getattr__"]
