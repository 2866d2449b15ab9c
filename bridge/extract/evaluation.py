"""Running the whole pipeline over a labelled corpus, in a store of its own."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from msgspec.structs import replace

from bridge.config import BackupSettings, MemorySettings, Settings
from bridge.core import facts, refresh
from bridge.core.context import Context
from bridge.errors import ModelError
from bridge.extract import ledger
from bridge.extract.extractor import Extractor, Progress
from bridge.extract.jsonlines import read_lines
from bridge.extract.recording import ENDPOINT
from bridge.extract.scoring import Labelled, Score, score
from bridge.llm.endpoint import require_endpoint
from bridge.llm.usage import Usage
from bridge.store import views
from bridge.store.facts import NewFact


class Evaluation(Struct, frozen=True):
    model: str
    facts: int
    unread: int
    score: Score
    provisional: list[str]
    """Names that stayed out of the graph for want of an edge. The score counts a true one as missed."""
    profiles: int
    usage: Usage
    seconds: float
    error: str | None


def evaluate(
    settings: Settings, corpus_path: Path, progress: Progress, *, replay: Path | None, record: Path | None
) -> Evaluation:
    corpus = read_lines(corpus_path, Labelled)
    endpoint = ENDPOINT if replay else require_endpoint(settings)
    with TemporaryDirectory(prefix="seraph-bridge-") as folder:
        memory, backup = MemorySettings(path=f"{folder}/eval.db"), BackupSettings(folder=folder)
        ctx = Context(replace(settings, memory=memory, backup=backup, trilium=None), create=True)
        facts.add_many(ctx, [NewFact(row.content) for row in corpus])
        refresh.refresh(ctx, guess=False)

        extractor, started = Extractor(ctx, replay=replay, record=record), time.monotonic()
        read = extractor.read(progress=progress)
        if read.error and not read.read:
            raise ModelError(read.error)
        described = extractor.describe(progress=progress)
        with ctx.store.read() as db:
            entities, counts = list(views.all_entities(db, provisional=True)), views.fact_counts(db)
            return Evaluation(
                model=endpoint.label,
                facts=sum(counts.values()),
                unread=counts["waiting"],
                score=score(corpus, [e for e in entities if not e.provisional], list(views.all_edges(db))),
                provisional=[entity.name for entity in entities if entity.provisional],
                profiles=described.described,
                usage=ledger.total_usage(db),
                seconds=round(time.monotonic() - started, 1),
                # A recording has no profile for an entity that a later gate lets in.
                error=read.error or (None if replay else described.error),
            )
