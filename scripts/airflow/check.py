"""Have Airflow parse some DAGs, and compare their tasks with Riverhead's. Then time both on many copies.

check.py BINARY ARCHIVE
"""

import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

COPIES = 200

Tasks = dict[str, tuple[list[str], str, str]]  # upstream tasks, owner and schedule


def dags_in(folder: Path) -> list[Any]:
    from airflow.dag_processing.dagbag import DagBag  # reads AIRFLOW_HOME when it is imported

    bag = DagBag(folder)
    assert not bag.import_errors, bag.import_errors
    return list(bag.dags.values())


def by_airflow(folder: Path) -> Tasks:
    return {
        f"{dag.dag_id}.{task.task_id}": (sorted(task.upstream_task_ids), task.owner, dag.schedule)
        for dag in dags_in(folder / "dags")
        for task in dag.tasks
    }


def by_riverhead(binary: str, folder: Path, scratch: Path) -> Tasks:
    store, backup = scratch / "store.db", scratch / "backup.jsonl.gz"
    subprocess.run([binary, "ingest", folder, "--store", store], check=True, capture_output=True)
    subprocess.run([binary, "backup", backup, "--store", store], check=True, capture_output=True)
    tasks = [task for line in gzip.decompress(backup.read_bytes()).splitlines() if (task := json.loads(line).get("job", {}).get("task"))]
    return {f"{t['workflow']}.{t['name']}": (t.get("after", []), t.get("owner", "airflow"), t.get("schedule")) for t in tasks}


def compare_speed(binary: str, folder: Path) -> None:
    """Airflow is timed with its modules imported, and Riverhead as a whole process."""
    for name, dag in ("classic", "nightly"), ("flow", "regions"):
        text = (folder / "dags" / f"{name}.py").read_text()
        for i in range(COPIES):
            (folder / "dags" / f"{name}_{i}.py").write_text(text.replace(dag, f"{dag}_{i}"))
    start = time.perf_counter()
    count = len(dags_in(folder / "dags"))
    middle = time.perf_counter()
    subprocess.run([binary, "parse", "--format", "json", folder], check=True, capture_output=True)
    theirs, ours = middle - start, time.perf_counter() - middle
    print(f"{count} DAGs: Airflow {theirs:.2f} s, Riverhead {ours:.2f} s, {theirs / ours:.0f} times as fast")


def main() -> int:
    binary, archive = sys.argv[1:]
    parts = re.split(r"(?m)^-- (.+) --\n", Path(archive).read_text())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "etl")
        for name, text in zip(parts[1:-2:2], parts[2::2]):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        os.environ |= {"AIRFLOW_HOME": scratch, "AIRFLOW__CORE__LOAD_EXAMPLES": "False", "AIRFLOW__LOGGING__LOGGING_LEVEL": "ERROR"}
        sys.path.append(str(folder / "dags"))
        sys.dont_write_bytecode = True
        got, want = by_riverhead(binary, folder, Path(scratch)), by_airflow(folder)
        wrong = [task for task in sorted({*got, *want}) if got.get(task) != want.get(task)]
        for task in wrong:
            print(f"{task}: Airflow has {want.get(task)}, Riverhead {got.get(task)}")
        print(f"{len(want)} tasks, {len(wrong)} differ")
        compare_speed(binary, folder)
    return 1 if wrong or not want else 0


if __name__ == "__main__":
    sys.exit(main())
