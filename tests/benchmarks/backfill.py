"""The daemon reads, derives, publishes, indexes and describes a full store, with no mirror."""

from tests.benchmarks.rig import cpu_seconds, megabytes, say, until


def measure(rig, size):
    with rig.running() as pid:
        seconds = until(rig.is_done, 0.5)
        cpu, peak = cpu_seconds(pid), megabytes(pid, "VmHWM")
    (entities,), (edges,) = (rig.query(f"SELECT count(*) FROM bridge_{t}") for t in ("entities", "edges"))
    say("Graph", f"{entities:,} entities, {edges:,} edges; file {rig.store.stat().st_size / 1e6:.0f} MB")
    say(
        "Backfill, with start-up",
        f"{cpu:.1f} s CPU, {cpu / size * 1000:.2f} ms a fact; {seconds:.1f} s in all",
    )
    say("Peak memory", f"{peak:.0f} MB")
