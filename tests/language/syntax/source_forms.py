"""Source as editors save it."""

for source in [
    b"\xef\xbb\xbfvalue = '\xc3\xa9'\n",
    b"if True:\r\n\tvalue = '''a\r\nb'''\r\n",
    b"if True:\r  value = 1\r",
    b"\x0cvalue = 2",
    b"#!python\n# -*- coding: latin-1 -*-\nvalue = '\xe9'\n",
    "# coding: latin-1\nvalue = 'é'\n",
]:
    names = {}
    exec(source, names)
    print(ascii(names["value"]))

print(eval(" \t1 + 1\n\n"))

for source in [b"a\0", b"\n'\xe9'", b"# coding: klingon\n", b"\xef\xbb\xbf# coding: latin-1\n"]:
    try:
        compile(source, "<case>", "exec")
    except SyntaxError as error:
        print(error.msg)
