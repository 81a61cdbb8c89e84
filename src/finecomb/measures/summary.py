"""Every measure of one set of results, with the averages that head a table."""

from collections.abc import Sequence

from msgspec import Struct

from finecomb.field import Field
from finecomb.measures.candidates import Curve, calibration_error, match_candidates, pooled_curve
from finecomb.measures.facts import FactScore, measure_facts
from finecomb.measures.questions import QuestionScore, contractnli_measures, measure_questions
from finecomb.measures.significance import Estimate, estimate, paired_t_test
from finecomb.measures.topics import TopicScore, measure_topics, provisions
from finecomb.record import Example, Record

LEVELS = ("passage", "sentence", "contract", "possible")
RATIOS = ("precision", "recall", "f1")


class Measures(Struct, frozen=True):
    """Only the fields that some document was reviewed for."""

    topics: dict[str, TopicScore]
    questions: dict[str, QuestionScore]
    facts: dict[str, FactScore]
    curve: Curve | None
    """Pooled over the topics."""
    curves: dict[str, Curve]
    calibration_error: float | None

    def series(self) -> dict[str, list[float]]:
        """Under each measure's name, such as `passage_f1`, its value for each field that is averaged."""
        topics = provisions(self.topics).values()
        series = {
            f"{level}_{ratio}": [getattr(getattr(score, level), ratio) for score in topics]
            for level in LEVELS
            for ratio in RATIOS
        }
        series["partial_rate"] = [score.partial_rate for score in topics]
        series["gapped_rate"] = [score.gapped_rate for score in topics]
        series["question_accuracy"] = [score.accuracy for score in self.questions.values()]
        series["question_f1"] = [score.f1 for score in self.questions.values()]
        series["fact_accuracy"] = [score.accuracy for score in self.facts.values() if score.documents]
        return {name: values for name, values in series.items() if values}

    def averages(self) -> dict[str, Estimate]:
        """The macro average of each series, then the measures that are pooled and so have no interval."""
        averages = {name: estimate(values) for name, values in self.series().items()}
        if self.curve:
            averages["tightness"] = Estimate(sum(provisions(self.topics).values(), TopicScore()).tightness)
            averages["aupr"] = Estimate(self.curve.area)
            averages["precision_at_80_recall"] = Estimate(self.curve.precision_at(0.8))
        if self.calibration_error is not None:
            averages["calibration_error"] = Estimate(self.calibration_error)
        if nda := {
            question: score for question, score in self.questions.items() if question.startswith("nda-")
        }:
            for name, value in contractnli_measures(nda).items():
                averages[f"contractnli_{name}"] = Estimate(value)
        return averages

    def p_values(self, baseline: "Measures") -> dict[str, float | None]:
        """Paired t-tests over the fields, against other results for the same labels."""
        theirs = baseline.series()
        return {name: paired_t_test(values, theirs[name]) for name, values in self.series().items()}


def measure(examples: Sequence[Example], results: Sequence[Record], fields: Sequence[Field]) -> Measures:
    """Score results against labels. `results` run in step with `examples`, and point into the same texts."""
    topics = measure_topics(examples, results, [field.id for field in fields if field.type == "topic"])
    topics = {topic: score for topic, score in topics.items() if score.documents}
    questions = measure_questions(
        examples, results, [field.id for field in fields if field.type == "question"]
    )
    facts = measure_facts(examples, results, [field for field in fields if field.type == "fact"])
    matches = match_candidates(examples, results, topics)
    curves = {topic: pooled_curve([each]) for topic, each in matches.items() if each.labels}
    return Measures(
        topics,
        {question: score for question, score in questions.items() if score.documents},
        {fact: score for fact, score in facts.items() if score != FactScore()},
        pooled_curve(matches.values()) if curves else None,
        curves,
        calibration_error(examples, results, topics),
    )
