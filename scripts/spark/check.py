"""Run a DataFrame program on PySpark, and compare the sources of each column in its analysed plans with Riverhead's.

check.py BINARY ARCHIVE
"""

import json
import os
import re
import runpy
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrameWriter, SparkSession

Sources = dict[str, set[str]]


def items(sequence: Any) -> list[Any]:
    return [sequence.apply(i) for i in range(sequence.size())]


def kind(node: Any) -> str:
    return str(node.getClass().getSimpleName())


def behind(expression: Any, known: dict[int, set[str]]) -> set[str]:
    return set().union(*(known[a.exprId().id()] for a in items(expression.references().toSeq())))


def outputs(plan: Any) -> dict[int, set[str]]:
    """The table columns behind each attribute of a plan."""
    children = [outputs(child) for child in items(plan.children())]
    known = {key: sources for child in children for key, sources in child.items()}
    own = items(plan.output())
    if kind(plan) == "LogicalRelation":
        table = plan.catalogTable().get().identifier()
        return {a.exprId().id(): {f"{table.database().get()}.{table.table()}.{a.name()}"} for a in own}
    if kind(plan) == "Union":
        sides = [[known[a.exprId().id()] for a in items(child.output())] for child, known in zip(items(plan.children()), children)]
        return {a.exprId().id(): set().union(*column) for a, column in zip(own, zip(*sides))}
    if kind(plan) == "Generate":
        known |= {a.exprId().id(): behind(plan.generator(), known) for a in items(plan.generatorOutput())}
    return known | {e.exprId().id(): behind(e, known) for e in items(plan.expressions()) if kind(e) == "Alias"}


def by_spark(folder: Path) -> Sources:
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    spark = builder.config("spark.sql.warehouse.dir", str(folder / "warehouse")).getOrCreate()
    spark.sql("CREATE DATABASE shop")
    for statement in (folder / "ddl.sql").read_text().splitlines():
        spark.sql(statement)
    found: Sources = {}

    def note(writer: Any, table: str) -> None:
        plan = writer._df._jdf.queryExecution().analyzed()
        known = outputs(plan)
        found.update({f"{table}.{a.name()}": known[a.exprId().id()] for a in items(plan.output())})

    setattr(DataFrameWriter, "saveAsTable", note)
    runpy.run_path(str(folder / "job.py"))
    return found


def by_riverhead(binary: str, folder: Path) -> Sources:
    found: Sources = defaultdict(set)
    for edge in json.loads(subprocess.check_output([binary, "parse", "--format", "json", folder]))["edges"]:
        for pair in edge.get("columns", ()):
            if pair.get("from") and pair.get("to"):
                found[f"{edge['to']}.{pair['to']}"].add(f"{edge['from']}.{pair['from']}")
    return found


def main() -> int:
    binary, archive = sys.argv[1:]
    parts = re.split(r"(?m)^-- (.+) --\n", Path(archive).read_text())
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in zip(parts[1:-2:2], parts[2::2]):
            Path(scratch, name).write_text(text)
        got, want = by_riverhead(binary, Path(scratch)), by_spark(Path(scratch))
    wrong = [column for column in sorted({*got, *want}) if got[column] != want.get(column)]
    for column in wrong:
        print(f"{column}: Spark has {want.get(column)}, Riverhead {got[column]}")
    print(f"{len(want)} columns, {len(wrong)} differ")
    return 1 if wrong or not want else 0


if __name__ == "__main__":
    sys.exit(main())
