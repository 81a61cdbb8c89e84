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


def numbers_in(paths, folder):
    for format in ("txt:Text (encoded):UTF8", "fodt"):
        convert(paths, format, folder)
    stems = [path.stem for path in paths]
    return {
        stem: Counter(libreoffice_numbers(folder / f"{stem}.txt", folder / f"{stem}.fodt")) for stem in stems
    }


def report(row, paths, numbers):
    total = agreed = 0
    for path in paths:
        lines = [squeeze(line) for line in read(path.read_bytes()).source.splitlines()]
        for expected, count in numbers[path.stem].items():
            found = min(sum(line.startswith(expected) for line in lines), count)
            total, agreed = total + count, agreed + found
            if found < count:
                print(f"{path.name} lacks {expected}", file=sys.stderr)
    print(f"| {row} | {total} | {agreed} ({agreed / total:.1%}) |")


def main():
    # LibreOffice's text export keeps deleted text, so the made redlines are left to the tests.
    paths = [
        path for path in sorted(FILES.iterdir()) if path.suffix[1:] in FORMATS and "made_" not in path.name
    ]
    print("| Files | Automatic numbers | The same as LibreOffice's |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        original = numbers_in(paths, Path(scratch) / "supplied")
        report("As supplied", paths, original)
        for format in FORMATS:
            folder = Path(scratch) / format
            convert(paths, format, folder)
            copies = sorted(folder.iterdir())
            # Saving changes some numbers. Those that LibreOffice shows alike before and after are compared.
            kept = {stem: numbers & original[stem] for stem, numbers in numbers_in(copies, folder).items()}
            report(f"Saved as {format.upper()}", copies, kept)


if __name__ == "__main__":
    main()
