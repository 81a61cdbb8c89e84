"""Small pieces of English."""

from collections.abc import Sequence
from datetime import date


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def section_label(section: str) -> str:
    """As a sentence names it: `section 8.1`, but `Exhibit A, 2`."""
    return section if section[:4].isalpha() and " " in section else f"section {section}"


def series(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit].rsplit(' ', 1)[0]} […]"


def written(day: str) -> str:
    """An ISO 8601 date as a report gives it."""
    try:
        parsed = date.fromisoformat(day if len(day) > 7 else f"{day}-01")
    except ValueError:
        return day
    return f"{parsed:%B} {parsed.day}, {parsed.year}" if len(day) > 7 else f"{parsed:%B} {parsed.year}"


def on_day(day: str) -> str:
    return f"{'on' if len(day) > 7 else 'in'} {written(day)}"
