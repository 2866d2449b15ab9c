"""Noticing what someone else changed in the host's tables."""

from bridge.store import secrets
from bridge.store.collect.facts import see_fact
from bridge.store.engine import batched, each
from bridge.store.queue import Work

FACT_STEPS = {
    Work.SEE_FACT: each(Work.SEE_FACT, see_fact),
    Work.SPREAD_SECRET: batched(Work.SPREAD_SECRET, secrets.spread),
}
"""Enough to know every fact's text, which is all that a search has to wait for."""
