"""Programs that nest scopes and control flow at random, with so few names that they collide.

They are for compiling, not running, and some are syntax errors.
"""

import random
import re
import textwrap

# `$n` is a name, `$e` an expression and `$b` an indented block.
EXPRESSIONS = [
    "[$e for $n in $e]",
    "{$e: $e for $n, $n in $e if $e}",
    "{$e for $n in $e for $n in $e}",
    "[$e async for $n in $e]",
    "($e for $n in $e)",
    "any($e for $n in $e)",
    "(lambda: $e)",
    "(lambda $n=$e: $n)",
    "(await $e)",
    "(yield $e)",
    "($n := $e)",
    "($e if $e else $e)",
    "($e or $e)",
    "($e < $e < $e)",
    "$n($e, *$e, key=$e, **$e)",
    "[*$e, $e]",
    "f'{ $e }{ $e :{ $n }}'",
    "super().$n",
]
STATEMENTS = [
    "$e",
    "$n = $e",
    "$n, *$n = $e",
    "$n += $e",
    "$n: $n = $e",
    "del $n",
    "return $e",
    "raise $e",
    "assert $e, $e",
    "type $n[T] = $n",
    "if $e:\n$b\nelse:\n$b",
    "while $e:\n$b\n  if $e: continue\n  if $e: break",
    "for $n in $e:\n  try:\n    if $e: break\n    continue\n  finally:\n    $e\nelse:\n$b",
    "for $n in $e:\n$b",
    "async for $n in $e:\n$b",
    "with $e as $n, $e:\n$b",
    "async with $e as $n:\n$b",
    "try:\n$b\nexcept $e as $n:\n$b",
    "try:\n$b\nexcept:\n$b\nelse:\n$b",
    "try:\n$b\nexcept* $n as $n:\n$b",
    "try:\n$b\nfinally:\n$b",
    "match $e:\n case [$n, *_] if $e:\n$b\n case {1: $n} | C(key=$n):\n$b",
    "def $n($n=$e):\n$b",
    "def $n[T]($n: $n):\n$b",
    "class $n($e):\n$b",
]
OUTERMOST = ["async def main($n):\n$b"] * 3 + ["def main():\n$b", "class Main:\n$b", "if $n:\n$b"]


def fill(template, dice, depth):
    def part(match):
        if match[1] == "b":
            choices = STATEMENTS if depth < 3 else STATEMENTS[:6]
            lines = [fill(each, dice, depth + 1) for each in dice.sample(choices, 2)]
            return textwrap.indent("\n".join(lines), "  ")
        if match[1] == "e" and depth < 6 and dice.random() < 0.3:
            return fill(dice.choice(EXPRESSIONS), dice, depth + 1)
        return dice.choice("xyz")

    return re.sub(r"\$(\w)", part, template)


def program(seed):
    dice = random.Random(seed)
    return fill(dice.choice(OUTERMOST), dice, 0)
