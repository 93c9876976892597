"""Send events with OpenLineage's own Python client to a Riverhead server, and check the lineage that it then gives.

    check.py BINARY
"""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.error
import urllib.parse
import urllib.request
import uuid
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from openlineage.client import OpenLineageClient
from openlineage.client import event_v2 as events
from openlineage.client.generated import column_lineage_dataset as columns
from openlineage.client.generated import lineage, parent_run, sql_job, symlinks_dataset

BINARY = str(Path(sys.argv.pop(1)).resolve())
HIVE = "hive://metastore:9083"


def now() -> str:
    return datetime.now(timezone.utc).isoformat()


def run(client: OpenLineageClient, job: events.Job, inputs: list[str], outputs: list[events.OutputDataset], **facets: Any) -> None:
    """The inputs come only with the START, and the outputs only with the COMPLETE."""
    this = events.Run(str(uuid.uuid4()), facets=facets)
    read = [events.InputDataset("hdfs://nn:8020" if name.startswith("/") else HIVE, name) for name in inputs]
    client.emit(events.RunEvent(eventType=events.RunState.START, eventTime=now(), run=this, job=job, inputs=read))
    client.emit(events.RunEvent(eventType=events.RunState.COMPLETE, eventTime=now(), run=this, job=job, outputs=outputs))


def table(name: str, **facets: Any) -> events.OutputDataset:
    return events.OutputDataset(HIVE, name, facets=facets)


class Events(unittest.TestCase):
    url: str
    folder: str

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        cls.url = "http://" + address
        os.environ["no_proxy"] = "127.0.0.1"
        server = subprocess.Popen([BINARY, "serve", "--listen", address], cwd=cls.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        cls.addClassCleanup(server.wait)
        cls.addClassCleanup(server.terminate)
        for _ in range(300):
            try:
                urllib.request.urlopen(cls.url + "/healthz").close()
                return
            except urllib.error.URLError:
                time.sleep(0.1)
        raise TimeoutError("the server did not start")

    def client(self, kind: str = "http", **settings: Any) -> OpenLineageClient:
        return OpenLineageClient(config={"transport": {"type": kind, "url": self.url, **settings}})

    def get(self, route: str, **query: str) -> Any:
        with urllib.request.urlopen(f"{self.url}/api/v1/{route}?{urllib.parse.urlencode(query)}") as answer:
            return json.load(answer)

    def sources(self, name: str, **query: str) -> list[str]:
        return sorted(edge["from"] for edge in self.get("upstream", table=name, depth="1", **query)["edges"])

    def test_each_transport(self) -> None:
        for name, client in {"plain": self.client(), "packed": self.client(compression="gzip"), "queued": self.client("async_http")}.items():
            run(client, events.Job("tides", name), ["sea.gauges"], [table("tide." + name)])
            client.close()
            self.assertEqual(self.sources("tide." + name), ["sea.gauges"])

    def test_the_file_transport(self) -> None:
        path = Path(self.folder, "events.jsonl")
        run(OpenLineageClient(config={"transport": {"type": "file", "log_file_path": str(path), "append": True}}), events.Job("tides", "saved"), ["sea.logs"], [table("tide.saved")])
        subprocess.run([BINARY, "ingest", str(path)], cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(self.sources("tide.saved"), ["sea.logs"])

    def test_runs_of_one_parent_add_up(self) -> None:
        for sources in ["sea.west"], ["sea.north", "sea.south"]:
            parent = parent_run.ParentRunFacet(parent_run.Run(str(uuid.uuid4())), parent_run.Job("tides", "app"))
            for source in sources:
                run(self.client(), events.Job("tides", "app.insert"), [source], [table("tide.all")], parent=parent)
            self.assertEqual(self.sources("tide.all"), sources)

    def test_a_job_that_declares_its_lineage(self) -> None:
        entries = [lineage.LineageDatasetEntry(HIVE, "tide." + side, inputs=[lineage.LineageDatasetInput(HIVE, "sea." + side)]) for side in ("high", "low")]
        self.client().emit(events.JobEvent(eventTime=now(), job=events.Job("tides", "split", facets={"lineage": lineage.LineageJobFacet(entries)})))
        self.assertEqual([self.sources("tide.high"), self.sources("tide.low")], [["sea.high"], ["sea.low"]])

    def test_a_dataset_that_declares_its_columns(self) -> None:
        facet = columns.ColumnLineageDatasetFacet({"metres": columns.Fields([columns.InputField(HIVE, "sea.gauges", "feet")])})
        self.client().emit(events.DatasetEvent(eventTime=now(), dataset=events.StaticDataset(HIVE, "tide.metric", facets={"columnLineage": facet})))
        self.assertEqual(self.sources("tide.metric", column="metres"), ["sea.gauges"])

    def test_a_table_is_read_by_its_location(self) -> None:
        link = symlinks_dataset.SymlinksDatasetFacet([symlinks_dataset.Identifier("hdfs://nn:8020", "/lake/floods", "LOCATION")])
        run(self.client(), events.Job("tides", "floods"), ["sea.gauges"], [table("tide.floods", symlinks=link)])
        run(self.client(), events.Job("tides", "copy"), ["/lake/floods"], [table("tide.copy")])
        self.assertEqual(self.sources("tide.copy"), ["tide.floods"])

    def test_a_query_is_a_use_and_keeps_no_data(self) -> None:
        run(self.client(), events.Job("tides", "look", facets={"sql": sql_job.SQLJobFacet("select depth from sea.ports where name = 'Whitby'")}), ["sea.ports"], [])
        impact = self.get("impact", table="sea.ports", column="depth")
        self.assertEqual([use["how"] for use in impact["uses"]], ["select"])
        self.assertNotIn("Whitby", json.dumps(self.get("job", id=impact["uses"][0]["job"])))


if __name__ == "__main__":
    unittest.main()
