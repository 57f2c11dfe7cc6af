"""`decimal` at the limits of the stack and of memory, and the copy of libmpdec that it may ship."""

from support import BUILD, LauncherTest

LONG_PRODUCT = """
import decimal, threading

def square():
    context = decimal.Context(prec=200_000)
    number = decimal.Decimal("7" * 90_000)
    print(str(context.multiply(number, number))[-12:])

threading.stack_size(256 * 1024)
threading.Thread(target=square).start()
"""

ENDLESS_QUOTIENT = """
import decimal

context = decimal.Context(prec=decimal.MAX_PREC)
print(context.divide(1, 4))
try:
    context.divide(1, 3)
except MemoryError:
    print("no memory")
"""


class DecimalLimits(LauncherTest):
    def test_a_long_product_on_a_small_stack(self):
        self.assert_prints(self.krait("-c", LONG_PRODUCT), f"{777_777_777_777**2 % 10**12:012}\n")

    def test_a_failed_allocation_is_a_memory_error(self):
        result = self.krait("-c", ENDLESS_QUOTIENT, ASAN_OPTIONS="allocator_may_return_null=1")
        self.assertEqual((result.returncode, result.stdout), (0, "0.25\nno memory\n"))

    def test_the_library_is_found_in_a_tree_that_has_moved(self):
        self.use_copy()
        program = "import _decimal; print(open('/proc/self/maps').read())"
        maps = self.krait("-c", program).stdout
        self.assertIn("libmpdec", maps)
        self.assertNotIn(str(BUILD / "lib"), maps)
