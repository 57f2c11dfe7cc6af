from contextvars import Context, ContextVar, copy_context

variable = ContextVar("variable", default="default")
token = variable.set("outer")
copy = copy_context()
copy.run(variable.set, "inner")
print(variable.get(), copy[variable], Context().run(variable.get), len(copy), token.old_value)
variable.reset(token)
print(variable.get(), copy[variable], variable in copy_context())
with variable.set("scoped"):
    print(variable.get())

for misuse in [
    lambda: variable.reset(token),
    lambda: variable.reset(copy.run(variable.set, 1)),
    lambda: copy.run(copy.run, print),
    ContextVar("unset").get,
]:
    try:
        misuse()
    except Exception as error:
        print(type(error).__name__)
try:
    Context().run()
except TypeError as error:
    print(error)
