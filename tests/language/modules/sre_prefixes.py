"""Searching for a pattern that starts with literal text, of any length and width."""
import itertools
import re

for first, second in "ab", "a\u0100", "\U00010000\xe9":
    found = 0
    text = "".join(map("".join, itertools.product(first + second, repeat=5))) + first * 40 + second
    for length in 1, 2, 3, 5:
        for prefix in map("".join, itertools.product(first + second, repeat=length)):
            for pattern in prefix, f"{prefix}[{second}!]", f"{prefix[0]}({prefix[1:]})\\b":
                compiled = re.compile(pattern)
                expected = [i for i in range(len(text)) if compiled.match(text, i)]
                for start in range(0, len(text), 50):
                    match = compiled.search(text, start)
                    later = [i for i in expected if i >= start]
                    assert (match and match.start()) == (later[0] if later else None), pattern
                found += len(expected)
    long = first * 30
    print(found, re.search(f"{long}[{second}!]", text).span(), re.search(long * 2, text))
    print(re.compile(long).search(text, 0, len(text) - 12), re.search(second, "ac"))

match = re.match("a", "a")
print(hasattr(match, "__iter__"), match[0])
for use in iter, list, lambda match: "a" in match:
    try:
        use(match)
    except TypeError as error:
        print(error)
