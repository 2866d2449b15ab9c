"""`init` and `doctor`."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

import click
from msgspec.structs import replace

from bridge.cli.console import (
    config_path,
    json_option,
    open_memory,
    printable,
    say,
    say_json,
    show_progress,
    warn,
)
from bridge.config import (
    HermesSettings,
    Language,
    LlmSettings,
    MemorySettings,
    Settings,
    TriliumSettings,
    default_config_path,
)
from bridge.config.loading import is_address
from bridge.errors import BridgeError, TriliumError, UsageError
from bridge.memory import Context
from bridge.setup import init
from bridge.setup.doctor import LOCAL_CHECKS, Finding, examine, examine_all, reach_trilium
from bridge.setup.init import forecast
from bridge.trilium.transport import server_address

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}

_NEXT = """
Next:
  {program} doctor                     check everything, the model included
  {program} import FOLDER              bring in your notes, if you have any
  {program} sync                       read the facts; with --preview, look at the changes first
  {program} service --user --install   keep it current from then on"""


def _address(value: str) -> str:
    if value and not is_address(value.strip()):
        raise click.BadParameter("Write it like http://127.0.0.1:8080.")
    return value.strip()


@click.command()
@click.option("--trilium-url", type=_address, metavar="URL", envvar="TRILIUM_URL", help="Or set TRILIUM_URL.")
@click.option("--trilium-token", metavar="TOKEN", envvar="TRILIUM_TOKEN", help="Or set TRILIUM_TOKEN.")
@click.option(
    "--password-stdin", is_flag=True, help="Trade Trilium's password, read from stdin, for a token."
)
@click.option("--parent", default="root", metavar="ID", help="The note that the mirror goes under.")
@click.option("--backup/--no-backup", default=None, help="Have Trilium back itself up. Default: ask.")
@click.option("--hermes-home", type=click.Path(path_type=Path), help="Default: HERMES_HOME, else ~/.hermes.")
@click.option("--store", type=click.Path(path_type=Path), help="Default: Hermes's store.")
@click.option("--llm-url", type=_address, metavar="URL", help="An endpoint to use instead of Hermes's model.")
@click.option(
    "--llm-model", metavar="NAME", help="The model there. Its key is read from SERAPH_BRIDGE_LLM_KEY."
)
@click.option("--language", type=click.Choice(["en", "zh"]), help="Default: the language of most facts.")
@click.option("--force", is_flag=True, help="Replace an existing settings file, keeping a copy.")
@click.option("-y", "--yes", "--no-input", is_flag=True, help="Ask nothing, as when there is no terminal.")
def init_command(
    trilium_url: str | None,
    trilium_token: str | None,
    password_stdin: bool,
    parent: str,
    backup: bool | None,
    hermes_home: Path | None,
    store: Path | None,
    llm_url: str | None,
    llm_model: str | None,
    language: Language | None,
    force: bool,
    yes: bool,
) -> None:
    """Find Hermes, connect Trilium, write the settings, and show what the first sync will do and cost.

    It changes neither the store nor any note, and never stores Trilium's password.
    """
    path = config_path() or default_config_path()
    ask = sys.stdin.isatty() and not yes
    if os.path.lexists(path) and not force and not (ask and click.confirm(f"Replace {path}?", err=True)):
        raise UsageError(f"{path} already exists; edit it, or add --force to replace it.")

    key = os.environ.get("SERAPH_BRIDGE_LLM_KEY")
    settings = _found(hermes_home, store, LlmSettings(base_url=llm_url, model=llm_model, api_key=key))
    findings = _print(examine(Context(settings), LOCAL_CHECKS))
    if any(finding.level == "failed" and finding.part != "model" for finding in findings):
        raise BridgeError("Nothing was written; mend that, or name another store with --store.")

    if password_stdin and trilium_url:
        trilium_token = _log_in(trilium_url, sys.stdin.readline().rstrip("\r\n"))
    if ask:
        trilium = _ask_for_trilium(trilium_url, trilium_token, parent)
    elif trilium_url and trilium_token:
        trilium = _connected(trilium_url, trilium_token, parent)
    elif trilium_url or trilium_token or password_stdin:
        raise UsageError("Trilium needs --trilium-url, and --trilium-token or --password-stdin; give both.")
    else:
        trilium = None

    earlier = init.write_settings(path, replace(settings, trilium=trilium, language=language))
    say(f"\nWrote {path}, which only you can read." + (f" The earlier one is {earlier}." if earlier else ""))
    if not trilium:
        say("With no Trilium there is no mirror; add it to that file when you want one.")
    elif backup or (backup is None and ask and click.confirm("Have Trilium back itself up?", True, err=True)):
        _back_up(trilium)
    say("\nThe first sync will:\n" + "\n".join(f"  - {line}" for line in forecast(Context.load(path))))
    say(_NEXT.format(program=f"seraph-bridge --config {path}" if config_path() else "seraph-bridge"))


def _found(hermes_home: Path | None, store: Path | None, llm: LlmSettings) -> Settings:
    """With both places written out, so that a service finds the same ones as this shell does."""
    home, path = (str(given.expanduser().absolute()) if given else None for given in (hermes_home, store))
    ctx = Context(Settings(hermes=HermesSettings(home=home), memory=MemorySettings(path=path)))
    return Settings(
        memory=MemorySettings(path=str(ctx.store.path)),
        hermes=HermesSettings(home=str(ctx.hermes.home) if ctx.hermes else None),
        llm=llm,
    )


def _ask_for_trilium(url: str | None, token: str | None, parent: str) -> TriliumSettings | None:
    """Asks again after a failure, until it works or the address is left empty."""
    while url := url or _ask_address():
        try:
            token = token or _ask_secret("An ETAPI token, or nothing to use the password")
            token = token or _log_in(url, _ask_secret("Trilium's password, which is not stored"))
            return _connected(url, token, parent)
        except TriliumError as error:
            warn(str(error))
            url = token = None
    return None


def _ask_address() -> str:
    question = "Trilium's address, or nothing for no mirror"
    return str(click.prompt(question, "", value_proc=_address, show_default=False, err=True))


def _ask_secret(question: str) -> str:
    return str(click.prompt(question, "", hide_input=True, show_default=False, err=True))


def _connected(url: str, token: str, parent: str) -> TriliumSettings:
    settings = TriliumSettings(url=server_address(url), token=token.strip(), parent=parent)
    _print([Finding("trilium", "ok", reach_trilium(settings))])
    return settings


def _log_in(url: str, password: str) -> str:
    from bridge.trilium.admin import log_in

    return log_in(url, password)


def _back_up(trilium: TriliumSettings) -> None:
    from bridge.trilium.admin import back_up

    with show_progress("Backing up Trilium"):
        name = back_up(trilium)
    say(f"Trilium saved {name} in its backup folder; newer versions may end it in .tnbackup.")


@click.command()
@json_option
def doctor_command(as_json: bool) -> None:
    """Check the settings, store, vectors, Trilium, model and service. Exits with 1 if one has failed.

    It writes nothing, and sends the model one tiny request that holds no fact. Once the service is
    installed, it goes by the service's variables instead of this shell's.
    """
    checked = examine_all(config_path(), lambda: open_memory().ctx)
    findings = list(checked) if as_json else _print(checked)
    healthy = all(finding.level != "failed" for finding in findings)
    if as_json:
        say_json({"healthy": healthy, "checks": findings})
    if not healthy:
        raise click.exceptions.Exit(1)


def _print(findings: Iterable[Finding]) -> list[Finding]:
    """Each as soon as it is known, since a server may be slow."""
    printed = []
    for finding in findings:
        level = click.style(f"{finding.level:<8}", fg=_COLOURS[finding.level])
        message = printable(finding.message).replace("\n", "\n" + " " * 19)
        click.echo(f"{level} {finding.part:<9} {message}")
        printed.append(finding)
    return printed
