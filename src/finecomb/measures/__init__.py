"""Records against labels: precision, recall, curves and significance."""

from finecomb.measures.candidates import Curve, calibration_error, cuad_curve
from finecomb.measures.counts import Counts
from finecomb.measures.facts import FactScore, measure_facts
from finecomb.measures.questions import QuestionScore, contractnli_measures, measure_questions, score_choices
from finecomb.measures.significance import Estimate, estimate, paired_t_test
from finecomb.measures.summary import Measures, measure
from finecomb.measures.topics import TopicScore, measure_topics, provisions

__all__ = [
    "Counts",
    "Curve",
    "Estimate",
    "FactScore",
    "Measures",
    "QuestionScore",
    "TopicScore",
    "calibration_error",
    "contractnli_measures",
    "cuad_curve",
    "estimate",
    "measure",
    "measure_facts",
    "measure_questions",
    "measure_topics",
    "paired_t_test",
    "provisions",
    "score_choices",
]
