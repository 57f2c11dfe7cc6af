"""What `sysconfig` reports of Krait's build."""

import sys

import _krait_startup

# `sysconfig` reads this file just before it works out the user base, which it has no setting for.
if "sysconfig" in sys.modules:
    vars(sys.modules["sysconfig"])["_getuserbase"] = _krait_startup.user_base

# Build backends work out a wheel's tag from this, and insist that it suits the implementation.
_ABI = f"{sys.implementation.name}-314-x86_64-linux-gnu"
_HEADERS = f"{sys.base_prefix}/include/python3.14"

build_time_vars: dict[str, str | int] = {
    "ABIFLAGS": "",
    "BINDIR": f"{sys.base_prefix}/bin",
    "BINLIBDEST": f"{sys.base_prefix}/lib/python3.14",
    "CONFINCLUDEPY": _HEADERS,
    "EXE": "",
    "EXT_SUFFIX": f".{_ABI}.so",
    "HAVE_GETRANDOM": 1,
    "HOST_GNU_TYPE": "x86_64-pc-linux-gnu",
    "INCLUDEDIR": f"{sys.base_prefix}/include",
    "INCLUDEPY": _HEADERS,
    "LDVERSION": "3.14",
    "LIBDEST": f"{sys.base_prefix}/lib/python3.14",
    "LIBDIR": f"{sys.base_prefix}/lib",
    "LIBPYTHON": "",  # an extension links no library of Python's
    "MACHDEP": "linux",
    "MULTIARCH": "x86_64-linux-gnu",
    "PLATLIBDIR": "lib",
    "PY_SSL_DEFAULT_CIPHERS": 1,  # Python's own list, and not OpenSSL's
    "Py_DEBUG": 0,
    "Py_ENABLE_SHARED": 0,
    "Py_GIL_DISABLED": 0,
    "Py_TRACE_REFS": 0,
    "SHLIB_SUFFIX": ".so",
    "SIZEOF_LONG": 8,
    "SIZEOF_SIZE_T": 8,
    "SIZEOF_VOID_P": 8,
    "SIZEOF_WCHAR_T": 4,
    "SOABI": _ABI,
    "TZPATH": "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo",
    "VERSION": "3.14",
    "WITH_DOC_STRINGS": 1,
    "exec_prefix": sys.base_exec_prefix,
    "host_exec_prefix": sys.base_exec_prefix,
    "host_prefix": sys.base_prefix,
    "prefix": sys.base_prefix,
    # With these, setuptools builds a module against Python.h or against Krait's SDK.
    "AR": "ar",
    "ARFLAGS": "rcs",
    "CC": "cc",
    "CCSHARED": "-fPIC",
    "CFLAGS": "-DNDEBUG -O2 -fno-strict-aliasing -fno-strict-overflow",
    "CPPFLAGS": "",
    "CXX": "c++",
    "LDCXXSHARED": "c++ -shared",
    "LDFLAGS": "",
    "LDSHARED": "cc -shared",
}
