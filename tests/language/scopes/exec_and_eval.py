"""compile, exec and eval."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


code = compile("i = 1\ns = 'Python'\nd = {}\nl = []", "<four lines>", "exec")
print(code.co_consts, code.co_names, code.co_filename, code.co_name)
outer, inner = {}, {}
exec("a = 1\nglobal b\nb = 2\ndef read(): return a", outer, inner)
print(sorted(outer), sorted(inner), eval(" a + b", outer, inner), eval(b"1 + 1"), eval(code, {}))
show(inner["read"])
exec(compile("'shown'; None", "<input>", "single"))


def in_function(value):
    exec("value = 2")
    return value, eval("value + 1")


def make_reader(cell):
    return lambda: print(cell)


print(in_function(1), eval("x", globals={"x": 1}), eval("x", None, {"x": 2}))
exec(make_reader(1).__code__, closure=make_reader(2).__closure__)
show(lambda: eval(make_reader(1).__code__))
show(lambda: eval("a = 1"))
show(lambda: eval(1))
show(lambda: exec("", []))
show(lambda: exec("", {}, 1))
show(lambda: exec("\0"))
show(lambda: compile("", "<none>", "other"))
