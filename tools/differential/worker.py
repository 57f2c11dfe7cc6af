"""Runs on each interpreter. It reads a program from each line of JSON, and answers with its log."""

import builtins
import gc
import json
import signal
import sys
from typing import Any

from prelude import PRELUDE

CODE = compile(PRELUDE, "prelude", "exec")
BUILTINS = dict(vars(builtins))
HANG_SECONDS = 10


def run(source: str, first_backend: str) -> list[str]:
    namespace: dict[str, Any] = {"__name__": "generated"}
    exec(CODE, namespace)
    log = namespace["log"]
    try:
        exec(compile(source, "generated", "exec"), namespace)
    except Exception as error:
        log.append(f"ended by {type(error).__name__}")
    sys.settrace(None)
    sys.setprofile(None)
    result = log.copy()
    choose = namespace["use_backend"]
    namespace.clear()
    gc.collect(0)  # the program's finalizers must not run during the next one
    sys.settrace(None)
    choose(first_backend)
    vars(builtins).pop("H", None)
    vars(builtins).update(BUILTINS)
    return list(result)


def main() -> None:
    first_backend = ""
    if sys.implementation.name == "krait":
        first_backend = __import__("_krait").current_backend()
    sys.unraisablehook = lambda _: None
    gc.disable()
    for line in sys.stdin:
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)  # a hang shows as a crash
        print(json.dumps(run(json.loads(line), first_backend)), flush=True)


if __name__ == "__main__":
    main()
