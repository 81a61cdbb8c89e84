"""Families: a base agreement with its amendments, versions and copies, linked by their content."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from finecomb.analysis.amendments import Base, title_words
from finecomb.analysis.digest import Digest
from finecomb.analysis.duplicates import Duplicate
from finecomb.analysis.findings import Cite
from finecomb.analysis.parties import is_company, name_key
from finecomb.analysis.prose import capital, section_label

Role = Literal["base", "amendment", "restatement", "version", "copy"]

_MAX_CANDIDATES = 50
_ROMAN = {"I": 1, "V": 5, "X": 10}


class Member(Struct, frozen=True):
    digest: Digest
    role: Role
    link: str = ""
    """What ties it to the family, in words."""


class Family(Struct, frozen=True):
    """The first member stands for the family: the base, or the first amendment where the base is missing."""

    members: tuple[Member, ...]

    @property
    def head(self) -> Digest:
        return self.members[0].digest

    @property
    def name(self) -> str:
        return self.head.name

    @property
    def base_missing(self) -> bool:
        return self.members[0].role == "amendment"

    @property
    def texts(self) -> list[Digest]:
        """The members that have something of their own to say."""
        return [member.digest for member in self.members if member.role != "copy"]

    @property
    def in_force(self) -> list[Digest]:
        """The base and the amendments, oldest first."""
        return [member.digest for member in self.members if member.role not in ("copy", "version")]

    def warnings(self, cites: Sequence[Cite]) -> list[str]:
        """Which later documents change the cited sections, or the parties."""
        chain = self.in_force
        if len(chain) == 1:
            return []
        places = {digest.name: place for place, digest in enumerate(chain)}
        unplaced = not any(cite.section for cite in cites)
        warnings = []
        for cite in cites:
            for later in chain[places.get(cite.document, 0) + 1 :]:
                identity = later.identity
                if identity.restated:
                    warnings.append(f"The agreement is restated by “{later.name}”.")
                if identity.changes_party:
                    warnings.append(f"A party is changed by “{later.name}”.")
                if not identity.amendment or (self.members[places.get(cite.document, 0)].role == "amendment"):
                    continue
                changed = [
                    change.section for change in identity.changes if touches(change.section, cite.section)
                ]
                if changed:
                    warnings.append(f"{capital(section_label(changed[0]))} is amended by “{later.name}”.")
                elif unplaced or not identity.changes:
                    warnings.append(f"This clause may be amended by “{later.name}”.")
        return list(dict.fromkeys(warnings))


def touches(changed: str, cited: str | None) -> bool:
    """Whether one section is, holds or lies in the other: `7.3` and `7.3(a)`, but not `7.3` and `7.30`."""
    if not cited:
        return False
    first, second = _path(changed), _path(cited)
    shared = min(len(first), len(second))
    return shared > 0 and first[:shared] == second[:shared]


def find_families(digests: Sequence[Digest], duplicates: Iterable[Duplicate]) -> list[Family]:
    """Every file is in exactly one family."""
    by_name = {digest.name: digest for digest in digests}
    links: dict[str, tuple[str, Role, str]] = {
        each.name: (each.original, "copy" if each.exact else "version", str(each))
        for each in duplicates
        if each.relation != "same-form"
    }
    links |= _link_amendments([digest for digest in digests if digest.name not in links and digest.readable])
    members: dict[str, list[Member]] = defaultdict(list)
    for name, digest in by_name.items():
        root = name
        while root in links:
            root = links[root][0]
        if name == root:
            members[root].insert(0, Member(digest, "amendment" if digest.identity.amendment else "base"))
        else:
            members[root].append(Member(digest, *links[name][1:]))
    return [
        Family(
            (
                head,
                *sorted(rest, key=lambda member: (member.role in ("copy", "version"), _age(member.digest))),
            )
        )
        for head, *rest in (members[root] for root in sorted(members))
    ]


def _age(digest: Digest) -> tuple[str, int, str]:
    return digest.identity.date or "9999", digest.identity.number or 0, digest.name


def _path(section: str) -> list[str]:
    parts = re.findall(r"\w+", re.sub(r"(?i)^(?:article|section)\s", "", section))
    if parts and re.fullmatch(r"[IVX]+", parts[0]):
        values = [_ROMAN[letter] for letter in parts[0]]
        signed = (-one if one < after else one for one, after in zip(values, [*values[1:], 0], strict=True))
        parts[0] = str(sum(signed))
    return [part.lower().lstrip("0") for part in parts if part.strip("0")]


def _link_amendments(digests: Sequence[Digest]) -> dict[str, tuple[str, Role, str]]:
    """Only documents that share a date or an uncommon party with an amendment are compared with it."""
    index = defaultdict(list)
    for digest in digests:
        if not digest.identity.amendment:
            for key in _keys(digest, digest.identity.dates):
                index[key].append(digest)
    links: dict[str, tuple[str, Role, str]] = {}
    earlier: dict[str, list[Digest]] = defaultdict(list)
    for digest in sorted(digests, key=_age):
        identity = digest.identity
        if not (identity.amendment or identity.restated):
            continue
        role: Role = "amendment" if identity.amendment else "restatement"
        keys = _keys(digest, [base.date for base in identity.bases])
        if found := _best_base(digest, _candidates(index, keys)):
            links[digest.name] = (found[0].name, role, found[1])
        elif identity.amendment:
            # An earlier amendment can tie it to the base, as where the counterparty has since changed.
            sibling = next((other for other in _candidates(earlier, keys) if _same_base(digest, other)), None)
            if sibling:
                links[digest.name] = (sibling.name, role, f"Amends the same agreement as “{sibling.name}”")
        for key in keys if identity.amendment else ():
            earlier[key].append(digest)
    return links


def _keys(digest: Digest, dates: Iterable[str | None]) -> list[str]:
    return [*filter(None, dates), *(name_key(party.name) for party in digest.parties)]


def _candidates(index: Mapping[str, list[Digest]], keys: Iterable[str]) -> Iterator[Digest]:
    lists = (index.get(key, ()) for key in keys)
    yield from {
        each.name: each for found in lists if len(found) <= _MAX_CANDIDATES for each in found
    }.values()


def _best_base(amendment: Digest, candidates: Iterable[Digest]) -> tuple[Digest, str] | None:
    """The one candidate that fits best. Between equals, nothing is linked and the base is asked for."""
    scored = [(fit, base) for base in candidates if (fit := _fit(amendment, base))[0]]
    scored.sort(key=lambda pair: -pair[0][0])
    if not scored or (scored[1:] and scored[0][0][0] == scored[1][0][0]):
        return None
    (_, shared), base = scored[0]
    return base, f"{'Amends' if amendment.identity.amendment else 'Restates'} “{base.name}” (same {shared})"


def _fit(amendment: Digest, base: Digest) -> tuple[int, str]:
    later, earlier = amendment.identity, base.identity
    if not later.amendment and not (earlier.date and later.date and earlier.date < later.date):
        return 0, ""
    parties = _shared_parties(amendment, base)
    if not parties:
        return 0, ""
    dated = [named for named in later.bases if named.date]
    for named in dated:
        titled = _same_title(named, earlier.title)
        if named.date in earlier.dates and (titled or parties > 1):
            return 2 + titled, "title, date and parties" if titled else "date and parties"
    # A base that bears another date than the one cited is another agreement.
    if (dated and earlier.dates) or (later.date and earlier.date and earlier.date > later.date):
        return 0, ""
    titled = any(_same_title(named, earlier.title) for named in later.bases or [Base(later.title)])
    return int(titled and parties > 1), "title and parties"


def _same_title(named: Base, title: str) -> bool:
    one, other = title_words(named.title), title_words(title)
    return bool(one and other) and 2 * len(one & other) > min(len(one), len(other))


def _shared_parties(one: Digest, other: Digest) -> int:
    """How many parties two documents share, or 0 if they are plainly with different counterparties."""
    shared, strangers = [], []
    for here, there in ((one, other), (other, one)):
        known = f" {there.identity.names} {' '.join(name_key(party.name) for party in there.parties)} "
        strangers.append([party.name for party in here.parties if f" {name_key(party.name)} " not in known])
        shared.append(len(here.parties) - len(strangers[-1]))
    # A parent and its subsidiary sign with many people, so two shared companies do not outweigh two persons.
    persons = all(not all(map(is_company, names)) for names in strangers)
    if all(strangers) and (max(shared) < 2 or persons):
        return int(one.identity.changes_party and max(shared) > 0 and not persons)
    return max(shared)


def _same_base(one: Digest, other: Digest) -> bool:
    """Amendments of one day and number were made to several contracts at once."""
    if _age(one)[:2] == _age(other)[:2] or _shared_parties(one, other) < 2:
        return False
    return any(
        first.date == second.date and _same_title(first, second.title)
        for first in one.identity.bases
        for second in other.identity.bases
    )
