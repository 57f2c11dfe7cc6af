"""Long programs compile, and ones that nest too deeply raise."""

print(eval("(" * 200 + "1" + ")" * 200))
print(eval("one" + " + one" * 9_999, {"one": 1}))
print(len(eval("[" + "0," * 100_000 + "]")))

branches = "".join(f"elif n == {n}: print({n})\n" for n in range(1, 5_000))
exec("if n == 0: pass\n" + branches, {"n": 4_999})

try:
    eval("(" * 201 + ")" * 201)
except SyntaxError as error:
    print(error.msg)

try:
    eval("-" * 1_000_000 + "1")
except (RecursionError, MemoryError):
    print("too deep")
