"""The steps of making a class, and the hooks of its metaclass."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Recorder(dict):
    def __setitem__(self, name, value):
        print("store", name)
        super().__setitem__(name, value)


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **options):
        print("prepare", name, options)
        return Recorder()

    def __new__(cls, name, bases, namespace, **options):
        print("new", type(namespace).__name__)
        return super().__new__(cls, name, bases, namespace)

    def __init__(cls, name, bases, namespace, **options):
        print("init", options)

    def __call__(cls, *arguments):
        return "made", arguments

    def __instancecheck__(cls, instance):
        return instance == 1

    def __subclasscheck__(cls, subclass):
        return subclass is str

    def __getitem__(cls, key):
        return key

    @property
    def label(cls):
        return "from the metaclass"


class Made(metaclass=Meta, size=1):
    label = "from the class"


print(Made(1), isinstance(1, Made), issubclass(str, (int, Made)), Made[2], Made.label)
print(object.__new__(Made).label, type(Made), Made.__mro__)


class NotAClass(int, metaclass=lambda name, bases, namespace: (name, bases)):
    pass


class Reversed(type):
    def mro(cls):
        return [cls, *reversed(cls.__bases__), object]


print(NotAClass, Reversed("Turned", (Recorder, dict), {}).__mro__)
show(lambda: Reversed("Conflict", (Made,), {}))
show(lambda: type("Twice", (int, int), {}))
show(lambda: type("Disorder", (object, int), {}))
show(lambda: type("Final", (bool,), {}))
show(lambda: type("Wrong", [], {}))
