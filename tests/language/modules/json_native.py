import json

print(json.scanner.make_scanner.__module__, json.encoder.c_make_encoder.__module__)
for text in (
    '{"a": [1, -0.5e1, 12345678901234567890, 1e999, null, true], "b": {}}',
    r'["\ud83d\ude00\ud83d\n\/", "é€", -Infinity]',
    "[1,]",
    '{"a" 1}',
    '"\\x"',
    '"\\u12"',
    '"open',
    "[-]",
):
    try:
        print(ascii(json.loads(text)))
    except json.JSONDecodeError as error:
        print(error)
print(json.loads('{"a": 1.5, "a": 2}', object_pairs_hook=tuple, parse_float=str))
print(json.dumps({"b": [1, (2.5, None)], "a": {}, "c": "é😀\x7f\n"}, indent=1, sort_keys=True))
print(ascii(json.dumps({1: "é\ud800\0", None: float("nan")}, ensure_ascii=False)))
cycle = []
cycle.append(cycle)
for value in (cycle, {"key": [object]}, {(): 1}):
    try:
        json.dumps(value)
    except (TypeError, ValueError) as error:
        print(error, getattr(error, "__notes__", None))
