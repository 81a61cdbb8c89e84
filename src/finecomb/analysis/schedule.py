"""The consent schedule: a row a contract family. The machine never clears a contract."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from finecomb.analysis.consents import EFFECTS, ONLY_POSSIBLE, Effect, Point, assess
from finecomb.analysis.digest import Digest, Tracking
from finecomb.analysis.families import Family
from finecomb.analysis.findings import Cite, distinct
from finecomb.analysis.parties import Sides
from finecomb.analysis.prose import capital, on_day
from finecomb.analysis.wording import ASSIGNMENT, CONTROL, DEFINITION, Wording
from finecomb.deal import Structure

Outcome = Literal["consent likely", "needs review", "nothing found, unchecked", "no consent needed"]
Level = Literal["likely", "needs review"]

OUTCOMES: tuple[Outcome, ...] = (
    "consent likely",
    "needs review",
    "nothing found, unchecked",
    "no consent needed",
)
_MAX_REASONS = 3


class Verdict(Struct, frozen=True):
    """What one structure means for one family."""

    structure: Structure
    outcome: Outcome
    effects: dict[Effect, Level]
    """Only those for which something was found."""
    reasoning: str
    points: tuple[Point, ...]
    cites: tuple[Cite, ...]
    deadline: str
    warnings: tuple[str, ...]
    checked: bool


class Consent(Struct, frozen=True):
    """A row of the schedule. `name` is the family's first document, on which the tracking is kept."""

    name: str
    title: str
    counterparty: str
    verdicts: tuple[Verdict, ...]
    """One, or stock and asset side by side while no structure is set."""
    address: str
    governing_law: str
    tracking: Tracking
    basis: str

    @property
    def outcome(self) -> Outcome:
        """The most pressing of its verdicts."""
        return min((verdict.outcome for verdict in self.verdicts), key=OUTCOMES.index)

    @property
    def rank(self) -> tuple[int, bool, bool]:
        """By outcome. Within one, likely consequences come first, and mere possible findings last."""
        likely = any("likely" in verdict.effects.values() for verdict in self.verdicts)
        biting = [point for verdict in self.verdicts for point in verdict.points if point.effects]
        faint = bool(biting) and all(ONLY_POSSIBLE in point.doubts for point in biting)
        return OUTCOMES.index(self.outcome), not likely, faint


def schedule_row(family: Family, sides: Mapping[str, Sides], structures: Sequence[Structure]) -> Consent:
    head = sides[family.name]
    latest = family.in_force[::-1]
    tracking = next(
        (member.digest.tracking for member in family.members if member.digest.tracking), Tracking()
    )
    basis = basis_of(family, head, structures)
    verdicts = tuple(_tracked(judge(family, sides, structure), tracking, basis) for structure in structures)
    if tracking.status == "not-needed" and tracking.basis not in ("", basis):
        tracking = replace(tracking, status="open")
    law = next((law for digest in latest if (law := digest.fact("governing-law").value)), "")
    address = next((text for digest in latest if (text := _address(digest, sides[digest.name]))), "")
    return Consent(family.name, family.head.title, head.counterparty, verdicts, address, law, tracking, basis)


def basis_of(family: Family, sides: Sides, structures: Sequence[Structure]) -> str:
    """A mark of what a clearance rests on. It lapses when the structure, the target or the family changes."""
    texts = sorted(digest.words_hash.hex() for digest in family.texts)
    target = sides.target.name if sides.target else ""
    return blake2b("\n".join([*structures, target, *texts]).encode(), digest_size=8).hexdigest()


def judge(family: Family, sides: Mapping[str, Sides], structure: Structure) -> Verdict:
    """The machine's verdict, from the findings as people have corrected them."""
    points = sorted(_points(family, sides, structure), key=_urgency)
    gaps = list(dict.fromkeys(_gaps(family, sides[family.name])))
    biting = [point for point in points if point.effects]
    effects: dict[Effect, Level] = {}
    for effect in EFFECTS:
        if doubts := [bool(point.doubts or gaps) for point in biting if effect in point.effects]:
            effects[effect] = "needs review" if all(doubts) else "likely"
    shown = biting or points
    cites = distinct(cite for point in shown for cite in point.cites)
    warnings = family.warnings(cites)
    checked = not gaps and all(point.checked for point in shown)
    searched = all(digest.topic(topic).checked for digest in family.texts for topic in (ASSIGNMENT, CONTROL))
    outcome: Outcome
    if effects.get("consent") == "likely":
        outcome = "consent likely"
    elif checked and searched and set(effects) <= {"notice"} and "needs review" not in effects.values():
        outcome = "no consent needed"
    elif effects or gaps or warnings:
        outcome = "needs review"
    else:
        outcome, checked = "nothing found, unchecked", False
    settled = {effect for point in shown if not point.doubts for effect in point.effects}
    telling = [point for point in shown if not (point.doubts and settled.issuperset(point.effects))]
    reasons = [*gaps[:2], *list(dict.fromkeys(point.told(gaps[:2]) for point in telling))[:_MAX_REASONS]]
    silent = f"no assignment or change-of-control clause {'is in it' if searched else 'was found'}"
    deadline = "; ".join(dict.fromkeys(_deadlines(family, biting)))
    reasoning = _sentence(reasons or [silent])
    checked = checked and (searched or bool(biting))
    return Verdict(
        structure, outcome, effects, reasoning, tuple(shown), cites, deadline, tuple(warnings), checked
    )


def _points(family: Family, sides: Mapping[str, Sides], structure: Structure) -> Iterator[Point]:
    said: set[tuple[str, Effect]] = set()
    plain: set[tuple[str, tuple[Effect, ...]]] = set()
    for member in family.members:
        digest = member.digest
        if member.role == "copy":
            continue
        for point in assess(digest, _wording(digest, family.head), sides[digest.name], structure):
            known = all((point.topic, effect) in said for effect in point.effects)
            if member.role == "version":
                # Another version matters only where it bites and the original does not.
                if known:
                    continue
                point = replace(point, doubts=(*point.doubts, "that version may not be the signed one"))
            said |= {(point.topic, effect) for effect in point.effects}
            gist = point.topic, point.effects
            if digest is family.head:
                plain |= set() if point.doubts else {gist}
                yield point
            elif gist in plain and point.effects and not point.doubts:
                yield replace(point, statement=f"{_called(member.role, digest)} has a like clause")
            else:
                yield replace(point, statement=f"in {_called(member.role, digest)}, {point.statement}")


def _wording(digest: Digest, base: Digest) -> Wording:
    """An amendment that does not define a change of control uses its base's definition."""
    if digest.wording.definitions or not digest.identity.amendment:
        return digest.wording
    theirs = base.wording
    return replace(digest.wording, definitions=theirs.definitions, defined_triggers=theirs.defined_triggers)


def _called(role: str, digest: Digest) -> str:
    if role == "amendment" and digest.identity.number:
        return f"amendment {digest.identity.number}"
    return {"amendment": "an amendment", "version": "another version"}.get(role, f"the {role}")


def _urgency(point: Point) -> tuple[bool, int]:
    return bool(point.doubts), min(map(EFFECTS.index, point.effects), default=len(EFFECTS))


def _gaps(family: Family, sides: Sides) -> Iterator[str]:
    """Why the family cannot be judged from its findings alone."""
    if family.base_missing:
        yield "the agreement that this amends is not in the room"
    for digest in family.texts:
        which = "the file" if digest is family.head else f"“{digest.name}”"
        searched = digest.topic(ASSIGNMENT).checked and digest.topic(CONTROL).checked
        if not digest.readable:
            yield f"{which} {'could not be read' if digest.status == 'unreadable' else 'was not reviewed'}"
        elif not {ASSIGNMENT, CONTROL} <= digest.details.topics.keys():
            yield f"{which} was not searched for assignment and change of control"
        elif digest.status == "partial" and not searched:
            yield f"only part of {which} could be read"
        elif digest.poor_pages and not searched:
            yield f"{which} is a poor scan"
        elif digest.unknown_kind and not searched:
            yield f"no pack knows this kind of document ({digest.kind})"
    if family.head.readable and sides.confirmed and sides.problem:
        yield sides.problem


def _deadlines(family: Family, points: Sequence[Point]) -> Iterator[str]:
    """Each period in the contract's words, less those of amended clauses where others are given."""
    digests = {digest.name: digest for digest in family.texts}
    found = []
    for point in points:
        own = [cite for cite in point.cites if cite.field != DEFINITION]
        if own:
            phrases = digests[own[0].document].wording.deadlines.get(point.topic, ())
            found.append((bool(family.warnings(own)), phrases))
    current = [phrases for amended, phrases in found if phrases and not amended]
    for phrases in current or [phrases for _, phrases in found]:
        yield from phrases


def _tracked(verdict: Verdict, tracking: Tracking, basis: str) -> Verdict:
    """A person's entry overrides the machine."""
    who = f"{tracking.by} {on_day(tracking.day)}"
    if tracking.status == "not-needed" and tracking.basis in ("", basis):
        effects: dict[Effect, Level] = {
            key: level for key, level in verdict.effects.items() if key != "consent"
        }
        reasoning = f"Cleared by {who}. The software's reading: {verdict.reasoning}"
        return replace(
            verdict, outcome="no consent needed", effects=effects, reasoning=reasoning, checked=True
        )
    if tracking.status == "not-needed":
        lapsed = f"Cleared by {who}, but the structure, the target or the documents have changed since."
        return replace(verdict, warnings=(lapsed, *verdict.warnings))
    if tracking.status != "open" and verdict.effects.get("consent") != "likely":
        reasoning = f"Marked “{tracking.status}” by {who}. The software's reading: {verdict.reasoning}"
        effects = {**verdict.effects, "consent": "likely"}
        return replace(verdict, outcome="consent likely", effects=effects, reasoning=reasoning, checked=True)
    return verdict


def _address(digest: Digest, sides: Sides) -> str:
    theirs = {party.name for party in sides.others} if sides.target else set()
    return "\n".join(address.text for address in digest.details.addresses if address.party in theirs)


def _sentence(clauses: Sequence[str]) -> str:
    return f"{capital('; '.join(clauses))}."
