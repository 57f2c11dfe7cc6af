from .. import sibling
from ..sibling import public
from . import leaf


def go_too_far():
    from ... import anything
