"""Small rooms with a provision that no pack knows, and a reviewer who knows it."""

import random

from tests.review.rooms import contract

BREACH = [
    "The Supplier shall notify the Buyer of any breach of personal data within {time}.",
    "If personal data is lost or disclosed, the Supplier shall notify the Buyer within {time}.",
    "Within {time} of a security incident that affects personal data, the Supplier shall tell the Buyer.",
]
TIMES = {"hours": "twenty-four hours", "days": "ten business days"}
LOOKALIKES = [
    "The Buyer shall notify the Supplier of any breach of warranty without delay.",
    "The Supplier shall keep data on each shipment for two years.",
]
MISSED = "Each order shall be void on the day that a rival shall acquire most voting shares in the maker."
"""A change of control in words that the tiny pack does not know."""
TITLE, DESCRIPTION = "Data breach notice", "The supplier must notify a breach of personal data."


def time_of(number):
    return list(TIMES)[number // 2 % 2]


def breach_room(count):
    """Every other contract has the provision."""
    files = {}
    for number in range(count):
        clause = BREACH[number // 2 % 3].format(time=TIMES[time_of(number)])
        clauses = [random.Random(number).choice(LOOKALIKES), *[clause] * (number % 2 == 0)]
        files[f"{number:03}.txt"] = contract(*clauses, seed=number)
    return files


def has_it(name):
    return int(name[:3]) % 2 == 0


def answer(lesson, count):
    """Decide on that many proposals, each by the model that knows the last."""
    for _ in range(count):
        lesson.wait()
        proposal = lesson.proposal()
        choices = [time_of(int(proposal.name[:3]))] if lesson.field.choices else []
        lesson.decide(proposal, "personal data" in proposal.text, by="Ann", choices=choices)
    return lesson.wait()


def span_of(deal, name, words):
    start = deal.document(name).text.index(words)
    return start, start + len(words)


def found_in(deal, topic):
    return {row.name for row in deal.rows() if row.states.get(topic) == "found"}
