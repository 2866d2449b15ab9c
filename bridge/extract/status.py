"""What `status`, `doctor` and `init` say about the model."""

import math
import time

from msgspec import Struct

from bridge.engine.context import Context
from bridge.errors import ModelError, SettingsError
from bridge.extract import describing, ledger, prompts, reading
from bridge.llm.endpoint import find_endpoint, require_endpoint
from bridge.llm.faults import Fault
from bridge.llm.usage import Usage, tokens_in
from bridge.store import queue, views
from bridge.store.queue import Work

FAILURES_SHOWN = 20

# As in the bundled sample, which has one entity to a fact. Larger stores repeat their names and cost less.
_TOKENS_PER_CHARACTER = 1.9
_TOKENS_PER_FACT = 250
_COMPARING = 0.3
"""Calls that compare, for each that reads. Their prompt and replies are short."""


class Failure(Struct, frozen=True):
    fact_id: int
    reason: str


class ModelStatus(Struct, frozen=True):
    model: str | None
    note: str
    fault: str | None
    waiting: int
    failed: int
    failures: list[Failure]
    profiles_waiting: int
    today: Usage
    total: Usage
    budget: int


class Estimate(Struct, frozen=True):
    calls: int
    tokens: int


def model_status(ctx: Context) -> ModelStatus:
    try:
        endpoint, fault = find_endpoint(ctx.settings), None
    except (ModelError, SettingsError) as error:
        endpoint, fault = None, str(error)
    with ctx.store.read() as db:
        failures = reading.failures(db)
        if endpoint and (reading.is_owed(db) or describing.is_owed(db)):
            fault = ledger.fault(db)
        return ModelStatus(
            model=endpoint.label if endpoint else None,
            note=endpoint.note if endpoint else "",
            fault=fault,
            waiting=views.fact_counts(db)["waiting"],
            failed=len(failures),
            failures=[Failure(*row) for row in failures[:FAILURES_SHOWN]],
            profiles_waiting=queue.count(db, Work.DESCRIBE),
            today=ledger.usage_on(db, time.time()),
            total=ledger.total_usage(db),
            budget=ledger.budget(ctx.settings.llm, endpoint),
        )


def check_model(ctx: Context) -> None:
    """Send one request that holds no fact; raise unless the answer is usable."""
    import asyncio

    from bridge.llm.client import Client

    endpoint = require_endpoint(ctx.settings)
    client = Client(endpoint, ctx.settings.llm.timeout)

    async def ask() -> None:
        try:
            await client.ask(prompts.extraction(ctx.ontology).harmless_prompt(), harmless=True)
        finally:
            await client.close()

    try:
        asyncio.run(ask())
    except Fault as fault:
        raise ModelError(fault.about(endpoint.label)) from None


def estimate_cost(ctx: Context, facts: int, characters: int) -> Estimate:
    """Roughly what reading and comparing this many facts, and describing their entities, will take."""
    batches = math.ceil(max(facts / ctx.settings.llm.batch_size, characters / reading.BATCH_CHARS))
    instructions = tokens_in(prompts.extraction(ctx.ontology).system + prompts.description("en").system)
    tokens = batches * instructions + facts * _TOKENS_PER_FACT + characters * _TOKENS_PER_CHARACTER
    return Estimate(2 * batches + round(batches * _COMPARING), round(tokens * (1 + _COMPARING / 2)))
