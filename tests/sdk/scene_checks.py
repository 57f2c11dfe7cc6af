"""Runs on Krait, with fixtures/scene.cpp. Every test must leave no C++ object behind."""

import array
import copy
import enum
import gc
import inspect
import pickle
import pydoc
import unittest
import weakref
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import scene
from scene import BigSquare, Box, Grid, Labelled, Node, Point, Scene, Shape, Square
from scene.overloads import kind


class Circle(Shape):
    def __init__(self, size=3):
        super().__init__()
        self.size = size

    def area(self):
        return self.size


class Marked(Point):
    __slots__ = ("__dict__", "slot")


class Checks(unittest.TestCase):
    def tearDown(self):
        gc.collect()
        self.assertEqual(scene.live(), 0)

    def assert_raises(self, kind, message, function, *arguments):
        with self.assertRaisesRegex(kind, message):
            function(*arguments)


class Inheritance(Checks):
    def test_two_bases(self):
        square = Square(2)
        square.label = "mine"
        self.assertEqual(Square.__bases__, (Labelled, Shape))
        self.assertEqual((square.label, square.area()), ("mine", 4))
        self.assertEqual(scene.describe(square), ("shape", 4, 1))

    def test_a_result_has_its_most_derived_bound_class(self):
        shapes = [scene.make(True), scene.make(False), scene.make_raw()]
        self.assertEqual([type(each) for each in shapes], [BigSquare, Square, Square])
        self.assertEqual([(each.area(), each.label) for each in shapes[:1]], [(10000, "none")])
        self.assertEqual(scene.make_many(), [None, None])

    def test_what_cannot_be_made(self):
        class Both(Labelled, Shape):
            pass

        self.assert_raises(TypeError, "abstract", Shape)
        self.assert_raises(TypeError, "cannot create 'scene.BigSquare'", BigSquare, 1)
        self.assert_raises(TypeError, "as scene.Labelled, not as scene.Shape", Both().area)

    def test_an_immovable_class(self):
        empty = Scene.empty()
        self.assertIs(empty.share(Square(1)), empty)


class Overrides(Checks):
    def test_cpp_calls_python(self):
        class Named(Circle):
            @property
            def name(self):
                return f"round {super().name}"

            def move(self, point):
                super().move(point)
                point.x *= 5

        self.assertEqual(scene.describe(Circle()), ("shape", 3, 1))
        self.assertEqual(scene.describe(Named()), ("round shape", 3, 5))

    def test_recursion_comes_back_to_the_override(self):
        class Doubling(Circle):
            def depth(self, levels):
                return 2 * super().depth(levels)

        self.assertEqual([Circle().depth(3), Doubling().depth(3)], [3, 14])

    def test_failures(self):
        class Empty(Shape):
            pass

        self.assert_raises(NotImplementedError, r"Shape.area\(\) is pure", scene.describe, Empty())
        message = r"the result of Circle.area\(\) must be float, not str"
        self.assert_raises(TypeError, message, scene.describe, Circle("big"))

    def test_an_argument_that_is_kept_does_not_dangle(self):
        class Keeping(Circle):
            def move(self, point):
                point.x = 7
                kept.append(point)

        kept = []
        scene.describe(Keeping())
        scene.call_with(kept.append)
        self.assertEqual(kept[0].x, 7)
        self.assert_raises(ReferenceError, "gone", kept[1].area)

    def test_any_thread(self):
        owner, heard = Scene(), []
        owner.listener = lambda: heard.append(1)
        owner.share(Circle(5)).own(Circle(2))
        self.assertEqual((owner.area_on_a_thread(), heard), ("7", [1]))
        owner.listener = lambda: {}["key"]
        self.assertEqual(owner.area_on_a_thread(), "KeyError: 'key'")

    def test_a_thread_drops_them_while_this_one_has_the_gil(self):
        owner, given = Scene(), Circle()
        owner.share(Circle()).own(given)
        owner.listener = Circle().area
        owner.clear_on_a_thread()
        self.assert_raises(ReferenceError, "gone", Shape.area, given)
        self.assertEqual(scene.live(), 1)


class Ownership(Checks):
    def test_a_shared_object_outlives_its_instance(self):
        owner = Scene().share(Square(2)).share(Circle(3))
        gc.collect()
        self.assertEqual(owner.area(), 7)
        self.assertEqual([type(each) for each in owner.shared], [Square, Circle])
        self.assertIs(owner.shared[1], owner.shared[1])

    def test_weak_pointers_and_shared_from_this(self):
        owner, square, node = Scene(), Square(1), Node()
        owner.watch(square)
        self.assertIs(owner.watched, square)
        del square
        self.assertIsNone(owner.watched)
        self.assertIs(node.again(), node)

    def test_a_unique_pointer_takes_the_object(self):
        owner, square = Scene(), Square(2)
        self.assert_raises(TypeError, "'count'", owner.own, square, "refused")
        owner.own(square)
        self.assert_raises(ReferenceError, "has given its object", square.area)
        part = owner.owned
        self.assertIs(owner.take(), part)
        del owner
        self.assertEqual((part.area(), scene.live()), (4, 1))

    def test_overrides_go_with_a_unique_pointer(self):
        owner = Scene()
        owner.own(Circle(4))
        gc.collect()
        self.assertEqual(owner.area(), 4)
        self.assert_raises(ValueError, "not the only owner", Scene().own, owner.owned)
        self.assertEqual(owner.take().size, 4)
        self.assertEqual(scene.live(), 1)

    def test_an_object_in_use_is_not_given_away(self):
        box, square = Box(), Square(1)
        self.assert_raises(ValueError, "in use", box.during, lambda: scene.consume(box))
        part = box.corner
        self.assert_raises(ValueError, "in use", scene.consume, box)
        del part
        scene.consume(box)
        Scene().share(square)
        self.assert_raises(ValueError, "not the only owner", Scene().own, square)

    def test_a_stored_pointer_keeps_its_object(self):
        owner = Scene()
        self.assertIsNone(owner.focus)
        owner.focus = Circle(8)
        gc.collect()
        self.assertEqual(owner.focus.size, 8)

    def test_a_constructor_or_a_result_keeps_its_arguments(self):
        cursors = [scene.Cursor(Grid()), scene.Cursor.over(scene.pooled())]
        gc.collect()
        self.assertEqual(([each.last() for each in cursors], scene.live()), ([6, 6], 2))

    def test_static_objects(self):
        first, second = scene.unit()
        self.assertEqual((first.x, first is second), (1, True))
        self.assert_raises(TypeError, "is const", setattr, first, "x", 2)

    def test_cycles_are_collected(self):
        for tie in (
            Scene.share,
            Scene.own,
            lambda owner, shape: setattr(owner, "focus", shape),
            lambda owner, shape: setattr(owner, "listener", shape.area),
        ):
            owner = Scene()
            tie(owner, Circle(owner))
            alive = weakref.ref(owner)
            del owner
            gc.collect()
            self.assertEqual((alive(), scene.live()), (None, 0))


class Members(Checks):
    def test_a_member_is_a_reference(self):
        box = Box()
        box.corner.x = 5
        corner = box.corner
        self.assertEqual(corner.x, 5)
        box.corner = Point(6)
        del box
        self.assertEqual((corner.x, scene.live()), (6, 2))

    def test_a_callback_gets_the_instance_that_python_has(self):
        corner, seen = Box().corner, []
        scene.show(corner, seen.append)
        self.assertIs(seen[0], corner)

    def test_an_rvalue_parameter_gets_a_copy(self):
        grid = Box().grid
        self.assertEqual([len(scene.steal(grid)), len(scene.steal(grid))], [6, 6])

    def test_a_const_member(self):
        self.assert_raises(TypeError, "this Point is const", setattr, Box().origin, "x", 1)

    def test_a_change_to_a_copy_of_a_member_is_refused(self):
        chart = scene.Chart()
        for point in chart.mark, chart.points[0], chart.nested[0][1]:
            self.assert_raises(TypeError, "a change would be lost", setattr, point, "x", 5)
        chart.mark = Point(5)
        chart.points = [*chart.points, chart.mark]
        self.assertEqual([point.x for point in chart.points], [0, 5])

    def test_what_is_shared_or_returned_by_value_can_be_changed(self):
        chart = scene.Chart()
        chart.shared[0].x = 6
        mark = chart.loose_mark
        mark.x = 7
        chart.mark = mark
        self.assertEqual((chart.shared[0].x, chart.mark.x), (6, 7))

    def test_a_cycle_through_a_member(self):
        class Crate(Box):
            pass

        crate = Crate()
        crate.alias = crate.corner
        del crate
        gc.collect()
        self.assertEqual(scene.live(), 0)

    def test_a_members_buffer_holds_the_whole_still(self):
        box = Box()
        with memoryview(box.grid):
            self.assertRaises(BufferError, box.grid.grow)
            self.assertRaises(BufferError, setattr, box, "grid", Grid())
        box.grid.grow()
        view = memoryview(box.grid)
        del box
        self.assertEqual((view.shape, view[1, 2]), ((100, 3), 6))

    def test_a_second_base_lends_its_buffer(self):
        class Both(scene.Labelled, Grid):
            def __init__(self):
                Grid.__init__(self)

        self.assertEqual(memoryview(Both()).tolist(), [[1, 2, 3], [4, 5, 6]])

    def test_no_buffer_is_lent_during_a_change(self):
        grid, box = Grid(), Box()
        self.assertRaises(BufferError, grid.grow, grid)
        self.assertRaises(BufferError, box.grid.grow, box.grid)
        self.assertRaises(BufferError, box.during, lambda: memoryview(box.grid))
        box.grid.grow(grid)
        self.assertEqual(memoryview(box.grid).shape, (4, 3))

    def test_items_keep_their_container(self):
        (cursor,) = scene.Shelf()
        self.assertEqual((scene.live(), cursor.last()), (1, 6))

    def test_a_class_that_only_seems_copyable(self):
        tree = scene.Tree()
        self.assertIs(tree.branch().branch(), tree)
        self.assertEqual(len(tree.list()), 2)

    def test_none_clears_a_function(self):
        owner = Scene()
        owner.listener = print
        owner.listener = None
        self.assertIsNone(owner.listener)


class Values(Checks):
    def test_seconds_keep_their_digits(self):
        self.assertEqual(scene.ticks(3e-7, 0.1234567891), (300, 0.1234567891))
        self.assertEqual(scene.ticks(0.3, float("inf")), (300_000_000, float("inf")))
        self.assertRaises(OverflowError, scene.ticks, 1e10, 0)

    def test_enums(self):
        self.assertIs(scene.next_colour(), scene.Colour.GREEN)
        self.assertEqual(scene.Colour.__bases__, (enum.Enum,))
        self.assertIs(pickle.loads(pickle.dumps(scene.Colour.RED)), scene.Colour.RED)
        self.assert_raises(TypeError, "must be scene.Colour, not int", scene.next_colour, 0)
        self.assert_raises(ValueError, "2 is not a valid", scene.next_colour, scene.Colour.GREEN)
        self.assertEqual(repr(scene.writable(scene.Access.READ)), "<Access.READ|WRITE: 3>")

    def test_variants(self):
        for index, value in enumerate([None, 1.5, 1, "a", [1]]):
            self.assertEqual(scene.choose(value), (index, value))
        self.assertEqual([scene.choose(2**40)[0], scene.choose(Point(2))[1].x], [1, 2])
        self.assert_raises(TypeError, "must be None or float or int", scene.choose, b"")

    def test_paths(self):
        for path in "a\udcff/b", b"a\xff/b", Path("a\udcff/b"):
            self.assertEqual(scene.parent(path), Path("a\udcff"))
        self.assertRaises(ValueError, scene.parent, "a\0")

    def test_times(self):
        delta = timedelta(days=-30000, microseconds=1)
        self.assertEqual([scene.twice(delta), scene.twice(0.25)], [2 * delta, timedelta(0, 0.5)])
        self.assertRaises(OverflowError, scene.twice, timedelta.max)
        moment = datetime(1960, 1, 1, 3, 0, 0, 7, timezone(timedelta(hours=2)))
        self.assertEqual(repr(scene.next_hour(moment)), repr(datetime(1960, 1, 1, 2, 0, 0, 7, UTC)))

    def test_arrays(self):
        self.assertEqual(scene.transpose(Grid()).tolist(), [[1, 4], [2, 5], [3, 6]])
        data = bytearray(b"abcde")
        scene.clear_first(memoryview(data)[::-2])
        data.append(0)
        self.assertEqual(data, b"abcdc\0")
        message = "must be a 2-dimensional buffer of 'i', not a 1-dimensional one of 'd'"
        self.assert_raises(TypeError, message, scene.transpose, array.array("d"))
        self.assert_raises(TypeError, "not a read-only", scene.clear_first, b"ab")

    def test_a_function_from_cpp_is_freed(self):
        add = scene.adder(2)
        self.assertEqual((add(3), scene.adder(5)(3), scene.live()), (5, 8, 1))
        owner = Scene()
        owner.listener = print
        self.assertIs(owner.listener, print)

    def test_pickling(self):
        marked = Marked(1, 2)
        marked.note, marked.slot = marked, 3
        copies = [pickle.loads(pickle.dumps(marked, each)) for each in range(6)]
        for each in [*copies, copy.deepcopy(marked)]:
            self.assertEqual((type(each), each.x, each.note, each.slot), (Marked, 1, each, 3))
        self.assertEqual(copy.copy(Point(4)).x, 4)
        self.assertRaises(TypeError, Point().__setstate__, ((1, 2), None))
        self.assertRaises(TypeError, pickle.dumps, Box())


class Functions(Checks):
    def test_the_best_overload_is_taken(self):
        values = [1.0, 1, 2**40, 2**70, Circle(), Square(1), scene.make(True), ["a"], True]
        self.assertEqual(
            [kind(value) for value in values],
            ["float", "int32", "int64", "float", "shape", "square", "square", "strs", "m"],
        )
        self.assertEqual([kind(iter([1, 2])), kind(unit="s", x=False)], [2, "s"])
        self.assertEqual([Point("1.5").x, Point(y=1, x=2).x], [1.5, 2])

    def test_no_overload_fits(self):
        with self.assertRaises(TypeError) as caught:
            Point(1, y="2")
        self.assertEqual(
            str(caught.exception),
            "no overload of Point() takes (int, y=str). There are:\n"
            "  __init__(self, x: float = 0.0, y: float = 0.0) -> None\n"
            "  __init__(self, text: str) -> None",
        )

    def test_bindings_of_one_type_share_nothing(self):
        self.assertEqual([scene.a.f(), scene.b.f(), scene.x.f(), scene.y.f()], [1, 2, "xx", "yy"])

    def test_a_result_of_the_abi(self):
        self.assertEqual(scene.length("abc"), 3)
        self.assert_raises(TypeError, "has no len", scene.length, 1)

    def test_help(self):
        self.assertEqual(str(inspect.signature(Box)), "()")
        self.assertIn("Of a float.", pydoc.render_doc(scene.overloads))
        self.assertIn("class Square(Labelled, Shape)", pydoc.plain(pydoc.render_doc(scene)))


unittest.main()
