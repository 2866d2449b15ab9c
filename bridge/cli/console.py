"""What every command shares: its context, and output that is safe for a terminal."""

import re
from pathlib import Path

import click
import msgspec

from bridge.core.context import Context

# Control characters and direction overrides would let a fact repaint or reorder the terminal.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def config_path() -> Path | None:
    """The settings file that `--config` named."""
    given = click.get_current_context().find_root().obj
    return Path(given).expanduser() if given else None


def open_context(*, create: bool = False) -> Context:
    """The configured memory. Only commands that add to it may create the store."""
    return Context.load(config_path(), create=create)


def printable(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    click.echo(printable(text), err=True)


def say_json(value: object) -> None:
    text = msgspec.json.format(msgspec.json.encode(value)).decode()
    click.echo(_UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text))
