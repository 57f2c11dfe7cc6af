"""Decorators are evaluated downwards and applied upwards."""


def tagging(tag):
    print("evaluate", tag)

    def apply(target):
        print("apply", tag)
        return tag, target

    return apply


@tagging("outer")
@tagging("inner")
@(lambda function: function())
def decorated(default=print("default")):
    return "result"


@[lambda cls: cls.__name__][0]
class Named:
    pass


print(decorated, Named)
