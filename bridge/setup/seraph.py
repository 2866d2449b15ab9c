"""Whether Seraph still pays a model for the facts that we read too."""

from sqlite3 import Connection

from bridge.hermes import Hermes
from bridge.store.sql import columns_of, scalar

_EXTRACTION = """\
Seraph's own extraction is on, so facts are being paid for twice.
To switch over: set plugins.seraph.llm_extract to false in {config}, and restart Hermes.
To switch back: stop seraph-bridge, set it to true again, and restart Hermes."""

_QUEUE = """\
Seraph's queue (api_server.py) {sign}; while it runs, facts from notes are being paid for twice.
To switch over: stop api_server.py and remove the ~runOnNoteContentChange relation from your
#hermesKnowledgeGraph note. seraph-bridge reads the notes under it by itself.
To switch back: stop seraph-bridge, put the relation back and start api_server.py."""


def extraction_warning(hermes: Hermes | None) -> str | None:
    return (
        _EXTRACTION.format(config=hermes.home / "config.yaml") if hermes and hermes.seraph_extracts else None
    )


def queue_warning(db: Connection) -> str | None:
    """The queue's server leaves no sign of life but its rows."""
    if not {"status", "updated_at"} <= set(columns_of(db, "pending_extractions")):
        return None
    rows = "SELECT count(*) FROM pending_extractions WHERE "
    if waiting := scalar(db, f"{rows} status IN ('pending', 'processing')"):
        return _QUEUE.format(sign=f"has unfinished notes ({waiting:,})")
    if scalar(db, f"{rows} datetime(updated_at) > datetime('now', '-7 days')"):
        return _QUEUE.format(sign="was used in the last week")
    return None
