"""The red-flag report in Word: by issue, most severe first."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

from finecomb.analysis import (
    OUTCOMES,
    SEVERITIES,
    STRUCTURE_NAMES,
    Analysis,
    Issue,
    analyse,
    quote_all,
)
from finecomb.analysis.prose import capital, counted
from finecomb.deal import Deal
from finecomb.export.bars import stacked_bars
from finecomb.export.chart import STATUSES
from finecomb.export.report_cells import (
    FLAGS_AN_ISSUE,
    QUOTES_A_FLAG,
    affected_cell,
    cited_cell,
    contract_cell,
    finding_cell,
    places,
    severity_cell,
    verdict_cell,
)
from finecomb.export.summary import STANDINGS, UNFINISHED, coverage, headlines, particulars, room_notes
from finecomb.export.word import Content, Text, Word
from finecomb.files import replacing
from finecomb.progress import Progress

_ROWS_A_TABLE = 100

_GROUPS = {
    "Checked": "Checked by a reviewer",
    "Unchecked": "Found, not yet checked",
    "Needs review": "Needs review",
}
_STANDING_COLOURS = [("#2E7D4F", "white"), ("#1F3550", "white"), ("#F2C46D", "black")]
_OUTCOME_COLOURS = [("#B42318", "white"), ("#F2C46D", "black"), ("#C9CFD8", "black"), ("#2E7D4F", "white")]


def write_report(deal: Deal, path: Path, progress: Progress) -> None:
    analysis = analyse(deal, progress=progress)
    subject = analysis.targets[0] if analysis.targets else deal.name
    word = Word(f"Red-flag report: {subject}", f"Confidential  |  Red-flag report  |  {subject}")
    word.paragraph("Red-flag report", "Title")
    word.paragraph(f"Contract due diligence: {subject}", "Subtitle")
    word.table([1, 5], [], ([Text(label, "Table Strong"), value] for label, value in particulars(analysis)))
    parts = {
        "Summary": _summary,
        "Red flags": _red_flags,
        "Consents and notices": _consents,
        "Expiry and renewal": _dates,
        "Amendments, duplicates and unusual clauses": _room,
        "Follow-up requests": _requests,
        "What was reviewed and checked": _scope,
    }
    for number, (heading, write) in enumerate(parts.items(), 1):
        word.paragraph(f"{number}.  {heading}", "Heading 1")
        write(word, deal, analysis)
        progress("Writing", number, len(parts))
    with replacing(path) as draft:
        word.save(draft)


def _summary(word: Word, deal: Deal, analysis: Analysis) -> None:
    if not deal.finished():
        word.paragraph("", lead=UNFINISHED)
    *_, files, people, _ = coverage(deal, analysis)
    word.paragraph(f"{files} {people}")
    for line in headlines(analysis):
        word.paragraph(line, "List Bullet")
    if not analysis.issues:
        return
    rows = {
        severity.capitalize(): [
            sum(flag.rule.severity == severity and flag.standing == standing for flag in analysis.flags)
            for standing in STANDINGS
        ]
        for severity in SEVERITIES
    }
    _chart(word, "Flags by severity", rows, dict(zip(STANDINGS, _STANDING_COLOURS, strict=True)))
    gravest = [
        (number, each)
        for number, each in enumerate(_tiers(analysis)[0], 1)
        if each.rule.severity in SEVERITIES[:2]
    ]
    if gravest:
        word.paragraph("The most serious issues", "Caption", keep=True)
        lines: list[list[Content]] = [
            [
                f"2.{number}",
                severity_cell(issue),
                Text(issue.rule.title, "Table Strong"),
                affected_cell(analysis, issue),
            ]
            for number, issue in gravest
        ]
        word.table([0.6, 0.9, 2.6, 3.6], ["Part", "Severity", "Issue", "Contracts"], lines)


def _tiers(analysis: Analysis) -> tuple[list[Issue], list[Issue], list[Issue]]:
    """The issues that are set out in full, those of low severity, and those on possible findings alone."""
    major: list[Issue] = []
    minor: list[Issue] = []
    possible: list[Issue] = []
    for issue in analysis.issues:
        faint = [flag.possible and issue.rule.severity != "critical" for flag in issue.flags]
        for tier, wanted in ((minor if issue.rule.severity == "low" else major, False), (possible, True)):
            if flags := tuple(
                flag for flag, is_faint in zip(issue.flags, faint, strict=True) if is_faint == wanted
            ):
                tier.append(Issue(issue.rule, flags))
    return major, minor, possible


def _red_flags(word: Word, deal: Deal, analysis: Analysis) -> None:
    if not analysis.issues:
        word.paragraph("No rule of the playbook raised a flag.")
    major, minor, possible = _tiers(analysis)
    shown = [flag for issue in major for flag in issue.flags[:FLAGS_AN_ISSUE]]
    quotes = quote_all(deal, (cite for flag in shown for cite in flag.cites[:QUOTES_A_FLAG]))
    for number, issue in enumerate(major, 1):
        rule = issue.rule
        word.paragraph(f"2.{number}  {rule.title}", "Heading 2")
        word.paragraph(rule.reason, lead=f"{rule.severity.capitalize()}.", keep=True)
        word.paragraph(rule.next_step, lead="Next step.", keep=True)
        for standing, heading in _GROUPS.items():
            if flags := [flag for flag in issue.flags[:FLAGS_AN_ISSUE] if flag.standing == standing]:
                rows = (
                    [contract_cell(analysis, flag.name), list(finding_cell(analysis, flag, quotes))]
                    for flag in flags
                )
                word.table([1, 2.3], ["Contract", heading], rows)
        _left_out(word, len(issue.flags) - FLAGS_AN_ISSUE, "Flags")
    briefly = {"Points of low severity": minor, "Possible findings, worth a look": possible}
    for number, heading in enumerate(filter(briefly.get, briefly), len(major) + 1):
        word.paragraph(f"2.{number}  {heading}", "Heading 2")
        lines: list[list[Content]] = [
            [severity_cell(issue), Text(issue.rule.title, "Table Strong"), cited_cell(analysis, issue)]
            for issue in briefly[heading]
        ]
        word.table([0.9, 2.6, 4.2], ["Severity", "Issue", "Where (the workbook has the quotes)"], lines)


def _consents(word: Word, deal: Deal, analysis: Analysis) -> None:
    names = [STRUCTURE_NAMES[structure].capitalize() for structure in analysis.structures]
    word.paragraph(
        "A contract is shown as needing no consent only once a reviewer has checked it. The workbook "
        "has the full "
        "schedule, with quotes and notice addresses.",
        keep=True,
    )
    counts = [list(analysis.outcome_counts(structure).values()) for structure in analysis.structures]
    colours = dict(zip(map(str.capitalize, OUTCOMES), _OUTCOME_COLOURS, strict=True))
    _chart(word, "Contracts by outcome", dict(zip(names, counts, strict=True)), colours)
    rows = (
        [
            contract_cell(analysis, row.name),
            *(verdict_cell(each, analysis.expiry_note(row.name)) for each in row.verdicts),
        ]
        for row in analysis.consents[:_ROWS_A_TABLE]
    )
    word.table([1, *[2.3 / len(names)] * len(names)], ["Contract", *names], rows)
    _left_out(word, len(analysis.consents) - _ROWS_A_TABLE, "Consent schedule")


def _dates(word: Word, deal: Deal, analysis: Analysis) -> None:
    rows: list[list[Content]] = []
    for term in sorted(analysis.deadlines, key=lambda term: term.state == "expired")[:_ROWS_A_TABLE]:
        source = capital(
            ", ".join(filter(None, [places(term.cites), "checked" if term.checked else "unchecked"]))
        )
        warnings = [Text(warning, "Table Warning") for warning in term.warnings]
        rows.append(
            [contract_cell(analysis, term.name), [Text(term.summary), Text(source, "Table Note"), *warnings]]
        )
    _listing(
        word, [1, 2.3], ["Contract", "Position"], rows, "No contract was found to end or renew within a year."
    )
    _left_out(word, len(analysis.deadlines) - _ROWS_A_TABLE, "Dates")
    if undated := len(analysis.contracts) - len(analysis.terms):
        word.paragraph(f"No end date was found for {counted(undated, 'contract')}.")


def _room(word: Word, deal: Deal, analysis: Analysis) -> None:
    notes = list(islice(room_notes(deal, analysis), _ROWS_A_TABLE + 1))
    rows: list[list[Content]] = [
        [
            [Text(note.subject, "Table Strong"), Text(note.name, "Table Note")],
            list(map(Text, note.text.split("\n"))),
        ]
        for note in notes[:_ROWS_A_TABLE]
    ]
    _listing(word, [1, 2.3], ["File", "Detail"], rows, "None was found.")
    if notes[_ROWS_A_TABLE:]:
        word.paragraph("The workbook's Room sheet has the rest.")


def _requests(word: Word, deal: Deal, analysis: Analysis) -> None:
    rows: list[list[Content]] = [
        [str(number), [Text(request.reason, "Table Strong"), Text(request.name, "Table Note")], request.text]
        for number, request in enumerate(analysis.requests[:_ROWS_A_TABLE], 1)
    ]
    _listing(word, [0.5, 2, 4.5], ["No.", "Reason", "Request"], rows, "Nothing was found to be missing.")
    _left_out(word, len(analysis.requests) - _ROWS_A_TABLE, "Requests")


def _scope(word: Word, deal: Deal, analysis: Analysis) -> None:
    for line in coverage(deal, analysis):
        word.paragraph(line)
    word.paragraph(
        f"Flags follow the {counted(len(analysis.playbook.rules), 'rule')} of the playbook "
        f"“{analysis.playbook.name}”. "
        "A matter that no rule covers is not reported. A quote marked […] is shortened; the workbook "
        "has it in full."
    )
    word.table(
        [1, 5], [], ([Text(standing, "Table Strong"), meaning] for standing, meaning in STANDINGS.items())
    )
    doubtful = sorted(
        (each for each in analysis.digests.values() if each.cautions), key=lambda each: each.readable
    )
    if doubtful:
        word.paragraph("Files that were not read, or were read with a caution", "Caption", keep=True)
        rows = (
            [each.name, STATUSES[each.status], " ".join(each.cautions) if each.readable else each.cause]
            for each in doubtful[:_ROWS_A_TABLE]
        )
        word.table([2.4, 1, 3.2], ["File", "Status", "Reason"], rows)
        _left_out(word, len(doubtful) - _ROWS_A_TABLE, "Index")


def _chart(
    word: Word, caption: str, rows: Mapping[str, Sequence[int]], colours: Mapping[str, tuple[str, str]]
) -> None:
    description = " ".join(
        f"{label}, {name.lower()}: {count}."
        for label, counts in rows.items()
        for name, count in zip(colours, counts, strict=True)
    )
    word.picture(stacked_bars(rows, colours), caption, description)


def _listing(
    word: Word, shares: list[float], header: list[str], rows: list[list[Content]], none: str
) -> None:
    if rows:
        word.table(shares, header, rows)
    else:
        word.paragraph(none)


def _left_out(word: Word, count: int, sheet: str) -> None:
    if count > 0:
        word.paragraph(f"The workbook's {sheet} sheet has {count:,} more.")
