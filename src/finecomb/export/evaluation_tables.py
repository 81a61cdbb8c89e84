"""An evaluation or a model card as tables of text, for the terminal and for the report."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from finecomb.field import Field
from finecomb.measures import Estimate, Measures
from finecomb.measures.evaluation import Evaluation
from finecomb.measures.facts import FactScore
from finecomb.measures.topics import TopicScore
from finecomb.packs.card import BAR_PRECISION, BAR_RECALL, Card

MEASURE_TITLES = {
    "passage_precision": "Passage precision",
    "passage_recall": "Passage recall",
    "passage_f1": "Passage F1",
    "sentence_precision": "Sentence precision",
    "sentence_recall": "Sentence recall",
    "sentence_f1": "Sentence F1",
    "contract_precision": "Contract precision",
    "contract_recall": "Contract recall",
    "contract_f1": "Contract F1",
    "possible_precision": "Found or possible: precision",
    "possible_recall": "Found or possible: recall",
    "tightness": "Tightness",
    "partial_rate": "Partial passages",
    "gapped_rate": "Gapped passages",
    "aupr": "AUPR",
    "precision_at_80_recall": "Precision at 80% recall",
    "calibration_error": "Calibration error",
    "question_accuracy": "Questions: accuracy",
    "question_f1": "Questions: macro F1",
    "contractnli_accuracy": "ContractNLI: accuracy",
    "contractnli_f1_yes": "ContractNLI: F1 of yes",
    "contractnli_f1_no": "ContractNLI: F1 of no",
    "fact_accuracy": "Facts: exactly right",
}

_NONE = "–"


class Table(NamedTuple):
    """The first column names a row, and the others hold figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def headline(evaluation: Evaluation) -> str:
    how = (
        f"{evaluation.folds} folds by contract" if evaluation.folds else f"The pack {evaluation.runs[0].name}"
    )
    return (
        f"{how}, on {_documents(evaluation.documents)} from {', '.join(evaluation.sources) or 'the labels'}."
    )


def summary_table(evaluation: Evaluation) -> Table:
    """A row a measure and a column a method, each tested against the first."""
    runs = evaluation.runs
    averages = [run.measures.averages() for run in runs]
    p_values = [{}, *(run.measures.p_values(runs[0].measures) for run in runs[1:])]
    rows = [
        [title, *(_estimate(own.get(name), p.get(name)) for own, p in zip(averages, p_values, strict=True))]
        for name, title in MEASURE_TITLES.items()
        if any(name in own for own in averages)
    ]
    note = "Averages over the fields, with 95% intervals."
    if len(runs) > 1:
        note += f" p is from a paired t-test against {runs[0].name}."
    return Table("Summary", ["Measure", *(run.name for run in runs)], rows, note)


def field_tables(measures: Measures) -> list[Table]:
    topics = [[topic, *_topic_figures(score)] for topic, score in measures.topics.items()]
    questions = [
        [question, str(score.documents), *_figures(score.accuracy, score.precision, score.recall, score.f1)]
        for question, score in measures.questions.items()
    ]
    facts = [[fact, *_fact_figures(score)] for fact, score in measures.facts.items()]
    header = ["Docs", "Accuracy", "Precision", "Recall", "F1"]
    tables = [
        Table(
            "Topics",
            ["Topic", "Docs", "P", "R", "F1", "Sent F1", "Doc P", "Doc R", "Poss R"],
            topics,
            "Docs have the topic. P, R and F1 count passages; Sent counts sentences; Doc counts contracts; "
            "Poss R is the share of those contracts where it is found or possible.",
        ),
        Table("Questions", ["Question", *header], questions, "Precision, recall and F1 average the choices."),
        Table("Facts", ["Fact", *header], facts),
    ]
    return [table for table in tables if table.rows]


def card_headline(name: str, card: Card) -> str:
    how = f"cross-validated in {card.folds} folds by contract" if card.folds else "too few to measure it"
    return f"{name}: learned by the {card.method} method from {_documents(card.documents)}, {how}."


def card_tables(card: Card, fields: Iterable[Field]) -> list[Table]:
    """Each field's figures, the weak ones included."""
    titles = {field.key: field.title for field in fields}
    bar = f"The bar for use is {BAR_PRECISION:.0%} precision and {BAR_RECALL:.0%} recall."
    tables: list[Table] = []
    for field_type, last, note in (
        ("topic", "Or possible", "Or possible: of the contracts that have it, the share found or possible."),
        ("question", "Accuracy", "Precision, recall and F1 average the choices."),
        ("fact", "Accuracy", ""),
    ):
        rows = [
            [
                each.id,
                str(each.examples),
                *_figures(each.precision, each.recall, each.f1),
                *_figures(each.possible_recall if field_type == "topic" else each.accuracy),
                "met" if each.meets_bar else "too few" if each.needs else "not met",
            ]
            for each in card.fields
            if each.type == field_type and (each.type, each.id) in titles
        ]
        header = [field_type.title(), "Examples", "Precision", "Recall", "F1", last, "Bar"]
        if rows:
            tables.append(
                Table(f"{field_type.title()}s", header, rows, f"{note} {'' if tables else bar}".strip())
            )
    return tables


def card_needs(card: Card) -> list[str]:
    """A line for each field that lacks examples."""
    return [f"The {each.type} {each.id} {each.needs}." for each in card.fields if each.needs]


def _documents(count: int) -> str:
    return f"{count:,} document{'' if count == 1 else 's'}"


def _topic_figures(score: TopicScore) -> list[str]:
    passage, contract = score.passage, score.contract
    ratios = [passage.precision, passage.recall, passage.f1, score.sentence.f1]
    ratios += [contract.precision, contract.recall, score.possible.recall]
    return [str(contract.labelled), *_figures(*(ratio if passage.labelled else None for ratio in ratios))]


def _fact_figures(score: FactScore) -> list[str]:
    values = score.values
    return [str(score.documents), *_figures(score.accuracy, values.precision, values.recall, values.f1)]


def _figures(*values: float | None) -> list[str]:
    return [_NONE if value is None else f"{value:.2f}" for value in values]


def _estimate(estimate: Estimate | None, p: float | None) -> str:
    if estimate is None:
        return _NONE
    interval = "" if estimate.low is None else f" [{estimate.low:.2f}, {estimate.high:.2f}]"
    test = "" if p is None else " p<0.0001" if p < 0.0001 else f" p={p:.4f}"
    return f"{estimate.mean:.3f}{interval}{test}"
