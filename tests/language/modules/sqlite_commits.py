"""Whatever can commit does so, and lets other threads run while it waits."""

import gc
import sqlite3
import tempfile
import threading
from contextlib import closing

folder = tempfile.TemporaryDirectory()


def create(name, **options):
    path = f"{folder.name}/{name}.db"
    database = sqlite3.connect(path, autocommit=True, **options)
    database.executescript(
        "pragma synchronous=off; create table t(x); insert into t values('data'), (1), (2)"
    )
    return path, database


def stored(path):
    with closing(sqlite3.connect(path)) as database:
        return [value for (value,) in database.execute("select x from t")]


def write_blob(database):
    blob = database.blobopen("t", "x", 1)
    blob.write(b"DATA")
    return blob


def insert(database, factory=sqlite3.Cursor):
    return database.cursor(factory).execute("insert into t values(3), (4) returning x")


def collect_in_cycle(value):
    cycle = [value]
    cycle.append(cycle)
    del value, cycle
    gc.collect()


class Quiet(sqlite3.Cursor):
    def __del__(self):
        pass


ways = {
    "blob closed": lambda database: write_blob(database).close(),
    "blob dropped": lambda database: bool(write_blob(database)),
    "blob collected": lambda database: collect_in_cycle(write_blob(database)),
    "blob's connection closed": lambda database: (write_blob(database), database.close()),
    "cursor closed": lambda database: insert(database).close(),
    "cursor reused": lambda database: insert(database).execute("select 1").fetchall(),
    "cursor dropped": lambda database: insert(database).fetchone(),
    "subclass dropped": lambda database: insert(database, Quiet).fetchone(),
}
for name, write in ways.items():
    path, database = create(name, timeout=60)
    reader = sqlite3.connect(path, check_same_thread=False)
    rows = reader.execute("select x from t")
    # The commit waits for the reader's lock, which another thread gives up.
    timer = threading.Timer(0.01, rows.close)
    timer.start()
    write(database)
    timer.join()
    print(name, stored(path))
    reader.close()
    database.close()

print("what was rolled back, or refused, closes quietly")
path, database = create("undone")
database.execute("begin")
blob, cursor = write_blob(database), insert(database)
database.execute("rollback")
read_only = database.blobopen("t", "x", 1, readonly=True)
for each in blob, read_only:
    try:
        each.write(b"")
    except sqlite3.OperationalError as error:
        print(error)
for each in blob, read_only, cursor, database:
    each.close()
print(stored(path))
folder.cleanup()

print("after an automatic rollback")
for end in "commit", "rollback":
    with closing(sqlite3.connect(":memory:", autocommit=False)) as database:
        database.execute("create table t(x unique on conflict rollback)")
        try:
            database.execute("insert into t values(1), (1)")
        except sqlite3.IntegrityError:
            pass
        try:
            getattr(database, end)()
        except sqlite3.OperationalError as error:
            print(error)
