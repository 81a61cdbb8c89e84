"""Small files of every format."""

import io
import struct
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pypdfium2 as pdfium
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from finecomb.reading import read

FILES = Path(__file__).parent / "files"
CLAUSE = ["Neither party may assign this Agreement", "without the consent of the other party."]
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def words(data, **options):
    return " ".join(read(data, **options).source.split())


def lines(data):
    return read(data).source.split("\n")


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def pdf(*pages, size=(612, 792), **options):
    """Each page is a function of the canvas, or a list of (x, y from the top, text)."""
    stream = io.BytesIO()
    canvas = Canvas(stream, size, **options)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        page(canvas) if callable(page) else write(canvas, page)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def write(canvas, placed):
    for x, y, text in placed:
        canvas.drawString(x, canvas._pagesize[1] - y, text)


def column(texts, x=72, y=100):
    return [(x, y + 13 * row, text) for row, text in enumerate(texts)]


def picture(texts=CLAUSE):
    """A scan of 250 by 80 points."""
    page = pdfium.PdfDocument(pdf(column(texts, 20, 30), size=(250, 80)))[0]
    return page.render(scale=3, grayscale=True).to_pil()


def saved(image, format="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def scanned(*typed):
    """A page that is one picture, with typed text on top."""

    def draw(canvas):
        canvas.drawImage(ImageReader(picture()), 0, 0, *canvas._pagesize)
        write(canvas, typed)

    return draw


def run(text, format=""):
    return f'<w:r><w:rPr>{format}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, use=None, depth=0, more=""):
    numbered = (
        f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{use}"/></w:numPr>' if use is not None else ""
    )
    return f"<w:p><w:pPr>{numbered}{more}</w:pPr>{content if '<' in content else run(content)}</w:p>"


def word_list(key, *levels):
    """Each level is (style, template), and perhaps more of its XML."""
    xml = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>{"".join(more)}'
        f'<w:lvlText w:val="{template}"/></w:lvl>'
        for depth, (style, template, *more) in enumerate(levels)
    )
    return f'<w:abstractNum w:abstractNumId="{key}">{xml}</w:abstractNum>'


def list_use(use, key, more=""):
    return f'<w:num w:numId="{use}"><w:abstractNumId w:val="{key}"/>{more}</w:num>'


def docx(body, **parts):
    """`parts` are the contents of numbering, styles, footnotes and the like."""
    schema = "http://schemas.openxmlformats.org"
    kinds = "application/vnd.openxmlformats-officedocument.wordprocessingml"

    def links(targets):
        xml = "".join(
            f'<Relationship Id="{kind}" Type="{schema}/officeDocument/2006/relationships/{kind}" '
            f'Target="{target}"/>'
            for kind, target in targets.items()
        )
        return f'<Relationships xmlns="{schema}/package/2006/relationships">{xml}</Relationships>'

    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{kinds}.{name}+xml"/>' for name in parts
    )
    types += f'<Override PartName="/word/document.xml" ContentType="{kinds}.document.main+xml"/>'
    types += (
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    )
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{schema}/package/2006/content-types">{types}</Types>',
            "_rels/.rels": links({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": links({name: f"{name}.xml" for name in parts}),
            "word/document.xml": f"<w:document {W}><w:body>{body}</w:body></w:document>",
            **{
                f"word/{name}.xml": xml if isinstance(xml, bytes) else f"<w:{name} {W}>{xml}</w:{name}>"
                for name, xml in parts.items()
            },
        }
    )


def odt(body, styles=""):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "style", "table"))
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>{body}</office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {spaces}>{content}</office:document-content>",
        }
    )


def eml(body="See attached.", attachments=()):
    message = EmailMessage()
    message["From"], message["Subject"] = "counsel@seller.example", "Contracts"
    message.set_content(body)
    for name, content in dict(attachments).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def message_folder(body, attachments=()):
    """An attachment is bytes, or the folder of another message."""
    folder = {"__properties_version1.0": bytes(32), "__substg1.0_1000001F": body.encode("utf-16-le")}
    for index, (name, content) in enumerate(dict(attachments).items()):
        stream = "__substg1.0_3701000D" if isinstance(content, dict) else "__substg1.0_37010102"
        folder[f"__attach_version1.0_#{index:08}"] = {
            "__substg1.0_3707001F": name.encode("utf-16-le"),
            stream: content,
        }
    return folder


def compound(tree):
    """An OLE file of nested dicts. Every stream must be under 4,096 bytes."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries, small, small_chain = [], bytearray(), []

    def chain(table, data, size):
        count, first = -(-len(data) // size), len(table)
        table += [*range(first + 1, first + count), end]
        return first, data.ljust(count * size, b"\0")

    def add(name, content):
        index, entry = len(entries), {"name": name, "next": free, "child": free, "start": end, "size": 0}
        entries.append(entry)
        entry["type"] = 1 if isinstance(content, dict) else 2
        if isinstance(content, dict):
            for inner in content.items():
                child = add(*inner)
                entries[child]["next"], entry["child"] = entry["child"], child
        else:
            entry["size"], (entry["start"], padded) = len(content), chain(small_chain, content, 64)
            small.extend(padded)
        return index

    add("Root Entry", tree)
    table = [0xFFFFFFFD]
    links_at, links = chain(table, struct.pack(f"<{len(small_chain)}I", *small_chain), 512)
    directory_at, _ = chain(table, bytes(128 * len(entries)), 512)
    small_at, streams = chain(table, bytes(small), 512)
    entries[0].update(type=5, start=small_at, size=len(small))
    directory = b"".join(
        struct.pack(
            "<64sHBB", entry["name"].encode("utf-16-le"), 2 * len(entry["name"]) + 2, entry["type"], 1
        )
        + struct.pack("<3I36xIQ", free, entry["next"], entry["child"], entry["start"], entry["size"])
        for entry in entries
    )
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<9I", 1, directory_at, 0, 4096, links_at, len(links) // 512, end, 0, 0)
    sectors = (header, struct.pack(f"<{len(table)}I", *table))
    return (
        b"".join(part.ljust(512, b"\xff") for part in sectors)
        + links
        + directory
        + bytes(-len(directory) % 512)
        + streams
    )
