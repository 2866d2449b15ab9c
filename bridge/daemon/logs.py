"""Logs on stderr: one masked line for each record."""

import logging
import os
import re
import sys
from collections.abc import Iterable

from bridge import redact

_PRIORITIES = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4}
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def safe_line(text: str, secrets: Iterable[str]) -> str:
    """Text as it may be logged or shown on a note: it holds no secret and cannot forge a second line."""
    for secret in secrets:
        text = text.replace(secret, redact.MASK)
    return _CONTROL.sub(" ", redact.mask(text))


class _Formatter(logging.Formatter):
    def __init__(self, secrets: list[str], stamped: bool) -> None:
        super().__init__()
        self._secrets = secrets
        self._stamped = stamped

    def format(self, record: logging.LogRecord) -> str:
        line = safe_line(record.getMessage(), self._secrets)
        if not self._stamped:
            return line
        if os.environ.get("JOURNAL_STREAM") and not sys.stderr.isatty():  # journald adds the time itself
            return f"<{_PRIORITIES.get(record.levelno, 3)}>{line}"
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {line}"


def start_logging(secrets: list[str], *, stamped: bool) -> None:
    """Our own news, and only the errors of libraries: httpx would log every address that it calls."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(secrets, stamped))
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    logging.getLogger("bridge").setLevel(logging.INFO)
    logging.raiseExceptions = False  # a full disk may hold the log too
