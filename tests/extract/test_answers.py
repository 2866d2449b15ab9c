import pytest

from bridge.extract.answers import MAX_PER_LIST, MAX_SUMMARY_CHARS, by_number, joined, reading_of, summary_of
from bridge.graph.model import Named, Reading


def test_sloppy_shapes_are_mended_and_senseless_ones_dropped():
    item = {
        "entities": [
            "a",
            {"name": " b ", "type": None, "aliases": "B2"},
            {"name": "c\0\ud800"},
            7,
            "x" * 999,
        ],
        "relations": [
            {"from": "a", "type": "uses", "to": "b"},
            ["a", "uses"],
            ["a", "uses", None],
            "a uses b",
        ],
        "ended": [["a", "runs_on", None], ["a", "uses", ""], ["a", "uses", ["b"]], [None, "uses", "b"]],
    }
    assert reading_of(item) == Reading(
        (Named("a"), Named("b", "", ("B2",)), Named("c?")), (("a", "uses", "b"),), (("a", "runs_on", None),)
    )


@pytest.mark.parametrize("item", [{}, {"text": "echo"}, {"entities": "none"}, {"entities": [{"label": "a"}]}])
def test_an_item_that_says_nothing_is_not_an_empty_reading(item):
    assert reading_of(item) is None
    assert reading_of({"entities": []}) == Reading()


def test_lists_and_summaries_are_bounded():
    assert len(reading_of({"entities": ["a"] * 9999}).entities) == MAX_PER_LIST
    assert len(summary_of({"summary": "word\n" * 9999})) == MAX_SUMMARY_CHARS
    assert summary_of({"summary": "..."}) is None


def test_an_id_may_be_left_out_only_where_there_is_no_doubt():
    assert by_number([{"entities": []}], 1) == {1: {"entities": []}}
    assert by_number([{"entities": []}], 2) == {}


def test_a_later_piece_overrules_an_earlier_one():
    first, second = ("a", "runs_on", "b"), ("a", "runs_on", "c")
    whole = joined([Reading((Named("a"),), (first,)), Reading((Named("a"),), (second,), (first,))])
    assert whole == Reading((Named("a"),), (second,), (first,))
