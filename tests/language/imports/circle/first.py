early = 1
from . import second

late = 2
