"""Working off the queue, in write transactions short enough for the host not to notice."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from sqlite3 import Connection
from threading import Event
from typing import Any

from bridge.store import queue
from bridge.store.database import Store, transaction
from bridge.store.queue import Work

LOCK_SECONDS = 0.05
GAP_SECONDS = 0.015
"""SQLite's lock is not fair: a waiting host gets it only if we leave it alone now and then."""

_PEEK = 64
_PUSH = 5_000

Step = Callable[[Connection, float], None]
"""Does some of one kind of work inside a write transaction, stopping at a deadline on the monotonic clock."""

Job = Callable[[Connection], None]
"""Does some of one kind of work in transactions of its own, so that its slow part holds no lock."""


def each(work: Work, handle: Callable[[Connection, Any], object]) -> Step:
    def step(db: Connection, deadline: float) -> None:
        for item in queue.peek(db, work, _PEEK):
            queue.drop(db, work, [item])
            handle(db, item)
            if time.monotonic() > deadline:
                return

    return step


def batched(work: Work, handle: Callable[[Connection, list[Any]], object]) -> Step:
    def step(db: Connection, _deadline: float) -> None:
        handle(db, queue.take(db, work, _PEEK))

    return step


def drain(
    store: Store, order: Sequence[Work], steps: dict[Work, Step], jobs: dict[Work, Job], stop: Event | None
) -> bool:
    """Always the earliest kind in `order` first, until none is left. False if it was stopped."""
    owed = partial(queue.first_owed, kinds=order)
    while not (stop and stop.is_set()):
        # A connection for each round, so that none outlives a store that is replaced meanwhile.
        with store.session() as db:
            work = owed(db)
            if work is None:
                return True
            if work in jobs:
                jobs[work](db)
                continue
            with transaction(db, write=True):
                deadline = time.monotonic() + LOCK_SECONDS
                while (work := owed(db)) in steps and work and time.monotonic() < deadline:
                    steps[work](db, deadline)
        if work in steps:
            time.sleep(GAP_SECONDS)
    return False


def push_in_turns(db: Connection, work: Work, items: Sequence[Any]) -> None:
    """Queue any number of items from outside a transaction."""
    for start in range(0, len(items), _PUSH):
        if start:
            time.sleep(GAP_SECONDS)
        with transaction(db, write=True):
            queue.push(db, work, items[start : start + _PUSH])
