"""The sentences that the workbook, the report and the command line all say about a room."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from finecomb.analysis import STRUCTURE_NAMES, Analysis, Difference, Unusual, compare
from finecomb.analysis.consents import a_deal
from finecomb.analysis.prose import capital, counted, section_label, series, shortened, written
from finecomb.deal import Deal

UNFINISHED = "The review did not finish, so files of the room may be missing from these results."
STANDINGS = {
    "Checked": "A reviewer has confirmed the finding against the document.",
    "Unchecked": "Found by software, and not yet confirmed by a reviewer.",
    "Needs review": "The software could not settle the point, and says why.",
}
_MAX_FORMS = 200
"""Contracts on a shared form beyond this many are listed without their differences."""
_MAX_DIFFERENCES = 8
_LONGEST_DIFFERENCE = 240


class Note(NamedTuple):
    """Something about a document's place in the room."""

    subject: str
    name: str
    text: str


def particulars(analysis: Analysis) -> list[tuple[str, str]]:
    """The settings that the results rest on."""
    structure = analysis.settings.structure
    return [
        ("Target", _target(analysis)),
        (
            "Structure",
            STRUCTURE_NAMES[structure].capitalize() if structure else "Not set: stock and asset sale shown",
        ),
        ("As of", written(analysis.as_of.isoformat())),
        ("Playbook", analysis.playbook.name),
    ]


def headlines(analysis: Analysis) -> list[str]:
    """The results in a few sentences."""
    lines = []
    severities = [f"{count:,} {severity}" for severity, count in analysis.severity_counts().items() if count]
    if severities:
        doubtful = sum(bool(flag.doubts) for flag in analysis.flags)
        review = f" Of these, {counted(doubtful, 'needs', 'need')} review." if doubtful else ""
        lines.append(f"{counted(len(analysis.flags), 'flag')}: {series(severities)}.{review}")
    else:
        lines.append("No rule of the playbook raised a flag.")
    for structure in analysis.structures:
        counts = analysis.outcome_counts(structure)
        verdicts = (each for row in analysis.consents for each in row.verdicts if each.structure == structure)
        terminable = sum(each.effects.get("termination") == "likely" for each in verdicts)
        lines.append(
            f"In {a_deal(structure)}, consent is likely for {counts['consent likely'] or 'none'} of "
            f"{counted(len(analysis.consents), 'contract')}, and "
            f"{counted(counts['needs review'], 'needs', 'need')} review."
            + f" The counterparty is likely to have a right to terminate {terminable:,} of them."
            * bool(terminable)
        )
    strangers = sum(
        each.head.readable and not analysis.sides[each.name].target for each in analysis.contracts
    )
    if analysis.targets and strangers:
        lines.append(f"The target was not identified as a party to {counted(strangers, 'contract')}.")
    expired = sum(term.state == "expired" for term in analysis.deadlines)
    coming = len(analysis.deadlines) - expired
    dates = [f"{counted(expired, 'contract appears', 'contracts appear')} to have expired"] * bool(expired)
    dates += [f"{counted(coming, 'contract ends or renews', 'contracts end or renew')} within a year"] * bool(
        coming
    )
    if dates:
        lines.append(f"{series(dates)}.")
    if analysis.requests:
        lines.append(f"{counted(len(analysis.requests), 'follow-up request')} should go to the seller.")
    return lines


def coverage(deal: Deal, analysis: Analysis) -> list[str]:
    """What was and was not reviewed and checked."""
    digests = analysis.digests.values()
    statuses = Counter(
        "poor" if each.status == "read" and each.poor_pages else each.status for each in digests
    )
    words = {
        "read": ("was read in full", "were read in full"),
        "poor": ("is a poor scan", "are poor scans"),
        "partial": ("was read in part", "were read in part"),
        "unreadable": ("could not be read", "could not be read"),
        "not-reviewed": ("was not reviewed", "were not reviewed"),
    }
    parts = [counted(count, *words[status]) for status, count in statuses.most_common()]
    departed = sum(digest.departed for digest in digests)
    gone = f" Of the files, {counted(departed, 'has', 'have')} since left the room." * bool(departed)
    touched = sum(digest.checks > 0 for digest in digests)
    checked = sum(flag.standing == "Checked" for flag in analysis.flags)
    people = "No finding has yet been checked by a reviewer."
    if touched:
        people = (
            f"Reviewers have checked findings in {touched:,} of {counted(len(digests), 'file')}, including "
            f"{checked:,} of {counted(len(analysis.flags), 'flag')}. All other findings are unchecked."
        )
    return [
        *([] if deal.finished() else [UNFINISHED]),
        f"The room holds {counted(len(digests), 'file')}{': ' * bool(parts)}{series(parts)}. With "
        "amendments, versions and copies grouped together, they make "
        f"{counted(len(analysis.contracts), 'contract')}.{gone}",
        people,
        "The findings were made by software, which can miss or misread a clause. Where nothing was found and "
        "nobody has checked, that is no assurance that nothing is there.",
    ]


def room_notes(deal: Deal, analysis: Analysis) -> Iterator[Note]:
    """Amendments, duplicates, drafts and unusual clauses."""
    for family in analysis.families:
        for member in family.members:
            identity = member.digest.identity
            if member.role in ("amendment", "restatement"):
                text = f"{member.link or 'The agreement that it amends is not in the room'}."
                if identity.changes:
                    sections = [section_label(each.section) for each in identity.changes]
                    text += f" It changes {series(sections)}."
                text += " It changes a party." * identity.changes_party
                yield Note(member.role.capitalize(), member.digest.name, text)
    forms = 0
    for duplicate in analysis.duplicates:
        if duplicate.exact:
            yield Note("Duplicate", duplicate.name, f"{duplicate}.")
            continue
        if duplicate.relation == "same-form" and (forms := forms + 1) > _MAX_FORMS:
            yield Note(
                "Near duplicate", duplicate.name, f"{duplicate}, and about {duplicate.similarity:.0%} alike."
            )
            continue
        found = compare(deal, duplicate)
        lines = [
            f"{duplicate}, with {counted(len(found), 'difference')}.",
            *map(_difference, found[:_MAX_DIFFERENCES]),
        ]
        if more := found[_MAX_DIFFERENCES:]:
            lines.append(f"{len(more):,} more are not shown.")
        yield Note("Near duplicate", duplicate.name, "\n".join(lines))
    for digest in analysis.digests.values():
        if digest.draft:
            text = (
                "It has tracked changes, and was read with them accepted."
                if digest.redline
                else "Marked as a draft."
            )
            yield Note("Draft", digest.name, text)
    for name, clauses in groupby(analysis.unusual, lambda unusual: unusual.name):
        yield Note("Unusual clauses", name, "\n".join(map(_unusual, clauses)))


def _unusual(unusual: Unusual) -> str:
    places = list(dict.fromkeys(cite.place for cite in unusual.cites if cite.place))
    notes = "; ".join([*places, "checked" if unusual.checked else "unchecked"])
    return f"• {unusual.reason.rstrip('.')} ({notes})."


def _difference(difference: Difference) -> str:
    old, new = (
        shortened(words, _LONGEST_DIFFERENCE) for words in (difference.original, difference.duplicate)
    )
    change = f"“{new}” in place of “{old}”" if old and new else f"adds “{new}”" if new else f"omits “{old}”"
    return f"• {capital(': '.join(filter(None, [difference.cite.place, change])))}"


def _target(analysis: Analysis) -> str:
    if analysis.targets:
        return "; ".join(analysis.targets)
    if proposal := analysis.proposed_target:
        return f"Not confirmed. {proposal.name} is proposed, as a party to {proposal.documents:,} contracts."
    return "Not confirmed, and no party stands out in the room."
