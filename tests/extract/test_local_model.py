"""A real model server. However poor its answers, they must do no damage."""

import os

import pytest

from bridge.names import name_key
from tests.support.installation import FACTS, Installation

URL, NAME = (os.environ.get(f"SERAPH_BRIDGE_TEST_MODEL_{part}") for part in ("URL", "NAME"))


@pytest.mark.skipif(not URL, reason="set SERAPH_BRIDGE_TEST_MODEL_URL and SERAPH_BRIDGE_TEST_MODEL_NAME")
def test_each_fact_is_read_or_visibly_waits_and_nothing_is_invented(tmp_path):
    facts = ["Wekan runs on birch at 192.0.2.4.", FACTS[0]]
    home = Installation(tmp_path, llm={"enabled": True, "base_url": URL, "model": NAME, "timeout": 300})
    home.add(facts)
    print(home.run("sync", code=None).output)

    status = home.json("status", "--json", code=None)
    print(status["model"], home.graph())
    assert status["model"]["total"]["completion_tokens"] > 0
    assert status["waiting"] == len(status["model"]["failures"])
    assert home.facts() == facts
    entities = home.graph()["entities"]
    assert {"192.0.2.4", "203.0.113.17"} <= {entity["name"] for entity in entities}
    for entity in entities:
        assert any(
            name_key(form) in name_key(" ".join(facts)) for form in (entity["name"], *entity["aliases"])
        )
