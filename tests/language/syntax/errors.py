"""What `compile` raises for source that it cannot parse."""

for source in [
    "total = (1 +\n",
    "names = ['a', 'b' c]\n",
    "é = 'é' $\n",
    "if ready\n    go()\n",
    "if ready:\ngo()\n",
    "if ready:\n\tgo()\n        stop()\n",
    "print 'hello'\n",
    "f(x) = 1\n",
    "a = 1\nb = f'{a!z}'\n",
    "text = 'open\n",
]:
    try:
        compile(source, "<case>", "exec")
    except SyntaxError as error:
        print(type(error).__name__, error.filename, error.msg)
        print("   ", error.lineno, error.offset, error.text.rstrip())
