"""What the tests in this folder share."""


def warm(function, *arguments):
    """Calls often enough for the function to be specialized, and gives the last result."""
    return [function(*arguments) for _ in range(70)][-1]


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
