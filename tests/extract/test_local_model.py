"""A real model server. However poor its answers, they must do no damage."""

import os

import pytest

from bridge.names import name_key
from tests.support.installation import FACTS, Installation

URL, NAME = (os.environ.get(f"SERAPH_BRIDGE_TEST_MODEL_{part}") for part in ("URL", "NAME"))


@pytest.mark.skipif(not URL, reason="set SERAPH_BRIDGE_TEST_MODEL_URL and SERAPH_BRIDGE_TEST_MODEL_NAME")
def test_each_fact_is_read_or_visibly_waits_and_nothing_is_invented(tmp_path):
    facts = ["Wekan runs on birch at 192.0.2.4.", FACTS[0]]
    # The budget ends the test of a model that rambles, after a few calls.
    llm = {"enabled": True, "base_url": URL, "model": NAME, "timeout": 600, "daily_tokens": 4000}
    home = Installation(tmp_path, llm=llm)
    home.add(facts)
    result = home.run("sync", code=None)

    status = home.json("status", "--json", code=None)
    print(result.output, status["model"], home.graph(), sep="\n")
    assert status["model"]["total"]["completion_tokens"] > 0
    assert not status["waiting"] or (result.exit_code == 1 and status["problems"])
    assert home.facts() == facts
    entities = home.graph()["entities"]
    assert {"192.0.2.4", "203.0.113.17"} <= {entity["name"] for entity in entities}
    for entity in entities:
        assert any(
            name_key(form) in name_key(" ".join(facts)) for form in (entity["name"], *entity["aliases"])
        )
