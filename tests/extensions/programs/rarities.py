"""The API's less common functions, called through ctypes."""

import collections
import ctypes
import pickle
import signal
import sys
import tempfile
import threading
import time
import warnings
from ctypes import byref, c_char_p, c_int, c_size_t, c_ulong, c_void_p, c_wchar_p, py_object

import oddments
from checks import attempt, run


def api(name, result, *parameters):
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


send = api("PyThreadState_SetAsyncExc", c_int, c_ulong, py_object)
own_state = api("PyThreadState_Get", c_void_p)


class Stop(Exception):
    pass


def interrupting_threads():
    def spin():
        try:
            while True:
                started.set()
        except Stop as error:
            caught.append(repr(error))

    # A lock could be left held by the exception.
    class Flag:
        is_set = False

        def set(self):
            self.is_set = True

    started, caught = Flag(), []
    worker = threading.Thread(target=spin)
    worker.start()
    while not started.is_set:
        time.sleep(0.001)
    count = send(worker.ident, Stop)
    worker.join()
    print(count, caught, send(1, Stop))
    try:
        send(threading.get_ident(), Stop)
        while True:
            pass
    except Stop:
        print("stopped itself")


def waiting_threads():
    def wait():
        started.release()
        gate.acquire()
        for _ in range(100):
            state = own_state()
        seen.append(state)

    started, gate, seen = threading.Semaphore(0), threading.Semaphore(0), []
    worker = threading.Thread(target=wait)
    worker.start()
    started.acquire()

    interpreter = api("PyInterpreterState_Get", c_void_p)()
    states = [api("PyInterpreterState_ThreadHead", c_void_p, c_void_p)(interpreter)]
    while older := api("PyThreadState_Next", c_void_p, c_void_p)(states[-1]):
        states.append(older)
    gate.release()
    worker.join()
    print(states == [*seen, own_state()])


def taking_an_exception_back():
    def wait():
        with gate:
            for _ in range(100):
                pass
            print("not interrupted")

    gate = threading.Lock()
    with gate:
        worker = threading.Thread(target=wait)
        worker.start()
        # One call, so that the worker cannot run in between.
        counts = list(map(send, [worker.ident] * 2, [Stop, py_object()]))
    worker.join()
    print(counts)


def signals():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # it may have been ignored
    print(oddments.take_interrupt())
    try:
        api("PyErr_SetInterrupt", None)()
        while True:
            pass
    except KeyboardInterrupt:
        print("interrupted")


def stack_sizes():
    size = api("PyThread_get_stacksize", c_size_t)
    resize = api("PyThread_set_stacksize", c_int, c_size_t)
    print(size(), resize(1 << 20), size(), resize(1), threading.stack_size(), size())


def pausing_a_tracer():
    def heard():
        pass

    def unheard():
        pass

    enter = api("PyThreadState_EnterTracing", None, c_void_p)
    leave = api("PyThreadState_LeaveTracing", None, c_void_p)
    state, calls = own_state(), []
    sys.settrace(lambda frame, event, argument: calls.append(frame.f_code.co_name))
    heard()
    enter(state)
    enter(state)
    leave(state)
    unheard()
    leave(state)
    heard()
    sys.settrace(None)
    print(calls)


def critical_sections():
    section, mutex = (c_void_p * 4)(), ctypes.c_uint8()
    api("PyCriticalSection_Begin", None, c_void_p, py_object)(section, [])
    api("PyCriticalSection_End", None, c_void_p)(section)
    api("PyCriticalSection2_Begin", None, c_void_p, py_object, py_object)(section, [], {})
    api("PyCriticalSection2_End", None, c_void_p)(section)
    api("PyCriticalSection_BeginMutex", None, c_void_p, c_void_p)(section, byref(mutex))
    print(mutex.value)
    api("PyCriticalSection_End", None, c_void_p)(section)


def ordered_dicts():
    class Deaf(collections.OrderedDict):
        def __setitem__(self, key, value):
            pass

    store = api("PyODict_SetItem", c_int, py_object, py_object, py_object)
    delete = api("PyODict_DelItem", c_int, py_object, py_object)
    for table in api("PyODict_New", py_object)(), Deaf():
        print([store(table, key, 1) for key in "cab"], delete(table, "a"), table)
        attempt(delete, table, "a")


def buffers():
    describe = api("PyPickleBuffer_GetBuffer", ctypes.POINTER(c_size_t), py_object)
    release = api("PyPickleBuffer_Release", c_int, py_object)
    wrapper = api("PyPickleBuffer_FromObject", py_object, py_object)(bytearray(b"abc"))
    address, _, size = describe(wrapper)[:3]
    print(type(wrapper) is pickle.PickleBuffer, ctypes.string_at(address, size), release(wrapper))
    attempt(describe, wrapper)
    attempt(release, 1)

    copy = api("PyObject_CopyData", c_int, py_object, py_object)
    target = bytearray(b"......")
    print(copy(target, b"ab"), target)
    print(copy(memoryview(target)[::-2], memoryview(b"1-2-3")[::2]), target)
    attempt(copy, target, bytes(7))
    attempt(copy, target, 1)


def explicit_warnings():
    warn = ctypes.pythonapi.PyErr_WarnExplicitFormat
    with warnings.catch_warnings(record=True, action="always") as log:
        warn(py_object(UserWarning), b"a.c", 7, b"a", None, b"%d %s", 3, b"left")
    print([(each.message, each.filename, each.lineno) for each in log])


def syntax_locations():
    with tempfile.NamedTemporaryFile("w") as file:
        file.write("first\nsecond\n")
        file.flush()
        for kind, line, column in (SyntaxError, 2, 3), (ValueError, 1, -1), (SyntaxError, 9, 0):
            try:
                oddments.raise_at(kind("bad"), file.name, line, column)
            except kind as error:
                print(error.msg, error.filename == file.name, repr(getattr(error, "text", None)))
                print(error.lineno, error.offset, error.end_lineno, error.end_offset)


def frames_and_functions():
    def look(known):
        for name in "known", "unknown", 1:
            attempt(variable, sys._getframe(), name)
        print(api("PyFrame_GetVarString", py_object, py_object, c_char_p)(sys._getframe(), b"name"))
        print(api("PyFrame_FastToLocalsWithError", c_int, py_object)(sys._getframe()))
        sys._getframe().f_locals["known"] = 6
        api("PyFrame_LocalsToFast", None, py_object, c_int)(sys._getframe(), 0)
        print(known)

    variable = api("PyFrame_GetVar", py_object, py_object, py_object)
    look(5)
    make = api("PyFunction_NewWithQualName", py_object, py_object, py_object, py_object)
    made = make((lambda: 4).__code__, {}, "Outer.inner")
    print(made(), made.__name__, made.__qualname__)
    name_of = api("PyEval_GetFuncName", c_char_p, py_object)
    suffix_of = api("PyEval_GetFuncDesc", c_char_p, py_object)
    print([name_of(each) + suffix_of(each) for each in (look, len, threading.Event().set, 1.5)])


def locale_text():
    number = c_size_t()
    decode = api("Py_DecodeLocale", c_void_p, c_char_p, c_void_p)
    encode = api("Py_EncodeLocale", c_void_p, c_wchar_p, c_void_p)
    wide = decode(b"a\xc3\xa9\xff", byref(number))
    print(ascii(ctypes.wstring_at(wide)), number.value)
    narrow = encode(ctypes.wstring_at(wide), byref(number))
    print(ctypes.string_at(narrow), number.value == c_size_t(-1).value)
    print(encode("ab\ud800", byref(number)), number.value)
    api("PyMem_RawFree", None, c_void_p)(wide)
    api("PyMem_Free", None, c_void_p)(narrow)


def settings():
    print(hex(api("Py_PACK_VERSION", ctypes.c_uint32, c_int, c_int)(3, 14)))
    print(hex(api("Py_PACK_FULL_VERSION", ctypes.c_uint32, *[c_int] * 5)(3, 4, 1, 10, 2)))
    names = "Py_GetProgramFullPath", "Py_GetPrefix", "Py_GetExecPrefix"
    print(
        [api(name, c_wchar_p)() for name in names] == [sys.executable, sys.prefix, sys.exec_prefix]
    )


def retired_functions():
    print(api("PyCFunction_Call", py_object, py_object, py_object, c_void_p)(len, ("abc",), None))
    print(api("PyEval_CallMethod", py_object, py_object, c_char_p, c_char_p)("a", b"upper", b""))
    memory, size = c_char_p(), c_size_t()
    for name in ("PyObject_AsReadBuffer", "PyObject_AsWriteBuffer"):
        peek = api(name, c_int, py_object, c_void_p, c_void_p)
        attempt(peek, b"data", byref(memory), byref(size))
    print(memory.value, size.value)
    attempt(api("PyUnicode_FromWideChar", py_object, c_wchar_p, c_size_t), "", sys.maxsize)


def audit_hooks():
    sys.audit("rarities.allowed", 1)
    attempt(sys.audit, "rarities.refused", 1, "two")


run(
    interrupting_threads,
    waiting_threads,
    taking_an_exception_back,
    signals,
    stack_sizes,
    pausing_a_tracer,
    critical_sections,
    ordered_dicts,
    buffers,
    explicit_warnings,
    syntax_locations,
    frames_and_functions,
    locale_text,
    settings,
    retired_functions,
)
oddments.refuse_event(b"rarities.refused")
run(audit_hooks)
