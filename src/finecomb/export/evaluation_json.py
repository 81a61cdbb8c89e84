"""An evaluation as JSON."""

from typing import Any

import msgspec

from finecomb.measures.counts import Counts
from finecomb.measures.evaluation import Evaluation, Run
from finecomb.measures.facts import FactScore
from finecomb.measures.questions import QuestionScore
from finecomb.measures.summary import LEVELS, RATIOS
from finecomb.measures.topics import TopicScore


def evaluation_json(evaluation: Evaluation) -> str:
    """Every figure, with the counts behind it."""
    body = {
        "documents": evaluation.documents,
        "folds": evaluation.folds,
        "sources": evaluation.sources,
        "warnings": evaluation.warnings,
        "problems": evaluation.problems,
        "runs": [_run(run, evaluation.runs[0]) for run in evaluation.runs],
    }
    return msgspec.json.format(msgspec.json.encode(body)).decode()


def _run(run: Run, baseline: Run) -> dict[str, Any]:
    measures = run.measures
    areas = {topic: curve.area for topic, curve in measures.curves.items()}
    return {
        "name": run.name,
        "averages": measures.averages(),
        "p_values": {} if run is baseline else measures.p_values(baseline.measures),
        "topics": {
            topic: _topic(score) | {"aupr": areas.get(topic)} for topic, score in measures.topics.items()
        },
        "questions": {question: _question(score) for question, score in measures.questions.items()},
        "facts": {fact: _fact(score) for fact, score in measures.facts.items()},
        "learning_curve": [step._asdict() for step in run.learning_curve],
    }


def _topic(score: TopicScore) -> dict[str, Any]:
    levels = {level: _counts(getattr(score, level)) for level in LEVELS}
    return levels | _attributes(score, "documents", "tightness", "partial_rate", "gapped_rate")


def _question(score: QuestionScore) -> dict[str, Any]:
    choices = {choice: _counts(counts) for choice, counts in score.choices.items()}
    return _attributes(score, "documents", "accuracy", *RATIOS, "confusion") | {"choices": choices}


def _fact(score: FactScore) -> dict[str, Any]:
    return _attributes(score, "documents", "accuracy") | _counts(score.values)


def _counts(counts: Counts) -> dict[str, Any]:
    return _attributes(counts, *RATIOS, *counts.__struct_fields__)


def _attributes(score: object, *names: str) -> dict[str, Any]:
    return {name: getattr(score, name) for name in names}
