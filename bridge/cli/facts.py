"""Adding, importing, editing, forgetting and bringing back facts."""

from pathlib import Path

import click

from bridge.cli.console import clipped, json_option, open_memory, say, say_json, show_progress, warn
from bridge.errors import UsageError
from bridge.memory.facts import MAX_FACT_CHARS, Import, Report, checked


def _text(given: str) -> str:
    if given != "-":
        return given
    # Undecodable bytes become surrogates, as in an argument, and are refused with the same message.
    with click.open_file("-", encoding="utf-8-sig", errors="surrogateescape") as stdin:
        return str(stdin.read(MAX_FACT_CHARS * 2))


@click.command("add")
@click.argument("text")
@click.option("--category", default="general", show_default=True)
@click.option("--tags", default="", help="Separated by commas.")
@json_option
def add_command(text: str, category: str, tags: str, as_json: bool) -> None:
    """Add a fact. With - as TEXT, read it from standard input.

    The daemon, or the next `sync`, has it read and mirrored.
    """
    content = checked(_text(text))  # before a store is started for it
    added = open_memory(create=True).add(content, category, tags)
    if as_json:
        say_json(added)
    else:
        say(f"Added fact {added.fact_id}." if added.new else f"Fact {added.fact_id} already says that.")


@click.command("import")
@click.argument("paths", metavar="PATH...", type=click.Path(path_type=Path), nargs=-1, required=True)
@click.option(
    "--dry-run", is_flag=True, help="Print the facts, what is left out and the cost; store nothing."
)
@json_option
def import_command(paths: tuple[Path, ...], dry_run: bool, as_json: bool) -> None:
    """Add the facts in files and folders: Markdown, HTML, CSV, YAML, JSON or text.

    Each file goes in whole and in order, or not at all. In a folder, a file that cannot be read is named and
    the rest go on.
    """
    files = Import(paths)  # before a store is started for it
    memory = open_memory(create=not dry_run)
    with show_progress("Reading files") as progress:
        report = memory.take_in(files, progress, dry_run=dry_run)
    if as_json:
        say_json(report)
    elif dry_run:
        _say_rehearsed(report)
    else:
        say(f"Added {_counts(report)}.")
        if report.left_out:
            warn(f"Left out: {len(report.left_out):,} files or parts; --dry-run lists them, with reasons.")
    if not dry_run and (line := memory.left_out_by_gate()):
        warn(line)
    for problem in report.problems:
        warn(f"Error: {problem}")
    if report.problems:
        raise click.exceptions.Exit(1)


def _counts(report: Report) -> str:
    more = {"updated": report.updated, "withdrawn": report.withdrawn, "already known": report.known}
    added = f"{report.added} fact{'s' * (report.added != 1)}"
    return "; ".join([added, *(f"{count} {what}" for what, count in more.items() if count)])


def _say_rehearsed(report: Report) -> None:
    for fact in report.facts or ():
        say(f"{'+' if fact.new else '~'} " + fact.content.replace("\n", "\n  "))
    for part in report.left_out:
        say(f"Left out, {part.reason}: {part.file}" + f": {clipped(part.text)}" * bool(part.text))
    calls = f"{report.model_calls:,} model call{'s' * (report.model_calls != 1)}"
    say(f"Would add {_counts(report)}. Reading them takes about {calls}.")
    if report.model_calls:
        say("Comparing them and describing their entities takes about as many again.")


@click.command("edit")
@click.argument("fact_id", metavar="ID", type=int)
@click.argument("text", required=False)
@click.option("--category")
@click.option("--tags", help="Separated by commas.")
def edit_command(fact_id: int, text: str | None, category: str | None, tags: str | None) -> None:
    """Change a fact's text, category or tags. With - as TEXT, read it from standard input."""
    if text is None and category is None and tags is None:
        raise UsageError("There is nothing to change; give the new TEXT, --category or --tags.")
    open_memory().edit(fact_id, text and _text(text), category, tags)
    say(f"Changed fact {fact_id}.")


@click.command("forget")
@click.argument("fact_ids", metavar="ID...", type=int, nargs=-1, required=True)
def forget_command(fact_ids: tuple[int, ...]) -> None:
    """Remove facts, with their readings and all that only they supported. There is no undo."""
    open_memory().forget(*fact_ids)
    say(f"Forgot fact{'s' * (len(fact_ids) > 1)} {', '.join(map(str, fact_ids))}.")
    warn("Backups, and revisions that Trilium made before it was told not to, may still hold the text.")


@click.command()
@click.option(
    "--restore",
    "ids",
    multiple=True,
    type=click.IntRange(1, 2**63 - 1),
    metavar="ID",
    help="Bring back this fact.",
)
@click.option("--restore-all", is_flag=True, help="Bring back every fact listed.")
@click.option("--purge", is_flag=True, help="Discard every fact listed, for good.")
@json_option
def withdrawn_command(ids: tuple[int, ...], restore_all: bool, purge: bool, as_json: bool) -> None:
    """List the facts that left the memory because their note, file or built-in memory entry was removed.

    A fact that is brought back has its old id and trust, and no longer depends on any note.
    """
    if bool(ids) + restore_all + purge > 1:
        raise UsageError("--restore, --restore-all and --purge exclude one another; choose one.")
    memory = open_memory()
    listed = memory.withdrawn_facts()
    if purge:
        memory.purge_withdrawn()
        say_json({"purged": len(listed)}) if as_json else say(f"Withdrawn facts discarded: {len(listed)}.")
    elif ids or restore_all:
        back = memory.bring_back(set(ids) or {fact.fact_id for fact in listed})
        say_json({"restored": back}) if as_json else say(f"Facts brought back: {len(back)}.")
    elif as_json:
        say_json({"withdrawn": listed})
    else:
        for fact in listed:
            say(f"{fact.fact_id:>6}  {fact.at[:10]}  {' '.join(fact.content.split())}")
        warn("Bring one back with --restore ID." if listed else "No fact is withdrawn.")
