"""The ways a request fails. Each kind calls for a different next step."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress

from bridge.errors import ModelError

LONGEST_WAIT_SECONDS = 3600.0
ACCOUNT_WAIT_SECONDS = 300.0

_BILLING = re.compile(r"insufficient[_ ](quota|balance|credit|funds)|credit balance|arrearage|余额不足", re.I)
_KEY = re.compile(r"invalid[_ ]api[_ ]key|api[_ ]key (is )?(not valid|invalid)|incorrect api key", re.I)
_SIZE = re.compile(r"context[_ ](length|size|window)|(prompt|input|request) (is )?too (long|large)", re.I)


class Fault(ModelError):
    """`cause` completes a sentence that starts with the model's name."""

    def __init__(self, cause: str, remedy: str, *, transient: bool = False, wait: float = 0) -> None:
        super().__init__(f"{cause}; {remedy}")
        self.cause, self.remedy, self.transient, self.wait = cause, remedy, transient, wait

    def about(self, model: str) -> str:
        return f"The model {model} {self}."


class Unavailable(Fault):
    """No request would succeed now."""


class Refused(Fault):
    """Either the service or this request is at fault; a harmless request tells which."""


class Rejected(Refused):
    """A 400, which may be about one of our parameters."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(cause, "check the model's name")
        self.detail = detail


class BadReply(Fault):
    """The service works, but this answer is useless."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "try another model, and compare them with `seraph-bridge eval`")


class TooLong(BadReply):
    """The request or its answer did not fit."""


def classify(status: int, detail: str, headers: Mapping[str, str]) -> Fault:
    """The fault behind an HTTP status, or behind the code of an error inside a 200."""
    said = f"{status}: {detail[:160]}" if detail else str(status)
    wait = _retry_after(headers.get("retry-after", ""))
    if status == 402 or _BILLING.search(detail):
        return Unavailable(
            f"has no credit left ({said})", "top up the account", wait=wait or ACCOUNT_WAIT_SECONDS
        )
    if status == 401 or _KEY.search(detail):
        # Its own words are left out: they often quote part of the key.
        return Unavailable(f"refused the API key ({status})", "correct the key", wait=ACCOUNT_WAIT_SECONDS)
    if status == 429:
        return Unavailable(
            f"is limiting our rate ({said})", "lower `llm.concurrency`", transient=True, wait=wait
        )
    if status >= 500 or status in (408, 409):
        kind = Unavailable if wait else Refused
        return kind(f"failed ({said})", "check the server, or wait for it", transient=True, wait=wait)
    if status == 413 or (_SIZE.search(detail) and "max_" not in detail):
        return TooLong(f"found the request too long ({said})")
    if status in (400, 422):
        return Rejected(f"rejected the request ({said})", detail)
    if status in (403, 451):
        return Refused(f"refused the request ({said})", "check what the key may use")
    return Unavailable(f"was not found ({said})", "check the model's name, and the address: most end in /v1")


def _retry_after(value: str) -> float:
    seconds = 0.0
    if re.fullmatch(r"\d+(\.\d+)?", value):
        seconds = float(value)
    elif value:
        from email.utils import parsedate_to_datetime

        with suppress(ValueError, OverflowError):
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
    return min(max(seconds, 0), LONGEST_WAIT_SECONDS)
