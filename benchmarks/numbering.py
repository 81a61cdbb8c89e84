"""Automatic numbers against LibreOffice's, on the Word files and on copies of them in the other formats.

    python benchmarks/numbering.py

Needs `soffice`. A number is automatic where LibreOffice's text export has it and its XML does not.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from lxml import etree

from finecomb.reading import read

FILES = Path(__file__).parents[2] / "shared" / "data" / "files"
FORMATS = ("docx", "doc", "rtf", "odt")
OPENING = 30
"""A paragraph is known by this many of its first characters."""


def convert(paths, format, folder):
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", format, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True)


def squeeze(text):
    return "".join(text.split()).replace("\u2011", "-")


def libreoffice_numbers(text, xml):
    """Each automatic number, followed by the opening of its paragraph."""
    tree = etree.parse(xml)
    etree.strip_elements(tree, "{*}note", "{*}annotation", "{*}number", with_tail=False)
    typed = {squeeze("".join(paragraph.itertext()))[:OPENING] for paragraph in tree.iter("{*}p", "{*}h")}
    for line in text.read_text(encoding="utf-8-sig").splitlines():
        words = line.split()
        for count in (1, 2) if squeeze(line)[:OPENING] not in typed else ():
            number, opening = "".join(words[:count]), "".join(words[count:])[:OPENING]
            if opening and opening in typed and any(map(str.isalnum, number)) and number != "o":
                yield number + opening
                break


def main():
    # LibreOffice's text export keeps deleted text, so redlines are left to the tests.
    paths = [
        path for path in sorted(FILES.iterdir()) if path.suffix[1:] in FORMATS and "made_" not in path.name
    ]
    totals, agreed = Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "copies"
        for format in ("txt:Text (encoded):UTF8", "fodt", *FORMATS):
            convert(paths, format, folder)
        for path in paths:
            theirs = Counter(libreoffice_numbers(folder / f"{path.stem}.txt", folder / f"{path.stem}.fodt"))
            copies = {f"Saved as {format.upper()}": folder / f"{path.stem}.{format}" for format in FORMATS}
            for row, file in {"As supplied": path, **copies}.items():
                lines = [squeeze(line) for line in read(file.read_bytes()).source.splitlines()]
                for expected, count in theirs.items():
                    found = min(sum(line.startswith(expected) for line in lines), count)
                    totals[row] += count
                    agreed[row] += found
                    if found < count and "--misses" in sys.argv:
                        print(
                            row,
                            path.name,
                            expected,
                            [line[:40] for line in lines if expected[-20:] in line[:50]][:2],
                        )
    print("| Files | Automatic numbers | The same as LibreOffice's |\n|---|---|---|")
    for row, total in totals.items():
        print(f"| {row} | {total} | {agreed[row]} ({agreed[row] / total:.1%}) |")


if __name__ == "__main__":
    main()
