"""The product as a process of its own, measured from outside. It reads /proc, so it needs Linux."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.benchmarks.workload import reading
from tests.support.fake_model import FakeModel
from tests.support.installation import Installation

ROOT = Path(__file__).parents[2]


def say(what, figure):
    print(f"{what:<64}{figure}", flush=True)


def timed(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def until(condition, step=0.05):
    start = time.perf_counter()
    while not condition():
        time.sleep(step)
    return time.perf_counter() - start


def cpu_seconds(pid):
    """Of threads that have ended too."""
    return time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid returns


def megabytes(pid, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


class Rig(Installation):
    """An installation with the default polling, and a model that answers at once."""

    def __init__(self, folder, model, rows):
        super().__init__(folder, model)
        self.settings["daemon"] = {}
        self.configure(llm={"daily_tokens": 0}, backup={"every_hours": 0})
        self.requests_file = folder / "requests.jsonl"
        self.add(row.text for row in rows)

    def start(self, *arguments):
        spied = ["tests.benchmarks.spy", self.requests_file] if self.settings["trilium"] else ["bridge"]
        command = [sys.executable, "-m", *spied, "--config", self.config, *arguments]
        with self.log.open("a") as log:
            return subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log)

    def finish(self, *arguments):
        assert self.start(*arguments).wait() == 0, self.log.read_text()

    @contextmanager
    def running(self):
        process = self.start("run")
        try:
            yield process.pid
        finally:
            process.terminate()
            assert process.wait() == 0, self.log.read_text()

    def is_done(self):
        ignored = "" if self.settings["trilium"] else "WHERE kind < 'mirror_' OR kind > 'mirror_z'"
        owed = f"""SELECT EXISTS (SELECT 1 FROM bridge_facts WHERE state = 'waiting')
                   OR EXISTS (SELECT 1 FROM bridge_queue {ignored})
                   OR EXISTS (SELECT 1 FROM bridge_notes WHERE due > 0)"""
        return self.query(owed) == [0]

    def take_requests(self):
        lines = self.requests_file.read_text().splitlines()
        os.truncate(self.requests_file, 0)
        return [json.loads(line) for line in lines]


@contextmanager
def instant_model(rows):
    """Yields the model, and the readings that it answers from."""
    readings = {row.text: reading(row) for row in rows}
    with FakeModel(readings.get) as model:
        model.intercept = lambda request: model.requests.clear()
        yield model, readings
