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

# Strings are scanned in blocks, so each special character is tried at every distance.
for special in ['"', "\\", "\n", "\x7f", "é", "\u20ac", "\U0001f40d"]:
    texts = ["a" * before + special + "b" * (35 - before) for before in range(36)]
    for is_ascii in (True, False):
        assert json.loads(json.dumps(texts, ensure_ascii=is_ascii)) == texts
keys = {f"key{number % 70}{'x' * (number % 3)}": number for number in range(210)}
print(json.loads(json.dumps([keys, keys])) == [keys, keys])
ring = inner = []
for _ in range(50):
    inner.append([])
    inner = inner[0]
inner.append(ring)
try:
    json.dumps(ring)
except ValueError as error:
    print(error)
