print("running package")
__all__ = ["sibling", "_listed"]
_listed = unlisted = 1
