import csv
import io

rows = [["plain", 'a "quote"', "a,comma", "two\nlines", "", None, 1.5], [""], []]
for settings in [
    {},
    {"quoting": csv.QUOTE_NONNUMERIC, "delimiter": ";"},
    {"quoting": csv.QUOTE_NOTNULL},
    {"doublequote": False, "escapechar": "\\"},
    {"dialect": "excel-tab"},
]:
    file = io.StringIO(newline="")
    csv.writer(file, **settings).writerows(rows)
    print(repr(file.getvalue()))
    file.seek(0)
    print(list(csv.reader(file, **settings)))

print(list(csv.reader(['a, "b"c,"d', 'e'], skipinitialspace=True)))
for misuse in [
    lambda: list(csv.reader(['"a"b'], strict=True)),
    lambda: list(csv.reader(['"a'], strict=True)),
    lambda: list(csv.reader([b"a"])),
    lambda: csv.reader([], delimiter='"'),
    lambda: csv.reader([], "unknown"),
    lambda: csv.writer(io.StringIO(), quoting=csv.QUOTE_NONE).writerow([","]),
]:
    try:
        misuse()
    except (csv.Error, ValueError) as error:
        print(error)
