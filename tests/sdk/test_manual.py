"""The tutorials quote the examples, which are tested, and so cannot go stale."""

import re
import unittest

from installed import PREFIX

SHARE = PREFIX / "share/krait"


def squeezed(text):
    return " ".join(text.split())


class Tutorials(unittest.TestCase):
    def test_their_code_is_the_examples_own(self):
        files = [path for path in (SHARE / "examples").rglob("*") if path.is_file()]
        examples = [squeezed(path.read_text()) for path in files]
        for page in ("modules", "classes", "backends", "kit", "embedding"):
            text = (SHARE / f"docs/{page}.md").read_text()
            blocks = re.findall(
                r"^```(?:c|cpp|cmake|toml)\n(.*?)^```", text, re.DOTALL | re.MULTILINE
            )
            self.assertGreater(len(blocks), 2)
            for block in blocks:
                self.assertTrue(any(squeezed(block) in each for each in examples), block)
