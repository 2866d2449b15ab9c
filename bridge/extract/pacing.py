"""When to try again, and when a burst of changes is over."""

from collections.abc import Iterable

FIRST_PAUSE_SECONDS = 5
LONGEST_PAUSE_SECONDS = 300
FIRST_REST_SECONDS = 300
LONGEST_REST_SECONDS = 86_400
LONGEST_DEBOUNCE = 10
"""In delays: a store that never falls quiet still gets its profiles."""


class Pause:
    """A stage's wait after a fault. It doubles while the fault lasts."""

    def __init__(self) -> None:
        self.error: str | None = None
        self.until = 0.0
        self._seconds = 0.0

    def start(self, error: str, now: float, asked: float) -> None:
        self._seconds = min(max(FIRST_PAUSE_SECONDS, 2 * self._seconds), LONGEST_PAUSE_SECONDS)
        self.error, self.until = error, now + (asked or self._seconds)

    def end(self) -> None:
        self.error, self.until, self._seconds = None, 0.0, 0.0


class Rests:
    """Items that the model failed on, each left alone for longer every time."""

    def __init__(self) -> None:
        self._items: dict[str, tuple[float, float]] = {}

    def resting(self, now: float) -> list[str]:
        return [key for key, (until, _) in self._items.items() if until > now]

    def next_due(self, now: float) -> float | None:
        return min((until for until, _ in self._items.values() if until > now), default=None)

    def update(self, failed: Iterable[str], started: float, now: float) -> None:
        """After a run. An item that was due and did not fail again is done with."""
        earlier = self._items
        self._items = {key: rest for key, rest in earlier.items() if rest[0] > started}
        for key in failed:
            seconds = min(4 * earlier[key][1], LONGEST_REST_SECONDS) if key in earlier else FIRST_REST_SECONDS
            self._items[key] = (now + seconds, seconds)


class Debounce:
    def __init__(self, delay: float) -> None:
        self._delay = delay
        self._state: object = None
        self._first = self._last = 0.0

    def due_at(self, state: object, now: float) -> float:
        """When the work may start, given that `state` differs whenever more of it has come."""
        if self._state is None:
            self._first = now
        if state != self._state:
            self._state, self._last = state, now
        return min(self._last + self._delay, self._first + LONGEST_DEBOUNCE * self._delay)

    def reset(self) -> None:
        self._state = None
