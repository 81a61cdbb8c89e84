"""Small contracts, and a pack that has learned their two topics."""

import io
import json
import random

from finecomb.deal import Deal
from finecomb.field import Field
from finecomb.packs.storage import save_pack
from finecomb.packs.training import train_pack
from finecomb.record import Example, Passage, Record
from finecomb.text.assemble import from_text

ASSIGNMENT = "Neither party may assign this Agreement without the prior written consent of the other party."
CONTROL = "The Buyer may terminate this Agreement upon a change of control of the Supplier."
FILLER = [
    "The Supplier shall deliver the goods to the address that is stated in each order.",
    "The Buyer shall pay each invoice within thirty days of the day on which it is received.",
    "All notices shall be in writing and shall be sent to the registered office of the party.",
    "The goods shall be packed with care and shall be marked with the number of the order.",
    "Each party shall bear its own costs in connection with the making of this Agreement.",
    "The prices do not include any tax, which shall be added to the invoice at the current rate.",
]
CLAUSES = {"anti-assignment": ASSIGNMENT, "change-of-control": CONTROL}
FIELDS = [
    Field(id="anti-assignment", type="topic", title="Assignment"),
    Field(id="change-of-control", type="topic", title="Change of control"),
]


def contract(*clauses, seed=0):
    sentences = [*FILLER, *clauses]
    random.Random(seed).shuffle(sentences)
    return "\n\n".join([*sentences, f"The number of this order is {seed}."])


def train_tiny_pack(folder, fields=FIELDS):
    examples = []
    for seed in range(12):
        held = {topic: clause for bit, (topic, clause) in enumerate(CLAUSES.items()) if seed >> bit & 1}
        document = from_text(contract(*held.values(), seed=seed))
        labels = Record(name=str(seed), text=document.text, passages={topic: [] for topic in CLAUSES})
        for topic, clause in held.items():
            start = document.text.index(clause)
            labels.passages[topic].append(Passage(start, start + len(clause)))
        examples.append(Example(document, labels))
    save_pack(train_pack(examples, fields, name="tiny", method="crf-pa", folds=2, measured=False), folder)
    return folder


def make_room(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def many_contracts(count):
    return {
        f"{seed:03}.txt": contract(*[ASSIGNMENT, CONTROL][: seed % 3], seed=seed) for seed in range(count)
    }


def scan(*lines):
    """A TIFF with a line on each page."""
    from PIL import Image, ImageDraw, ImageFont

    pages = [Image.new("L", (1300, 160), 255) for _ in lines]
    for page, line in zip(pages, lines, strict=True):
        ImageDraw.Draw(page).text((30, 60), line, font=ImageFont.load_default(26), fill=0)
    pages[0].save(data := io.BytesIO(), "TIFF", save_all=True, append_images=pages[1:], dpi=(200, 200))
    return data.getvalue()


def locked_pdf(line, password):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(data := io.BytesIO(), encrypt=password)
    canvas.drawString(20, 700, line)
    canvas.save()
    return data.getvalue()


def records(folder):
    with Deal.open(folder) as deal:
        return {record.name: record for record in deal.records()}


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
