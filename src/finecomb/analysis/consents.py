"""What one document's assignment, change-of-control and license clauses do under one structure."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from msgspec import Struct

from finecomb.analysis.digest import Digest
from finecomb.analysis.findings import Cite, Finding, distinct
from finecomb.analysis.parties import Sides
from finecomb.analysis.prose import series
from finecomb.analysis.wording import ASSIGNMENT, CONTROL, LICENSE, Wording, overlaps
from finecomb.deal import Structure

Effect = Literal["consent", "notice", "termination", "other"]

EFFECTS: tuple[Effect, ...] = get_args(Effect)
STRUCTURE_NAMES: dict[Structure, str] = {
    "stock": "stock sale",
    "asset": "asset sale",
    "forward-merger": "forward merger",
    "reverse-merger": "reverse merger",
}
# For each structure, the words that surely cover it, and those that arguably do.
_REACHED_BY: dict[Structure, tuple[set[str], set[str]]] = {
    "stock": ({"change-of-control"}, set()),
    "forward-merger": ({"change-of-control", "merger", "operation-of-law"}, set()),
    "reverse-merger": ({"change-of-control", "merger"}, {"operation-of-law"}),
}
_TRIGGERED_BY: dict[Structure, tuple[set[str], set[str]]] = {
    "stock": ({"stock"}, set()),
    "asset": ({"assets"}, set()),
    "forward-merger": ({"merger"}, {"stock", "assets"}),
    "reverse-merger": ({"merger", "stock"}, set()),
}
_DOES: dict[Effect, str] = {
    "consent": "requires consent",
    "notice": "requires notice",
    "termination": "lets the counterparty terminate",
    "other": "sets off a payment or a change of rights",
}
_REACH_WORDS = {
    "change-of-control": "a change of control",
    "merger": "a merger",
    "operation-of-law": "operation of law",
}
ONLY_POSSIBLE = "that is only a possible finding"
SURE = 0.8
"""An unchecked finding spares the target only from this confidence, since a miss costs more than a look."""


class Point(Struct, frozen=True):
    """One step of the reasoning. With no `effects`, it says why a clause does not bite."""

    effects: tuple[Effect, ...]
    statement: str
    cites: tuple[Cite, ...] = ()
    doubts: tuple[str, ...] = ()
    topic: str = ""
    checked: bool = False
    """A person has checked every finding that it rests on."""

    def told(self, known: Sequence[str] = ()) -> str:
        """The statement with its first doubt, unless the reader already knows of that."""
        doubt = next((doubt for doubt in self.doubts if doubt not in known), None)
        return f"{self.statement}, but {doubt}" if doubt else self.statement


class _Reasoning:
    """Gathers the findings that a point rests on, and the doubts that they leave."""

    def __init__(self, digest: Digest, wording: Wording, sides: Sides, topic: str) -> None:
        self.digest, self.wording, self.sides, self.topic = digest, wording, sides, topic
        self.clause = digest.topic(topic)
        self.used = [self.clause]
        self.cites = self.clause.cites
        self.doubts: list[str] = []
        if not self.cites and not self.clause.checked:
            self.cites = wording.strays.get(topic, ())
        if topic in wording.redacted:
            self.doubts.append("part of the clause is redacted")
        labels = list(dict.fromkeys(cite.label for cite in self.cites if cite.label))
        self.where = labels[0] if labels else "a clause"
        if labels[1:]:
            self.where += f" (with {series([label.removeprefix('section ') for label in labels[1:4]])})"

    def use(self, finding: Finding, about: str, *, spares: bool = False, plain: bool = False) -> Finding:
        """Rest on a finding. One that spares the target must be a confident one.

        With `plain`, the clause's own words say the same, so the point does not hang on the pack's doubt.
        """
        self.used.append(finding)
        if (finding.unsure and not plain) or (spares and finding.confidence < SURE):
            self.doubts.append(f"{about} needs confirming")
        return finding

    def binds_target(self, fact: str, about: str) -> bool:
        """False if a party fact names only the counterparty."""
        finding = self.digest.fact(fact)
        side = self.sides.side_of(finding.values)
        if side == "unknown":
            self.doubts.append((finding.values and self.sides.problem) or f"{about} could not be identified")
        self.use(finding, about, spares=side == "counterparty")
        return side != "counterparty"

    def bites(self, effects: Sequence[Effect], statement: str) -> Point:
        checked = all(finding.checked for finding in self.used)
        statement = f"{self.where} {statement}"
        return Point(tuple(effects), statement, distinct(self.cites), tuple(self.doubts), self.topic, checked)

    def spares(self, statement: str, *, otherwise: Sequence[Effect] = ("consent",)) -> Point:
        """The clause does not bite, unless a doubt remains."""
        return self.bites(otherwise if self.doubts else (), statement)


def assess(digest: Digest, wording: Wording, sides: Sides, structure: Structure) -> list[Point]:
    """Every point that bears on the deal. A silent document has none."""
    points = [
        *_assignment(_Reasoning(digest, wording, sides, ASSIGNMENT), structure),
        *_control(_Reasoning(digest, wording, sides, CONTROL), structure),
    ]
    if structure != "stock":
        points += _license(_Reasoning(digest, wording, sides, LICENSE))
    return points


def a_deal(structure: Structure) -> str:
    return f"{'an' if structure == 'asset' else 'a'} {STRUCTURE_NAMES[structure]}"


def _assignment(why: _Reasoning, structure: Structure) -> Iterator[Point]:
    digest = why.digest
    found = why.clause.state == "found"
    restricts, notice = digest.answer("restricts-assignment"), digest.answer("assignment-needs-notice")
    if not (found or why.cites or (restricts.checked and restricts.value == "yes")):
        return
    control = digest.topic(CONTROL)
    # A change-of-control clause often looks a little like an assignment clause. It is judged as what it is.
    echoes = control.state == "found" and all(overlaps(cite, control.cites) for cite in why.cites)
    if echoes and not (found or restricts.checked or ASSIGNMENT in why.wording.strays):
        return
    engaged = _engaged(why, structure)
    if engaged is None:
        if restricts.value == "yes" and why.doubts and _binds_only_them(why):
            yield why.spares("restricts assignment by the counterparty only")
        else:
            verb = "restricts" if restricts.value == "yes" else "deals with"
            yield why.spares(f"{verb} assignment without reaching {a_deal(structure)}")
    elif not (found or restricts.checked):
        why.doubts.insert(0, ONLY_POSSIBLE)
        yield why.bites(["consent"], "may restrict assignment")
    elif restricts.value != "yes":
        if not restricts.checked:
            why.doubts.append("it reads like a restriction")
        why.use(restricts, "the restriction")
        effects: list[Effect] = ["notice"] if notice.value == "yes" else []
        yield (
            why.bites(effects, "allows assignment on notice") if effects else why.spares("allows assignment")
        )
    else:
        why.use(restricts, "the restriction")
        yield from _restriction(why, structure, engaged)


def _engaged(why: _Reasoning, structure: Structure) -> str | None:
    """How the structure comes within the assignment clause, or None if it does not."""
    if structure == "asset":
        return "an asset sale is an assignment"
    surely, arguably = _REACHED_BY[structure]
    reaches = why.digest.answer("assignment-reaches")
    wording = why.wording
    stated, mentioned = ((), ()) if reaches.checked else (wording.stated_reaches, wording.reaches)
    named = [reach for reach in _REACH_WORDS if reach in (*reaches.values, *stated)]
    covering = [reach for reach in named if reach in surely]
    why.use(reaches, "its reach", plain=not {*stated, *mentioned}.isdisjoint(covering))
    if covering:
        why.cites += wording.deemed + (wording.definitions if "change-of-control" in covering else ())
        theirs = why.sides.side_of(why.digest.fact("change-of-control-of").values) == "counterparty"
        if theirs and (wording.deemed or covering == ["change-of-control"]):
            why.doubts.append("the change of control that it names seems to be the counterparty's")
        return f"it reaches {_REACH_WORDS[covering[0]]}"
    if covering := [reach for reach in named if reach in arguably]:
        why.doubts.append(f"courts differ on whether that covers {a_deal(structure)}")
    elif covering := [reach for reach in mentioned if reach in surely | arguably]:
        why.doubts.append(f"it is uncertain whether that covers {a_deal(structure)}")
    return f"it mentions {_REACH_WORDS[covering[0]]}" if covering else None


def _binds_only_them(why: _Reasoning) -> bool:
    earlier = len(why.doubts)
    theirs = not why.binds_target("assignment-binds", "the party bound")
    # Whether it reaches the deal then no longer matters.
    if theirs and len(why.doubts) == earlier and ASSIGNMENT not in why.wording.redacted:
        why.doubts.clear()
    return theirs


def _restriction(why: _Reasoning, structure: Structure, engaged: str) -> Iterator[Point]:
    digest = why.digest
    if _binds_only_them(why):
        yield why.spares("restricts assignment by the counterparty only")
        return
    notice: list[Effect] = ["notice"] if digest.answer("assignment-needs-notice").value == "yes" else []
    exceptions = digest.answer("assignment-exceptions")
    holder = digest.fact("successor-exception-for")
    excepted = "successor" in exceptions.values
    why.cites += exceptions.cites if excepted else ()
    if excepted and why.sides.side_of(holder.values) != "counterparty":
        _test_exception(why, structure)
        statement = "lets the target assign to a successor without consent"
        if notice:
            yield why.bites(
                ["consent", *notice] if why.doubts else notice, f"{statement} and requires notice"
            )
        else:
            yield why.spares(statement)
        return
    why.use(exceptions, "the scope of its exceptions")
    consent = why.use(digest.answer("assignment-needs-consent"), "the need for consent")
    statement = "requires consent to an assignment by" if consent.value == "yes" else "forbids assignment by"
    if consent.value != "yes" and notice:
        why.doubts.append("notice alone may be enough")
    if excepted:
        why.use(holder, "the holder of the exception")
        engaged += " (only the counterparty may assign to a successor)"
    yield why.bites(["consent", *notice], f"{statement} the target, and {engaged}")


def _test_exception(why: _Reasoning, structure: Structure) -> None:
    """A successor exception helps only if it is the target's, has no condition and covers the structure."""
    digest = why.digest
    conditional, exceptions = (
        digest.answer("successor-exception-conditional"),
        digest.answer("assignment-exceptions"),
    )
    holder = digest.fact("successor-exception-for")
    if conditional.value == "yes":
        why.doubts.insert(0, "that exception has a condition")
    elif conditional.value is None or (why.wording.conditions and not conditional.checked):
        why.doubts.append("that exception may have a condition")
    if why.sides.side_of(holder.values) == "unknown":
        why.doubts.append((holder.values and why.sides.problem) or "it is not known whose exception it is")
    needed = {"stock": "stock", "asset": "assets"}.get(structure, "merger")
    if (why.wording.excepted or structure == "stock") and needed not in why.wording.excepted:
        why.doubts.append(f"that exception does not name {a_deal(structure)}")
    why.use(exceptions, "the scope of its exceptions", spares=True)
    why.use(holder, "the holder of the exception", spares=True)
    why.use(conditional, "the absence of a condition")


def _control(why: _Reasoning, structure: Structure) -> Iterator[Point]:
    digest = why.digest
    answer = digest.answer("change-of-control-effect")
    effects = [effect for effect in EFFECTS if effect in answer.values]
    if why.clause.state != "found" and not (answer.checked and effects):
        if why.cites:
            why.doubts.append(ONLY_POSSIBLE)
            yield why.bites(["consent"], "may bear on a change of control")
        return
    why.cites += why.wording.definitions
    if not effects:
        why.use(answer, "the consequence")
        if not answer.checked:
            why.doubts.append("none can be ruled out")
        yield why.spares("deals with a change of control and names no consequence")
    elif not why.binds_target("change-of-control-of", "the party concerned"):
        yield why.spares("concerns a change of control of the counterparty only", otherwise=effects)
    elif not _triggered(why, structure):
        yield why.spares(
            f"covers some changes of control and does not name {a_deal(structure)}", otherwise=effects
        )
    else:
        why.use(answer, "the consequence", plain=set(effects) <= set(why.wording.effects))
        conditional = why.use(digest.answer("change-of-control-conditional"), "the absence of a condition")
        if conditional.value == "yes":
            why.doubts.insert(0, "that depends on who the buyer is")
        does = series([_DOES[effect] for effect in effects])
        yield why.bites(effects, f"{does} on {a_deal(structure)} of the target")


def _triggered(why: _Reasoning, structure: Structure) -> bool:
    wording = why.wording
    surely, arguably = _TRIGGERED_BY[structure]
    answer = why.digest.answer("change-of-control-triggers")
    named = {*answer.values, *wording.defined_triggers} - {"defined-elsewhere"}
    spelled = {*wording.mentioned_triggers, *wording.defined_triggers}
    undefined = wording.names_a_change and not (spelled or wording.definitions or answer.checked)
    if undefined:
        named = set()
    why.use(
        answer,
        "its trigger",
        spares=not (undefined or named & surely),
        plain=undefined or bool(named & surely & spelled),
    )
    if named & surely:
        return True
    if not named:
        # An undefined change of control plainly includes a sale of the company, but perhaps not of assets.
        if structure == "asset" or not (answer.values or undefined):
            why.doubts.append("what counts as a change of control was not found")
        return True
    # A definition can describe a sale of the company in too many ways for its words to rule one out.
    by_definition = structure != "asset" and not set(answer.values) - {"defined-elsewhere"}
    if by_definition or named & arguably or (not answer.checked and surely & set(wording.mentioned_triggers)):
        why.doubts.append(f"it is uncertain whether it covers {a_deal(structure)}")
        return True
    return False


def _license(why: _Reasoning) -> Iterator[Point]:
    if why.clause.state not in ("found", "possible"):
        return
    side = why.sides.side_of(why.wording.licensees)
    if side != "counterparty":
        certain = side == "target" and why.clause.state == "found"
        why.doubts = ["the law may require consent to transfer it even where the contract does not"]
        yield why.bites(["consent"], f"{'grants' if certain else 'may grant'} a license to the target")
