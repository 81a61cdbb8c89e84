"""The analysis of a whole room. Each part is worked out from the digests when it is first asked for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import cached_property, partial
from typing import Any, TypeVar

from msgspec.structs import replace

from finecomb.analysis.digest import Digest
from finecomb.analysis.duplicates import Duplicate, find_duplicates
from finecomb.analysis.families import Family, find_families
from finecomb.analysis.flags import Context, Flag, Issue, flag_family, rank_flags, rank_issues
from finecomb.analysis.parties import Proposal, Sides, find_sides, propose_target
from finecomb.analysis.playbook import SEVERITIES, Playbook, Severity, load_playbook
from finecomb.analysis.prose import on_day
from finecomb.analysis.requests import REASONS, Request, family_requests
from finecomb.analysis.schedule import OUTCOMES, Consent, Outcome, schedule_row
from finecomb.analysis.terms import Term, find_term
from finecomb.analysis.unusual import Unusual, find_unusual
from finecomb.deal import Settings, Structure
from finecomb.field import Field

Value = TypeVar("Value")


class Analysis:
    """A snapshot: make another after a decision or new settings. Dictionaries are by document name."""

    def __init__(
        self,
        digests: Iterable[Digest],
        settings: Settings,
        fields: Sequence[Field] = (),
        *,
        earlier: "Analysis | None" = None,
    ) -> None:
        self.digests = {digest.name: digest for digest in digests}
        self.settings = settings
        self.fields = fields
        self.targets = settings.targets if settings.target_confirmed else ()
        self.structures: tuple[Structure, ...] = (
            (settings.structure,) if settings.structure else ("stock", "asset")
        )
        self.as_of = settings.as_of or date.today()
        self._value_types = {field.id: field.value for field in fields if field.type == "fact"}
        self._kept: dict[tuple[str, str], tuple[Family, Any]] = {}
        if earlier and (earlier.settings, earlier.fields, earlier.as_of) == (settings, fields, self.as_of):
            self._kept = earlier._kept

    @cached_property
    def playbook(self) -> Playbook:
        return load_playbook(self.settings.playbook, self.fields)

    @cached_property
    def proposed_target(self) -> Proposal | None:
        """Counted by contract, so that one counterparty's many amendments do not make it the target."""
        return propose_target(family.head.parties for family in self.families)

    @cached_property
    def sides(self) -> dict[str, Sides]:
        return {name: find_sides(digest.parties, self.targets) for name, digest in self.digests.items()}

    @cached_property
    def duplicates(self) -> list[Duplicate]:
        return find_duplicates(list(self.digests.values()))

    @cached_property
    def families(self) -> list[Family]:
        return find_families(list(self.digests.values()), self.duplicates)

    @cached_property
    def family_of(self) -> dict[str, Family]:
        return {member.digest.name: family for family in self.families for member in family.members}

    @cached_property
    def contracts(self) -> list[Family]:
        """The families, less the emails that only carry attachments."""
        return [family for family in self.families if not family.head.cover]

    @cached_property
    def consents(self) -> list[Consent]:
        """The consent schedule, most pressing first."""
        return sorted(map(self.consent_of, self.contracts), key=lambda row: row.rank)

    def consent_of(self, family: Family) -> Consent:
        return self._keep("consent", family, lambda: schedule_row(family, self.sides, self.structures))

    @cached_property
    def flags(self) -> list[Flag]:
        """Highest risk first."""
        return rank_flags(flag for row in self.consents for flag in self._flags(self.family_of[row.name]))

    def flags_in(self, name: str) -> list[Flag]:
        """The flags of one document's family, without working out the rest."""
        family = self.family_of[name]
        return [] if family.head.cover else rank_flags(self._flags(family))

    @cached_property
    def issues(self) -> list[Issue]:
        return rank_issues(self.flags, self.playbook.rules)

    @cached_property
    def flags_of(self) -> dict[str, list[Flag]]:
        """The flags of each document that has any, riskiest document first."""
        flags = defaultdict(list)
        for flag in self.flags:
            flags[flag.name].append(flag)
        return dict(sorted(flags.items(), key=lambda item: -sum(flag.risk for flag in item[1])))

    @cached_property
    def terms(self) -> dict[str, Term]:
        """Each contract with a known end, soonest first."""
        terms = (self._keep("term", each, partial(find_term, each, self.as_of)) for each in self.contracts)
        ordered = sorted(
            filter(None, terms), key=lambda term: min(filter(None, [term.notice_by, term.ends, "9999"]))
        )
        return {term.name: term for term in ordered}

    @cached_property
    def deadlines(self) -> list[Term]:
        """The contracts that have expired, and those that end or need notice within a year."""
        return [term for term in self.terms.values() if term.coming or term.state == "expired"]

    @cached_property
    def unusual(self) -> list[Unusual]:
        bases = [each.head for each in self.contracts if each.head.readable and not each.base_missing]
        return find_unusual(bases, {field.id: field.title for field in self.fields if field.type == "topic"})

    @cached_property
    def requests(self) -> list[Request]:
        found = (
            each for family in self.families for each in family_requests(family, self.terms.get(family.name))
        )
        return sorted(found, key=lambda request: REASONS.index(request.reason))

    def severity_counts(self) -> dict[Severity, int]:
        counts = Counter(flag.rule.severity for flag in self.flags)
        return {severity: counts[severity] for severity in SEVERITIES}

    def outcome_counts(self, structure: Structure) -> dict[Outcome, int]:
        """The schedule's totals under one of `structures`."""
        counts = Counter(row.verdicts[self.structures.index(structure)].outcome for row in self.consents)
        return {outcome: counts[outcome] for outcome in OUTCOMES}

    def expiry_note(self, name: str) -> str:
        """An expired contract may have been extended, so it is still flagged, with this warning."""
        term = self.terms.get(name)
        expired = term.ends if term and term.state == "expired" else None
        return f"The contract appears to have expired {on_day(expired)}." if expired else ""

    def _flags(self, family: Family) -> list[Flag]:
        def flag() -> list[Flag]:
            context = Context(self.sides, self.structures, self._value_types)
            flags = flag_family(family, self.consent_of(family), self.playbook.rules, context)
            expired = self.expiry_note(family.name)
            return [replace(each, warnings=(*each.warnings, expired)) for each in flags] if expired else flags

        return self._keep("flags", family, flag)

    def _keep(self, part: str, family: Family, make: Callable[[], Value]) -> Value:
        """A decision changes one family, so the next analysis can take the others' parts over."""
        kept = self._kept.get((part, family.name))
        value: Value = kept[1] if kept and kept[0] == family else make()
        self._kept[part, family.name] = family, value
        return value
