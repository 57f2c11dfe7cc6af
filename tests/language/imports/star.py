"""from ... import *"""


def names_from(module):
    names = {}
    exec(f"from {module} import *", {}, names)
    return sorted(names)


print(names_from("package"), names_from("package.sibling"))
import package

for package.__all__ in (["missing"], [1]):
    try:
        names_from("package")
    except (AttributeError, TypeError) as error:
        print(error)
