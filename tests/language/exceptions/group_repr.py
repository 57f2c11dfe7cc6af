"""A group shows the members that it was given."""

members = [KeyError(1)]
group = ExceptionGroup("list", members)
members.clear()
print(repr(group), repr(ExceptionGroup("tuple", (KeyError(1),))))
