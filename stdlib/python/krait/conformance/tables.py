"""Runs on the backend, and fails if its `statistics` or its `describe` gives no proper table."""

import io

import krait


def check_table(name: str, table: object) -> list[dict[str, object]]:
    if not isinstance(table, list) or not all(isinstance(row, dict) for row in table):
        raise SystemExit(f"{name} is not a list of dicts: {table!r}")
    return table


def add_up(count: int) -> int:
    return sum([number * 2 for number in range(count)])


def main() -> None:
    for _ in range(100):
        add_up(100)
    for name, table in krait.stats().items():
        rows = check_table(f"the table {name!r} from `statistics`", table)
        if any(row.keys() != rows[0].keys() for row in rows):
            raise SystemExit(f"the rows of the table {name!r} from `statistics` differ in keys")
    if (description := krait.operations(add_up)) is not None:
        check_table("what `describe` gives", description)
    krait.disassemble(add_up, file=io.StringIO())


if __name__ == "__main__":
    main()
