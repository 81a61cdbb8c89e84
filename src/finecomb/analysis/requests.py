"""The follow-up request list: what to ask the seller for."""

from collections.abc import Iterator

from msgspec import Struct

from finecomb.analysis.amendments import Base
from finecomb.analysis.digest import Digest
from finecomb.analysis.families import Family
from finecomb.analysis.prose import on_day, written
from finecomb.analysis.terms import Term

REASONS = (
    "Missing agreement",
    "Missing amendment",
    "Unreadable",
    "Partly read",
    "Not reviewed",
    "Poor scan",
    "Draft only",
    "Several versions",
    "Redacted",
    "Expired",
)


class Request(Struct, frozen=True):
    reason: str
    """One of `REASONS`."""
    name: str
    """The file that gives rise to it."""
    text: str


def family_requests(family: Family, term: Term | None) -> Iterator[Request]:
    head = family.head
    agreement = _agreement(family)
    if family.base_missing:
        yield Request("Missing agreement", head.name, f"Please provide {agreement}, which this amends.")
    numbers = {digest.identity.number for digest in family.in_force if digest.identity.amendment}
    # An amendment with no number is taken to be the first.
    missing = sorted(
        set(range(1, max((number or 1 for number in numbers), default=0))) - {n or 1 for n in numbers}
    )
    if missing:
        which = f"amendment{'s' * (len(missing) > 1)} {', '.join(map(str, missing))}"
        yield Request(
            "Missing amendment",
            family.in_force[-1].name,
            f"Please provide {which} to {agreement.rstrip('.')}.",
        )
    for member in family.members:
        if member.role != "copy":
            yield from _file_requests(member.digest)
        if member.role == "version" and not member.digest.draft:
            text = f"Please confirm whether this or “{head.name}” is the signed version."
            yield Request("Several versions", member.digest.name, text)
        elif member.role not in ("copy", "version") and member.digest.draft:
            yield Request("Draft only", member.digest.name, "Please provide the signed version.")
    if term and term.state == "expired" and term.ends:
        text = f"This appears to have expired {on_day(term.ends)}. Please provide any renewal or replacement."
        yield Request("Expired", head.name, text)


def _file_requests(digest: Digest) -> Iterator[Request]:
    problem = f"{digest.cause} ".lstrip()
    if digest.status == "unreadable":
        yield Request("Unreadable", digest.name, f"{problem}Please provide a copy that can be read.")
    elif digest.status == "partial":
        yield Request("Partly read", digest.name, f"{problem}Please provide a complete copy.")
    elif digest.status == "not-reviewed":
        text = f"{problem}If it is a contract, please provide its text in English."
        yield Request("Not reviewed", digest.name, text)
    if digest.poor_pages:
        pages = ", ".join(map(str, digest.poor_pages))
        yield Request("Poor scan", digest.name, f"Please provide a clearer copy of page {pages}.")
    if digest.wording.redacted:
        yield Request("Redacted", digest.name, "Please provide a copy without redactions.")


def _agreement(family: Family) -> str:
    """The base agreement as a letter to the seller would name it."""
    head = family.head
    base = Base(head.title, head.identity.date)
    if family.base_missing:
        base = head.identity.bases[0] if head.identity.bases else Base("original agreement")
    dated = f" dated {written(base.date)}" if base.date else ""
    between = (
        f" between {' and '.join(party.name for party in head.parties)}" if len(head.parties) == 2 else ""
    )
    return f"the {base.title}{between}{dated}"
