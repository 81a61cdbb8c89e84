"""Build examples/data-room from examples/sources: `python examples/build_room.py`.

A source has a paragraph a line. `# ` starts the title and `## ` a heading. `{signed|draft}` marks
words that differ between the signed contract and its draft, where they become tracked changes.
"""

import io
import re
import shutil
import textwrap
import zipfile
from datetime import datetime
from email.message import EmailMessage
from pathlib import Path
from xml.sax.saxutils import escape

import docx
import pypdfium2
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor
from PIL import ImageFilter
from reportlab import rl_config
from reportlab.lib.pagesizes import LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate

HERE = Path(__file__).parent
NOTICE = "Fictional example. Every name and term in this document is invented."
VARIANT = re.compile(r"\{(.*?)\|(.*?)\}")
SAVED = datetime(2026, 9, 1)

rl_config.invariant = True  # No timestamps, so a rebuild gives the same bytes.


def paragraphs(source: str, *, variants: bool = False) -> list[tuple[str, str]]:
    """Pairs of a style (`#`, `##` or none) and a paragraph's text."""
    text = (HERE / "sources" / f"{source}.txt").read_text(encoding="utf-8")
    lines = (text if variants else VARIANT.sub(r"\1", text)).splitlines()
    return [tuple(line.split(" ", 1)) if line.startswith("#") else ("", line) for line in lines]


def plain(source: str) -> bytes:
    blocks = [textwrap.fill(text, 78) for _, text in [*paragraphs(source), ("", NOTICE)]]
    return ("\n\n".join(blocks) + "\n").encode()


def pdf(source: str, *, password: str | None = None) -> bytes:
    body = ParagraphStyle("body", fontName="Times-Roman", fontSize=11.5, leading=15.5, spaceAfter=8)
    bold = ParagraphStyle("bold", body, fontName="Times-Bold", spaceBefore=8, keepWithNext=True)
    styles = {
        "": body,
        "##": bold,
        "#": ParagraphStyle("title", bold, fontSize=14, alignment=1, spaceAfter=16),
    }

    def footer(canvas, document):
        canvas.setFont("Times-Italic", 9)
        canvas.drawCentredString(LETTER[0] / 2, 48, NOTICE)
        canvas.drawCentredString(LETTER[0] / 2, 35, f"Page {document.page}")

    out = io.BytesIO()
    story = [Paragraph(escape(text), styles[style]) for style, text in paragraphs(source)]
    SimpleDocTemplate(out, pagesize=LETTER, encrypt=password).build(story, footer, footer)
    return out.getvalue()


def scan(source: str) -> bytes:
    """A picture of the first page, a little crooked and soft, with no text layer."""
    image = pypdfium2.PdfDocument(pdf(source))[0].render(scale=150 / 72, grayscale=True).to_pil()
    image = image.convert("L").rotate(0.5, resample=3, fillcolor=255).filter(ImageFilter.GaussianBlur(0.5))
    out = io.BytesIO()
    saved = SAVED.timetuple()
    image.save(out, "PDF", resolution=150, quality=45, creationDate=saved, modDate=saved)
    return out.getvalue()


def track(paragraph, words: str, change: str) -> None:
    """Append words as a tracked insertion (`ins`) or deletion (`del`)."""
    run = paragraph.add_run(words)._r
    if change == "del":
        for text in run.findall(qn("w:t")):
            text.tag = qn("w:delText")
    number = len(paragraph._p.xpath("//w:ins | //w:del"))
    mark = OxmlElement(f"w:{change}", {qn("w:id"): str(number), qn("w:author"): "Counsel"})
    run.addprevious(mark)
    mark.append(run)


def word(source: str, *, draft: bool = False) -> bytes:
    document = docx.Document()
    for name, size in (("Normal", 11), ("Heading 1", 14), ("Heading 2", 11)):
        font = document.styles[name].font
        font.name, font.size, font.color.rgb = "Times New Roman", Pt(size), RGBColor(0, 0, 0)
    if draft:
        document.add_paragraph("DRAFT of December 12, 2023. For discussion only.")
    for style, text in paragraphs(source, variants=draft):
        paragraph = document.add_paragraph(style=f"Heading {len(style)}" if style else None)
        # Splitting on two groups gives shared, signed and draft words in turn.
        for index, words in enumerate(VARIANT.split(text)):
            if index % 3 == 0:
                paragraph.add_run(words)
            elif words:
                track(paragraph, words, "del" if index % 3 == 1 else "ins")
    document.add_paragraph().add_run(NOTICE).italic = True
    saved, out = io.BytesIO(), io.BytesIO()
    document.save(saved)
    with zipfile.ZipFile(saved) as dated, zipfile.ZipFile(out, "w") as undated:
        for name in dated.namelist():
            undated.writestr(zipfile.ZipInfo(name), dated.read(name), zipfile.ZIP_DEFLATED)
    return out.getvalue()


def email(source: str, attachment: str, data: bytes) -> bytes:
    message = EmailMessage()
    message["From"] = "Caspian Oyelaran <caspian@tessary.example>"
    message["To"] = "Noor Vantongeren <noor@counsel.example>"
    message["Subject"] = "Sablefin contract for the data room"
    message["Date"] = SAVED
    message.set_content(plain(source).decode())
    message.add_attachment(data, maintype="application", subtype="pdf", filename=attachment)
    message.set_boundary("fictional-example")
    return message.as_bytes()


def main() -> None:
    files = {
        "1 Customers/Halden supply agreement.pdf": pdf("halden-supply"),
        "1 Customers/Halden amendment 1.docx": word("halden-amendment"),
        "1 Customers/Orrin distribution agreement.pdf": pdf("orrin-distribution"),
        "1 Customers/Quillon second amendment.pdf": pdf("quillon-amendment"),
        "2 Suppliers/Brannock maintenance (scan).pdf": scan("brannock-maintenance"),
        "2 Suppliers/Nimbrel hosting agreement.txt": plain("nimbrel-hosting"),
        "2 Suppliers/Veldt manufacturing agreement.docx": word("veldt-manufacturing"),
        "2 Suppliers/Veldt manufacturing v3.docx": word("veldt-manufacturing", draft=True),
        "3 Technology/Ashgrove joint development.txt": plain("ashgrove-development"),
        "3 Technology/Corvane patent license.pdf": pdf("corvane-licence"),
        "3 Technology/Pellucid software license.txt": plain("pellucid-software"),
        "4 Other/Fennimore loan letter.pdf": pdf("lender-letter", password="tessary"),
        "4 Other/Kestrow NDA.docx": word("kestrow-nda"),
        "4 Other/Sablefin contract.eml": email(
            "sable-email", "Reseller agreement.pdf", pdf("sable-reseller")
        ),
        "4 Other/Canada contract (copy).pdf": pdf("orrin-distribution"),
    }
    room = HERE / "data-room"
    shutil.rmtree(room, ignore_errors=True)
    for name, data in files.items():
        (room / name).parent.mkdir(parents=True, exist_ok=True)
        (room / name).write_bytes(data)
    print(f"Wrote {len(files)} files to {room}")


if __name__ == "__main__":
    main()
