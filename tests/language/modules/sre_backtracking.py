import re


def show(pattern, text, flags=0):
    match = re.search(pattern, text, flags)
    print(ascii(pattern), match and (match.regs, match.lastindex))


# Groups are restored when a choice is undone, and survive the end of an atomic part.
show(r"(?:(a)|b)*", "ab")
show(r"(a)?(?:(b)c|bd)", "abd")
show(r"(?:(?>(a))x|ab)", "ab")
show(r"(?=(a+))a*b\1", "baaabac")
show(r"(?!(a)b)(a)c", "ac")
show(r"((a)(b))", "ab")
show(r"(<)?\w+(?(1)>|!)", "<a! <b>")

# Loops whose body can match nothing.
show(r"(a*)*b", "aab")
show(r"(a*)+?b", "aab")
show(r"(?:a?){3,}?c", "aac")
show(r"((ab){1,2}c){2}", "ababcabc")

# Runs give back, take more, or do neither.
show(r"\w+b", "abab!")
show(r"\w+?b", "aabab")
show(r"\w++b", "abab")
show(r"(?:ab)*+ab", "abab")
show(r"a{2,3}?$", "aaaa")
show(r"(?>a|ab)c", "abc")
show(r"[^\s\S]*x|y", "yx")

# Each width of text, with literals that are wider than the text.
for text in "naïve k", "naïve \u212a", "naïve \u212a \U0001d4b3":
    show(r"(?i)\bK\b", text)
    show("ïv", text)
    show("\u01ef|[\U0001d4b0-\U0001d4b5]", text)
show(r"(?i)(é)\1", "éÉ")
show(r"(?ia)(é)\1", "éÉ")
show(r"(?<!a)b(?<=.b)", "abbb")
show(r"^b$", "a\nb\n", re.MULTILINE)

# The stack is on the heap.
print(re.fullmatch(r"(?:(a)|b)*", "ab" * 200_000).span(1))
print(re.match(r"(.)*?z", "a" * 200_000))

# `pos` is not the beginning, but `endpos` is the end.
print(re.compile("^a").search("aa", 1), re.compile(r"(?<=a)a$").search("aaa", 1, 2))
print([m.span() for m in re.finditer(r"|a", "aa")])
