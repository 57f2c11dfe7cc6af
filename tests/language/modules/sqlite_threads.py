"""A shared connection is used while another thread is inside a Python SQL function."""

import sqlite3
import threading
import time

database = sqlite3.connect(":memory:", check_same_thread=False)
database.execute("create table t(x)")
database.executemany("insert into t values(?)", [(b"data",), (1,), ("text",)])
database.commit()
has_entered = threading.Event()


def pause():
    has_entered.set()
    time.sleep(0.005)


def while_busy(function, *arguments):
    has_entered.clear()
    other = threading.Thread(target=database.execute, args=["select pause()"])
    other.start()
    has_entered.wait()
    try:
        return function(*arguments)
    finally:
        other.join()


database.create_function("pause", 0, pause)
query = "select x from t where rowid > ?"
print(while_busy(database.execute(query, [0]).fetchall))
print(while_busy(database.execute(query, [0]).close))
print(while_busy([database.execute(query, [0])].clear))
blob = while_busy(database.blobopen, "t", "x", 1)
print(while_busy(blob.write, b"D"), while_busy(blob.read), while_busy(blob.close))
print(while_busy(database.serialize)[:6])
database.close()
