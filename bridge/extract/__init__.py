"""Having a model read facts and describe entities."""

from pathlib import Path

from bridge.extract.extractor import Extractor, Outcome
from bridge.extract.status import Estimate, ModelStatus, check_model, estimate_cost, model_status

SAMPLE_FACTS = Path(__file__).parent.parent / "sample/facts.jsonl"
SAMPLE_REPLIES = SAMPLE_FACTS.with_name("replies.jsonl")

__all__ = [
    "SAMPLE_FACTS",
    "SAMPLE_REPLIES",
    "Estimate",
    "Extractor",
    "ModelStatus",
    "Outcome",
    "check_model",
    "estimate_cost",
    "model_status",
]
