"""Small made-up contracts with a label sheet: a topic, a question with evidence, and a fact."""

import csv
import random

FILLER = [
    "The Supplier shall deliver the goods to the site.",
    "The Buyer shall pay each invoice in full.",
    "Notices must be given in writing.",
    "Risk in the goods passes on delivery.",
    "Each party bears its own legal costs.",
    "The prices exclude any sales tax.",
    "No waiver is valid unless it is signed.",
    "The schedules form part of this Agreement.",
]
ESCROW = "The Supplier shall deposit its {} with an escrow agent."
PUBLICITY = {
    "free": "Either party may freely issue a press release about the {}.",
    "barred": "Neither party shall issue a press release about the {} without approval.",
}
THINGS = ["source code", "tooling", "drawings", "firmware"]


def write_labels(folder, count=24, *, seed=0):
    """Write `room` and `labels.csv`, and return them as arguments of a command."""
    chance = random.Random(seed)
    (folder / "room").mkdir(parents=True)
    rows = [("document", "field", "answer", "quote")]
    for number in range(count):
        name, answer = f"contract-{number}.txt", chance.choice(list(PUBLICITY))
        escrow = ESCROW.format(chance.choice(THINGS)) if number % 2 == 0 else ""
        publicity = PUBLICITY[answer].format(chance.choice(THINGS))
        days = f"{chance.randrange(10, 90)} days"
        cure = f"A breach must be cured within {days}."
        sentences = [*chance.sample(FILLER, 6), escrow, publicity, cure]
        chance.shuffle(sentences)
        text = "\n\n".join([f"Supply Agreement {seed}-{number}", *filter(None, sentences)])
        (folder / "room" / name).write_text(text, encoding="utf-8")
        rows += [
            (name, "escrow", "", escrow),
            (name, "publicity", answer, publicity),
            (name, "cure", days, cure),
        ]
    with (folder / "labels.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return [str(folder / "labels.csv"), "--room", str(folder / "room")]
