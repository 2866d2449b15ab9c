"""A corpus or a recording: one JSON object to a line."""

from pathlib import Path
from typing import TypeVar

import msgspec

from bridge.errors import UsageError

MAX_BYTES = 50_000_000

T = TypeVar("T")


def read_lines(path: Path, kind: type[T]) -> list[T]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is over the limit of {MAX_BYTES:,} bytes; use a part of it.")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}; check the path.") from None
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text; save it as UTF-8.") from None
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                rows.append(msgspec.json.decode(line, type=kind))
        except (msgspec.DecodeError, RecursionError) as error:
            raise UsageError(
                f"{path}, line {number}: {error}; docs/extraction.md shows the form of a line."
            ) from None
    if not rows:
        raise UsageError(f"{path} is empty; check that it is the right file.")
    return rows
