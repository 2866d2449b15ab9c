import pytest

from tests.support.extraction import plain_reader
from tests.support.fake_model import FakeModel
from tests.support.installation import Installation


@pytest.fixture
def home(tmp_path):
    with FakeModel(plain_reader) as model:
        home = Installation(tmp_path, model)
        home.add(["quill runs on fir", "inkwell runs on fir", "tern runs on elm"])
        home.run("sync")
        yield home


def state(home):
    graph = home.graph()
    return {
        **{entity["name"]: (entity["type"], *entity["aliases"]) for entity in graph["entities"]},
        **{f"{e['source']} {e['relation']} {e['target']}": e["current"] for e in graph["relations"]},
    }


@pytest.mark.parametrize(
    ("command", "changed"),
    [
        ("merge inkwell quill", {"quill": ("service", "inkwell"), "inkwell": None}),
        ("rename fir cedar", {"cedar": ("server", "fir"), "fir": None, "quill runs_on cedar": True}),
        ("retype tern project", {"tern": ("project",)}),
        ("retype elm 设备", {"elm": ("device",)}),
        ("reject quill", {"quill": None, "quill runs_on fir": None}),
        ("keep Attic --type device", {"Attic": ("device",)}),
        ("split fir device --fact 2", {"fir (device)": ("device",), "inkwell runs_on fir (device)": True}),
        ("link elm hosts quill", {"quill runs_on elm": True}),
        ("unlink quill runs_on fir", {"quill runs_on fir": None}),
    ],
)
def test_a_decision_holds_through_a_new_reading_and_is_undone_out_of_turn(home, command, changed):
    before = state(home)
    home.run(*command.split())
    home.run("pin", "tern", "A bird.")
    home.run("reread", "--all")
    home.run("sync", "--full")
    after = state(home)
    assert {name: after.get(name) for name in changed} == changed

    home.run("undo", 1)
    assert state(home) == before
    assert [d["undone_at"] is None for d in home.json("history", "--json")["decisions"]] == [True, False]
    assert home.json("show", "tern", "--json")["description"] == "A bird."


def test_new_facts_obey_old_decisions(home):
    home.run("reject", "tern")
    home.run("merge", "inkwell", "quill")
    home.add(["Tern runs on oak", "inkwell runs on oak"])
    home.run("sync")
    assert [key for key in state(home) if "oak" in key or "ern" in key] == ["oak", "quill runs_on oak"]


def test_show_says_why(home):
    home.run("link", "quill", "uses", "tern")
    shown = home.run("show", "QUILL").stdout
    assert "quill runs_on fir  (#1)" in shown
    assert "quill uses tern  (decision 1)" in shown


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("merge quil tern", "did you mean quill?"),
        ("merge quill Quill", "two different entities"),
        ("rename quill tern", "`merge`"),
        ("retype quill spaceship", "use one of"),
        ("unlink quill uses tern", "no edge"),
        ("undo 7", "no decision 7"),
        ("undo", "no decision to undo"),
    ],
)
def test_a_decision_that_cannot_be_made_is_explained_and_not_journalled(home, command, said):
    result = home.run(*command.split(), code=None)
    assert result.exit_code and said in result.stderr
    assert home.json("history", "--json") == {"decisions": []}
