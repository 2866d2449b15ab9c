"""`export`."""

import sys
from pathlib import Path

import click
import msgspec

from bridge.cli.console import open_context, say_json, warn
from bridge.config import default_config_path
from bridge.core.context import Context
from bridge.core.export import export_graph, to_graphml
from bridge.core.page import render_page
from bridge.errors import BridgeError, SettingsError, UsageError


@click.command("export")
@click.option("--format", "form", type=click.Choice(["json", "graphml", "html", "trilium"]), default="json")
@click.option("--json", "form", flag_value="json", help="The same as --format json, the default.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
def export_command(form: str, output: Path | None) -> None:
    """Write the graph as of the last sync, to stdout or a file.

    html is one page that works offline. trilium is the mirror as a ZIP that Trilium can import.
    """
    ctx = open_context()
    precious = (ctx.store.path, ctx.config_path or default_config_path())
    if output and output.resolve() in map(Path.resolve, precious):
        raise UsageError(f"{output} is the store or its settings; give --output another file.")
    if not output and form in ("html", "trilium") and sys.stdout.isatty():
        raise UsageError(f"--format {form} is not for a terminal; add --output FILE.")
    if form == "trilium":
        _deliver(_archive(ctx), output)
        return
    ontology, language = ctx.ontology, ctx.language
    with ctx.store.read() as db:
        made = render_page(db, ontology, language) if form == "html" else export_graph(db, ontology, language)
    if isinstance(made, bytes):
        _deliver(made, output)
    elif form == "graphml":
        _deliver(to_graphml(made), output)
    elif output:
        _deliver(msgspec.json.format(msgspec.json.encode(made)) + b"\n", output)
    else:
        say_json(made)


def _archive(ctx: Context) -> bytes:
    from tempfile import TemporaryDirectory

    from bridge.mirror.service import Mirror
    from bridge.trilium.admin import export_subtree

    if not ctx.settings.trilium:
        raise SettingsError(
            "No Trilium is configured, so there is no mirror to export; run `seraph-bridge init`."
        )
    with Mirror(ctx) as mirror, TemporaryDirectory() as folder:
        archive = Path(folder, "mirror.zip")
        export_subtree(ctx.settings.trilium, mirror.root_id, archive)
        return archive.read_bytes()


def _deliver(document: bytes, output: Path | None) -> None:
    if output:
        write_private(output, document)
        warn(f"Wrote {output}.")
    else:
        click.echo(document, nl=False)


def write_private(path: Path, data: bytes) -> None:
    """A new file is for its owner's eyes only, as the store is."""
    try:
        path.touch(mode=0o600)
        path.write_bytes(data)
    except OSError as error:
        raise BridgeError(f"Cannot write {path}: {error.strerror}; choose another place.") from None
