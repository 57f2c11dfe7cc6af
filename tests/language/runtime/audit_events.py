import sys

seen = []
WANTED = {"compile", "exec", "import", "open", "sys.settrace", "mine"}


def hook(event, arguments):
    if event in WANTED and is_listening:
        seen.append(event)
    if event == "exec" and arguments[0].co_filename == "forbidden":
        raise PermissionError(event)


is_listening = True
sys.addaudithook(hook)
sys.audit("mine", 1)
eval("1")
sys.settrace(None)
try:
    open("/no/such/file")
except OSError:
    print(seen)
seen.clear()
try:
    import no_such_module
except ImportError:
    print(seen[0])
is_listening = False
try:
    exec(compile("print('ran')", "forbidden", "exec"))
except PermissionError as error:
    print("refused", error)
