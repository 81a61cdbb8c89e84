"""The workbook's sheets that come from the analysis: summary, flags, consents, dates, room and requests."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from finecomb.analysis import (
    EFFECTS,
    OUTCOMES,
    SEVERITIES,
    STRUCTURE_NAMES,
    Analysis,
    Cite,
    Consent,
    Verdict,
    quote_all,
)
from finecomb.analysis.digest import Digest
from finecomb.analysis.findings import distinct
from finecomb.analysis.wording import DEFINITION
from finecomb.deal import CONSENT_STATUSES, Deal
from finecomb.export.chart import KEY
from finecomb.export.sheet_rows import Plain
from finecomb.export.sheets import Book, Cell, Column, Sheet, Style
from finecomb.export.summary import STANDINGS, coverage, headlines, particulars, room_notes

_SEVERITY_STYLES: dict[str, Style] = {"critical": "high", "high": "medium", "medium": "caution", "low": "low"}
_STANDING_STYLES: dict[str, Style] = {"Checked": "checked", "Unchecked": "found", "Needs review": "possible"}
_OUTCOME_STYLES: dict[str, Style] = dict(
    zip(OUTCOMES, ("high", "possible", "not-found", "checked"), strict=True)
)
_BATCH = 5000
"""Rows whose quotes are held at once."""
_RISKIEST = 10


def add_summary(book: Book, deal: Deal, analysis: Analysis) -> None:
    sheet = book.page("Summary", [52, 17, 17, 17, 17])
    sheet.line(f"Contract review: {deal.name}", "title")
    for label, value in particulars(analysis):
        sheet.line(f"{label}: {value}", "muted")
    _paragraphs(sheet, "Results", headlines(analysis))
    _paragraphs(sheet, "What was reviewed", coverage(deal, analysis))
    _heading(sheet, "Issues, most severe first", ["Issue", "Severity", *STANDINGS])
    for issue in analysis.issues:
        counts = (sum(flag.standing == standing for flag in issue.flags) for standing in STANDINGS)
        sheet.add([issue.rule.title, _severity(issue.rule.severity), *(count or None for count in counts)])
    _heading(sheet, "Consents", ["Structure", *map(str.capitalize, OUTCOMES)])
    for structure in analysis.structures:
        sheet.add([STRUCTURE_NAMES[structure].capitalize(), *analysis.outcome_counts(structure).values()])
    _heading(sheet, "Riskiest documents", ["Document", *map(str.capitalize, SEVERITIES)])
    for name, flags in list(analysis.flags_of.items())[:_RISKIEST]:
        sheet.add([name, *(sum(flag.rule.severity == each for flag in flags) or None for each in SEVERITIES)])
    _paragraphs(sheet, "Key to the flags", [])
    for standing, meaning in STANDINGS.items():
        sheet.add([meaning, Cell(standing, _STANDING_STYLES[standing])])
    _paragraphs(sheet, "Key to the chart", [])
    for state, meaning in KEY:
        sheet.add([meaning, state])


def add_flags(book: Book, deal: Deal, analysis: Analysis) -> None:
    widths = {"Severity": 10, "Issue": 26, "Document": 30, "Counterparty": 22, "Standing": 12, "Finding": 46}
    widths |= {"Quotes": 80, "Warnings": 30, "Why it matters": 44, "Next step": 44, "Rule": 20, "Risk": 7}
    sheet = book.table("Flags", _columns(widths), frozen=3, lines=24)
    for start in range(0, len(analysis.flags), _BATCH):
        flags = analysis.flags[start : start + _BATCH]
        quotes = quote_all(deal, (cite for flag in flags for cite in flag.cites))
        for flag in flags:
            rule = flag.rule
            sheet.add(
                [
                    _severity(rule.severity),
                    Cell(rule.title, "strong"),
                    flag.name,
                    analysis.sides[flag.name].counterparty,
                    Cell(flag.standing, _STANDING_STYLES[flag.standing]),
                    "\n".join(filter(None, [flag.detail, *flag.doubts])),
                    _quoted(flag.name, flag.cites, quotes),
                    _warnings(flag.warnings),
                    rule.reason,
                    rule.next_step,
                    Cell(rule.id, "muted"),
                    round(flag.risk, 1),
                ]
            )


def add_consents(book: Book, deal: Deal, analysis: Analysis) -> None:
    several = len(analysis.structures) > 1
    prefixes = [f"{STRUCTURE_NAMES[each].capitalize()}: " * several for each in analysis.structures]
    widths = {"Contract": 30, "Counterparty": 24} | {f"{prefix}Outcome": 14 for prefix in prefixes}
    for prefix in prefixes:
        widths |= {f"{prefix}{effect.capitalize()}": 13 for effect in EFFECTS}
        widths |= {f"{prefix}Reasoning": 52, f"{prefix}Deadline": 28, f"{prefix}Checked": 11}
    widths |= {"Citations": 80, "Warnings": 30, "Target is": 22, "Notice address": 36, "Governing law": 15}
    columns = [*_columns(widths), Column("Status", 13, CONSENT_STATUSES), Column("Owner", 16)]
    sheet = book.table("Consent schedule", columns, frozen=1, lines=24)
    for start in range(0, len(analysis.consents), _BATCH):
        rows = analysis.consents[start : start + _BATCH]
        quotes = quote_all(deal, (cite for row in rows for verdict in row.verdicts for cite in verdict.cites))
        for row in rows:
            sheet.add(list(_consent_cells(analysis, row, quotes)))


def add_dates(book: Book, deal: Deal, analysis: Analysis) -> None:
    widths = {"Contract": 36, "Counterparty": 28, "State": 12, "Term ends": 13, "Next notice due": 13}
    sheet = book.table(
        "Dates", _columns(widths | {"Position": 60, "Citations": 24, "Checked": 11, "Warnings": 36})
    )
    for term in analysis.terms.values():
        style: Style = "low" if term.state == "expired" else "caution" if term.coming else "plain"
        sheet.add(
            [
                Cell(term.name, "strong"),
                analysis.sides[term.name].counterparty,
                Cell(term.state.capitalize(), style),
                _day(term.ends),
                _day(term.notice_by),
                term.summary,
                "\n".join(dict.fromkeys(filter(None, (_source(term.name, cite) for cite in term.cites)))),
                _checked(term.checked),
                _warnings(term.warnings),
            ]
        )


def add_room(book: Book, deal: Deal, analysis: Analysis) -> None:
    sheet = book.table("Room", _columns({"Document": 44, "Subject": 16, "Detail": 120}), lines=20)
    for note in room_notes(deal, analysis):
        sheet.add([Cell(note.name, "strong"), note.subject, note.text])


def add_requests(book: Book, deal: Deal, analysis: Analysis) -> None:
    widths = {"No.": 6, "Reason": 20, "Document": 44, "Request": 80, "Seller's response": 40}
    sheet = book.table("Requests", _columns(widths), frozen=0)
    for number, request in enumerate(analysis.requests, 1):
        sheet.add([number, Cell(request.reason, "strong"), request.name, request.text, None])


def _consent_cells(analysis: Analysis, row: Consent, quotes: Mapping[Cite, str]) -> Iterator[Cell | Plain]:
    sides = analysis.sides[row.name]
    others = [member.digest.name for member in analysis.family_of[row.name].members[1:]]
    nothing = _nothing(analysis.family_of[row.name].in_force)
    yield Cell("\n+ ".join([row.name, *others]), "strong")
    yield row.counterparty or Cell(
        f"Not known. Parties: {'; '.join(map(str, sides.others)) or 'none found'}", "muted"
    )
    yield from (Cell(each.outcome.capitalize(), _OUTCOME_STYLES[each.outcome]) for each in row.verdicts)
    for verdict in row.verdicts:
        yield from _effects(verdict, nothing)
        yield from (verdict.reasoning, verdict.deadline, _checked(verdict.checked))
    yield _quoted(row.name, distinct(cite for each in row.verdicts for cite in each.cites), quotes)
    warnings = [warning for each in row.verdicts for warning in each.warnings]
    yield _warnings([*warnings, analysis.expiry_note(row.name), *analysis.digests[row.name].cautions])
    yield str(sides.target) if sides.target else Cell(f"Not known: {sides.problem}", "muted")
    yield from (text or nothing for text in (row.address, row.governing_law))
    yield from (row.tracking.status, row.tracking.owner)


def _nothing(digests: Sequence[Digest]) -> Cell:
    """What to say where nothing was found in the texts of a family."""
    if not any(each.readable for each in digests):
        return Cell("Not read", "unreadable")
    if any(each.status != "read" or each.poor_pages for each in digests):
        return Cell("Not read in full", "unreadable")
    return Cell("Nothing found", "not-found")


def _effects(verdict: Verdict, nothing: Cell) -> Iterator[Cell]:
    for effect in EFFECTS:
        if level := verdict.effects.get(effect):
            yield Cell(level.capitalize(), "medium" if level == "likely" else "possible")
        elif verdict.outcome == "no consent needed" and effect == "consent":
            yield Cell("Not needed", "checked-absent")
        else:
            yield nothing


def _paragraphs(sheet: Sheet, heading: str, lines: Iterable[str]) -> None:
    sheet.add()
    sheet.line(heading, "heading")
    for line in lines:
        sheet.line(line)


def _heading(sheet: Sheet, heading: str, titles: Iterable[str]) -> None:
    _paragraphs(sheet, heading, [])
    sheet.add([Cell(title, "header") for title in titles])


def _columns(widths: Mapping[str, int]) -> list[Column]:
    return [Column(title, width) for title, width in widths.items()]


def _severity(severity: str) -> Cell:
    return Cell(severity.capitalize(), _SEVERITY_STYLES[severity])


def _checked(checked: bool) -> Cell:
    return Cell("Checked", "checked") if checked else Cell("Unchecked", "muted")


def _warnings(warnings: Iterable[str]) -> Cell:
    text = "\n".join(dict.fromkeys(filter(None, warnings)))
    return Cell(text, "caution" if text else "plain")


def _day(day: str | None) -> Plain:
    return date.fromisoformat(day) if day and len(day) == 10 else day


def _source(name: str, cite: Cite) -> str:
    """A citation, which names its document if that is not the row's."""
    parts = ["definition" * (cite.field == DEFINITION), cite.document * (cite.document != name), cite.place]
    return ", ".join(filter(None, [*parts, "checked" * cite.checked]))


def _quoted(name: str, cites: Iterable[Cite], quotes: Mapping[Cite, str]) -> str:
    return "\n\n".join(f"“{quotes[cite]}” ({_source(name, cite)})".removesuffix(" ()") for cite in cites)
