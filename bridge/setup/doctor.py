"""Checks of an installation. None of them writes to the store or to Trilium."""

import os
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from bridge.agent import install
from bridge.config import TriliumSettings, default_config_path, environment_file, variables_in_use
from bridge.config.hermes import CONTAINER_HOME, Hermes
from bridge.daemon import unit
from bridge.daemon.health import load_health
from bridge.daemon.locks import daemon_is_running
from bridge.engine.context import Context
from bridge.errors import BridgeError, ModelError, StoreError, TriliumError, explain
from bridge.extract import check_model
from bridge.host import seraph, vectors
from bridge.llm import route
from bridge.llm.embeddings import embed
from bridge.llm.endpoint import find_endpoint
from bridge.llm.faults import Fault
from bridge.mirror.scope import refuse_nesting
from bridge.store import failures, migrations, views, wal
from bridge.store.sql import scalar
from bridge.trilium.client import Etapi

Level = Literal["ok", "warning", "failed"]
Lines = Iterator[tuple[Level, str]]
Check = Callable[[Context], Lines]

_EXTRACTION = """\
Seraph's own extraction is on, so facts are being paid for twice.
To switch over: set plugins.seraph.llm_extract to false in {config}, and restart Hermes.
To switch back: stop seraph-bridge, set it to true again, and restart Hermes."""


class Finding(Struct, frozen=True):
    part: str
    level: Level
    message: str


def examine(ctx: Context, checks: dict[str, Check]) -> Iterator[Finding]:
    """One part's failure does not stop the others' checks, and is not told twice."""
    failures = set()
    for part, check in checks.items():
        try:
            for level, message in check(ctx):
                yield Finding(part, level, message)
        except Exception as error:
            if (message := explain(error)) not in failures:
                failures.add(message)
                yield Finding(part, "failed", message)


def examine_all(config: Path | None, load: Callable[[], Context]) -> Iterator[Finding]:
    """With the service's variables, if it is installed: it may lack this shell's proxy or key."""
    ctx, installed = load(), unit.unit_for(config)
    if not installed:
        unit.adopt_route(config)
        yield from examine(ctx, CHECKS)
        return
    shell = {name for name in (*variables_in_use(config), *route.VARIABLES) if os.environ.get(name)}
    with unit.environment_of(installed):
        try:
            yield from examine(load(), CHECKS)
        except BridgeError as error:
            yield Finding("settings", "failed", f"As the service sees them: {error}")
        unseen = ", ".join(sorted(shell - os.environ.keys()))
    yield Finding("service", "ok", f"These checks used the variables of {installed}, not this shell's.")
    if unseen:
        remedy = f"set each that it needs in {environment_file(config)}, and restart it"
        yield Finding("service", "warning", f"It does not see this shell's {unseen}; {remedy}.")


def _settings(ctx: Context) -> Lines:
    ctx.ontology.check()
    path = ctx.config_path or default_config_path()
    if not path.is_file():
        yield "warning", "There is no settings file, so the defaults apply; `seraph-bridge init` writes one."
    elif path.stat().st_mode & 0o044 and any(
        each.encode() in path.read_bytes() for each in ctx.settings.secrets()
    ):
        yield "warning", f"{path} holds a token that other users can read; run `chmod 600` on it."
    else:
        yield "ok", str(path)


def _hermes(ctx: Context) -> Lines:
    if not (hermes := ctx.hermes):
        yield (
            "ok",
            "Not found, so facts come from `add`, `import` and Trilium. If you run it, set HERMES_HOME.",
        )
    elif install.is_installed(hermes.home) and _installed_inside(hermes):
        yield "warning", "The provider was installed in Hermes's container; run `doctor` there to check it."
    elif install.is_installed(hermes.home) and hermes.seems_in_container:
        yield (
            "failed",
            "Hermes runs in Docker, where it cannot start this machine's seraph-bridge, so the agent has no "
            "memory; run `seraph-bridge provider uninstall`, and restart the container.",
        )
    elif problem := install.problem(hermes.home):
        yield "failed", problem
    elif not hermes.memory_provider:
        command = "hermes memory setup" if hermes.seems_in_container else "seraph-bridge provider install"
        yield "warning", f"{hermes.home} has no memory provider; run `{command}`."
    elif hermes.in_container and not hermes.store_path.exists():
        yield (
            "warning",
            f"Hermes runs in Docker, and there is no {hermes.store_path} here; if it has facts already, "
            f"keep its db_path under {CONTAINER_HOME}, or set memory.path to where that file is mounted.",
        )
    elif hermes.store_path.resolve() != ctx.store.path.resolve():
        yield "warning", f"Hermes writes to {hermes.store_path}, another store; set memory.path to it."
    elif hermes.store_path.is_relative_to(CONTAINER_HOME) and not hermes.home.is_relative_to(CONTAINER_HOME):
        yield (
            "warning",
            f"Its store is taken to be this machine's {hermes.store_path}; if Hermes runs in Docker, "
            "set its db_path to $HERMES_HOME/memory_store.db, and remove memory.path.",
        )
    else:
        where = ", in Docker" if hermes.seems_in_container else ""
        yield "ok", f"{hermes.home}{where}, with the memory provider {hermes.memory_provider}"
    for warning in install.warnings(hermes.home, ctx.settings) if hermes else ():
        yield "warning", warning


def _installed_inside(hermes: Hermes) -> bool:
    """Whether the provider's link was written in a container that we are not in."""
    try:
        link = (hermes.home / "plugins" / install.NAME / "link.json").read_bytes()
        home = Path(msgspec.json.decode(link, type=install.Link).command[-1])
    except (OSError, msgspec.DecodeError, IndexError):
        return False
    return home.is_relative_to(CONTAINER_HOME) and home != hermes.home


def _store(ctx: Context) -> Lines:
    path = ctx.store.path
    if not os.path.lexists(path):
        yield (
            "warning",
            f"There is no store at {path} yet; `import`, `add` or `sync` starts one. "
            "If you already have one, set memory.path.",
        )
        return
    with ctx.store.connect() as db:
        adopted = migrations.version(db, path)
        if scalar(db, "PRAGMA quick_check(1)") != "ok":
            raise StoreError(f"The store {path} is damaged; stop Hermes and run `seraph-bridge restore`.")
        has_log = scalar(db, "PRAGMA journal_mode") == "wal"
        facts = views.host_counts(db)[0]
        set_aside = adopted == migrations.FORMAT and failures.summary(db)
    yield "ok", f"{path}: {facts:,} facts{'' if adopted else ', never synced'}"
    if 0 < adopted < migrations.FORMAT:
        yield "ok", f"It has format {adopted}; the next command backs it up and migrates it, at no cost."
    if set_aside:
        yield "failed", set_aside
    yield from _room_to_write(ctx)
    if has_log:
        yield from _log_is_safe(ctx)


def _sharing(ctx: Context) -> Hermes | None:
    """The Hermes that writes to our store."""
    return ctx.hermes if ctx.hermes and ctx.hermes.store_path.resolve() == ctx.store.path.resolve() else None


def _log_is_safe(ctx: Context) -> Lines:
    hermes, path = _sharing(ctx), ctx.store.path
    remedy = f"stop Hermes and the daemon, then run `PRAGMA journal_mode = DELETE` on {path} with sqlite3"
    if wal.crosses_machines(path) or (hermes and hermes.seems_in_container and sys.platform != "linux"):
        yield (
            "failed",
            "It is in WAL mode and shared with a virtual machine, which can corrupt it; "
            f"set database.journal_mode to delete in Hermes, {remedy}.",
        )
    elif hermes and hermes.forbids_wal:
        yield "warning", f"It is in WAL mode, though Hermes's database.journal_mode is delete; {remedy}."
    elif hermes and wal.has_reset_bug():
        yield (
            "warning",
            f"SQLite {sqlite3.sqlite_version} can, rarely, damage a store in WAL mode that two programs "
            "write; keep the backups on, or give both a Python with SQLite 3.51.3 or later.",
        )


def _room_to_write(ctx: Context) -> Lines:
    path = ctx.store.path.resolve()
    if part := ctx.store.unwritable():
        yield "failed", f"This user cannot write to {part}; give it to the store's owner, and run as them."
    elif path.stat().st_uid != os.geteuid():
        yield (
            "warning",
            "Another user owns the store, and our files beside it could lock them out; run as them.",
        )
    if shutil.disk_usage(path.parent).free < 2 * path.stat().st_size:
        yield "warning", "The disk has too little room for a backup of the store; free some space."


def _vectors(ctx: Context) -> Lines:
    if not ctx.store.path.exists():
        return
    with ctx.store.connect() as db:
        migrations.version(db, ctx.store.path)
        form, broken = vectors.file_form(db), len(vectors.broken(db))
    if broken:
        yield (
            "warning",
            f"{broken:,} facts have none, or one of the wrong size; run `seraph-bridge sync --full`.",
        )
    if not form:
        return
    dim, compact = form
    hermes = _sharing(ctx)
    if hermes and hermes.hrr_dim != dim:
        yield (
            "failed",
            f"They have {dim} dimensions but Hermes expects {hermes.hrr_dim}; set its hrr_dim to {dim}.",
        )
    elif hermes and compact and hermes.memory_provider == "holographic":
        yield "warning", "Some are in the HRR1 form, which Holographic 0.19 cannot read; upgrade Hermes."
    elif not broken:
        yield "ok", f"{dim} dimensions, {'HRR1' if compact else 'float64'}"


def _seraph(ctx: Context) -> Lines:
    warnings = [extraction_warning(ctx.hermes)]
    if ctx.store.path.exists():
        with ctx.store.connect() as db:
            warnings.append(seraph.queue_warning(db))
    for warning in filter(None, warnings):
        yield "warning", warning


def _sources(ctx: Context) -> Lines:
    for path in map(Path, ctx.settings.sources):
        if os.access(path, os.R_OK | (os.X_OK if os.path.isdir(path) else 0)):  # noqa: PTH112
            yield "ok", str(path)
        else:
            yield "failed", f"{path} is missing, or this user cannot read it; correct `sources`."


def reach_trilium(settings: TriliumSettings) -> str:
    """Says where the mirror goes, or raises."""
    with Etapi(settings) as etapi:
        version, parent = etapi.version(), etapi.note(settings.parent)
        if parent is None:
            raise TriliumError(f"Trilium has no note {settings.parent}; set trilium.parent to a note's id.")
        refuse_nesting(etapi, settings.parent)
        return f'Trilium {version} at {etapi.address}; the mirror goes under "{parent.title}"'


def _trilium(ctx: Context) -> Lines:
    if ctx.settings.trilium:
        yield "ok", reach_trilium(ctx.settings.trilium)
    else:
        yield "warning", "Not configured, so there is no mirror; `seraph-bridge init` connects one."


def _destination(ctx: Context) -> Lines:
    if not ctx.settings.llm.enabled:
        yield "ok", "Switched off by llm.enabled, so no fact is sent anywhere."
    elif not (endpoint := find_endpoint(ctx.settings)):
        yield (
            "warning",
            "None found, so facts wait unread; set llm.base_url and llm.model, or run `hermes model`.",
        )
    else:
        near = " on this machine" if route.is_this_machine(endpoint.url) else " on your network"
        where = near if endpoint.local else endpoint.route.via
        yield (
            "ok",
            f"Facts are sent, with secrets masked, to {endpoint.label}{where} (from {endpoint.origin}).",
        )
        if not endpoint.route.verify:
            yield "warning", "Its certificate is not checked, because Hermes's ssl_verify for it is false."
        if ctx.hermes and ".docker.internal" in endpoint.host and ctx.hermes.seems_in_container:
            yield "warning", f"{endpoint.host} is a name inside Docker; set llm.base_url to its address here."
        if endpoint.note:
            yield "warning", f"{endpoint.note} To choose another, set llm.base_url and llm.model."


def _model(ctx: Context) -> Lines:
    yield from _destination(ctx)
    if find_endpoint(ctx.settings):
        check_model(ctx)
        yield "ok", "It answers."


def _embeddings(ctx: Context) -> Lines:
    if url := ctx.settings.embeddings.base_url:
        host = urlsplit(url).netloc.rpartition("@")[2]
        try:
            (vector,) = embed(ctx.settings.embeddings, ["test"], ctx.settings.llm.timeout, hermes=ctx.hermes)
        except Fault as fault:
            raise ModelError(fault.about(f"for embeddings at {host}")) from None
        yield "ok", f"Facts and queries are sent, with secrets masked, to {host}: {len(vector):,} dimensions."


def _service(ctx: Context) -> Lines:
    installed = unit.unit_for(ctx.config_path)
    if installed and unit.USER_NAMESPACE in unit.text_of(installed) and not unit.has_user_namespaces():
        yield (
            "warning",
            "Its unit needs user namespaces, which are restricted here; "
            "run `seraph-bridge service --user --install` again.",
        )
    if daemon_is_running(ctx.store.path):
        yield "ok", "The daemon is running."
        for fault in load_health(ctx.store.path).by_part().values():
            yield "failed", f"Since {fault.since}: {fault.message}"
    elif installed:
        systemctl = "systemctl --user" if installed.parent.name == "user" else "sudo systemctl"
        yield "warning", f"{installed} is installed but not running; run `{systemctl} start seraph-bridge`."
    else:
        yield (
            "warning",
            "The daemon is not running; install it with `seraph-bridge service --user --install`.",
        )


LOCAL_CHECKS: dict[str, Check] = {
    "hermes": _hermes,
    "store": _store,
    "seraph": _seraph,
    "model": _destination,
}
"""Those that ask no server."""

CHECKS: dict[str, Check] = {
    "settings": _settings,
    "hermes": _hermes,
    "store": _store,
    "vectors": _vectors,
    "seraph": _seraph,
    "sources": _sources,
    "trilium": _trilium,
    "model": _model,
    "embeddings": _embeddings,
    "service": _service,
}


def extraction_warning(hermes: Hermes | None) -> str | None:
    return (
        _EXTRACTION.format(config=hermes.home / "config.yaml") if hermes and hermes.seraph_extracts else None
    )
