"""`service`."""

import os
from pathlib import Path

import click

from bridge.cli.console import open_context, say, warn
from bridge.config import environment_file, variables_in_use
from bridge.daemon import unit
from bridge.errors import BridgeError


@click.command()
@click.option("--user/--system", help="A unit for your own systemd, or the system's (the default).")
@click.option("--install", is_flag=True, help="Write the unit where systemd looks, instead of printing it.")
@click.option(
    "--to", type=click.Path(path_type=Path), metavar="FOLDER", help="Write the unit into this folder."
)
def service_command(user: bool, install: bool, to: Path | None) -> None:
    """Print or install a hardened systemd unit that runs the daemon with these settings."""
    ctx = open_context()
    text = unit.render(ctx, user=user)
    if names := [name for name in variables_in_use(ctx.config_path) if os.environ.get(name)]:
        file = environment_file(ctx.config_path)
        warn(f"The service will not see this shell's {', '.join(names)}; set each in {file}.")
    if not install and not to:
        say(text.rstrip())
        return
    path = (to or unit.unit_folder(user=user)) / unit.NAME
    try:
        for folder in unit.writable_folders(ctx):  # systemd refuses to start without them
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise BridgeError(
            f"Cannot write {error.filename or path}: {error.strerror}; "
            f"use --user, or run `seraph-bridge service | sudo tee {path}`."
        ) from None
    systemctl = "systemctl --user" if user else "sudo systemctl"
    say(
        f"Wrote {path}. Start it with:\n  {systemctl} daemon-reload\n  {systemctl} enable --now seraph-bridge"
    )
    if user:
        say("To keep it running when you log out:\n  loginctl enable-linger")
