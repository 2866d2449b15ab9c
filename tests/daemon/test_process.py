"""The daemon as a real process."""

import shutil
import signal
import socket
import tempfile
from pathlib import Path
from threading import Event

import pytest

from bridge.config import TriliumSettings
from bridge.daemon.health import load_health
from bridge.mirror.shapes import RESYNC
from bridge.trilium.client import Etapi
from tests.support.fake_model import Reply
from tests.support.installation import FACTS, mirrored, portrait, wait_for
from tests.support.triliums import add_label


def host_adds(home, text):
    home.query("INSERT INTO facts (content) VALUES (?)", text)


def polls_pass(trilium, count=2):
    """Counts the slowest poll, which looks for gestures and draws up the questions."""

    def polls():
        return sum("#sbEntity" in request.query.get("search", "") for request in trilium.requests)

    target = polls() + count
    wait_for(lambda: polls() >= target)


def come_to_rest(home, trilium):
    def is_at_rest():
        before = home.context().store.stamp(), len(trilium.writes)
        polls_pass(trilium)
        return before == (home.context().store.stamp(), len(trilium.writes))

    wait_for(lambda: is_at_rest() and not home.query("SELECT 1 FROM bridge_queue"))


def test_it_follows_the_host_and_then_does_nothing(home, model, trilium):
    with home.daemon():
        host_adds(home, "The kettle is blue.")
        wait_for(lambda: mirrored(trilium, "The kettle is blue."))
        come_to_rest(home, trilium)

        def traces():
            side_files = {path: path.stat().st_mtime_ns for path in home.folder.glob("*.bridge/**/*")}
            return (
                home.context().store.stamp(),
                side_files,
                home.log.read_text(),
                model.calls(),
                trilium.writes,
            )

        before = traces()
        polls_pass(trilium, 4)
        assert traces() == before
        assert home.json("status", "--json")["daemon"]
    status = home.json("status", "--json")
    assert (status["daemon"], status["waiting"]) == (False, 0)


@pytest.mark.parametrize("synced", [True, False], ids=["with our tables", "from before us"])
def test_the_mirror_follows_a_snapshot_that_replaces_the_store(home, trilium, synced):
    home.add(FACTS[:20])
    home.run("sync")
    snapshot, expected = Path(home.run("backup").stdout.strip()), portrait(trilium)
    if not synced:
        shutil.copy(snapshot, home.store)
        for table in home.query("SELECT name FROM sqlite_master WHERE name GLOB 'bridge_*' ORDER BY rowid"):
            for kind in ("TABLE", "INDEX"):
                if home.query("SELECT 1 FROM sqlite_master WHERE name = ? AND type = ?", table, kind.lower()):
                    home.query(f"DROP {kind} {table}")
        home.store.rename(bare := home.folder / "bare.db")
        shutil.copy(snapshot, home.store)
        snapshot = bare

    with home.daemon():
        host_adds(home, "The kettle is blue.")
        wait_for(lambda: mirrored(trilium, "The kettle is blue."))
        come_to_rest(home, trilium)

        shutil.copy(snapshot, home.folder / "incoming")
        home.store.unlink()
        (home.folder / "incoming").rename(home.store)
        host_adds(home, "The teapot is red.")  # under the id that the kettle had

        wait_for(lambda: mirrored(trilium, "The teapot is red.") and not mirrored(trilium, "kettle"))
        home.query("DELETE FROM facts WHERE content LIKE '%teapot%'")
        wait_for(lambda: not mirrored(trilium, "teapot"))
        come_to_rest(home, trilium)
    assert home.facts() == FACTS[:20]
    assert [note[:2] for note in portrait(trilium)] == [note[:2] for note in expected]
    assert home.query("SELECT 1 FROM bridge_decisions WHERE by != 'bridge'") == []


def test_a_backfill_holds_up_neither_a_new_fact_nor_resync(home, model, trilium):
    home.add(FACTS)
    home.configure(llm={"batch_size": 4})
    finish = Event()

    def stall(request):
        if model.calls() > 2:
            finish.wait(60)

    model.intercept = stall
    with home.daemon():
        wait_for(lambda: model.calls() > 2)
        host_adds(home, "The kettle is blue.")
        wait_for(lambda: mirrored(trilium, "The kettle is blue."))

        damaged = next(note for note in trilium.tree.notes.values() if "kettle" in note.title)
        damaged.title = "damaged"
        resync = next(note for note in trilium.tree.notes.values() if note.title == "Resync")
        with Etapi(TriliumSettings(**trilium.settings)) as etapi:
            add_label(etapi, resync.id, RESYNC, "true")
        wait_for(lambda: "kettle" in damaged.title)

        assert home.json("status", "--json")["waiting"] > 100
        asked = model.calls()
        finish.set()
        wait_for(lambda: model.calls() >= asked + 4)
        assert "The kettle is blue." in [text for r in model.requests[: asked + 4] for text in r.texts]


def test_one_daemon_at_a_time_and_it_stands_aside_for_commands(home, model, trilium):
    with home.daemon() as daemon:
        wait_for(lambda: model.calls())
        with home.process("run") as second:
            assert second.wait(60) == 1
        assert "already running" in home.log.read_text()
        assert "stop it first" in home.run("sync", "--preview", code=1).stderr

        assert "Up to date" in home.run("sync", "--full").stdout
        texts = [text for request in model.requests if request.task == "extract" for text in request.texts]
        assert len(texts) == len(set(texts))

        wait_for(lambda: load_health(home.store).pid == daemon.pid)
        host_adds(home, "The kettle is blue.")
        wait_for(lambda: mirrored(trilium, "The kettle is blue."))


def test_sighup_takes_good_settings_and_refuses_bad_ones(home, trilium):
    home.configure(trilium={"token": "a-wrong-token"})
    with home.daemon() as daemon:
        wait_for(lambda: "Fault (Trilium)" in home.log.read_text())
        home.run("status", code=1)

        home.configure(trilium=trilium.settings)
        daemon.send_signal(signal.SIGHUP)
        wait_for(lambda: "Fault over (Trilium)" in home.log.read_text())

        for bad in ("trillium: {}", f"memory: {{path: {home.folder / 'other.db'}}}"):
            refusals = home.log.read_text().count("Keeping the old settings")
            kept = home.config.read_text()
            home.config.write_text(bad)
            daemon.send_signal(signal.SIGHUP)
            wait_for(lambda n=refusals: home.log.read_text().count("Keeping the old settings") > n)
            home.config.write_text(kept)
        host_adds(home, "The kettle is blue.")
        wait_for(lambda: mirrored(trilium, "The kettle is blue."))
    assert "a-wrong-token" not in home.log.read_text()
    assert home.log.read_text().count("Fault (") == 1


def test_it_reports_to_systemd_and_stops_in_the_middle_of_a_call(home, model):
    model.intercept = lambda request: Reply(delay=600)
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := f"{folder}/notify")
        systemd.settimeout(60)
        with home.daemon(NOTIFY_SOCKET=address, WATCHDOG_USEC="1000000", JOURNAL_STREAM="1:1"):
            assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
            wait_for(model.calls)
        assert b"STOPPING=1" in iter(lambda: systemd.recv(99), b"")
    assert home.log.read_text().startswith("<6>Started")
    assert home.json("status", "--json")["waiting"] == 6


def test_status_notices_a_daemon_that_died(home):
    with home.process("run"):
        wait_for(lambda: load_health(home.store).pid)
    assert "did not stop cleanly" in home.run("status", code=1).stdout
    home.run("sync")
    home.run("status")
