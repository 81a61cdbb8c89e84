import numpy as np
import pytest
from scipy.stats import hypergeom

from finecomb.deal import Change
from finecomb.errors import UsageError
from finecomb.teach import Teacher
from finecomb.teach.recall import Stratum, estimate_recall
from tests.review.rooms import CONTROL, contract
from tests.teach.rooms import MISSED, span_of

TOPIC = "change-of-control"
KINDS = {"found": (6, [CONTROL]), "missed": (4, [MISSED]), "without": (20, [])}
FILES = {
    f"{kind}{number}.txt": contract(*clauses, seed=number)
    for kind, (count, clauses) in KINDS.items()
    for number in range(count)
} | {"bad.pdf": b"%PDF-1.4"}


def judge(deal, documents):
    for name in (each.name for each in documents):
        words = next((each for each in (CONTROL, MISSED) if each in deal.document(name).text), None)
        change = Change("add", TOPIC, (span_of(deal, name, words),)) if words else Change("absent", TOPIC)
        deal.decide(name, change, by="Ann")


def test_a_sample_is_seeded_saved_and_extended(opened):
    deal, teacher = opened(FILES)
    audit = teacher.audit(TOPIC)
    assert (audit.sample(), audit.estimate()) == (None, None)
    sample = audit.draw(6)
    assert [each.found for each in sample.documents].count(False) == 6
    assert opened(FILES, "twin")[1].audit(TOPIC).draw(6) == sample
    with Teacher(deal) as restarted:
        assert restarted.audit(TOPIC).sample() == sample
    assert audit.draw(12).documents[:8] == sample.documents
    assert audit.draw(6, fresh=True) != sample
    with pytest.raises(UsageError, match="at least 1"):
        audit.draw(0)


def test_the_interval_holds_the_truth_and_closes_when_everything_is_read(opened):
    deal, teacher = opened(FILES)
    audit = teacher.audit(TOPIC)
    sample = audit.draw(9).documents
    judge(deal, sample)
    caught = sum(each.name.startswith("missed") for each in sample)
    recall = audit.estimate()
    assert recall.low <= (6 + caught) / 10 <= recall.high
    assert recall.missed_low <= 4 - caught <= recall.missed_high
    assert "could not be reviewed: 1" in recall.sentences[-1]
    judge(deal, audit.draw(100).documents)
    recall = audit.estimate()
    assert (recall.low, recall.high, recall.missed_high, recall.found) == (1, 1, 0, 10)


def test_verdicts_after_a_skipped_document_are_no_evidence(opened):
    deal, teacher = opened(FILES)
    audit = teacher.audit(TOPIC)
    sample = [each for each in audit.draw(10).documents if not each.found]
    judge(deal, sample[1:2] + sample[3:])
    assert audit.estimate() is None
    judge(deal, sample[:1])
    assert audit.estimate().read == 2
    assert any("earlier in the sample" in each for each in audit.estimate().sentences)


def test_new_files_outdate_a_sample(opened):
    deal, teacher = opened(FILES)
    audit = teacher.audit(TOPIC)
    judge(deal, first := audit.draw(5).documents)
    assert not audit.sample().outdated
    opened(FILES | {"late.txt": contract(seed=77)})
    assert audit.sample().outdated
    assert audit.estimate() is None
    again = audit.draw(5)
    assert not again.outdated
    assert not {each.name for each in first} & {each.name for each in again.documents}


@pytest.mark.parametrize(("size", "read", "present"), [(200, 30, 0), (200, 30, 3), (60, 40, 5), (20, 20, 2)])
def test_the_bounds_on_misses_are_the_exact_hypergeometric_ones(size, read, present):
    totals = np.arange(size + 1)
    likely = (hypergeom.cdf(present, size, totals, read) > 0.025) & (
        hypergeom.sf(present - 1, size, totals, read) > 0.025
    )
    recall = estimate_recall(10, Stratum(0, 0, 0), Stratum(size, read, present))
    assert recall.missed_low == pytest.approx(totals[likely].min() - present, abs=1)
    assert recall.missed_high == pytest.approx(totals[likely].max() - present, abs=1)


def test_false_hits_lower_the_estimate():
    not_found = Stratum(300, 30, 2)
    clean, noisy = (estimate_recall(0, Stratum(100, 10, right), not_found) for right in (10, 5))
    assert noisy.recall < clean.recall
    assert (noisy.found, clean.found) == (52, 102)


def test_the_interval_covers_the_truth_as_often_as_it_says():
    random, covered = np.random.default_rng(0), 0
    for _ in range(200):
        right, caught = random.hypergeometric(80, 20, 10), random.hypergeometric(25, 375, 30)
        recall = estimate_recall(0, Stratum(100, 10, right), Stratum(400, 30, caught))
        covered += recall.low <= (80 + caught) / 105 <= recall.high
    assert covered >= 190
