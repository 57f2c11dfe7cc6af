class Watchful(type):
    def __getattribute__(cls, name):
        print("asked for", name)
        return super().__getattribute__(name)


class Tree(metaclass=Watchful):
    def mro(self):
        return "a method of the instances"


print(Tree().mro())
print([each is Tree for each in Tree.__mro__])
