"""The samples in the file format of speedscope, a viewer of profiles."""

import json
import os
import sys
from typing import Any

from krait.inspector.times import NO_PARENT, CallTree

SCHEMA = "https://www.speedscope.app/file-format-schema.json"


def write(path: str, program: str, functions: list[dict[str, Any]], tree: CallTree) -> None:
    """`functions` is as the tree numbers them."""
    stacks: dict[int, tuple[int, ...]] = {NO_PARENT: ()}
    frames: dict[int, int] = {}
    samples = []
    for number, (parent, function, own, _) in enumerate(tree.merge()):
        stacks[number] = (*stacks[parent], frames.setdefault(function, len(frames)))
        if own:
            samples.append((stacks[number], own))
    samples.sort()
    name = os.path.basename(program)
    profile = {
        "type": "sampled",
        "name": name,
        "unit": "seconds",
        "startValue": 0,
        "endValue": sum(seconds for _, seconds in samples),
        "samples": [stack for stack, _ in samples],
        "weights": [seconds for _, seconds in samples],
    }
    shared = [{key: functions[each][key] for key in ("name", "file", "line")} for each in frames]
    document = {"$schema": SCHEMA, "name": name, "exporter": "krait-inspect"}
    with open(path, "w", encoding="utf-8") as file:
        json.dump(document | {"shared": {"frames": shared}, "profiles": [profile]}, file)
    print(f"krait-inspect: wrote {path}", file=sys.stderr)
