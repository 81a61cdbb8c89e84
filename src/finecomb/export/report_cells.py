"""The cells of the report's tables."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from finecomb.analysis import (
    OUTCOMES,
    Analysis,
    Cite,
    Flag,
    Issue,
    Verdict,
)
from finecomb.analysis.prose import capital, counted, series, shortened
from finecomb.analysis.wording import DEFINITION
from finecomb.export.summary import STANDINGS
from finecomb.export.word import Text

FLAGS_AN_ISSUE = 25
QUOTES_A_FLAG = 6
_LONGEST_QUOTE = 800
_SEVERITY_FILLS = {"critical": "B42318", "high": "FDD9A0", "medium": "FFF4D1", "low": "EAECF0"}
_CONSEQUENCES = {"notice": "notice", "termination": "termination right", "other": "other consequence"}
_OUTCOME_FILLS = dict(zip(OUTCOMES, ("FBE0DD", "FFF4D1", None, "D7EFDA"), strict=True))


def severity_cell(issue: Issue) -> Text:
    severity = issue.rule.severity
    style = "Table Header" if severity == "critical" else "Table Strong"
    return Text(severity.capitalize(), style, _SEVERITY_FILLS[severity])


def _with_whom(analysis: Analysis, name: str) -> str:
    sides = analysis.sides[name]
    parties = sides.counterparty or series([party.name for party in sides.others])
    return shortened(parties, 120) or name.rpartition("/")[2]


def contract_cell(analysis: Analysis, name: str) -> list[Text]:
    title = analysis.digests[name].title if analysis.digests[name].identity.title else ""
    return [
        Text(_with_whom(analysis, name), "Table Strong"),
        Text(shortened(title, 120)),
        Text(name, "Table Note"),
    ]


def affected_cell(analysis: Analysis, issue: Issue) -> list[Text]:
    lines = []
    for standing in STANDINGS:
        flags = [flag for flag in issue.flags if flag.standing == standing]
        if names := list(dict.fromkeys(_with_whom(analysis, flag.name) for flag in flags)):
            more = f"; and {len(names) - 4:,} more" * (len(names) > 4)
            lines.append(Text(f"{standing}: {'; '.join(names[:4])}{more}"))
    return lines


def cited_cell(analysis: Analysis, issue: Issue) -> list[Text]:
    lines = []
    for flag in issue.flags[:FLAGS_AN_ISSUE]:
        where = ", ".join(filter(None, [_with_whom(analysis, flag.name), places(flag.cites)]))
        lines.append(Text(where if flag.possible else f"{where} ({flag.standing.lower()})"))
    more = len(issue.flags) - FLAGS_AN_ISSUE
    return [*lines, Text(f"And {more:,} more." * (more > 0))]


def finding_cell(analysis: Analysis, flag: Flag, quotes: Mapping[Cite, str]) -> Iterator[Text]:
    yield from map(Text, "\n".join([flag.detail, *flag.doubts]).split("\n"))
    ordered = sorted(flag.cites[:QUOTES_A_FLAG], key=lambda cite: cite.field == DEFINITION)
    for source, cites in groupby(ordered, lambda cite: _source(analysis, flag, cite)):
        yield from (Text(shortened(quotes[cite], _LONGEST_QUOTE), "Table Quote") for cite in cites)
        yield Text(source, "Table Note")
    if rest := flag.cites[QUOTES_A_FLAG:]:
        yield Text(f"The workbook quotes {counted(len(rest), 'more passage')}.", "Table Note")
    yield from (Text(warning, "Table Warning") for warning in flag.warnings)


def _source(analysis: Analysis, flag: Flag, cite: Cite) -> str:
    other = analysis.digests[cite.document].title * (cite.document != flag.name)
    return capital(", ".join(filter(None, ["definition" * (cite.field == DEFINITION), other, cite.place])))


def verdict_cell(verdict: Verdict, expiry: str) -> list[Text]:
    others = [
        effect for effect, level in verdict.effects.items() if effect != "consent" and level == "likely"
    ]
    outcome = verdict.outcome.capitalize()
    if verdict.outcome == "consent likely":
        outcome += f" ({'checked' if verdict.checked else 'unchecked'})"
    elif verdict.outcome == "needs review" and others:
        outcome += f": {series([_CONSEQUENCES[effect] for effect in others])}"
    return [
        Text(outcome, "Table Strong", _OUTCOME_FILLS[verdict.outcome]),
        Text(verdict.reasoning),
        Text(f"Timing: {verdict.deadline}." * bool(verdict.deadline), "Table Note"),
        *(Text(warning, "Table Warning") for warning in (*verdict.warnings, expiry)),
    ]


def places(cites: Sequence[Cite]) -> str:
    return "; ".join(list(dict.fromkeys(cite.place for cite in cites if cite.place))[:QUOTES_A_FLAG])
