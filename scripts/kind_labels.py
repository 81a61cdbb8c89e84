"""The documents that the built-in model of kinds learns from, each with its kind.

CUAD's own kinds are merged into broader ones, ContractNLI's documents are NDAs, and an EDGAR filing takes its
kind from the title that its filer gave it.
"""

import re
from collections.abc import Iterator

from public_data import DATA

from finecomb.document import Document
from finecomb.labels import load_labels
from finecomb.packs.kinds import AMENDMENT, NDA, OTHER
from finecomb.reading import read
from finecomb.record import Record
from finecomb.text.assemble import assemble

_MERGED = {
    "supply": "supply manufacturing",
    "distribution": "distributor reseller",
    "licence": "license ip",
    "services": "service maintenance hosting outsourcing consulting transportation agency",
    "development": "development",
    "collaboration": "collaboration strategic-alliance joint-venture",
    "marketing": "marketing promotion sponsorship endorsement co-branding affiliate",
    "franchise": "franchise",
}
_CUAD_KINDS = {narrow: kind for kind, merged in _MERGED.items() for narrow in merged.split()}
KNOWN_KINDS = (*_MERGED, AMENDMENT)
"""The kinds that a pack trained on CUAD has seen."""

_BY_TITLE = {AMENDMENT: r"amendment|addendum", OTHER: r"joint filing", NDA: r"non-?disclosure"}
_BY_FILED_TITLE = {"lease": r"\blease\b", "credit": r"\bloan\b|credit"}
_FOLDERS = {"retirement": "benefit-plan", "severance": "employment", "software_license": "licence"}


def _cuad_kind(labels: Record) -> str:
    """The kind of a contract loaded with `kinds.csv` and `master_clauses.csv`."""
    title = " ".join(fact.value for fact in labels.facts.get("document-name", ()))
    return _match(_BY_TITLE, title) or _CUAD_KINDS[labels.kind]


def kind_labels() -> Iterator[tuple[Document, str]]:
    cuad = [DATA / "cuad" / name for name in ("train.json", "kinds.csv", "master_clauses.csv")]
    for document, labels in load_labels(cuad).examples:
        yield document, _cuad_kind(labels)
    ndas = [DATA / "contractnli" / name for name in ("train.json", "dev.json")]
    for document, _ in load_labels(ndas).examples:
        yield document, NDA
    for path in sorted((DATA / "edgar").glob("*/*.txt")):
        folder = path.parent.name
        kind = _match(_BY_TITLE | _BY_FILED_TITLE, path.stem) or _FOLDERS.get(folder, folder)
        document = assemble(read(path.read_bytes()))
        # One filing is only an encoded PDF.
        if not document.text.lstrip().startswith("<PDF>"):
            yield document, kind


def _match(patterns: dict[str, str], title: str) -> str | None:
    return next(
        (kind for kind, pattern in patterns.items() if re.search(pattern, title, re.IGNORECASE)), None
    )
