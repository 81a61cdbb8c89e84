"""Applying a playbook's rules to a family, and ranking the flags by risk."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from finecomb.analysis.burdens import Burden
from finecomb.analysis.consents import STRUCTURE_NAMES, SURE, Effect, a_deal
from finecomb.analysis.digest import Digest
from finecomb.analysis.families import Family
from finecomb.analysis.findings import Cite, Finding, distinct
from finecomb.analysis.parties import Sides
from finecomb.analysis.playbook import SEVERITIES, Rule, Severity, Test, listed
from finecomb.analysis.prose import capital
from finecomb.analysis.schedule import Consent
from finecomb.deal import Structure
from finecomb.field import ValueType
from finecomb.text.values import length_of, normalise, same_value
from finecomb.text.values.money import split_money

WEIGHTS: dict[Severity, int] = {"critical": 100, "high": 30, "medium": 8, "low": 2}
_POSSIBLE = "This is only a possible finding."
_THEIRS = "It seems to work against the counterparty only."
_DEAL = "{deal}"
_UNTOLD_KINDS = (None, "other", "not-a-contract")
_DOUBTFUL = 0.4
"""The share of its weight that a flag in doubt has: still more than a sure one a severity lower."""


class Flag(Struct, frozen=True):
    name: str
    """The document."""
    rule: Rule
    cites: tuple[Cite, ...]
    detail: str
    doubts: tuple[str, ...]
    """Why the rule may not apply. Empty where every condition plainly holds."""
    warnings: tuple[str, ...]
    checked: bool

    @property
    def risk(self) -> float:
        return WEIGHTS[self.rule.severity] * (_DOUBTFUL if self.doubts else 1)

    @property
    def possible(self) -> bool:
        """Not even its clause is surely there."""
        return _POSSIBLE in self.doubts

    @property
    def standing(self) -> str:
        return "Needs review" if self.doubts else "Checked" if self.checked else "Unchecked"


class Issue(Struct, frozen=True):
    """One rule with all of its flags."""

    rule: Rule
    flags: tuple[Flag, ...]


class Context(NamedTuple):
    """What the rules may ask of the deal as a whole."""

    sides: Mapping[str, Sides]
    structures: Sequence[Structure]
    value_types: Mapping[str, ValueType]


class _Met(NamedTuple):
    """A condition that holds, or may. One that fails is None."""

    cites: tuple[Cite, ...] = ()
    checked: bool = True
    doubt: str = ""
    detail: str = ""


def flag_family(family: Family, consent: Consent, rules: Sequence[Rule], context: Context) -> list[Flag]:
    """Copies raise no flags, and another version only those that the original does not."""
    flags: list[Flag] = []
    for member in family.members:
        digest = member.digest
        if member.role == "copy" or not digest.readable:
            continue
        raised = {flag.rule.id for flag in flags} if member.role == "version" else set()
        sure: set[str] = set()
        for rule in rules:
            met: list[_Met] = []
            for condition in _conditions(rule, digest, family, consent, context):
                if condition is None:
                    break
                met.append(condition)
            else:
                if rule.id not in raised and sure.isdisjoint(listed(rule.unless)):
                    flags.append(_flag(rule, digest, family, met, version=member.role == "version"))
                if not any(condition.doubt for condition in met):
                    sure.add(rule.id)
    return flags


def rank_flags(flags: Iterable[Flag]) -> list[Flag]:
    return sorted(flags, key=lambda flag: (-flag.risk, flag.rule.id, not flag.checked, flag.name))


def rank_issues(flags: Sequence[Flag], rules: Sequence[Rule]) -> list[Issue]:
    """Most severe first, and within a severity in the playbook's order."""
    by_rule = defaultdict(list)
    for flag in flags:
        by_rule[flag.rule.id].append(flag)
    issues = [Issue(rule, tuple(by_rule[rule.id])) for rule in rules if rule.id in by_rule]
    return sorted(issues, key=lambda issue: SEVERITIES.index(issue.rule.severity))


def _flag(rule: Rule, digest: Digest, family: Family, met: Sequence[_Met], *, version: bool) -> Flag:
    cites = distinct(cite for condition in met for cite in condition.cites)
    doubts = [condition.doubt for condition in met if condition.doubt]
    if version:
        doubts.append(f"This is another version of “{family.name}”, and may not be the signed one.")
    detail = " ".join(condition.detail for condition in met if condition.detail)
    checked = all(condition.checked for condition in met)
    warnings = (*family.warnings(cites), *digest.cautions)
    return Flag(digest.name, rule, cites, detail, tuple(dict.fromkeys(doubts)), warnings, checked)


def _conditions(
    rule: Rule, digest: Digest, family: Family, consent: Consent, context: Context
) -> Iterator[_Met | None]:
    if rule.found:
        yield _found([digest.topic(topic) for topic in listed(rule.found)])
    if rule.kinds and digest.kind not in listed(rule.kinds):
        # Every letter and invoice lacks every clause, so an absence is no flag without the kind.
        untold = digest.kind in _UNTOLD_KINDS and not rule.absent
        yield _Met(checked=False, doubt="The kind of this document is not known.") if untold else None
    if rule.except_kinds and digest.kind in listed(rule.except_kinds):
        yield None
    structures = [each for each in context.structures if each in rule.structures or not rule.structures]
    if not structures:
        yield None
    if len(structures) < len(context.structures) and not rule.consequence:
        yield _Met(detail=f"{STRUCTURE_NAMES[structures[0]].capitalize()} only.")
    if rule.absent:
        yield _absent(listed(rule.absent), family) if digest is family.head else None
    for question, choices in rule.answers.items():
        yield _answered(digest.details.answers.get(question), listed(choices))
    for fact, test in rule.facts.items():
        yield _tested(digest.fact(fact), test, context.value_types.get(fact, "text"))
    if rule.target_is:
        yield _is_target([digest.fact(fact) for fact in listed(rule.target_is)], context.sides[digest.name])
    if rule.against_target:
        yield _against_target(digest, listed(rule.found), context.sides[digest.name])
    if rule.consequence:
        yield _follows(rule.consequence, consent, structures) if digest is family.head else None


def _found(findings: Sequence[Finding]) -> _Met | None:
    for state, doubt in (("found", ""), ("possible", _POSSIBLE)):
        if cites := tuple(cite for finding in findings if finding.state == state for cite in finding.cites):
            return _Met(cites, all(cite.checked for cite in cites), doubt)
    return None


def _absent(topics: Sequence[str], family: Family) -> _Met | None:
    """Absence is a claim about the whole family, so every text of it must have been searched."""
    findings = [digest.details.topics.get(topic) for digest in family.in_force for topic in topics]
    searched = [each for each in findings if each and each.state in ("not-found", "possible")]
    if family.base_missing or len(searched) < len(findings):
        return None
    checked = all(finding.checked for finding in searched)
    cites = tuple(cite for finding in searched for cite in finding.cites)
    if cites:
        return _Met(cites, False, "The quoted words may be such a clause.")
    if not checked and any(each.status == "partial" or each.poor_pages for each in family.in_force):
        return None
    return _Met((), checked, detail="Confirmed absent." if checked else "No such clause was found.")


def _answered(answer: Finding | None, choices: Sequence[str]) -> _Met | None:
    """An unsure answer raises a flag for review whichever way it leans, since a miss costs more."""
    if answer is None or not (set(choices) & set(answer.values) or (answer.unsure and answer.cites)):
        return None
    return _Met(
        answer.cites, answer.checked, "Whether the clause goes this far needs confirming." * answer.unsure
    )


def _tested(fact: Finding, test: Test, kind: ValueType) -> _Met | None:
    passing = [value for value in fact.values if _passes(value, test, kind)]
    return _Met(fact.cites, fact.checked, "The value needs confirming." * fact.unsure) if passing else None


def _passes(value: str, test: Test, kind: ValueType) -> bool:
    def among(values: Iterable[str]) -> bool:
        return any(same_value(kind, value, normalise(kind, other) or other) for other in values)

    if (test.one_of and not among(listed(test.one_of))) or among(listed(test.none_of)):
        return False
    for bound, sign in ((test.at_least, 1), (test.at_most, -1)):
        if bound is not None:
            size, limit = _size(value, kind), _size(normalise(kind, bound) or bound, kind)
            if size is None or limit is None or sign * size < sign * limit:
                return False
    return True


def _size(value: str, kind: ValueType) -> float | None:
    """A number by which values of one type are ordered."""
    if value == "perpetual":
        return float("inf")
    if kind == "duration":
        length = length_of(value)
        return length and length[0] // 12 * 365 + length[0] % 12 * 30 + length[1]
    try:
        return float(split_money(value)[1] if kind == "money" else value.replace("-", "").ljust(8, "0"))
    except ValueError:
        return None


def _is_target(facts: Sequence[Finding], sides: Sides) -> _Met | None:
    unsure = any(fact.unsure for fact in facts)
    names = [name for fact in facts for name in fact.values]
    side = sides.side_of(names)
    if side == "counterparty":
        sure = not unsure and all(fact.confidence >= SURE for fact in facts)
        return None if sure else _Met(checked=False, doubt=_THEIRS)
    if side == "target" and not unsure and not (sides.confirmed and sides.problem):
        return _Met(checked=all(fact.checked for fact in facts))
    cause = f": {sides.problem}" if sides.problem else ""
    return _Met(checked=False, doubt=f"It is not known whether this binds the target{cause}.")


def _against_target(digest: Digest, topics: Sequence[str], sides: Sides) -> _Met:
    """It never fails: these few words are too little to drop a flag on."""
    against = {
        burden.falls_on(sides)
        for topic in topics
        if digest.topic(topic).state == "found"
        for burden in digest.details.burdens.get(topic, [Burden()])
    }
    if "target" in against:
        return _Met(detail="By its words, it works against the target.")
    if against == {"counterparty"}:
        return _Met(doubt=_THEIRS)
    return _Met(detail="Which party it works against was not established.")


def _follows(effect: Effect, consent: Consent, structures: Sequence[Structure]) -> _Met | None:
    verdicts = [each for each in consent.verdicts if each.structure in structures and effect in each.effects]
    if not verdicts:
        return None
    cites: list[Cite] = []
    # What holds under both structures is said once.
    sayings: dict[str, list[Structure]] = defaultdict(list)
    for verdict in verdicts:
        points = [point for point in verdict.points if effect in point.effects]
        points = [point for point in points if not point.doubts] or points
        cites += [cite for point in points for cite in point.cites]
        said = verdict.reasoning
        if points and (verdict.effects[effect] == "likely" or points[0].doubts):
            said = f"{capital('; '.join(dict.fromkeys(point.told() for point in points)))}."
        sayings[said.replace(a_deal(verdict.structure), _DEAL)].append(verdict.structure)
    lines = []
    for said, under in sayings.items():
        deals = " or ".join(map(a_deal, under))
        general = _DEAL not in said and len(under) < len(consent.verdicts)
        lines.append(f"In {deals}: {said}" if general else said.replace(_DEAL, deals))
    text, checked = "\n".join(lines), all(verdict.checked for verdict in verdicts)
    sure = any(verdict.effects[effect] == "likely" for verdict in verdicts)
    return _Met(tuple(cites), checked, detail=text) if sure else _Met(tuple(cites), checked, doubt=text)
