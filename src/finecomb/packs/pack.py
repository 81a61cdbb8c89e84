"""A pack, and what applying packs to a document gives."""

from collections.abc import Sequence

from msgspec import Struct

from finecomb.document import Document
from finecomb.field import Field
from finecomb.packs import passages
from finecomb.packs.answers import AnswerModel
from finecomb.packs.card import Card
from finecomb.packs.corrections import Correction, corrected, leads
from finecomb.packs.facts import FactModel
from finecomb.packs.kinds import NOT_A_CONTRACT, OTHER, KindModel
from finecomb.packs.scores import Scores
from finecomb.packs.topics import TopicModel
from finecomb.record import Record
from finecomb.text.tokens import Tokens, tokenise


class Pack(Struct, frozen=True, kw_only=True):
    """Fields with their trained models."""

    name: str
    fields: tuple[Field, ...]
    card: Card
    topics: TopicModel
    answers: AnswerModel | None = None
    facts: FactModel | None = None
    kinds: KindModel | None = None
    known_kinds: tuple[str, ...] = ()
    """The kinds of document that it learned its fields from, where its labels said."""
    only_kinds: tuple[str, ...] = ()
    """If any, a review applies it to documents of these kinds alone."""
    corrections: tuple[Correction, ...] = ()
    """To the topics of the packs that it is applied with."""
    fingerprint: str = ""
    """Set on loading. It changes whenever the stored pack does."""

    def score(self, document: Document, tokens: Tokens | None = None) -> Scores:
        """Every topic's confidence for every sentence, with the fields' safeguards."""
        scores = self.topics.score(document, tokenise(document) if tokens is None else tokens)
        return passages.with_safeguards(scores, self.fields)


def findings(
    scores: Scores,
    *,
    answers: AnswerModel | None = None,
    facts: FactModel | None = None,
    floor: float | None = None,
) -> Record:
    """The passages, answers and facts that follow from safeguarded scores, as a record with no name yet."""
    record = Record(name="", text=scores.document.text, verified=[])
    record.answers = answers.answer(scores) if answers else {}
    record.facts, spans = facts.find(scores) if facts else ({}, {})
    for topic, found in passages.from_sentences(scores, floor=floor).items():
        record.passages[topic], record.candidates[topic], record.states[topic] = (
            passages.from_spans(spans[topic], floor=floor) if topic in spans else found
        )
    return record


def apply_packs(document: Document, packs: Sequence[Pack], *, floor: float | None = None) -> Record:
    """One record from all the packs, with no name yet. Where two share a field, the later one decides."""
    tokens = tokenise(document)
    record = Record(name="", text=document.text, verified=[])
    record.kind = next((pack.kinds.kind(document, tokens) for pack in packs if pack.kinds), None)
    applied = [pack for pack in packs if not pack.only_kinds or record.kind in pack.only_kinds]
    corrections = [correction for pack in applied for correction in pack.corrections]
    for pack in applied:
        own = pack.score(document, tokens)
        scores = corrected(own, corrections)
        found = findings(scores, answers=pack.answers, facts=pack.facts, floor=floor)
        earlier = {topic: each for topic, each in record.leads.items() if topic not in own.topics}
        record.leads = earlier | leads(own, found, corrections)
        record.passages |= found.passages
        record.states |= found.states
        record.candidates |= found.candidates
        record.answers |= found.answers
        record.facts |= found.facts
    # A reader would pass over such a paper, and with it the finding.
    critical = (field.id for pack in applied for field in pack.fields if field.critical)
    if record.kind == NOT_A_CONTRACT and any(record.passages.get(topic) for topic in critical):
        record.kind = OTHER
    known = {kind for pack in applied for kind in pack.known_kinds}
    record.unknown_kind = record.kind is not None and record.kind not in known
    return record
