"""The C API, and switches that leave a call of C's unfinished."""

import table_user
from checks import raised, run_tests
from greenlet import getcurrent, greenlet

main = getcurrent()


def test_table():
    worker = table_user.make(lambda: table_user.switch_to(main))
    assert table_user.current() is main and table_user.facts(main) == (1, 1, 1)
    assert table_user.facts(worker) == (0, 0, 0)
    assert table_user.switch_to(worker) == ()
    assert table_user.facts(worker) == (0, 1, 1)
    raised(KeyError, table_user.throw_key_error, worker)
    assert table_user.facts(worker) == (0, 1, 0)
    assert table_user.adopt(greenlet(parent=worker)) is main
    raised(TypeError, table_user.switch_to, 1)


def test_subclass_in_c():
    worker = table_user.Marked(lambda: main.switch(table_user.current().mark))
    worker.mark = 7
    assert worker.switch() == 7
    assert worker.switch("last") == "last"


run_tests()
