from datetime import UTC, date, datetime, timedelta

import pytest
from msgspec.structs import replace

from bridge.engine import facts, refresh
from bridge.engine.facts import NewFact
from bridge.recall.periods import period_in
from tests.support.stores import read_as, save_readings

TODAY = date(2027, 1, 6)
DAY = ["2026-03-02", "2026-03-03", "2026-03-04"]


@pytest.mark.parametrize(
    ("query", "starts"),
    [
        *((day, DAY) for day in ("2026-03-02", "2026/3/2", "2 march, 2026", "mar. 2nd 2026", "2026年3月2日")),
        *((month, ["2026-03"]) for month in ("march 2026", "2026-03", "2026 年 3 月", "去年三月")),
        *((year, ["2026"]) for year in ("in 2026", "2026年", "last year", "去年")),
        *((month, ["2026-05", "2027-05", "2028-05"]) for month in ("in may", "5月")),
        *((month, ["2026-12"]) for month in ("last month", "上个月", "去年十二月")),
        *((day, ["2027-01-05"]) for day in ("yesterday", "昨天")),
        *((week, [f"2027-01-{day}" for day in range(11, 18)]) for week in ("next week", "下周")),
    ],
)
def test_a_time_is_read_in_both_languages(query, starts):
    assert list(period_in(f"what broke {query}?", TODAY).starts) == [f"#{start}" for start in starts]


@pytest.mark.parametrize(
    "query",
    ["may i ask", "port 2026", "version 2026.3.2", "host-2026-03", "2026-13-01", "3个月"],
)
def test_other_numbers_and_words_are_no_day(query):
    assert period_in(query, TODAY) is None


def dated(memory, *rows):
    facts.add_many(memory.ctx, [NewFact(text, created_at=f"{day} 08:00:00") for day, text in rows])


def texts(memory, query):
    return [hit.fact.content for hit in memory.recall(query)]


def test_a_date_picks_an_old_fact_out_of_many_alike(memory):
    dated(memory, ("2025-03-02", "Mira replaced the fan."))
    dated(memory, *(("2026-06-01", f"Mira replaced disk {number}.") for number in range(60)))
    for query in ("What did Mira replace in March 2025?", "Mira 2025年3月1日换了什么？"):
        assert texts(memory, query)[0] == "Mira replaced the fan."
    assert texts(memory, "What happened on 2025-03-02?") == ["Mira replaced the fan."]
    assert texts(memory, "Where was host-z in March 2025?") == []


def test_yesterday_counts_from_now(memory):
    yesterday = datetime.now(UTC).astimezone().date() - timedelta(1)
    dated(memory, (yesterday, "Swapped the router."), ("2024-01-01", "Swapped the switch."))
    assert texts(memory, "What did I do yesterday?") == ["Swapped the router."]


def test_a_stated_date_counts_too(memory):
    dated(memory, ("2026-06-01", "The lease ends next spring."), ("2026-06-01", "The lease is cheap."))
    save_readings(memory.ctx, {1: replace(read_as({}), when="2027-04")})
    refresh.refresh(memory.ctx)
    (first, _) = memory.recall("lease April 2027")
    assert (first.fact.id, first.matched["words"]) == (1, ("lease", "april 2027"))
