"""An evaluation as one HTML page, which loads nothing and runs no script."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files
from math import log
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from finecomb.export.evaluation_tables import MEASURE_TITLES, Table, field_tables, headline, summary_table
from finecomb.field import Field
from finecomb.files import replacing
from finecomb.measures.candidates import Curve
from finecomb.measures.evaluation import Evaluation, Mistake, Run, mistakes
from finecomb.measures.questions import QuestionScore

SHOWN = 15
"""Mistakes of each kind for each field."""

_CONTEXT, _LONGEST_QUOTE = 200, 1500
_CURVED = ("passage_f1", "possible_recall", "question_f1", "fact_accuracy")


class Plot(NamedTuple):
    """Lines through points between 0 and 1, one for each run."""

    title: str
    across: str
    up: str
    ticks: Sequence[tuple[float, str]]
    lines: Sequence[Sequence[tuple[float, float]]]
    dotted: bool = False


class Part(NamedTuple):
    """One field's part of the page."""

    field: Field
    counts: Counter[str]
    mistakes: Sequence[Mistake]
    plot: Plot | None
    confusion: Table | None


def write_report(evaluation: Evaluation, path: Path) -> None:
    """Curves for every run, and the first run's mistakes in context. The page quotes the documents."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = (files("finecomb.export") / "evaluation_report.html").read_text(encoding="utf-8")
    runs = evaluation.runs
    pooled = [run.measures.curve for run in runs if run.measures.curve]
    page = environment.from_string(template).render(
        evaluation=evaluation,
        headline=headline(evaluation),
        summary=summary_table(evaluation),
        tables=[(run.name, field_tables(run.measures)) for run in runs],
        pooled=_curve_plot("All topics", pooled),
        learning=[plot for name in _CURVED if (plot := _learning_plot(name, runs))],
        parts=[_part(field, evaluation) for field in evaluation.fields],
        in_context=_in_context,
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def _part(field: Field, evaluation: Evaluation) -> Part:
    first = evaluation.runs[0]
    counts: Counter[str] = Counter()
    shown = []
    for mistake in mistakes(field, evaluation.examples, first.results):
        counts[mistake.kind] += 1
        if counts[mistake.kind] <= SHOWN:
            shown.append(mistake)
    plot = confusion = None
    if field.type == "topic" and field.id in first.measures.curves:
        plot = _curve_plot(field.title, [run.measures.curves[field.id] for run in evaluation.runs])
    if field.type == "question" and field.id in first.measures.questions:
        confusion = _confusion(first.measures.questions[field.id])
    return Part(field, counts, shown, plot, confusion)


def _curve_plot(title: str, curves: Sequence[Curve]) -> Plot | None:
    lines = [list(dict.fromkeys(zip(curve.recall, curve.precision, strict=True))) for curve in curves]
    ticks = [(step / 4, f"{step / 4:g}") for step in range(5)]
    return Plot(title, "Recall", "Precision", ticks, lines) if lines else None


def _learning_plot(name: str, runs: Sequence[Run]) -> Plot | None:
    sizes = [step.documents for step in runs[0].learning_curve if name in step.averages]
    if len(sizes) < 2:
        return None
    places = [log(size / sizes[0]) / log(sizes[-1] / sizes[0]) for size in sizes]
    lines = [
        list(zip(places, (step.averages[name] for step in run.learning_curve), strict=True)) for run in runs
    ]
    ticks = list(zip(places, map(str, sizes), strict=True))
    return Plot(MEASURE_TITLES[name], "Labelled contracts", "", ticks, lines, dotted=True)


def _confusion(score: QuestionScore) -> Table:
    given = sorted({answer for row in score.confusion.values() for answer in row})
    rows = [
        [label, *(str(row.get(answer, "")) for answer in given)] for label, row in score.confusion.items()
    ]
    return Table("", ["Labelled ↓ Given →", *(answer or "no answer" for answer in given)], rows)


def _in_context(mistake: Mistake) -> Iterable[str]:
    """The words before a mistake's span, the span, and the words after."""
    if mistake.span is None:
        return ()
    text, (start, end) = mistake.document.text, mistake.span
    before, quote, after = text[max(start - _CONTEXT, 0) : start], text[start:end], text[end : end + _CONTEXT]
    if len(quote) > _LONGEST_QUOTE:
        quote, after = f"{quote[:_LONGEST_QUOTE]} [shortened]", ""
    if start > _CONTEXT:
        before = re.sub(r"^\S*", "…", before)
    if after and end + _CONTEXT < len(text):
        after = re.sub(r"\s\S*$", " …", after)
    return before, quote, after
