import asyncio
import json
import time
from email.utils import formatdate

import pytest

from bridge.llm.client import ATTEMPTS, MAX_REPLY_BYTES, Client
from bridge.llm.dialect import Prompt
from bridge.llm.endpoint import Endpoint
from bridge.llm.faults import BadReply, Refused, Rejected, TooLong, Unavailable
from bridge.llm.providers import load_catalogue
from tests.support.fake_model import FakeModel, Reply

KEY = "plainlookingkey"
PROVIDERS = load_catalogue(None).providers
PROMPT = Prompt("JSON", '{"task": "extract", "facts": [{"id": 1, "text": "t"}]}', "facts", {}, 100)
ANSWER = [{"id": 1, "entities": [], "relations": [], "ended": []}]


def connect(model, provider="custom", name="m", timeout=20, **endpoint):
    return Client(Endpoint(model.url, name, KEY, PROVIDERS[provider], **endpoint), timeout)


def ask(client, times=1, harmless=False):
    async def run():
        try:
            return [await client.ask(PROMPT, harmless=harmless) for _ in range(times)][-1]
        finally:
            await client.close()

    return asyncio.run(run())


def modes(model):
    return [request.body.get("response_format", {}).get("type") for request in model.requests]


def test_a_request_is_unstreamed_and_its_usage_is_counted(model):
    client = connect(model, headers={"X-Team": "blue"}, body={"top_k": 1, "stream": True})
    assert ask(client) == ANSWER
    (request,) = model.requests
    assert (request.path, request.body["stream"], request.body["top_k"]) == ("/v1/chat/completions", False, 1)
    assert (request.headers["authorization"], request.headers["x-team"]) == (f"Bearer {KEY}", "blue")
    assert (client.usage.calls, client.usage.prompt_tokens) == (1, len(PROMPT.system + PROMPT.user) // 4)


def test_tokens_are_estimated_where_a_server_reports_none(model):
    parts = [{"type": "thinking", "text": "hm"}, {"type": "text", "text": '{"facts": [1]}'}]
    model.script = [Reply(raw=b"\n\n" + json.dumps({"choices": [{"message": {"content": parts}}]}).encode())]
    client = connect(model)
    assert ask(client) == [1]
    assert client.usage.prompt_tokens > 0 < client.usage.completion_tokens


def test_each_provider_starts_in_its_own_dialect(model):
    for provider in ("deepseek", "openai-api", "anthropic"):
        ask(connect(model, provider))
    deepseek, openai, anthropic = (request.body for request in model.requests)
    assert modes(model) == ["json_object", "json_schema", "json_schema"]
    assert deepseek["thinking"] == {"type": "disabled"}
    assert "max_tokens" not in openai and openai["max_completion_tokens"] == 100
    assert "temperature" not in anthropic


def test_json_mode_steps_down_and_is_remembered(model):
    complaint = Reply(400, error="This response_format type is unavailable now")
    model.intercept = lambda request: complaint if "response_format" in request.body else None
    assert ask(connect(model), times=2) == ANSWER
    assert modes(model) == ["json_schema", "json_object", None, None]


def test_only_the_parameters_that_are_named_are_dropped(model):
    def complain(request):
        if "max_tokens" in request.body:
            return Reply(400, error="Unsupported: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in request.body:
            return Reply(422, error={"message": "Only the default is supported.", "param": "temperature"})
        return None

    model.intercept = complain
    client = connect(model)
    assert ask(client) == ANSWER
    assert client.rejected == {"max_tokens", "temperature"}
    assert {"max_completion_tokens", "response_format", "thinking"} <= model.requests[-1].body.keys()


def test_a_400_that_names_nothing_is_explored_only_with_a_harmless_prompt(model):
    model.intercept = lambda request: Reply(400, error="no") if "thinking" in request.body else None
    with pytest.raises(Rejected):
        ask(connect(model))
    assert model.calls() == 1
    assert ask(connect(model), harmless=True) == ANSWER


def test_nothing_is_learnt_from_a_request_that_never_succeeds(model):
    model.intercept = lambda request: Reply(400, error="no such model")
    client = connect(model)
    with pytest.raises(Rejected, match="no such model"):
        ask(client, harmless=True)
    assert not client.rejected


@pytest.mark.parametrize(
    "fault",
    [
        Reply(429),
        Reply(503),
        Reply(drop=True),
        Reply(error={"code": 502, "message": "upstream died"}),
        Reply(finish="insufficient_system_resource"),
        Reply(raw=b'{"choices": []}'),
        Reply(raw=b"\n\n"),
        Reply(raw=b"[" * 200_000),
    ],
    ids=range(8),
)
def test_passing_faults_are_retried_but_not_for_ever(model, fault):
    model.script = [fault] * (ATTEMPTS - 1)
    assert ask(connect(model)) == ANSWER
    model.script = [fault] * ATTEMPTS
    with pytest.raises((Refused, Unavailable)):
        ask(connect(model))


@pytest.mark.parametrize(
    ("reply", "kind", "message"),
    [
        (Reply(401, error=f"bad key {KEY[:9]}***"), Unavailable, r"refused the API key \(401\);"),
        (Reply(402), Unavailable, "no credit left"),
        (Reply(error={"code": 402, "message": "pay"}), Unavailable, "no credit left"),
        (Reply(429, error={"message": "over", "code": "insufficient_quota"}), Unavailable, "no credit left"),
        (Reply(404, raw=b"<html>nginx</html>"), Unavailable, r"not found \(404\);"),
        (Reply(307, headers={"Location": "/elsewhere"}), Unavailable, "address"),
        (Reply(403, error=f"flagged,\nfor {KEY}"), Refused, r"flagged, for \[redacted\]"),
        (Reply(400, error={"type": "exceed_context_size_error"}), TooLong, "too long"),
        (Reply(finish="length"), TooLong, "cut off"),
        (Reply(content=" " * MAX_REPLY_BYTES), TooLong, "over the limit of 1,000,000 bytes"),
        (Reply(content=""), BadReply, "empty"),
        (Reply(finish="content_filter"), BadReply, "declined"),
    ],
    ids=range(12),
)
def test_lasting_faults_cost_one_call_and_name_their_cause(model, reply, kind, message):
    model.script = [reply]
    with pytest.raises(kind, match=message) as caught:
        ask(connect(model))
    assert model.calls() == 1
    assert KEY[:9] not in str(caught.value)


def test_a_short_retry_after_is_waited_out(model, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    model.script = [Reply(429, headers={"Retry-After": "50"})]
    assert ask(connect(model)) == ANSWER
    assert 25 < max(waits) <= 50


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_is_handed_to_the_caller(model, as_date):
    value = formatdate(time.time() + 900, usegmt=True) if as_date else "900"
    model.script = [Reply(503, headers={"Retry-After": value})]
    with pytest.raises(Unavailable) as caught:
        ask(connect(model))
    assert 800 < caught.value.wait <= 900
    assert model.calls() == 1


@pytest.mark.parametrize("reply", [Reply(delay=60), Reply(trickle=60)], ids=["silent", "trickling"])
def test_the_deadline_covers_the_whole_request(model, reply):
    model.script = [reply]
    with pytest.raises(Refused, match=r"no answer in 0\.3 s"):
        ask(connect(model, timeout=0.3))


def test_an_unreachable_server_is_unavailable(model):
    with FakeModel() as closed:
        pass
    with pytest.raises(Unavailable, match="unreachable"):
        ask(connect(closed))


def test_a_local_model_is_not_reached_through_a_proxy(model, monkeypatch):
    with FakeModel() as proxy:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        ask(connect(model))
    assert (model.calls(), proxy.calls()) == (1, 0)


def test_a_server_is_asked_for_its_only_model(model):
    ask(connect(model, name=""))
    assert model.requests[0].body["model"] == "stand-in"
    model.models.append("another")
    with pytest.raises(Unavailable, match=r"set `llm\.model`"):
        ask(connect(model, name=""))
