"""Recall@10 by kind of query, beside Holographic's. Run as `python -m tests.benchmarks.recall_quality`."""

import os
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from bridge import Memory
from bridge.core import facts
from bridge.store.facts import NewFact
from tests.support.stores import SAMPLE, corpus, load_corpus, make_context

DATA = Path(__file__).parent.parent / "data"
SETS = {
    "homelab": (SAMPLE, DATA / "queries.jsonl"),
    "observatory": (DATA / "fresh-facts.jsonl", DATA / "fresh-queries.jsonl"),
}


def recall_by_kind(search, queries, depth=10):
    """Hits in the top `depth`, over the smaller of `depth` and the number relevant."""
    scores = defaultdict(list)
    for row in queries:
        found = set(search(row["query"])[:depth])
        scores[row["kind"]].append(len(found & set(row["relevant"])) / min(depth, len(row["relevant"])))
    return {kind: mean(values) for kind, values in scores.items()}


def ours(folder, rows, *, read):
    """With `read`, the facts' labels stand for a model's readings; without, the store was never synced."""
    ctx = make_context(folder)
    if read:
        load_corpus(ctx, rows)
    else:
        facts.add_many(ctx, [NewFact(row["content"]) for row in rows])
    memory = Memory(ctx)
    return lambda query: [hit.fact.id for hit in memory.recall(query)]


def holographic(folder, rows):
    from plugins.memory.holographic.retrieval import FactRetriever
    from plugins.memory.holographic.store import MemoryStore

    store = MemoryStore(db_path=str(folder / "holographic.db"))
    for row in rows:
        store.add_fact(row["content"])
    retriever = FactRetriever(store=store)
    return lambda query: [fact["fact_id"] for fact in retriever.search(query)]


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HERMES_HOME"] = scratch
        for name, (facts_file, queries_file) in SETS.items():
            folder, rows, queries = Path(scratch, name), corpus(facts_file), corpus(queries_file)
            read = ours(folder / "read", rows, read=True)
            columns = {
                "read": recall_by_kind(read, queries),
                "read, top 3": recall_by_kind(read, queries, 3),
                "unread": recall_by_kind(ours(folder / "unread", rows, read=False), queries),
                "Holographic": recall_by_kind(holographic(folder, rows), queries),
            }
            print(f"\n| {name} | queries | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 2)}")
            for kind in columns["read"]:
                count = sum(row["kind"] == kind for row in queries)
                print(
                    f"| {kind} | {count} | {' | '.join(f'{each[kind]:.2f}' for each in columns.values())} |"
                )


if __name__ == "__main__":
    main()
