import marshal

values = [None, True, ..., StopIteration, -1, 2**31, -(2**200), 1.5, -0.0, 1e50, 2 - 1j, b"\0"]
values += ["", "é\ud800", (1, ()), [[]], {"a": {1}}, frozenset([2]), "x" * 300]
for version in range(marshal.version + 1):
    print(repr(marshal.loads(marshal.dumps(values, version))) == repr(values))
print(marshal.dumps([-(2**40), 0.5, "é"], 2).hex())

cycle = []
cycle.append(cycle)
loaded = marshal.loads(marshal.dumps(cycle))
print(loaded[0] is loaded, marshal.loads(marshal.dumps(slice(1, None))))

# What CPython 3.14 wrote for `lambda n: [i * 2**70 for i in range(n) if i]`.
code = marshal.loads(bytes.fromhex(
    "630100000000000000000000000600000003000000f37000000080005c01000000000000000056003401000000"
    "0000001000550175022e007502461c000071112700000000000000670300001c004b0c000056015e025e462c08"
    "000000000000000000002c05000000000000000000004e024b1e000009001e0075027001230075021f00750270"
    "0169002901e9020000002901da0572616e67652902da016eda016973020000002620da063c746573743eda083c"
    "6c616d6264613e720600000001000000732800000080009c65a0419c68d30a2c99689811ab218c398831887190"
    "228d758f3988399968d20a2cf9d20a2c73080000008e0933049c143304"
))
print(type(lambda: 0)(code, {})(3), marshal.loads(marshal.dumps(code)) == code)

whole = marshal.dumps(values)
outcomes = set()
for size in range(len(whole)):
    try:
        marshal.loads(whole[:size])
    except EOFError:
        outcomes.add("too short")
    else:
        outcomes.add("loaded")
print(outcomes)
for damaged in [b"?", b"r\0\0\0\0", b"[\xff\xff\xff\xff", b"l\1\0\0\0\0\0", b")\1" * 3000, b"0"]:
    try:
        marshal.loads(damaged)
    except (ValueError, TypeError) as error:
        print(type(error).__name__)
try:
    marshal.dumps(object())
except ValueError as error:
    print(error)

outer = ([],)
outer[0].append(outer)
loaded = marshal.loads(marshal.dumps(outer))
print(loaded[0][0] is loaded)
