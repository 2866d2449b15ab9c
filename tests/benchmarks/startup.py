"""Whole processes, beside the least that a Python command can cost."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median

from tests.benchmarks.rig import say, timed


def measure(rig):
    command = Path(sys.executable).with_name("seraph-bridge")
    cases = {
        "baseline": [sys.executable, "-c", "import click, sqlite3"],
        "--help": [command, "--help"],
        "recall": [command, "--config", rig.config, "recall", "nightly backup of PostgreSQL"],
    }
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    rounds = [{name: timed(run, words) for name, words in cases.items()} for _ in range(21)]
    seconds = {name: median(each[name] for each in rounds) for name in cases}
    for name in ("--help", "recall"):
        ratio = seconds[name] / seconds["baseline"]
        say(f"{name} as a process", f"{seconds[name] * 1000:.0f} ms, {ratio:.1f}× `import click, sqlite3`")
