"""The systemd unit for this installation."""

import os
import pwd
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bridge.config import default_config_path, environment_file, variables_in_use
from bridge.engine.context import Context
from bridge.errors import UsageError
from bridge.llm import route

NAME = "seraph-bridge.service"

_UNIT = """\
[Unit]
Description=seraph-bridge: the agent's memory as a graph in Trilium
{ordering}StartLimitIntervalSec=0

[Service]
Type=notify
{identity}ExecStart={command}
ExecReload=/bin/kill -HUP $MAINPID
SyslogIdentifier=seraph-bridge
# The first start after an upgrade backs the store up and migrates it.
TimeoutStartSec=600
Restart=on-failure
RestartSec=10
# Status 2 means bad settings, which a restart cannot mend.
RestartPreventExitStatus=2
# The daemon stops reporting when one of its stages stops making progress.
WatchdogSec=120
MemoryMax=512M
TasksMax=128
Nice=5

Environment={environment}
# Secrets such as TRILIUM_TOKEN can go in this file, or in a credential of the same name:
# LoadCredential=TRILIUM_TOKEN:/etc/credstore/trilium-token
EnvironmentFile=-{environment_file}

{folders}UMask=0077
NoNewPrivileges=yes
LockPersonality=yes
MemoryDenyWriteExecute=yes
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6
RestrictNamespaces=yes
RestrictRealtime=yes
RestrictSUIDSGID=yes
SystemCallArchitectures=native
SystemCallFilter=@system-service
SystemCallFilter=~@privileged @resources
SystemCallErrorNumber=EPERM
{confinement}
[Install]
WantedBy={target}
"""

_FOLDERS = """\
# SQLite needs the store's whole folder, for the -wal and -shm files.
ReadWritePaths={writable}
ProtectSystem=strict
ProtectHome=read-only
PrivateTmp=yes
"""

_SYSTEM_CONFINEMENT = """\
# An HTTP port below 1024 would need CAP_NET_BIND_SERVICE here and in AmbientCapabilities.
CapabilityBoundingSet=
PrivateDevices=yes
ProtectClock=yes
ProtectControlGroups=yes
ProtectHostname=yes
ProtectKernelLogs=yes
ProtectKernelModules=yes
ProtectKernelTunables=yes
ProtectProc=invisible
"""

USER_NAMESPACE = "PrivateUsers=yes\n"
"""A user's systemd can confine the file system only inside one."""

_KERNEL = Path("/proc/sys")
_FORBIDDING = {
    "user/max_user_namespaces": "0",
    "kernel/unprivileged_userns_clone": "0",
    "kernel/apparmor_restrict_unprivileged_userns": "1",
}
_OF_THE_TERMINAL = re.compile(r"PATH|HOME|USER|LANG|LC_\w+|TERM|NO_COLOR|TZ")


def has_user_namespaces() -> bool:
    for name, forbidding in _FORBIDDING.items():
        with suppress(OSError):
            if (_KERNEL / name).read_text().strip() == forbidding:
                return False
    return True


def unit_folder(*, user: bool) -> Path:
    return default_config_path().parents[1] / "systemd/user" if user else Path("/etc/systemd/system")


def units_for(config: Path | None) -> list[Path]:
    """The installed units that run with these settings. The system's may be someone else's."""
    line = f"\nEnvironmentFile=-{_pattern(environment_file(config))}\n"
    return [path for user in (False, True) if line in text_of(path := unit_folder(user=user) / NAME)]


def unit_for(config: Path | None) -> Path | None:
    return next(iter(units_for(config)), None)


def text_of(unit: Path) -> str:
    """With what `systemctl edit` has added."""
    texts = []
    for path in (unit, *sorted(unit.with_name(f"{NAME}.d").glob("*.conf"))):
        with suppress(OSError):
            texts.append(path.read_text("utf-8", errors="replace"))
    return "\n".join(texts)


def variables_in(file: Path) -> dict[str, str]:
    from dotenv import dotenv_values

    with suppress(OSError, UnicodeError):  # loading the settings tells of that
        values = dotenv_values(file, interpolate=False, encoding="utf-8-sig")
        return {name: value for name, value in values.items() if value is not None}
    return {}


def adopt_route(config: Path | None) -> None:
    """A command goes by the proxy in the environment file too, as the service does."""
    for name, value in variables_in(environment_file(config)).items():
        if name in route.VARIABLES:
            os.environ.setdefault(name, value)


@contextmanager
def environment_of(unit: Path) -> Iterator[None]:
    """Meanwhile this process has the service's variables, and not the shell's."""
    shell = dict(os.environ)
    variables = {name: value for name, value in shell.items() if _OF_THE_TERMINAL.fullmatch(name)}
    from_files: dict[str, str] = {}
    for key, written in re.findall(r"^(\w+) *= *(.*)$", text_of(unit).replace("%%", "%"), re.MULTILINE):
        if key == "Environment":
            with suppress(ValueError):  # systemd too passes over a line that it cannot split
                variables |= dict(word.split("=", 1) for word in shlex.split(written) if "=" in word)
        elif key == "EnvironmentFile":
            from_files |= variables_in(Path(re.sub(r"^-|\\(.)", r"\1", written)))
        elif "Credential" in key and (name := written.partition(":")[0]) in shell:
            variables[name] = shell[name]  # only systemd may read the real one
    os.environ.clear()
    os.environ.update(variables | from_files)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(shell)


def carried() -> dict[str, str]:
    """This shell's proxy and certificate authority. Anyone may read a unit, so not a proxy's password."""
    values = {name: value for name in route.VARIABLES if (value := os.environ.get(name, "").strip())}
    for name in values.keys() & route.AUTHORITY_VARIABLES:
        values[name] = str(Path(values[name]).expanduser().absolute())
    has_password = any("@" in values.get(name, "") for name in route.PROXY_VARIABLES)
    return {
        name: value for name, value in values.items() if not (has_password and name in route.PROXY_VARIABLES)
    }


def left_behind(config: Path | None) -> list[str]:
    """The variables that we use from this shell, and that the service would not have."""
    given = carried() | variables_in(environment_file(config))
    return [
        name
        for name in (*variables_in_use(config), *route.VARIABLES)
        if os.environ.get(name) and name not in given
    ]


def writable_folders(ctx: Context) -> list[Path]:
    folders = [ctx.store.path.resolve().parent]
    if ctx.settings.backup.folder:
        folders.append(Path(ctx.settings.backup.folder).resolve())
    return folders


def render(ctx: Context, *, user: bool) -> str:
    """A unit that finds the same settings, Hermes and store as this process did."""
    variables = {"HOME": str(Path.home())}
    for name in ("HERMES_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        if os.environ.get(name):
            variables[name] = str(Path(os.environ[name]).expanduser().absolute())
    variables |= carried()
    folders = _FOLDERS.format(writable=" ".join(_quoted(str(folder)) for folder in writable_folders(ctx)))
    if user:
        folders = folders + USER_NAMESPACE if has_user_namespaces() else ""
    return _UNIT.format(
        ordering="" if user else "Wants=network-online.target\nAfter=network-online.target\n",
        identity="" if user else f"User={_owner(ctx.store.path)}\n",
        command=_command(ctx.config_path),
        environment=" ".join(_quoted(f"{name}={value}") for name, value in variables.items()),
        environment_file=_pattern(environment_file(ctx.config_path)),
        folders=folders,
        confinement="" if user else _SYSTEM_CONFINEMENT,
        target="default.target" if user else "multi-user.target",
    )


def _command(config: Path | None) -> str:
    script = Path(sys.argv[0]).absolute()
    program, *arguments = (
        [str(script)] if script.name == "seraph-bridge" else [sys.executable, "-Pm", "bridge"]
    )
    if config:
        arguments += ["--config", str(config.absolute())]
    return " ".join([_quoted(program), *(_quoted(word.replace("$", "$$")) for word in arguments), "run"])


def _owner(path: Path) -> str:
    """Files that another user made beside the store would lock Hermes out of it."""
    uid = next(place for place in (path, *path.parents) if place.exists()).stat().st_uid
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return str(uid)


def _pattern(path: Path) -> str:
    """EnvironmentFile takes a pattern, and no quotes."""
    return re.sub(r"[\\*?\[]", r"\\\g<0>", _literal(str(path)))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w/.=-]+", word):
        return word
    return '"' + re.sub(r'["\\]', r"\\\g<0>", _literal(word)) + '"'


def _literal(text: str) -> str:
    if not text.isprintable():
        raise UsageError(f"A unit file cannot hold the control character in {text!r}; rename that path.")
    return text.replace("%", "%%")
