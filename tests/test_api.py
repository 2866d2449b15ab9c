import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import bridge
from bridge import BridgeError, Memory, Ruling
from tests.support.stores import teach

PAGE = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")


def test_the_documented_example_prints_what_it_says(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    code, output = re.findall(r"```(?:python|text)\n(.*?)```", PAGE, re.DOTALL)[:2]
    exec(code, {})
    assert capsys.readouterr().out == output


def test_the_documented_names_exist():
    methods = re.findall(r"^\| `(\w+)\(", PAGE, re.MULTILINE)
    assert methods and all(hasattr(Memory, name) for name in methods)
    assert all(f"`{getattr(bridge, name).__name__}" in PAGE for name in bridge.__all__)


def test_open_reads_a_settings_file(tmp_path):
    (tmp_path / "config.yaml").write_text("memory: {path: mine.db}")
    Memory.open(tmp_path / "config.yaml").add("Be brief.")
    assert Memory.at(tmp_path / "mine.db").fact(1).content == "Be brief."
    with pytest.raises(BridgeError, match="no settings file"):
        Memory.open(tmp_path / "absent.yaml")


def test_edit_and_forget_show_in_the_next_search(tmp_path):
    memory = Memory.at(tmp_path / "m.db")
    fact_id = memory.add("The cat is called 团子.").fact_id
    memory.edit(fact_id, "The cat is called 豆包.")
    assert (len(memory.recall("团子")), len(memory.recall("豆包"))) == (0, 1)
    memory.forget(fact_id)
    assert memory.recall("豆包") == []


def test_a_decision_shows_at_once_and_can_be_undone(tmp_path):
    memory = Memory.at(tmp_path / "m.db")
    teach(memory.ctx, "Gitea and host-a.", {"Gitea": "service", "host-a": "server"})
    decision = memory.decide(Ruling("link", "Gitea", "host-a", relation="runs_on"))
    assert list(map(str, memory.entity("Gitea", 10**30).edges)) == ["Gitea runs_on host-a"]
    memory.undo(decision.id)
    assert memory.impact("host-a") == []


def test_threads_may_share_it(tmp_path):
    memory = Memory.at(tmp_path / "m.db")

    def add_and_find(number):
        fact_id = memory.add(f"locker-{number} is free.").fact_id
        return [hit.fact.id for hit in memory.recall(f"locker-{number}")] == [fact_id]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(add_and_find, range(24)))
