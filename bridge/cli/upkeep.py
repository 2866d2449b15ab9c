"""`backup`, `restore`, `adopt` and `uninstall`."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click
import msgspec

from bridge.agent.install import is_installed
from bridge.cli.console import json_option, open_memory, say, say_json, show_progress, warn
from bridge.config import default_config_path
from bridge.daemon import locks
from bridge.daemon.locks import turn
from bridge.daemon.unit import units_for
from bridge.errors import BridgeError, NotFoundError, SettingsError, UsageError
from bridge.memory import Context
from bridge.mirror import adopt
from bridge.mirror.adopt import Adoption
from bridge.mirror.board import Removal
from bridge.mirror.render.markup import one_line
from bridge.mirror.service import Mirror
from bridge.store import backups
from bridge.store.backups import state_folder
from bridge.trilium.client import Etapi


@click.command()
@click.option(
    "--to", type=click.Path(path_type=Path), metavar="FOLDER", help="Put it here, outside the rotation."
)
@click.option("--list", "listing", is_flag=True, help="List the backups, oldest first, and make none.")
@json_option
def backup_command(to: Path | None, listing: bool, as_json: bool) -> None:
    """Make a verified copy of the store, and print its path. Hermes and the daemon can keep running."""
    ctx = open_memory().ctx
    store = ctx.store.path
    folder = to or backups.backup_folder(ctx.settings, store)
    if listing:
        files = backups.backups_of(store, folder)
    else:
        ctx.store.format()
        files = [backups.back_up(store, folder, "manual")]
        if not to:
            backups.rotate(store, folder, "manual", ctx.settings.backup.keep)
    if as_json:
        rows = [{"path": str(f), "at": backups.taken_at(f, store), "bytes": f.stat().st_size} for f in files]
        say_json({"backups": rows})
    elif files:
        say("\n".join(map(str, files)))
    else:
        warn(f"There is no backup in {folder}.")


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--latest", is_flag=True, help="Use the newest backup.")
def restore_command(file: Path | None, latest: bool) -> None:
    """Put the backup FILE back. What the store holds now is backed up first.

    A running daemon stands aside meanwhile, and the mirror follows.
    """
    ctx = open_memory().ctx
    store = ctx.store.path
    folder = backups.backup_folder(ctx.settings, store)
    if file and latest:
        raise UsageError("Both a file and --latest were given; choose one.")
    if not file:
        file, passed = backups.latest(store, folder)
        for empty in passed:
            warn(f"Passing over {empty}, which holds no facts.")
        if not file:
            raise NotFoundError(
                f"There is no backup with facts in {folder}; name a file, such as a Hermes snapshot."
            )
        if not latest:
            raise UsageError(f"Name a file from `seraph-bridge backup --list`, or use --latest for {file}.")
    elif not file.exists() and (folder / file).exists():
        file = folder / file
    with turn(store, warn):
        kept = backups.restore(file, store, folder)
    say(f"Restored {store} from {file}.")
    restored = backups.contents_of(file)
    for other in reversed(backups.backups_of(store, folder)) if latest else ():
        earlier = backups.contents_of(other)
        if earlier.store_id != restored.store_id and earlier.facts > restored.facts:
            warn(f"It has {restored.facts:,} facts. {other}, of an earlier store, has {earlier.facts:,}.")
            break
    if kept:
        say(f"What it held before is in {kept}.")


@click.command()
@click.option("--yes", "--apply", "-y", "yes", is_flag=True, help="Do it without asking.")
@click.option("--dry-run", is_flag=True, help="Only preview, even on a terminal.")
@json_option
def adopt_command(yes: bool, dry_run: bool, as_json: bool) -> None:
    """Preview, then take over, an older mirror whose notes carry #syncKey.

    Its notes are matched to entities by title. People's child notes are cloned under our notes, relations are
    brought over, and the old notes are archived. Nothing is deleted. Stop the tool that wrote them first.
    """
    if yes and dry_run:
        raise UsageError("Both --yes and --dry-run were given; choose one.")
    ctx = open_memory().ctx
    if ctx.settings.trilium is None:
        raise SettingsError(
            "No Trilium is set up; run `seraph-bridge init`, or set trilium.url and trilium.token."
        )
    with Etapi(ctx.settings.trilium) as etapi:
        adoption = adopt.plan(ctx, etapi)
        if not as_json:
            _preview(adoption)
        may_ask = sys.stdin.isatty() and not (dry_run or as_json)
        applied = adoption.has_work and (yes or (may_ask and click.confirm("Adopt these notes?", err=True)))
        if applied:
            with turn(ctx.store.path, warn), show_progress("Adopting") as progress:
                if adopt.plan(ctx, etapi) != adoption:
                    raise BridgeError("The notes or the graph changed after the preview; run `adopt` again.")
                decision = adopt.apply(ctx, etapi, adoption, progress)
            warn("Adopted. Nothing was deleted.")
            if decision:
                warn(
                    f"The next sync draws the new edges; `seraph-bridge undo {decision.id}` takes them back."
                )
        elif adoption.has_work:
            warn("Nothing was changed; `seraph-bridge adopt --yes` does the above.")
    if as_json:
        say_json({**msgspec.structs.asdict(adoption), "applied": applied})


def _preview(adoption: Adoption) -> None:
    notes = adoption.notes
    if not notes:
        say("No note with #syncKey is left to adopt.")
    _section("Matched, to be archived", (f"{note.title} -> {note.entity}" for note in notes if note.entity))
    _section(
        "Not matched, to be archived", (note.title for note in notes if note.archive and not note.entity)
    )
    _section(
        "Not matched, and left in sight for the notes below them; retitle one as an entity to match it",
        (note.title for note in notes if not note.archive),
    )
    _section(
        "Child notes to clone", (f"{child.title} -> under {child.entity}" for child in adoption.children)
    )
    _section("Edges to add", (f"{link.name} {link.relation} {link.other}" for link in adoption.links))
    _section("Relations with your notes to copy", (relation.words for relation in adoption.relations))
    _section("Relations that stay on the old notes", adoption.left)


def _section(heading: str, lines: Iterable[str]) -> None:
    if shown := [f"  {one_line(line)}" for line in lines]:
        say("\n".join([f"{heading} ({len(shown)}):", *shown]))


@click.command()
@click.option(
    "--only", type=click.Choice(["mirror", "tables"]), help="Remove just this, and leave the other."
)
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
def uninstall_command(only: str | None, yes: bool) -> None:
    """Remove our notes from Trilium and our tables from the store, after backing the store up.

    Every fact stays, as does the graph in the host's tables and every note that a person wrote or added to.
    """
    ctx = open_memory().ctx
    path = ctx.store.path
    mirror, tables = bool(ctx.settings.trilium) and only != "tables", only != "mirror"
    if not mirror and not tables:
        raise UsageError("No Trilium is configured, so there is no mirror to remove; check the settings.")
    _require_unused(ctx, tables=tables)
    parts = ["our notes in Trilium"] * mirror + [f"our tables in {path} (readings and decisions)"] * tables
    if not yes and not sys.stdin.isatty():
        raise UsageError(f"This would remove {' and '.join(parts)}; add --yes to go ahead.")
    if not yes:
        click.confirm(f"Remove {' and '.join(parts)}?", abort=True, err=True)

    with locks.turn(path, warn):
        if mirror:
            with show_progress("Removing notes"), Mirror(ctx) as notes:
                removal = notes.remove()
            say(removal_line(removal))
        if not tables:
            return
        backup = ctx.store.remove_tables()
    say(
        f"Removed our tables. `restore {backup}` brings them back."
        if backup
        else "The store has no tables of ours."
    )
    leftovers = [state_folder(path), ctx.config_path or default_config_path(), *units_for(ctx.config_path)]
    say("Left for you to delete:\n" + "\n".join(f"  {each}" for each in leftovers if each.exists()))


def _require_unused(ctx: Context, *, tables: bool) -> None:
    """Whatever still runs would put everything back."""
    ctx.store.format()
    if locks.daemon_is_running(ctx.store.path):
        raise BridgeError("The daemon is running and would put everything back; stop it first.")
    if tables and ctx.hermes and is_installed(ctx.hermes.home):
        raise BridgeError("Hermes uses our memory provider; run `seraph-bridge provider uninstall` first.")


def removal_line(removal: Removal) -> str:
    kept = (
        f" {removal.kept:,} stay, because they hold or are linked to notes of yours." if removal.kept else ""
    )
    return f"Removed {removal.deleted:,} notes from Trilium.{kept}"
