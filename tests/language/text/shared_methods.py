# The methods that str, bytes and bytearray share give matching results.
def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


calls = [
    ("abcabc", "find", "c", 3), ("abcabc", "rfind", "ab", 0, -2), ("abc", "find", "", 4),
    ("abc", "index", "x"), ("aaaa", "count", "aa"), ("abc", "count", ""),
    ("ab" * 300 + "c", "find", "abc"), ("abc", "startswith", ("x", "b"), 1),
    ("abc", "endswith", "b", 0, 2), ("abc", "startswith", "", 4), ("abc", "startswith", 1),
    (" a  b\tc ", "split"), (" a b c ", "split", None, 1), (" a b c ", "rsplit", None, 1),
    ("a,,b,", "split", ","), ("a::b::c", "rsplit", "::", 1), ("a", "split", ""),
    ("a\x1cb", "split"), ("a\r\nb\rc\x0bd\n", "splitlines"), ("a\r\nb", "splitlines", True),
    ("a=b=c", "partition", "="), ("a=b=c", "rpartition", "="), ("a", "rpartition", "="),
    (" a ", "strip"), ("xyaxy", "lstrip", "yx"), ("xyaxy", "rstrip", "yx"), ("  ", "strip"),
    ("aaa", "replace", "a", "bb", 2), ("ab", "replace", "", "-"), ("abab", "replace", "ab", ""),
    ("abc", "removeprefix", "ab"), ("abc", "removesuffix", "x"), ("ab", "center", 5, "*"),
    ("a", "center", 4), ("a", "ljust", 3), ("a", "rjust", 3, "ab"), ("-1", "zfill", 4),
    ("a\tbc\td\n\te", "expandtabs", 4), ("it's A b2c", "title"), ("aB", "swapcase"),
    ("aB cD", "capitalize"), ("a[Z", "upper"), ("a[Z", "lower"), ("Ab Cd", "istitle"),
    ("a1", "islower"), ("1", "isupper"), ("a1", "isalnum"), ("", "isalpha"), ("12", "isdigit"),
    (" \n", "isspace"), ("-", "join", ("a", "b")),
]  # fmt: skip


def convert(value, kind):
    if isinstance(value, tuple):
        return tuple(convert(item, kind) for item in value)
    return kind(value, "ascii") if isinstance(value, str) and kind is not str else value


for text, method, *arguments in calls:
    print(method)
    for kind in (str, bytes, bytearray):
        attempt(getattr(convert(text, kind), method), *convert(tuple(arguments), kind))
