"""A small deal with known findings, and a server for it on loopback."""

import io
import threading
from contextlib import contextmanager

from reportlab.pdfgen.canvas import Canvas

from finecomb.field import Field
from finecomb.reading import read
from finecomb.record import Answer, Fact, Record
from finecomb.text.assemble import assemble
from finecomb.web.server import Server
from tests.deal.making import make_deal, passage, put

CONTROL = "Buyer may terminate this Agreement upon a Change of Control of Seller."
ASSIGNMENT = "Neither party may assign this Agreement without consent."
PAYMENT = "Buyer shall pay each invoice within ninety (90) days."
DEFINITION = '"Change of Control" means a sale of most of the shares of a party.'
LINES = [
    "1. Definitions. " + DEFINITION,
    "2. Payment. " + PAYMENT,
    "3. Termination. " + CONTROL,
    "4. Assignment. " + ASSIGNMENT,
    "5. Survival. Section 2 survives the end of this Agreement.",
]
TEXT, PDF = "a/supply.txt", "b/supply.pdf"
HOSTILE = '<img src=x onerror="window.attacked=1"><script>window.attacked=1</script>{{7*7}}'
HOSTILE_NAME = '<img src=x onerror="window.attacked=1">.txt'

PATIENCE = 90_000
"""In milliseconds. Only a fault waits this long, so a busy machine fails nothing."""

FIELDS = [
    Field(id="change-of-control", type="topic", title="Change of control"),
    Field(id="anti-assignment", type="topic", title="Assignment"),
    Field(id="payment", type="topic", title="Payment"),
    Field(
        id="restricts-assignment",
        type="question",
        title="Restricts assignment",
        choices=("yes", "no"),
        silent="no",
        evidence=("anti-assignment",),
    ),
    Field(id="renewal-term", type="fact", title="Renewal term", value="duration"),
    Field(id="agreement-date", type="fact", title="Agreement date", value="date"),
]


def pdf(*pages):
    stream = io.BytesIO()
    canvas = Canvas(stream, invariant=True)
    for lines in pages:
        for index, line in enumerate(lines):
            canvas.setFont("Helvetica", 10)
            canvas.drawString(60, 740 - 30 * index, line)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def store(deal, name, data, *, control=CONTROL, renewal=None):
    """Read a file, and store it with the findings that a pack might have made."""
    reading = read(data)
    document = assemble(reading)
    text = document.text
    quotes = {"change-of-control": control, "anti-assignment": ASSIGNMENT}
    found = {topic: [passage(text, words)] for topic, words in quotes.items() if words in text}
    topics = [field.id for field in FIELDS if field.type == "topic"]
    evidence = tuple(found.get("anti-assignment", ()))
    record = Record(
        name=name,
        kind="supply",
        text=text,
        passages={topic: found.get(topic, []) for topic in topics},
        states={topic: "found" if topic in found else "not-found" for topic in topics},
        answers={"restricts-assignment": Answer(("yes" if evidence else "no",), 0.9, evidence)},
        facts={"renewal-term": [Fact(renewal, confidence=0.9)] if renewal else [], "agreement-date": []},
    )
    put(deal, record, document=document, reading=reading, data=data)


def small_deal(folder):
    with make_deal(folder, FIELDS, []) as deal:
        text = "\n\n".join(["SUPPLY AGREEMENT 😀 𝒜𝒜", *LINES])
        store(deal, "a/supply.txt", text.encode(), renewal="P1Y")
        store(deal, "b/supply.pdf", pdf(LINES[:2], LINES[2:]), renewal="P90D")
        store(deal, "c/lease.txt", b"The tenant shall keep the garden tidy and pay the rent.", renewal="P18M")
        hostile = f"The parties agree that {HOSTILE} is only text."
        store(deal, HOSTILE_NAME, hostile.encode(), control=hostile)
        put(deal, Record(name="d/locked.pdf", status="unreadable", problem="It is locked."))


@contextmanager
def serving(folder, *, single=True):
    server = Server(folder, single=single, port=0)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()
