"""Records made from a text and a few labels, as a pack that read it rightly would give them."""

from datetime import date

from finecomb.analysis import Analysis, make_digest
from finecomb.deal import Settings
from finecomb.labels.fields import read_fields
from finecomb.record import Answer, Fact, Passage, Record
from finecomb.text.assemble import from_text

FIELDS = read_fields("commercial")
TOPICS = [field.id for field in FIELDS if field.type == "topic"]
PARTIES = {"Acme Tools, Inc.": "Supplier", "Birch Retail LLC": "Customer"}
TARGET = "Acme Tools, Inc."


def labelled(name, document, *, parties=PARTIES, found=None, possible=None, labels=None, unsure=(), **rest):
    """`found` and `possible` give some words of each of a topic's sentences; `labels` answers and facts."""

    def passages(words):
        starts = [document.text.index(each) for each in ([words] if isinstance(words, str) else words)]
        spans = [document.sentences[document.sentences_in(start, start + 1)[0]] for start in starts]
        return [Passage.cited(document, *span, 0.9) for span in spans]

    record = Record(name=name, text=document.text, **{"kind": "supply", "verified": [], **rest})
    absent = "not-found" if record.status == "read" else "unreadable"
    record.states = dict.fromkeys(TOPICS, absent) | dict.fromkeys(possible or (), "possible")
    record.states |= dict.fromkeys(found or (), "found")
    record.passages = {topic: passages((found or {}).get(topic, ())) for topic in TOPICS}
    record.candidates = {topic: passages(words) for topic, words in (possible or {}).items()}
    for field in FIELDS:
        given = (labels or {}).get(field.id, field.silent or "")
        values = tuple(given.split(";")) if given else ()
        evidence = tuple(passage for topic in field.evidence for passage in record.passages[topic])
        if field.type == "question":
            record.answers[field.id] = Answer(values, 0.99, evidence, field.id in unsure)
        elif field.type == "fact":
            at = evidence[0] if evidence else Passage(0, min(1, len(document.text)))
            record.facts[field.id] = [
                Fact(value, at.start, at.end, 0.99, at.page, at.section, unsure=field.id in unsure)
                for value in values
            ]
    record.facts["parties"] = [Fact(party, defined_name=called) for party, called in parties.items()]
    return record


def contract(text, name="a.txt", **labels):
    document = from_text(text)
    return labelled(name, document, **labels), document


def analysed(*contracts, target=TARGET, structure="asset", as_of=date(2026, 1, 15), playbook=None):
    targets = (target,) if target else ()
    settings = Settings(
        targets=targets, target_confirmed=bool(target), structure=structure, as_of=as_of, playbook=playbook
    )
    return Analysis([make_digest(record, document) for record, document in contracts], settings, FIELDS)
