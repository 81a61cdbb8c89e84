import pytest

from finecomb.deal import Change
from tests.review.rooms import CONTROL, contract
from tests.teach.rooms import MISSED, found_in, span_of

TOPIC = "change-of-control"
FALSE_HIT = "The Buyer may terminate a test upon a change of control settings in laboratory software."


@pytest.fixture
def room(opened):
    clauses = {"known": CONTROL, "missed": MISSED, "false": FALSE_HIT}
    deal, teacher = opened(
        {
            f"{kind}{number}.txt": contract(clause, seed=number)
            for kind, clause in clauses.items()
            for number in range(4)
        }
    )
    assert kinds_found(deal) == {"known": 4, "false": 4}
    return deal, teacher


def kinds_found(deal):
    kinds = [name[:-5] for name in found_in(deal, TOPIC)]
    return {kind: kinds.count(kind) for kind in kinds}


def decide(deal, action, name, words):
    deal.decide(name, Change(action, TOPIC, (span_of(deal, name, words),)), by="Ann")


def test_one_added_passage_finds_its_like_and_changes_nothing_else(room):
    deal, teacher = room
    before = deal.record("known0.txt")
    decide(deal, "add", "missed0.txt", MISSED)
    teacher.lesson(TOPIC).apply()
    after = deal.record("known0.txt")
    assert kinds_found(deal) == {"known": 4, "false": 4, "missed": 4}
    assert (after.passages, after.states) == (before.passages, before.states)


def test_a_rejection_lowers_its_like_to_possible_and_no_further(room):
    deal, teacher = room
    decide(deal, "reject", "false0.txt", FALSE_HIT)
    teacher.lesson(TOPIC).apply()
    assert kinds_found(deal) == {"known": 4}
    assert deal.row("false1.txt").states[TOPIC] == "possible"


def test_applying_again_learns_from_the_pack_and_not_from_its_own_corrections(room):
    deal, teacher = room
    decide(deal, "add", "missed0.txt", MISSED)
    lesson = teacher.lesson(TOPIC)
    found = []
    for _ in range(3):
        lesson.apply()
        found.append(deal.record("missed1.txt").passages[TOPIC])
    assert all(found)
    assert found[1] == found[2]


def test_withdrawing_restores_the_pack_and_keeps_the_decisions(room):
    deal, teacher = room
    decide(deal, "add", "missed0.txt", MISSED)
    lesson = teacher.lesson(TOPIC)
    lesson.apply()
    lesson.withdraw()
    assert kinds_found(deal) == {"known": 4, "false": 4, "missed": 1}
    assert lesson.wait().pack is None


def test_a_miss_that_was_found_brings_its_like_to_the_front_of_the_queue(room, opened):
    deal, teacher = room
    opened(
        {f"a{number}.txt": contract(seed=number) for number in range(9)}
        | {n: deal.original(n) for n in deal.names()}
    )
    decide(deal, "add", "missed0.txt", MISSED)
    teacher.lesson(TOPIC).wait()
    queue = teacher.audit(TOPIC).likeliest()
    assert [each.text for each in queue[:3]] == [MISSED] * 3
    assert sorted(each.name for each in queue) == sorted(set(deal.names()) - found_in(deal, TOPIC))
