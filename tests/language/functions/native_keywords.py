"""Keywords reach a native function's parameters in any order, and mistakes are refused."""

for arguments, keywords in (
    ((), {"mod": 5, "exp": 3, "base": 2}),
    ((2,), {"".join("exp"): 3}),
    ((2, 3), {"base": 2}),
    ((2,), {"mod": 5}),
    ((2, 3), {"other": 5}),
    ((2, 3, 4, 5), {"mod": 5}),
):
    try:
        print(pow(*arguments, **keywords))
    except TypeError:
        print("refused", arguments, ascii(keywords))

# In memory, this name has the bytes of "base".
try:
    pow(exp=3, **{b"base".decode("utf-16-le"): 2})
except TypeError:
    print("refused")
try:
    sum(iterable=[1])
except TypeError:
    print(sum([1], start=2))
