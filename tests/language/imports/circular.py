"""A module that is still running can be imported."""

import circle.first

print(circle.first.second.first is circle.first)
