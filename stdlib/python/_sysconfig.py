"""The few build settings that `sysconfig` asks for where there is no generated data."""

from _sysconfigdata__linux_ import build_time_vars


def config_vars() -> dict[str, str | int]:
    names = ["EXT_SUFFIX", "SOABI", "Py_DEBUG", "Py_GIL_DISABLED"]
    return {name: build_time_vars[name] for name in names}
