"""The XML parts of a DOCX or an ODT."""

import io

from lxml import etree

from finecomb.reading import limits
from finecomb.reading.archive import extract, open_archive

Element = etree._Element


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = open_archive(io.BytesIO(data))
        self._entries = {
            entry.filename.replace("\\", "/").lower(): entry for entry in self._archive.infolist()
        }

    def content(self, name: str) -> bytes:
        """Empty if there is no such part."""
        entry = self._entries.get(name.lower())
        if entry is None:
            return b""
        limits.check(entry.file_size, limits.MAX_MARKUP, "bytes of markup")
        return extract(self._archive, entry)

    def part(self, name: str) -> Element | None:
        if not (content := self.content(name)):
            return None
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
        )
        return etree.fromstring(content, parser)

    def required(self, name: str) -> Element:
        if (root := self.part(name)) is None:
            raise ValueError(f"it lacks {name}")
        return root


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
