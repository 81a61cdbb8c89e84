import threading

import pytest
from msgspec.structs import replace

from finecomb.deal import Change, Conflict, Deal
from finecomb.errors import UsageError
from finecomb.packs.storage import load_pack
from finecomb.teach import Teacher, library
from finecomb.teach.training import Trainer
from tests.review.rooms import FILLER, contract
from tests.teach.rooms import (
    BREACH,
    DESCRIPTION,
    TIMES,
    TITLE,
    answer,
    breach_room,
    found_in,
    has_it,
    span_of,
    time_of,
)

TOPIC = "data-breach-notice"


def start(teacher, **options):
    return teacher.lesson(teacher.define(TITLE, DESCRIPTION, **options).id)


def test_the_description_alone_brings_the_first_proposal(room):
    deal, teacher = room
    proposal = start(teacher).proposal()
    assert "personal data" in proposal.text
    assert deal.document(proposal.name).quote(proposal.start, proposal.end) == proposal.text


def test_a_described_word_counts_though_one_contract_of_many_holds_it(opened):
    rare = "Disputes go to arbitration."
    _, teacher = opened(breach_room(45) | {"rare.txt": contract(rare, seed=99)})
    assert teacher.lesson(teacher.define("Arbitration").id).proposal().text == rare


def test_a_first_highlight_steers_a_topic_whose_description_says_nothing(room):
    deal, teacher = room
    lesson = teacher.lesson(teacher.define("Topic seven").id)
    lesson.wait()
    span = span_of(deal, "000.txt", BREACH[0].format(time=TIMES["hours"]))
    deal.decide("000.txt", Change("add", "topic-seven", (span,)), by="Ann")
    assert lesson.wait().yes == 1
    assert "personal data" in lesson.proposal().text


def test_a_taught_topic_is_applied_to_the_room_and_to_the_next_deal(room, opened):
    deal, teacher = room
    lesson = start(teacher)
    assert not answer(lesson, 12).applied
    folder = lesson.apply()
    assert found_in(deal, TOPIC) == set(filter(has_it, deal.names()))
    assert lesson.wait().applied
    assert not answer(lesson, 1).applied

    files = {"a.txt": contract(BREACH[1].format(time="one week"), seed=99), "b.txt": contract(seed=98)}
    later, later_teacher = opened(files, "next", packs=[folder])
    assert found_in(later, TOPIC) == {"a.txt"}
    assert later_teacher.lesson(TOPIC).correcting


def test_a_pack_holds_no_word_or_name_of_the_deal(room):
    _, teacher = room
    answer(lesson := start(teacher), 8)
    stored = b"".join(path.read_bytes() for path in lesson.apply().iterdir())
    assert not [
        word for word in (b"Buyer", b"twenty", b"incident", b".txt", b"room.deal", b"Ann") if word in stored
    ]


def test_unread_copies_of_a_yes_are_not_taken_for_noes(room):
    deal, teacher = room
    lesson = start(teacher)
    lesson.decide(first := lesson.proposal(), True, by="Ann")
    lesson.apply()
    alike = {name for name in deal.names() if first.text in deal.document(name).text}
    assert len(alike) > 2
    assert alike <= found_in(deal, TOPIC)


def test_a_yes_says_nothing_of_the_rest_of_its_document(opened):
    both = BREACH[0].format(time="a day"), BREACH[0].format(time="a week")
    deal, teacher = opened({"a.txt": contract(*both), "b.txt": contract(seed=1)})
    lesson = start(teacher)
    lesson.decide(first := lesson.proposal(), True, by="Ann")
    assert lesson.wait().no == 0
    lesson.apply()
    record = deal.record(first.name)
    assert all(any(each in record.text[p.start : p.end] for p in record.passages[TOPIC]) for each in both)


def test_decisions_survive_a_restart_and_can_still_be_undone(room):
    deal, teacher = room
    lesson = start(teacher)
    answer(lesson, 5)
    lesson.decide(last := lesson.proposal(), False, by="Ann")
    before = lesson.wait()
    with Deal.open(deal.folder) as again, Teacher(again) as restarted:
        lesson = restarted.lesson(TOPIC)
        assert lesson.wait() == before
        with pytest.raises(UsageError, match="nothing to undo"):
            lesson.undo(by="Bob")
        assert lesson.undo(by="Ann").text == last.text
        assert lesson.wait().no == before.no - 1
        assert (lesson.proposal().name, lesson.proposal().start) == (last.name, last.start)
        lesson.decide(lesson.proposal(), True, by="Ann")
        assert lesson.wait().yes == before.yes + 1


def test_proposals_and_counts_go_on_while_retraining_is_held_up(room, monkeypatch):
    _, teacher = room
    answer(lesson := start(teacher), 1)
    go, rounds = threading.Event(), Trainer.rounds
    monkeypatch.setattr(Trainer, "rounds", lambda *given: go.wait(30) and rounds(*given))
    seen = set()
    for _ in range(4):
        proposal = lesson.proposal()
        seen.add(proposal.text)
        lesson.decide(proposal, False, by="Ann")
    standing = lesson.standing()
    go.set()
    assert (len(seen), standing.no, standing.training) == (4, 4, True)
    assert (lesson.wait().no, lesson.wait().training) == (4, False)


def test_a_failure_in_the_background_reaches_the_caller_and_is_retried(room, monkeypatch):
    _, teacher = room
    lesson = start(teacher)
    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "rounds", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            lesson.proposal()
    assert lesson.proposal()


def test_a_small_room_runs_out_of_proposals(opened):
    _, teacher = opened(
        {"a.txt": FILLER[0], "copy.txt": FILLER[0], "b.txt": FILLER[1], "bad.pdf": b"%PDF-1.4"}
    )
    lesson = start(teacher)
    lesson.skip(lesson.proposal())
    lesson.decide(lesson.proposal(), False, by="Ann")
    assert lesson.proposal() is None
    with pytest.raises(UsageError, match="nothing to apply"):
        lesson.apply()


def test_a_deal_with_no_documents_has_no_proposal(tmp_path):
    with Deal.open(tmp_path, create=True) as deal, Teacher(deal) as teacher:
        lesson = start(teacher)
        assert (lesson.proposal(), lesson.wait().yes, teacher.audit(TOPIC).likeliest()) == (None, 0, [])


def test_files_added_later_and_large_rooms_are_read_in_full(opened, monkeypatch):
    monkeypatch.setattr(library, "_FIRST_BATCH", 2)
    files = {f"{number:03}.txt": contract(seed=number) for number in range(1, 12, 2)}
    _, teacher = opened(files)
    lesson = start(teacher)
    assert "personal data" not in lesson.proposal().text
    opened(files | breach_room(20))
    lesson.wait()
    assert "personal data" in lesson.proposal().text


def test_two_reviewers_who_answer_one_proposal_get_a_conflict(room):
    _, teacher = room
    lesson = start(teacher)
    lesson.decide(proposal := lesson.proposal(), True, by="Ann")
    with pytest.raises(Conflict, match="Ann"):
        lesson.decide(proposal, False, by="Bob")


def test_figures_wait_for_enough_examples_and_then_reach_the_card(room):
    deal, teacher = room
    lesson = start(teacher)
    early = answer(lesson, 8)
    assert (early.precision, early.recall, early.needed) == (None, None, 30 - early.yes)
    for name in deal.names()[:24]:
        sentences = deal.document(name).sentences
        spans = [each for each in sentences if "personal data" in deal.document(name).quote(*each)]
        deal.decide(name, Change("confirm" if spans else "absent", TOPIC, tuple(spans)), by="Ann")
    standing = lesson.wait()
    assert min(standing.precision, standing.recall) > 0.85
    assert "cannot count wordings" in standing.sentences[-1]
    assert load_pack(lesson.apply()).card.fields[0].recall == round(standing.recall, 4)


def test_figures_are_poor_for_decisions_that_follow_no_wording(opened):
    words = [letter * 3 for letter in "klmnopqrstuvwx"]
    texts = [" ".join(f"{letter}{word}" for letter in "abcdefghij").capitalize() for word in words]
    files = {f"{copy}{text[:5]}.txt": f"{text}.\n\n{FILLER[copy]}" for text in texts for copy in (0, 1)}
    deal, teacher = opened(files)
    lesson = start(teacher)
    for name in deal.names()[: len(words)]:
        deal.decide(name, Change("confirm", TOPIC, deal.document(name).sentences[:1]), by="Ann")
    assert "found 0 of your 14 accepted" in lesson.wait().sentences[1]


def test_a_taught_question_answers_the_rest_of_the_room(room):
    deal, teacher = room
    lesson = start(teacher, choices=[*TIMES, "none"], silent="none")
    with pytest.raises(UsageError, match="which answer"):
        lesson.decide(lesson.proposal(), True, by="Ann")
    for name in list(filter(has_it, deal.names()))[:12]:
        document = deal.document(name)
        span = next(each for each in document.sentences if "personal data" in document.quote(*each))
        deal.decide(name, Change("answer", TOPIC, (span,), (time_of(int(name[:3])),)), by="Ann")
    assert any("chose your answer" in each for each in answer(lesson, 8).sentences)
    lesson.apply()
    for name in deal.names():
        expected = time_of(int(name[:3])) if has_it(name) else "none"
        assert deal.machine_record(name).answers[TOPIC].choices == (expected,)


def test_a_yes_to_a_question_is_saved_and_undone_as_one(room):
    deal, teacher = room
    lesson = start(teacher, choices=list(TIMES))
    proposal = lesson.proposal()
    with pytest.raises(UsageError, match="one of"):
        lesson.decide(proposal, True, by="Ann", choices=["weeks"])
    assert deal.decisions(proposal.name) == []
    lesson.decide(replace(proposal, text=""), True, by="Ann", choices=["days"])
    assert deal.row(proposal.name).answers[TOPIC] == ("days",)
    assert lesson.proposal().name != proposal.name
    assert load_pack(lesson.apply()).answers
    lesson.undo(by="Ann")
    assert [each.stands for each in deal.decisions(proposal.name)] == [False, False]


@pytest.mark.parametrize(
    ("title", "options", "message"),
    [
        ("?!", {}, "title in words"),
        ("x" * 201, {}, "limit is 200"),
        ("Change of Control", {}, "already has"),
        ("Cap", {"choices": ["yes"]}, "two or more"),
        ("Cap", {"choices": ["yes", "Yes "]}, "all different"),
        ("Cap", {"choices": "yes"}, "a list"),
        ("Cap", {"choices": ["yes", "no"], "silent": "none"}, "not one of"),
        (TITLE, {"choices": ["yes", "no"]}, "already defined"),
    ],
)
def test_a_wrong_definition_is_refused(opened, title, options, message):
    _, teacher = opened(breach_room(1))
    start(teacher)
    with pytest.raises(UsageError, match=message):
        teacher.define(title, **options)


def test_long_titles_that_differ_only_at_the_end_are_two_fields(opened):
    _, teacher = opened(breach_room(1))
    for ending in ("a breach", "an audit"):
        teacher.define(f"Does the agreement require the supplier to tell the customer of {ending}?")
    assert len(teacher.taught()) == 2


def test_any_title_gives_a_pack_inside_the_deal_and_can_be_reworded(room):
    deal, teacher = room
    field = teacher.define("../Données: <b>breach</b>", "Something else.")
    teacher.lesson(field.id).wait()
    assert teacher.define(field.title, DESCRIPTION).id == field.id
    assert [each.description for each in teacher.taught()] == [DESCRIPTION]
    answer(lesson := teacher.lesson(field.id), 2)
    assert lesson.apply().parent == deal.folder / "packs"


def test_a_proposal_from_a_file_that_has_been_replaced_is_neither_saved_nor_made_again(room, opened):
    deal, teacher = room
    lesson = start(teacher)
    lesson.wait()
    proposal = lesson.proposal()
    opened(breach_room(40) | {proposal.name: contract(*FILLER, seed=99)})
    with pytest.raises(Conflict, match="was replaced"):
        lesson.decide(proposal, True, by="Ann")
    assert not any(map(deal.decisions, deal.names()))
    assert "personal data" in lesson.proposal().text
