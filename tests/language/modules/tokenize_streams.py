import io
import tokenize


def show(source):
    print(ascii(source))
    try:
        for token in tokenize.generate_tokens(io.StringIO(source, newline="").readline):
            name = tokenize.tok_name[token.type]
            print(" ", name, ascii(token.string), *token.start, *token.end, len(token.line))
    except tokenize.TokenError as error:
        print(" ", error.args[0], error.args[1][0])
    except IndentationError as error:
        print(" ", error.msg, error.lineno)


show("if é:  # c\r\n\n\t(1,\n  2)\n # d")
show("'''é\né''' + \\\n t'{a:{b}}{{\\N{DASH}x'")
show("01 1_0a $ ) <>")
show("if a:\n  b\n c\n")
show("(a,\n")
show("a = 'b\n")
show("")

# No line is read before it is needed.
lines = iter(["a\n", "(b,\n", "c)\n"])
tokens = tokenize.generate_tokens(lines.__next__)
print([next(tokens).string for _ in range(6)], list(lines))
