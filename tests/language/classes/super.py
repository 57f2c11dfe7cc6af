"""super, with and without arguments."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Base:
    tag = "base"

    def path(self):
        return ["Base"]

    @classmethod
    def owner(cls):
        return cls.__name__


class Left(Base):
    def path(self):
        return ["Left", *super().path()]


class Right(Base):
    def path(self):
        capture = lambda: self  # `self` becomes a cell
        return ["Right", *super().path()] if capture() else None


class Both(Left, Right):
    def path(self):
        return [step for step in super().path()] + [super().tag, __class__.__name__]

    @classmethod
    def owner(cls):
        return super().owner()

    def aliased(self):
        alias = super
        return alias().tag

    def forgets(self):
        del self
        return super().tag

    @staticmethod
    def without_arguments():
        return super()


both = Both()
print(both.path(), both.owner(), both.aliased(), super(Left, both).path())
bound = super(Left, both)
print(bound.__thisclass__, bound.__self_class__, bound.__self__ is both, bound.__class__)
print(super(Left), super(Left, Both), super(Left, Both).path.__qualname__)
show(both.forgets)
show(both.without_arguments)
show(lambda: super(Left, Right()))
show(lambda: super(1, both))
show(lambda: bound.missing)
show(lambda: (lambda argument: super())(1))
