import _sqlite3 as sqlite
import warnings


class Total:
    total = 0

    def step(self, value):
        self.total += value

    def finalize(self):
        return self.total


sqlite.register_adapter(complex, repr)
sqlite.register_converter("point", lambda data: complex(data.decode()))
database = sqlite.connect(":memory:", detect_types=sqlite.PARSE_DECLTYPES)
database.executescript("create table t(n integer primary key, name, data, place point)")
rows = [(1, "é", b"abcd", 1j), (2, "b", b"", None)]
with database:
    print(database.executemany("insert into t values (?, ?, ?, ?)", rows).rowcount)
database.execute("delete from t")
print(database.in_transaction, database.rollback(), database.execute("select * from t").fetchall())

database.create_function("invert", 1, lambda x: 1 / x)
database.create_aggregate("total_of", 1, Total)
database.create_collation("backward", lambda a, b: (a < b) - (a > b))
for sql, parameters in (
    ("select invert(:x), total_of(n) from t", {"x": 4}),
    ("select name from t order by name collate backward", ()),
    ("select invert(0)", ()),
    ("insert into t(n) values (1)", ()),
    ("select ?", ()),
    ("select ?", ([],)),
    ("select 1; select 2", ()),
):
    try:
        print(database.execute(sql, parameters).fetchall())
    except sqlite.Error as error:
        print(repr(error), getattr(error, "sqlite_errorname", None))

with database.blobopen("t", "data", 1) as blob:
    blob[::2] = b"XY"
    print(len(blob), blob.read(3), blob[-1])
database.commit()
copy = sqlite.connect(":memory:")
database.backup(copy)
database.close()
copy.row_factory = sqlite.Row
cursor = copy.execute("select n, data from t")
row = cursor.fetchone()
print(row.keys(), row["DATA"], tuple(row))
copy.close()
try:
    cursor.fetchone()
except sqlite.ProgrammingError as error:
    print(error)

database = sqlite.connect(":memory:")
print(type(database("select 1")).__name__)
with warnings.catch_warnings(record=True, action="always") as caught:
    database.create_function("one", 0, lambda: 1, deterministic=True)
    database.create_function("two", 0, func=lambda: 2)
print([each.message for each in caught], database.execute("select one(), two()").fetchone())
try:
    database.load_extension("/no/such/extension")
except sqlite.OperationalError as error:
    print(error)
database.close()
