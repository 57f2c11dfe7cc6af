"""Unpacking, the order of evaluation, and loops."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def noted(value):
    print(repr(value), end=" ")
    return value


first, (second, *middle, last), [] = 1, "abcd", iter(())
index = (items := [0, 0])[index] = 1 if (index := 0) == 0 else 2
print(first, second, middle, last, items)
noted(items)[noted(0)] += noted(5)
noted({})[noted("key")] = noted("value")
print({noted(1): noted(2), **noted({1: 3})}, noted(1) < noted(0) < noted(9), noted(0) or noted([]))
del items[0], first
print(items, "first" in globals(), [*"ab", *(1,)], (*{2},), {*"a", "a"})
for statement in [
    "a, b = 1", "a, b = [1]", "a, b = 1, 2, 3", "a, b = iter('abc')", "a, b = {1: 1, 2: 2, 3: 3}",
    "a, *b, c = [1]", "[*1]", "{**[]}", "(1,)[0] = 1", "del 'a'[0]",
]:  # fmt: skip
    show(lambda: exec(statement, {}))

for item in items:
    if item < 2:
        items.append(item + 1)
else:
    print("exhausted", item)
while items:
    if items.pop() == 1:
        break
else:
    print("never")
print(items)
