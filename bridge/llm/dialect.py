"""Which optional parameters a server accepts. All that we learn about one is the set that it rejects."""

import re
from typing import Any

from msgspec import Struct

from bridge.llm.endpoint import Endpoint

_JSON_MODES = ("json_schema", "json_object")
_LIMITS = ("max_tokens", "max_completion_tokens")
_ABOUT_JSON = r"response.format|json.(?:schema|object|mode)|structured output|grammar"


class Prompt(Struct, frozen=True):
    system: str
    user: str
    key: str
    """The name of the one list in the reply."""
    schema: dict[str, Any]
    max_tokens: int


def request_body(endpoint: Endpoint, model: str, prompt: Prompt, rejected: frozenset[str]) -> dict[str, Any]:
    options = _options(endpoint, rejected)
    body = endpoint.body | {name: value for name, value in options.items() if value is not None}
    body |= {name: prompt.max_tokens for name in _LIMITS if name in options}
    if "json_schema" in options:
        schema = {"name": prompt.key, "strict": True, "schema": prompt.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif "json_object" in options:
        body["response_format"] = {"type": "json_object"}
    messages = [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]
    return body | {"model": model, "messages": messages, "stream": False}


def blamed(endpoint: Endpoint, rejected: frozenset[str], complaint: str) -> set[str]:
    """The first of our options that a complaint names."""
    places = [
        (match.start(), name)
        for name in _options(endpoint, rejected)
        if (
            match := re.search(
                _ABOUT_JSON if name in _JSON_MODES else rf"\b{re.escape(name)}\b", complaint, re.I
            )
        )
    ]
    return {min(places)[1]} if places else set()


def suspects(endpoint: Endpoint, rejected: frozenset[str]) -> set[str]:
    """What to give up next when a complaint names nothing: each JSON mode, the extras, then the limit."""
    options = set(_options(endpoint, rejected))
    return options & set(_JSON_MODES) or options - set(_LIMITS) or options


def _options(endpoint: Endpoint, rejected: frozenset[str]) -> dict[str, Any]:
    """What we send besides the messages. None stands for a value that depends on the prompt."""
    unwanted = rejected.union(endpoint.provider.without)
    options: dict[str, Any] = {"temperature": 0, **endpoint.provider.parameters}
    for ladder in (_JSON_MODES, _LIMITS):
        options |= dict.fromkeys([name for name in ladder if name not in unwanted][:1])
    return {name: value for name, value in options.items() if name not in unwanted}
