"""The limits past which one file is refused, and how a reader says so."""

from finecomb.document import Reading, Status

MAX_BYTES = 10**9
MAX_PAGES = 10_000
MAX_CHARACTERS = 50_000_000
MAX_MARKUP = 200 * 10**6
"""Bytes of XML or HTML. A parsed tree takes about ten times as much memory."""
MAX_PIXELS = 200_000_000
MAX_DEPTH = 8
MAX_MEMBERS = 200_000
MAX_UNPACKED = 100 * 10**9
MAX_EXPANSION = 1_000
EXPANSION_FLOOR = 100 * 10**6

WAITING = "it is a scan that OCR has not read"
"""The problem of a page between `read(ocr=False)` and `merge_scans`."""
STRUCK = "it is a scanned redline"
"""The problem of a scan with struck words. They stay in, since a scanner's streak looks the same."""


class Refusal(Exception):
    """A file that will not be read. The message is its record's `problem`."""

    def __init__(self, problem: str, *, status: Status = "unreadable") -> None:
        super().__init__(problem)
        self.status = status


def refused(format: str, error: Exception) -> Reading:
    """The reading of a file whose reader raised. Parsers of damaged files raise almost anything."""
    if isinstance(error, Refusal):
        return Reading(format=format, status=error.status, problem=str(error))
    if isinstance(error, MemoryError):
        problem = "There was not enough memory to read the file. Try again with fewer jobs."
    else:
        kind = "file" if format == "unknown" else f"{format.upper()} file"
        cause = " ".join(str(error).split())[:120].rstrip(".") or type(error).__name__
        problem = f"The {kind} is damaged or cut short ({cause}). Ask for a new copy."
    return Reading(format=format, status="unreadable", problem=problem)


def check(value: int, limit: int, unit: str, *, holder: str = "file") -> None:
    if value > limit:
        raise Refusal(
            f"The {holder} has {value:,} {unit}; the limit is {limit:,}. Split it into smaller ones."
        )


def check_pixels(count: int) -> None:
    if count > MAX_PIXELS:
        raise Refusal(f"The image has {count:,} pixels; the limit is {MAX_PIXELS:,}. Scale it down.")


def check_characters(count: int) -> None:
    """Readers call this as they go, so the count is only what they have seen so far."""
    if count > MAX_CHARACTERS:
        raise Refusal(f"The file has more than the limit of {MAX_CHARACTERS:,} characters. Split it.")
