"""What a lesson has learned, as an ordinary pack."""

from pathlib import Path

from finecomb.deal import Deal
from finecomb.field import Field
from finecomb.labels.fields import slug
from finecomb.packs.card import Card, FieldCard, too_few
from finecomb.packs.corrections import Correction
from finecomb.packs.pack import Pack
from finecomb.packs.topics.taught import TaughtTopics
from finecomb.packs.training import FOLDS
from finecomb.teach.questions import learn_answers
from finecomb.teach.standing import CAVEAT, figures, meets_bar
from finecomb.teach.training import Trained

_TAUGHT = f"A reviewer's yeses and noes. {CAVEAT}"


def pack_folder(deal: Deal, field: Field, *, correcting: bool) -> Path:
    """Every review of the deal applies the packs that lie here."""
    return deal.folder / "packs" / f"{slug(field.id)}.{'corrected' if correcting else 'taught'}"


def make_pack(deal: Deal, field: Field, trained: Trained, *, correcting: bool) -> Pack:
    """It names neither the deal nor its documents, since it is meant to leave them."""
    name, wording = pack_folder(deal, field, correcting=correcting).name, trained.learner.wording
    card = Card(
        method="taught",
        folds=FOLDS if figures(trained) and not correcting else 0,
        documents=len(trained.decided),
        sources=(
            f"Corrections to {field.id}, for use beside the pack that has it." if correcting else _TAUGHT,
        ),
        fields=() if correcting else _field_cards(field, trained),
        hashes=tuple(sorted({each.text_hash for each in trained.decided.values()})),
    )
    if correcting:
        return Pack(
            name=name,
            fields=(),
            card=card,
            topics=TaughtTopics(),
            corrections=(Correction(field.id, wording),),
        )
    return Pack(
        name=name,
        fields=tuple(each for each in deal.fields() if each.id == field.id),
        card=card,
        topics=TaughtTopics((field.id,), (wording,)),
        answers=learn_answers(deal, field, wording, trained.decided) if field.type == "question" else None,
    )


def _field_cards(field: Field, trained: Trained) -> tuple[FieldCard, ...]:
    decided, passages = trained.decided.values(), figures(trained)
    examples = sum(each.yes > 0 for each in decided)
    topic = FieldCard(
        id=field.id,
        type="topic",
        documents=len(decided),
        examples=examples,
        precision=round(passages.precision, 4) if passages else None,
        recall=round(passages.recall, 4) if passages else None,
        f1=round(passages.f1, 4) if passages else None,
        meets_bar=meets_bar(trained),
        needs=too_few(examples),
    )
    if field.type != "question":
        return (topic,)
    answered = sum(each.answer is not None for each in decided)
    accuracy = round(trained.answers.precision, 4) if trained.answers else None
    question = FieldCard(
        id=field.id,
        type="question",
        documents=answered,
        examples=answered,
        accuracy=accuracy,
        needs=too_few(answered),
    )
    return topic, question
