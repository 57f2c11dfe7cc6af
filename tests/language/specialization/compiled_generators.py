"""A generator goes on in the middle of a loop, which an outer loop then starts again."""


class Leaf:
    def lines(self, depth):
        return [f"leaf {depth}"]


class Branch(list):
    def lines(self, depth):
        yield "("
        for part in self:
            if not hasattr(part, "lines"):
                yield part
            else:
                yield from part.lines(depth + 1)
        yield ")"


tree = Branch([Branch([Leaf(), "x", Leaf()]), Leaf(), Branch([Branch([Leaf()]), Branch()])])
print({" ".join(tree.lines(0)) for _ in range(100)})


