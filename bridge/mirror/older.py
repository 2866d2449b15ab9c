"""An older, home-made mirror: the notes that carry #syncKey. We change it only when asked to adopt it."""

from bridge.errors import TriliumError
from bridge.mirror.inbox.scope import GRAPH_ROOT, SYNC_KEY, Outline
from bridge.trilium.client import Etapi


def refuse_nesting(etapi: Etapi, parent_id: str) -> None:
    """The tool that keeps such a mirror may delete what it does not know, and us with it."""
    outline = Outline(etapi)
    parent = outline.note(parent_id) if parent_id != "root" else None
    for note in [parent, *outline.ancestors(parent)] if parent else []:
        below = etapi.search(f"#{SYNC_KEY}", note.id) if note.label(GRAPH_ROOT) else ()
        if note.label(SYNC_KEY) or any(each.label(SYNC_KEY) for each in below):
            raise TriliumError(
                f"trilium.parent ({parent_id}) is inside an older mirror, whose notes carry #{SYNC_KEY}; "
                "choose a parent outside it, run `seraph-bridge sync`, then `seraph-bridge adopt`."
            )
