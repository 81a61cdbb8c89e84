"""Small contracts with made-up topic scores."""

import random
import re

import numpy as np

from finecomb.document import Document, Span
from finecomb.field import Field
from finecomb.packs.scores import Scores
from finecomb.record import Answer, Record
from finecomb.text.assemble import from_text
from finecomb.text.tokens import tokenise

NAMES = ["Tenant", "Supplier", "Buyer", "Licensee", "Carrier", "Agent", "Customer"]
FILLER = [
    "Invoices are due in thirty days.",
    "The goods travel at the risk of the carrier.",
    "Headings are for convenience.",
    "Notices go to the addresses above.",
    "Each party bears its own costs.",
]


def question(name="sublet", choices=("yes", "no"), **options):
    return Field(
        id=name, type="question", title=name, choices=choices, **{"evidence": ("clause",), **options}
    )


def scored(*sentences, confidence=None, cues=None):
    """A sentence that starts with `*` is the topic's evidence. Without any `*`, give `confidence`."""
    text = "\n".join(sentence.lstrip("*") for sentence in sentences)
    document = Document(text=text, sentences=tuple(Span(*line.span()) for line in re.finditer(".+", text)))
    confidence = confidence or [0.9 if sentence.startswith("*") else 0.001 for sentence in sentences]
    column = np.array(confidence, np.float32)[:, None]
    cues = {key: np.array(logits, np.float32) for key, logits in (cues or {}).items()}
    return Scores(document, tokenise(document), ("clause",), column, column >= 0.4, np.float32([0.05]), cues)


def whole(text):
    """A quote with no topics, all of which is evidence."""
    document = from_text(text)
    nothing = np.zeros((len(document.sentences), 0), np.float32)
    return Scores(document, tokenise(document), (), nothing, nothing > 0, np.zeros(0, np.float32))


def corpus(field, cases):
    """Labels and scores from rows of (how many, choices, *sentences), with `{}` for a party's name."""
    rng, labels, scores = random.Random(0), [], []
    for count, choices, *sentences in cases:
        for _ in range(count):
            name = rng.choice(NAMES)
            opening = f"This is lease number {len(labels)}."
            labels.append(Record(name=opening, answers={field.id: Answer(tuple(choices.split()))}))
            scores.append(scored(opening, *(each.format(name) for each in sentences), *rng.sample(FILLER, 3)))
    return labels, scores


def quotes(answer, scores):
    return " ".join(scores.document.quote(each.start, each.end) for each in answer.evidence)
