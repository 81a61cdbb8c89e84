"""When each contract ends or renews, as of a given day."""

from datetime import date
from typing import Literal

from msgspec import Struct

from finecomb.analysis.families import Family
from finecomb.analysis.findings import NOTHING, Cite, Finding, distinct
from finecomb.analysis.prose import on_day, written
from finecomb.text.values import PERPETUAL, add_duration, length_of

COMING_DAYS = 365


class Term(Struct, frozen=True):
    name: str
    state: Literal["expired", "expires", "renews"]
    ends: str | None
    """The end of the current term, in ISO 8601. None if it has renewed for a period that was not found."""
    notice_by: str | None
    """The next day by which notice must be given to stop a renewal."""
    summary: str
    coming: bool
    """It ends, or notice is due, within a year."""
    cites: tuple[Cite, ...]
    warnings: tuple[str, ...]
    checked: bool


def find_term(family: Family, as_of: date) -> Term | None:
    """None for a contract with no known end. Of its documents, the latest that speaks decides."""
    chain = family.in_force[::-1]

    def latest(findings: list[Finding]) -> Finding:
        return next((each for each in findings if each.values and (each.cites or each.checked)), findings[-1])

    expiry, renewal, notice = (
        latest([digest.fact(fact) for digest in chain])
        for fact in ("expiration-date", "renewal-term", "notice-period-to-terminate-renewal")
    )
    renews = latest([digest.answer("renews-automatically") for digest in chain])
    first, today = expiry.value or "", as_of.isoformat()
    if not first[:4].isdecimal():
        return None
    state: Literal["expired", "expires", "renews"] = "renews"
    ends: str | None = first
    notice_by = None
    if renews.value != "yes":
        state = "expired" if _passed(first, today) else "expires"
        summary = f"{state.capitalize()} {on_day(first)}."
        if renewal.values and state == "expired":
            summary += " It has a renewal clause, so it may have been extended."
        renewal = notice = NOTHING
    elif renewal.value == PERPETUAL and _passed(first, today):
        ends, summary = None, f"Its first term ended {on_day(first)}, and it continues until terminated."
    else:
        ends, notice_by, summary = _renewal(first, renewal.value or "", notice.value or "", today)
    used = [each for each in (expiry, renews, renewal, notice) if each is not NOTHING]
    cites = distinct(cite for each in used for cite in each.cites)
    warnings = family.warnings(cites)
    if any(each.unsure for each in used):
        warnings.append("The dates need confirming.")
    horizon = add_duration(today, f"P{COMING_DAYS}D") or today
    coming = state != "expired" and ends is not None and min(ends, notice_by or ends) <= horizon
    checked = all(each.checked for each in used)
    return Term(family.name, state, ends, notice_by, summary, coming, cites, tuple(warnings), checked)


def _passed(day: str | None, today: str) -> bool:
    return day is not None and day < today[: len(day)]


def _renewal(first: str, period: str, notice: str, today: str) -> tuple[str | None, str | None, str]:
    months, days = length_of(period) or (0, 0)
    count = 0
    if months or days:
        # Start just short of today, so that a daily renewal since 1990 is no long loop.
        count = max((int(today[:4]) - int(first[:4]) - 1) * 365 // (31 * months + days), 0)
        while _passed(_after(first, period, count), today):
            count += 1
    ends = _after(first, period, count)
    if ends is None or _passed(ends, today):
        return (
            None,
            None,
            f"Its first term ended {on_day(first)}, and it renews for a period that was not found.",
        )
    summary = f"Renews automatically after {written(ends)}"
    notice_by = add_duration(ends, notice, times=-1)
    if notice_by is None:
        return ends, None, f"{summary}. No notice period was found."
    if _passed(notice_by, today):
        following = _after(first, period, count + 1) if months or days else None
        summary += f". The time for notice ran out {on_day(notice_by)}."
        return ends, following and add_duration(following, notice, times=-1), summary
    return ends, notice_by, f"{summary} unless notice is given by {written(notice_by)}."


def _after(first: str, period: str, count: int) -> str | None:
    """The end of a later term. It is counted from the next day, so that a month's last day stays its last."""
    if not count or len(first) < 10:
        return add_duration(first, period, times=count) if count else first
    start = add_duration(add_duration(first, "P1D") or "", period, times=count)
    return start and add_duration(start, "P1D", times=-1)
