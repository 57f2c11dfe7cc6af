"""What `sysconfig` reports of Krait's build. The suffix keeps CPython's extensions out."""

import sys

import _krait_startup

# `sysconfig` reads this file just before it works out the user base, which it has no setting for.
if "sysconfig" in sys.modules:
    vars(sys.modules["sysconfig"])["_getuserbase"] = _krait_startup.user_base

build_time_vars: dict[str, str | int] = {
    "ABIFLAGS": "",
    "BINDIR": f"{sys.base_prefix}/bin",
    "EXE": "",
    "EXT_SUFFIX": ".krait-314-x86_64-linux-gnu.so",
    "HAVE_GETRANDOM": 1,
    "LDVERSION": "3.14",
    "LIBDEST": f"{sys.base_prefix}/lib/python3.14",
    "LIBDIR": f"{sys.base_prefix}/lib",
    "Py_DEBUG": 0,
    "Py_ENABLE_SHARED": 0,
    "Py_GIL_DISABLED": 0,
    "SHLIB_SUFFIX": ".so",
    "SIZEOF_VOID_P": 8,
    "SOABI": "krait-314-x86_64-linux-gnu",
    "TZPATH": "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo",
    "VERSION": "3.14",
    "WITH_DOC_STRINGS": 1,
    "exec_prefix": sys.base_exec_prefix,
    "host_exec_prefix": sys.base_exec_prefix,
    "host_prefix": sys.base_prefix,
    "prefix": sys.base_prefix,
    # With these, setuptools builds a module for Krait. For one of CPython's, it reaches the missing
    # Python.h, and can skip the extension if that is optional.
    "AR": "ar",
    "ARFLAGS": "rcs",
    "CC": "cc",
    "CCSHARED": "-fPIC",
    "CFLAGS": "-O2 -fno-strict-aliasing",
    "CXX": "c++",
    "LDCXXSHARED": "c++ -shared",
    "LDFLAGS": "",
    "LDSHARED": "cc -shared",
}
