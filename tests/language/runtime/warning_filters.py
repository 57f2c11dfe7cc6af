import warnings


def twice(*arguments, **options):
    for _ in range(2):
        warnings.warn(*arguments, **options)


for action in ["default", "always", "ignore", "once", "module", "error"]:
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter(action)
        try:
            twice(action, RuntimeWarning)
        except RuntimeWarning as error:
            print("raised", error)
    print(action, len(seen))

with warnings.catch_warnings(record=True) as seen:
    warnings.simplefilter("always")
    warnings.filterwarnings("ignore", message="hid+en")
    twice("hidden")
    twice(FutureWarning("from the caller"), stacklevel=2)
    compile("1 is 1", "given.py", "eval")
    ~bool(seen)
for each in seen:
    print(each.category.__name__, each.lineno, each.filename == __file__)

try:
    warnings.warn("text", int)
except TypeError:
    print("not a category")
