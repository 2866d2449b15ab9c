"""Which statement has the last word, and what follows from it: values, status, timeline and due."""

import json
import sqlite3
from contextlib import closing
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from bridge import Memory, Ruling, UsageError
from bridge.engine import refresh
from tests.support.installation import Installation
from tests.support.stores import make_context, read_as, save_readings

TYPES = {"finch": "server", "heron": "server", "Gitea": "service", "Caddy": "service", "Immich": "service"}
TYPES |= {"git.example.org": "domain", "immich-app/immich": "repo"}
FINCH, HERON = ("Gitea", "runs_on", "finch"), ("Gitea", "runs_on", "heron")


def said(text, relations=(), ended=(), values=(), when="", recorded="2026-09-01"):
    entities = {name: kind for name, kind in TYPES.items() if name in text}
    return text, recorded, replace(read_as(entities, relations, ended), properties=tuple(values), when=when)


def add(ctx, rows):
    ids = [Memory(ctx).add(text).fact_id for text, _, _ in rows]
    with closing(sqlite3.connect(ctx.store.path)) as db, db:
        for fact_id, (_, recorded, _) in zip(ids, rows, strict=True):
            db.execute("UPDATE facts SET created_at = ? WHERE fact_id = ?", (f"{recorded} 08:00:00", fact_id))
    return ids


def told(ctx, *rows):
    save_readings(ctx, {fact_id: row[2] for fact_id, row in zip(add(ctx, rows), rows, strict=True)})
    refresh.refresh(ctx)
    return Memory(ctx)


def current(memory):
    return {(e.source, e.relation, e.target) for e in memory.export().relations if e.current}


def entity(memory, name):
    return next(each for each in memory.export().entities if each.name == name)


def version(text, value, **dates):
    return said(text, values=[("Gitea", "version", value)], **dates)


RUNS = said("Gitea runs on finch.", [FINCH])
MOVED = said("Gitea moved from finch to heron.", [HERON], [FINCH])


@pytest.mark.parametrize(
    ("first", "second", "now"),
    [
        (
            said("Gitea moved from finch to heron in 2026.", [HERON], [FINCH], when="2026"),
            said("2023-04-01: Gitea runs on finch.", [FINCH], when="2023-04-01"),
            {HERON},
        ),
        (RUNS, said("Gitea moved from finch to heron last June.", [HERON], [FINCH], when="2026-06"), {HERON}),
        (MOVED, said("Gitea runs on finch.", [FINCH], recorded="2024-01-01"), {HERON}),
        (MOVED, said("Gitea is back on finch, off heron.", [FINCH], [HERON]), {FINCH}),
        (RUNS, said("Gitea also runs on heron.", [HERON]), {FINCH, HERON}),
        (
            MOVED,
            said("Gitea runs on finch until 2030.", [FINCH], when="2030", recorded="2025-01-01"),
            {HERON},
        ),
    ],
)
def test_dates_decide_which_edge_holds(ctx, first, second, now):
    assert current(told(ctx, first, second)) == now


def test_an_edge_carries_since_and_until(ctx):
    memory = told(
        ctx,
        said("In June 2026 Gitea moved from finch to heron.", [HERON], [FINCH], when="2026-06"),
        said("Since 2024 Gitea runs on finch.", [FINCH], when="2024"),
    )
    assert [(e.target, e.since, e.until) for e in memory.export().relations] == [
        ("finch", "2024", "2026-06"),
        ("heron", "2026-06", None),
    ]
    assert [(c.date, c.text, c.facts) for c in memory.timeline("Gitea")] == [
        ("2026-06", "Gitea runs on heron; ended: Gitea runs on finch", (1,)),
        ("2024", "Gitea runs on finch", (2,)),
    ]
    assert [change.facts for change in memory.timeline(since="2026-06-15")] == [(1,)]
    with pytest.raises(UsageError, match="not a date"):
        memory.timeline(since="last week")


@pytest.mark.parametrize(
    ("second", "now"),
    [
        (version("In 2023 Gitea was 1.19.", "1.19", when="2023"), "1.22"),
        (version("Gitea is now 1.23.", "1.23"), "1.23"),
        (version("Gitea was upgraded to 1.23 today.", "1.23", when="2026-09-01"), "1.23"),
        (version("Gitea went from 1.22 to 1.23 last week.", "1.23", when="2026-08-25"), "1.23"),
    ],
)
def test_dates_decide_which_value_holds(ctx, second, now):
    memory = told(ctx, version("Gitea is version 1.22.", "1.22"), second)
    assert entity(memory, "Gitea").properties == {"version": now}
    assert [value.current for value in memory.explain("Gitea", None)[0].values] == [False, True]


def test_ports_add_up_until_a_fact_takes_one_back(ctx):
    ports = [("3000", "Gitea listens on 3000."), ("2222 (SSH)", "Gitea takes SSH on 2222.")]
    memory = told(ctx, *(said(text, values=[("Gitea", "port", port)]) for port, text in ports))
    assert entity(memory, "Gitea").properties == {"port": "3000, 2222"}
    told(ctx, said("Gitea listens on 3300, not 3000.", values=[("Gitea", "port", "3300")]))
    assert entity(memory, "Gitea").properties == {"port": "2222, 3300"}


def test_what_is_wrong_in_a_reading_is_dropped_alone_with_a_reason(ctx):
    values = [
        ("version", "1.2"),
        ("port", "80"),
        ("mood", "calm"),
        ("expires", "2027-02-30"),
        ("price", "€6 monthly"),
    ]
    text = "Gitea 1.2.3 runs on finch, port 8080, for €6 a month."
    memory = told(ctx, said(text, [FINCH], values=[("Gitea", *value) for value in values], when="soon"))
    assert (current(memory), entity(memory, "Gitea").properties) == ({FINCH}, {"price": "€6"})
    assert {question.text for question in memory.review_page(None, ["refused"], []).questions} == {
        "when: soon: not a date",
        "Gitea: version = 1.2: value not in the text",
        "Gitea: port = 80: value not in the text",
        "Gitea: mood = calm: unknown property",
        "Gitea: expires = 2027-02-30: not a date",
    }


def status(text, name, value, relations=()):
    return said(text, relations, values=[(name, "status", value)])


def test_a_plan_runs_nowhere_and_leaves_what_runs_active(ctx):
    memory = told(
        ctx,
        RUNS,
        status("I plan to put Immich on finch.", "Immich", "planned", [("Immich", "runs_on", "finch")]),
        status("I plan a second Gitea on heron.", "Gitea", "planned", [HERON]),
    )
    assert current(memory) == {FINCH}
    assert [each.name for each in memory.entities(status="planned")] == ["Immich"]
    assert not [question for question in memory.review(50) if "Immich" in question.text]
    told(ctx, said("Immich now runs on heron.", [("Immich", "runs_on", "heron")]))
    assert entity(memory, "Immich").status == "active"


SERVED = said("Gitea is at git.example.org.", [("Gitea", "served_at", "git.example.org")])


def test_retiring_ends_edges_and_naming_a_host_ends_only_that_instance(ctx):
    both = said("Gitea runs on finch and heron.", [FINCH, HERON])
    memory = told(ctx, both, SERVED, status("Removed the Gitea on finch.", "Gitea", "retired"))
    assert current(memory) == {HERON, ("Gitea", "served_at", "git.example.org")}
    assert entity(memory, "Gitea").status == "active"
    told(ctx, status("Removed the Gitea on heron too.", "Gitea", "retired"))
    assert (current(memory), entity(memory, "Gitea").status) == (set(), "retired")
    memory.forget(4)
    assert HERON in current(memory)


def test_an_idle_host_is_active_again_once_something_runs_on_it(ctx):
    memory = told(ctx, status("finch is switched off.", "finch", "idle"))
    assert entity(memory, "finch").status == "idle"
    assert entity(told(ctx, RUNS), "finch").status == "active"


def test_a_decision_overrules_the_facts_until_it_is_undone(ctx):
    memory = told(ctx, RUNS, version("Gitea is version 1.22.", "1.22"))
    memory.decide(Ruling("set", "Gitea", relation="版本", text="2.0"))
    told(ctx, version("Gitea is now 1.23.", "1.23", recorded="2999-01-01"))
    assert entity(memory, "Gitea").properties == {"version": "2.0"}
    memory.undo()
    memory.decide(Ruling("set", "finch", relation="status", text="retired"))
    assert (current(memory), entity(memory, "Gitea").properties) == (set(), {"version": "1.23"})
    memory.undo()
    memory.decide(Ruling("set", "Gitea", relation="version"))
    assert (current(memory), entity(memory, "Gitea").properties) == ({FINCH}, {})
    with pytest.raises(UsageError, match="planned or active"):
        memory.decide(Ruling("set", "Gitea", relation="status", text="sleepy"))


def test_an_edit_dates_a_fact_anew(ctx):
    memory = told(ctx, RUNS, said(*MOVED[:1], [HERON], [FINCH], recorded="2026-09-02"))
    memory.edit(1, "Gitea does run on finch.")
    save_readings(ctx, {1: RUNS[2]})
    refresh.refresh(ctx)
    assert current(memory) == {FINCH, HERON}


def test_list_and_due(tmp_path):
    def day(days):
        return (date.today() + timedelta(days)).isoformat()

    def expires(text, days):
        return said(
            text, values=[("git.example.org", "expires", day(days))], when=day(days), recorded=day(-9)
        )

    home = Installation(tmp_path)
    told(
        home.context(),
        said("Gitea runs on finch, which backs up to heron.", [FINCH, ("finch", "backs_up_to", "heron")]),
        expires("git.example.org expires soon.", 5),
        expires("git.example.org got another month.", 35),
        said("The dentist is on Friday.", when=day(3), recorded=day(-1)),
        said("The plumber came.", when=day(-1), recorded=day(-3)),
    )
    assert [(d["date"], d["facts"]) for d in home.json("due", "--json")["due"]] == [
        (day(3), [4]),
        (day(35), [3]),
    ]
    assert len(home.json("due", "--days", 10, "--json")["due"]) == 1
    lacking = home.json("list", "hosts", "--without", "backs_up_to", "--json")["entities"]
    exported = json.loads(home.run("export", "--format", "json").stdout)["entities"]
    assert lacking == [each for each in exported if each["name"] == "heron"] != []
    assert "no relation" in home.run("list", "--without", "flies_to", code=2).output


HISTORY = [
    RUNS,
    SERVED,
    said("Gitea moved to heron last June.", [HERON], [("Gitea", "runs_on", None)], when="2026-06"),
    said("In 2023 Gitea 1.19 ran on finch.", [FINCH], values=[("Gitea", "version", "1.19")], when="2023"),
    version("Gitea is version 1.22.", "1.22"),
    said("Caddy runs on finch and heron.", [("Caddy", "runs_on", "finch"), ("Caddy", "runs_on", "heron")]),
    status("Removed the Caddy on finch.", "Caddy", "retired"),
    status("Caddy may get a third host.", "Caddy", "planned"),
    status("finch was sold.", "finch", "retired"),
]


@settings(max_examples=6)
@given(st.permutations(range(len(HISTORY))))
def test_the_order_in_which_readings_land_changes_nothing(tmp_path_factory, order):
    at_once, ctx = (make_context(tmp_path_factory.mktemp("store")) for _ in "ab")
    ids = add(ctx, HISTORY)
    for index in order:
        save_readings(ctx, {ids[index]: HISTORY[index][2]})
        refresh.refresh(ctx, publish=False)
    expected = told(at_once, *HISTORY)
    assert Memory(ctx).export() == expected.export()
    assert Memory(ctx).timeline() == expected.timeline()


def test_the_life_pack_is_switchable_and_yields_to_the_users_own_words(tmp_path):
    reading = read_as({"周明": "person", "Ghent": "city"}, [("周明", "resides_in", "Ghent")])
    memory = told(make_context(tmp_path), ("周明住在 Ghent。", "2026-01-01", reading))
    assert (current(memory), entity(memory, "Ghent").type) == ({("周明", "lives_in", "Ghent")}, "place")
    assert "place" not in make_context(tmp_path, life=False).ontology.types
    (tmp_path / "types.yaml").write_text("types: {site2: {synonyms: [city]}, pet: {folder: {en: Zoo}}}")
    own = make_context(tmp_path, mappings=str(tmp_path)).ontology
    assert (own.normalise_type("city"), own.types["pet"].folder["zh"]) == ("site2", "Zoo")


@pytest.mark.parametrize(
    ("key", "value"), [("price", "$6"), ("ram", "32G * 2"), ("ram", "8G + 16G"), ("cpu", "4 cores @ 2.1GHz")]
)
def test_a_value_may_hold_signs(ctx, key, value):
    memory = told(ctx, said(f"finch has {value}.", values=[("finch", key, value)]), said("Gitea", [HERON]))
    assert entity(memory, "finch").properties == {key: value}
    memory.decide(Ruling("set", "finch", relation=key, text=f"{value}!"))
    assert entity(memory, "finch").properties == {key: f"{value}!"}


def test_a_plan_keeps_its_repository_and_its_other_edges_are_reported(ctx):
    edges = [("Immich", "has_repo", "immich-app/immich"), ("Immich", "runs_on", "finch")]
    memory = told(ctx, status("Might put Immich (immich-app/immich) on finch.", "Immich", "planned", edges))
    assert (current(memory), entity(memory, "Immich").status) == ({edges[0]}, "planned")
    (refused,) = memory.review_page(None, ["refused"], []).questions
    assert refused.text == "Immich → runs_on → finch: only planned or denied"
