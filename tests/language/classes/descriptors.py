"""Which of a descriptor and an instance's dict wins, and the hooks around them."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class NonData:
    def __set_name__(self, owner, name):
        self.name = f"{owner.__name__}.{name}"

    def __get__(self, instance, owner):
        return self.name, instance is None, owner.__name__


class Data(NonData):
    def __set__(self, instance, value):
        print("set", value)


class DeleteOnly:
    def __delete__(self, instance):
        print("delete")


class Owner:
    loose, firm, odd = NonData(), Data(), DeleteOnly()


class Child(Owner):
    pass


child = Child()
print(child.loose, Child.firm, type(child.odd).__name__)
child.__dict__.update(loose=1, firm=2, odd=3)
child.firm = 4
del child.odd
print(child.loose, child.firm, child.odd)
show(lambda: delattr(child, "firm"))
show(lambda: setattr(child, "odd", 1))
del Data.__set__
print(child.firm)


class Refuses:
    def __set_name__(self, owner, name):
        raise ValueError(name)


try:
    type("Broken", (), {"field": Refuses()})
except ValueError as error:
    print(error, error.__notes__)
