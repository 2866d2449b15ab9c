"""`adopt`."""

import sys
from collections.abc import Iterable

import click
import msgspec

from bridge.cli.console import json_option, open_context, say, say_json, warn
from bridge.cli.progress import show_progress
from bridge.daemon.locks import turn
from bridge.errors import BridgeError, SettingsError, UsageError
from bridge.mirror import adopt
from bridge.mirror.adopt import Adoption
from bridge.mirror.pages.markup import one_line
from bridge.trilium.client import Etapi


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
    ctx = open_context()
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
