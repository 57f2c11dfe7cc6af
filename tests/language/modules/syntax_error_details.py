import dis
import subprocess
import sys
import tempfile
import traceback


def show(source, mode="exec"):
    try:
        compile(source, "<test>", mode)
    except SyntaxError as error:
        print(error.args, traceback.format_exception_only(error)[-1].strip())


show("a b")
show("a b", "eval")
show("'a")
show(" a")
show("x = 1\nreturn 'é'")
show("(x := lambda: y := 1)")
show("if a:\n  pass\n" * 200 + "els:\n  pass")
show("[x for x in y of x]")

for content in b"pass\nx = 1\0", b"# coding: latin-1\nreturn '\xe9'", b"\x89":
    with tempfile.NamedTemporaryFile() as script:
        script.write(content)
        script.flush()
        report = subprocess.run([sys.executable, script.name], capture_output=True).stderr
        print(report.replace(script.name.encode(), b"SCRIPT").splitlines()[-3 if len(content) > 1 else -1 :])

program = "print(*dict.fromkeys(compile('a\\n\\nb' + '\\n' * 99 + 'c', '', 'exec').co_positions()))"
sys.stdout.flush()
subprocess.run([sys.executable, "-X", "no_debug_ranges", "-c", program])

# The exception table leaves out the same instructions as CPython's.
for source in (
    "try:\n if a: b\nfinally: c",
    "try:\n a\n if b: c\nfinally: d",
    "[x for x in y if x]",
    "def f(): raise",
):
    code = compile(source, "", "exec")
    code = code.co_consts[0] if source.startswith("def") else code
    print(code.co_stacksize, [entry[:3] for entry in dis.Bytecode(code).exception_entries])
