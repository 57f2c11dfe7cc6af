"""Run one module of CPython's regression suite; append `OUTCOME TEST_ID` lines to a file.

Usage: INTERPRETER run_test_module.py MODULE RESULTS_FILE. Tests that the suite marks as CPython
details, that need its private test extensions or that need the network are skipped everywhere.
"""

import importlib
import sys
import unittest
from typing import TextIO

CPYTHON_TEST_EXTENSIONS = """
    _testcapi _testinternalcapi _testlimitedcapi _testbuffer _testclinic _testclinic_limited
    _testmultiphase _testsinglephase _ctypes_test xxsubtype xxlimited xxlimited_35
""".split()


class LineResult(unittest.TestResult):
    """Writes each outcome at once, so a crash loses only the tests that come after it."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self.stream = stream

    def record(self, outcome: str, test: unittest.TestCase) -> None:
        print(outcome, test.id(), file=self.stream, flush=True)

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.record("start", test)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.record("pass", test)


def is_for_other_implementations(**guards: bool) -> bool:
    return not any(guards.values()) if guards else False


def main() -> None:
    module_name, results_path = sys.argv[1:]
    del sys.argv[1:]
    sys.modules.update(dict.fromkeys(CPYTHON_TEST_EXTENSIONS))  # type: ignore[arg-type]
    from test import support  # type: ignore[import-not-found]

    support.check_impl_detail = is_for_other_implementations
    support.use_resources = {}
    support.verbose = 0
    module = importlib.import_module("test." + module_name)
    with open(results_path, "a", encoding="utf-8") as stream:
        result = LineResult(stream)
        unittest.defaultTestLoader.loadTestsFromModule(module).run(result)
    for test, report in result.errors + result.failures:
        print(f"==== {test.id()}\n{report}", file=sys.stderr)


if __name__ == "__main__":
    main()
