"""People's Trilium notes, as a source of facts."""

from bridge.mirror.inbox.collect import Inbox
from bridge.mirror.inbox.intake import Collected

__all__ = ["Collected", "Inbox"]
