"""How arguments reach parameters."""


def every(a, b=2, /, c=3, *rest, d, e=5, **options):
    return a, b, c, rest, d, e, options


def noted(value):
    print("evaluated", value)
    return value


class Keys:
    def keys(self):
        return ["d"]

    def __getitem__(self, key):
        return key * 2


print(every(1, d=4))
print(every(1, 2, 3, 4, 5, d=6, a=7, z=8))
print(every(*"ab", *[1, 2], **Keys(), **{"not a name": 0}))
print(every(noted(1), d=noted(3), *[noted(2)]))
print(every(*range(300), d=0)[3][-1])


def collects(items=[]):
    items.append(len(items))
    return items


print(collects(), collects(), collects.__defaults__)
options = {"a": 1}
print((lambda **given: given is options)(**options))
