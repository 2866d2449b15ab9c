import pytest

from tests.benchmarks.recall_quality import SETS, ours, recall_by_kind
from tests.support.stores import corpus

FLOORS = dict.fromkeys(["keyword", "cjk-short", "domain", "ip", "alias"], 0.98) | {
    "question": 0.9,
    "two-hop": 0.85,
}


@pytest.mark.parametrize(
    ("name", "graph", "lower"),
    [
        ("homelab", "labels", {}),
        ("homelab", "replies", {}),
        ("homelab", "no model", {"two-hop": 0.7}),
        ("homelab, more", "replies", {}),
        ("observatory", "labels", {}),
        ("bakery", "labels", {"question": 0.85}),
        ("held out", "labels", {}),
    ],
)
def test_recall_at_ten_keeps_its_floors(tmp_path, name, graph, lower):
    rows, queries = map(corpus, SETS[name])
    scores = recall_by_kind(ours(tmp_path, rows, graph), queries)
    assert scores.keys() >= {"question", "two-hop"}
    assert {kind: score for kind, score in scores.items() if score < (FLOORS | lower)[kind]} == {}
