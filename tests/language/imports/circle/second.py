from . import first

print(first.early, hasattr(first, "late"))
try:
    from .first import late
except ImportError as error:
    print(error.name, error.name_from)
try:
    first.late
except AttributeError as error:
    print(error.name)
