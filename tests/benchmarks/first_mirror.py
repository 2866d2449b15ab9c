"""The first mirror, beside its own requests replayed raw and a plain trilium-py script."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from threading import Event, local
from urllib.parse import urlsplit

from bridge.mirror.service import Mirror
from tests.benchmarks.rig import say, timed
from tests.support.triliums import serve


def measure(rig):
    """Each contender starts under an empty parent, which is deleted afterwards."""
    with serve("real") as trilium:
        rig.configure(trilium=trilium)
        ours = timed(rig.finish, "sync")
        writes = [request for request in rig.take_requests() if request[0] != "GET"]
        _reconcile(rig)
    notes = sum(path == "/create-note" for _, path, _ in writes)
    say("First mirror, as a whole `sync`", f"{ours:.1f} s for {notes:,} notes in {len(writes):,} writes")
    for name, peer in (("raw replay", _replay), ("trilium-py", _script)):
        with serve("real") as other:
            moved = json.loads(json.dumps(writes).replace(trilium["parent"], other["parent"]))
            seconds = timed(peer, other, moved, rig.context().settings.trilium.concurrency)
        say(f"  {name}", f"{seconds:.1f} s; our rate is {seconds / ours:.2f}× its rate")
    rig.settings["trilium"] = {}
    rig.configure()


def _reconcile(rig):
    with Mirror(rig.context()) as mirror:
        seconds = min(timed(mirror.sync, True) for _ in range(3))
    rig.finish("sync")
    plain = len(rig.take_requests())
    whole = timed(rig.finish, "sync", "--full")
    requests = rig.take_requests()
    assert {method for method, _, _ in requests} == {"GET"}
    say("Full reconcile with nothing to do", f"{seconds:.2f} s")
    say("  as a whole `sync --full`", f"{whole:.1f} s, {len(requests)} requests ({plain} for a plain `sync`)")


def _replay(trilium, writes, concurrency):
    """In order, on as many connections as ours, waiting only for the notes that a request names."""
    made = {body["noteId"]: Event() for _, path, body in writes if path == "/create-note"}
    address, thread = urlsplit(trilium["url"]), local()

    def send(request):
        method, path, body = request
        is_text = isinstance(body, str)
        fields = body if isinstance(body, dict) else {}
        creates = fields["noteId"] if path == "/create-note" else None
        target = fields.get("value") if fields.get("type") == "relation" else None
        for name in [*re.findall(r"\w+", path), fields.get("noteId"), fields.get("parentNoteId"), target]:
            if name in made and name != creates:
                made[name].wait()
        if not hasattr(thread, "connection"):
            thread.connection = HTTPConnection(address.netloc)
        kind = "text/plain" if is_text else "application/json"
        data = None if body is None else (body if is_text else json.dumps(body)).encode()
        headers = {"Authorization": trilium["token"], "Content-Type": kind}
        thread.connection.request(method, f"{address.path}/etapi{path}", data, headers)
        reply = thread.connection.getresponse()
        reply.read()
        if creates:
            made[creates].set()
        return reply.status < 300 or method != "POST"  # an update may overtake the attribute that it updates

    with ThreadPoolExecutor(concurrency) as pool:
        assert all(pool.map(send, writes))


def _script(trilium, writes, _concurrency):
    from trilium_py.client import ETAPI

    client = ETAPI(trilium["url"], trilium["token"])
    for _, path, body in writes:
        # It drops empty values, and Trilium then refuses the note.
        if path == "/create-note":
            note = {name: body[name] for name in ("parentNoteId", "noteId", "title", "type")}
            assert "note" in client.create_note(**note, content=body["content"] or " ")
        elif path == "/attributes":
            fields = {name: body[name] for name in ("noteId", "type", "name", "value", "isInheritable")}
            assert "attributeId" in client.create_attribute(**fields)
