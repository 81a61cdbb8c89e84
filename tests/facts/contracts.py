"""Small invented contracts, their facts, and topic scores that stand in for a topic model's."""

import random

import numpy as np

from finecomb.packs.scores import Scores
from finecomb.record import Fact, Passage, Record
from finecomb.text.assemble import from_text
from finecomb.text.tokens import tokenise

CUES = {
    "document-name": "agreement (this",
    "parties": "between",
    "agreement-date": "is made",
    "effective-date": "takes effect",
    "expiration-date": "continues",
    "renewal-term": "renews",
    "notice-period-to-terminate-renewal": "renews",
    "governing-law": "governed",
    "anti-assignment": "assign",
    "change-of-control": "control",
    "non-compete": "compet",
    "exclusivity": "exclusive",
}
SYLLABLES = ["bar", "cor", "del", "fen", "gal", "har", "lin", "mor", "nor", "pel", "ros", "tam", "vel", "wex"]
TERMS = [("Supplier", "Customer"), ("Licensor", "Licensee"), ("Company", "Distributor"), ("Host", "Client")]


def scored(text, cues=CUES):
    document = from_text(text)
    sentences = [document.quote(*span).lower() for span in document.sentences]
    found = np.array([[cue in sentence for cue in cues.values()] for sentence in sentences], bool)
    found = found.reshape(len(sentences), len(cues))
    confidence = np.where(found, 0.9, 0.001).astype(np.float32)
    return Scores(
        document, tokenise(document), tuple(cues), confidence, found, np.full(len(cues), 0.1, np.float32)
    )


def word(chance):
    return "".join(chance.sample(SYLLABLES, 2)).title()


def contract(seed):
    """A text, and its labels as values."""
    chance = random.Random(seed)
    title = f"{chance.choice(['Supply', 'Master Services', 'Software License', 'Hosting'])} Agreement"
    names = [
        f"{word(chance)} {word(chance)}{chance.choice([', Inc.', ' LLC', ' Limited'])}" for _ in range(2)
    ]
    terms, year, day = chance.choice(TERMS), chance.randrange(1995, 2025), chance.randrange(1, 28)
    years, months, days = chance.randrange(2, 9), chance.choice([6, 12, 24]), chance.choice([30, 60, 90])
    law, home = chance.sample(["Ohio", "Texas", "New York", "Oregon", "Delaware"], 2)
    deposit, site = 500 * chance.randrange(2, 90), f"{word(chance)} Business Park"
    ending, expiry = chance.choice(
        [
            (f"for {years} years from the Effective Date", f"{year + years}-05-{day:02}"),
            (f"until June 30, {year + years}", f"{year + years}-06-30"),
            ("indefinitely", "perpetual"),
        ]
    )
    sides = [chance.choice([*terms, "both"]) for _ in range(3)]
    who = ["each party" if side == "both" else f"the {side}" for side in sides]
    paragraphs = [
        title.upper(),
        f'This {title} (this "Agreement") is made on March {day}, {year} between {names[0]}, '
        f'a {home} company (the "{terms[0]}"), and {names[1]} (the "{terms[1]}").',
        f'1. Term. This Agreement takes effect on May {day}, {year} (the "Effective Date"). '
        f"It continues {ending}. It then renews for successive periods of {months} months "
        f"unless either party gives {days} days' notice.",
        f"2. Fees. The {terms[1]} agrees to pay $75 an hour within 45 days. "
        f"The {terms[1]} shall leave a deposit of ${deposit:,}. "
        f"The {terms[0]} agrees to deliver to the site known as {site} by road.",
        f"3. Transfers. It is agreed that {who[0]} shall not assign this Agreement without consent. "
        f"A change of control of {who[1]} ends this Agreement.",
        f"4. Rivals. For its term, {who[2]} shall not sell any competing product.",
        f"5. Law. This Agreement is governed by the laws of the State of {law}.",
    ]
    values = {
        "document-name": title,
        "agreement-date": f"{year}-03-{day:02}",
        "effective-date": f"{year}-05-{day:02}",
        "expiration-date": expiry,
        "renewal-term": f"P{months}M",
        "notice-period-to-terminate-renewal": f"P{days}D",
        "governing-law": law,
        "assignment-binds": sides[0],
        "change-of-control-of": sides[1],
        "restraint-binds": sides[2],
        "deposit": f"${deposit:,}",
        "site": site,
    }
    facts = {name: [Fact(value)] for name, value in values.items()}
    facts["parties"] = [Fact(name, defined_name=term) for name, term in zip(names, terms, strict=True)]
    text = from_text("\n\n".join(paragraphs)).text
    marked = [Passage(text.index(each), text.index(each) + len(each)) for each in (*names, *terms)]
    return text, Record(name=f"{seed}.txt", text=text, facts=facts, passages={"parties": marked})
