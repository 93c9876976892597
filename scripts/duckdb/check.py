"""Check the expectations of a fixture file against DuckDB itself.

    check.py parsers/resolve/testdata/duckdb.txt

Each case is run on made-up rows, and again with one source column changed. The target columns that change must be
those that the case says the column feeds. A column that decides rows may change any.
"""

from __future__ import annotations

import random
import re
import sys
from collections import defaultdict
from pathlib import Path

import duckdb

Column = tuple[str, str]
Contents = dict[Column, list[str]]

ROWS = 12
TRIALS = 6
EDGE = re.compile(r"(\w+)[\w.]*[~+?^]?>(\w+)")


def value(kind: str, rng: random.Random) -> object:
    if kind.endswith("[]"):
        return [value(kind[:-2], rng) for _ in range(3)]
    n = rng.randint(1, 3) if rng.random() < 0.5 else rng.randint(1, 28)
    return {"INTEGER": n, "VARCHAR": f"v{n}", "DATE": f"2025-02-{n:02}"}[kind]


def run(sql: str, sources: set[str], changed: Column | None, trial: int) -> Contents:
    """Run a case, filling each source as soon as it is made, and give every column's values."""
    db = duckdb.connect(config={"threads": 1})
    filled: set[str] = set()

    def columns(table: str) -> list[tuple[str, str]]:
        return [(row[0], row[1]) for row in db.execute(f"describe {table}").fetchall()]

    def tables() -> set[str]:
        return {row[0] for row in db.execute("show tables").fetchall()}

    for statement in filter(str.strip, sql.split(";")):
        db.execute(statement)
        for table in tables() & sources - filled:
            filled.add(table)
            data = []
            for name, kind in columns(table):
                rng = random.Random(f"{table}.{name}.{trial}.{(table, name) == changed}")
                data.append([value(kind, rng) for _ in range(ROWS)])
            db.executemany(f"insert into {table} values ({', '.join('?' * len(data))})", list(zip(*data)))
    return {
        (table, name): sorted(repr(row) for row in db.execute(f'select "{name}" from {table}').fetchall())
        for table in tables()
        for name, _ in columns(table)
    }


def faults(sql: str, expectations: list[str]) -> list[str]:
    feeds: dict[Column, set[Column]] = defaultdict(set)
    decides: dict[Column, set[str]] = defaultdict(set)
    sources = set()
    for line in expectations:
        tables, _, edges = line.partition(": ")
        source, target = (name.rpartition(".")[2] for name in tables.split(" > "))
        sources.add(source)
        for edge in edges.split():
            if found := EDGE.fullmatch(edge):
                feeds[source, found[1]].add((target, found[2]))
            else:
                decides[source, edge.partition("?")[0]].add(target)
    before = [run(sql, sources, None, trial) for trial in range(TRIALS)]
    found_faults = []
    for column in sorted(c for c in before[0] if c[0] in sources):
        moved = set()
        for trial in range(TRIALS):
            after = run(sql, sources, column, trial)
            moved |= {c for c in after if c[0] not in sources and after[c] != before[trial].get(c)}
        found_faults += [f"{column} does not reach {c}" for c in sorted(feeds[column] - moved)]
        found_faults += [f"{column} also reaches {c}" for c in sorted(moved - feeds[column]) if c[0] not in decides[column]]
    return found_faults


def main() -> int:
    failed = 0
    cases = ("\n" + Path(sys.argv[1]).read_text()).split("\n== ")[1:]
    for case in cases:
        name, *lines = case.splitlines()
        sql = "\n".join(line for line in lines if not line.startswith("--> "))
        try:
            found = faults(sql, [line.removeprefix("--> ") for line in lines if line.startswith("--> ")])
        except duckdb.Error as error:
            found = [str(error)]
        failed += bool(found)
        for fault in found:
            print(f"{name}: {fault}")
    print(f"{len(cases) - failed} of {len(cases)} cases agree with DuckDB {duckdb.__version__}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
