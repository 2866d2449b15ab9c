"""The shape of mappings/providers.yaml, which docs/models.md explains."""

from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from bridge.ontology import load_mapping
from bridge.ontology.schema import Entry, Words


class Provider(Entry, frozen=True):
    url: str = ""
    url_variable: str = ""
    chat_path: str = ""
    """What to add to Hermes's address where that speaks another protocol."""
    keys: Words = ()
    access: Literal["key", "open", "key or login", "login", "plan"] = "key"
    login_prefix: str = ""
    """A key that starts like this belongs to a login or a plan."""
    aliases: Words = ()
    model: str = ""
    replaces: Words = ()
    """Retired ids, which `model` stands in for."""
    vendor_ids: bool = False
    """Whether model ids keep a `vendor/` prefix."""
    dotless: bool = False
    without: Words = ()
    """Parameters and JSON modes that it is known to reject."""
    parameters: dict[str, Any] = {}  # noqa: RUF012
    headers: dict[str, str] = {}  # noqa: RUF012


class Catalogue(Entry, frozen=True):
    fallback: str
    providers: dict[str, Provider]

    def id_of(self, name: str) -> str | None:
        return next((key for key, entry in self.providers.items() if name in (key, *entry.aliases)), None)

    def id_at(self, url: str) -> str:
        """The provider whose own server this is."""
        server = urlsplit(url).netloc.lower()
        hosted = [key for key, entry in self.providers.items() if urlsplit(entry.url).netloc == server]
        exact = [key for key in hosted if url.startswith(self.providers[key].url)]
        return next(iter(exact + hosted), "custom") if server else "custom"


def load_catalogue(mappings: str | None) -> Catalogue:
    return load_mapping("providers", Catalogue, Path(mappings) if mappings else None)
