"""Deals made from ready records, with no reader and no pack."""

from finecomb.deal import Deal
from finecomb.deal.intake import Outcome, Stamp
from finecomb.deal.originals import content_hash
from finecomb.document import Document, Page, Reading
from finecomb.record import Passage


def put(deal, record, *, document=None, reading=None, data=None):
    """Store a record as a review would, in place of any of that name."""
    data = data or (record.text or record.name).encode()
    digest = content_hash(data)
    reading = reading or Reading(format="text", pages=(Page(record.text),))
    deal.originals.keep(digest, data)
    outcome = Outcome.of(digest, len(data), reading, document or Document(text=record.text), record)
    deal.intake.store(outcome, Stamp("test", "test"))
    deal.intake.place(record.name, digest, "room")


def make_deal(folder, fields, records):
    deal = Deal.open(folder, create=True)
    deal.intake.set_fields(fields)
    for record in records:
        put(deal, record)
    return deal


def passage(text, words, confidence=0.9, **citation):
    start = text.index(words)
    return Passage(start, start + len(words), confidence, **citation)
