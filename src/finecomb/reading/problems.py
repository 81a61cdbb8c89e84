"""How a reading says what it lacks."""

from collections.abc import Sequence

from msgspec.structs import replace

from finecomb.document import Reading


def noted(reading: Reading, *, lost: str | None = None, left_out: Sequence[str] = ()) -> Reading:
    """What was `lost` may be contract text, and makes the reading partial. What was `left_out` is not."""
    note = f"Left out: its {' and '.join(left_out)}." if left_out else None
    problem = " ".join(filter(None, (lost, reading.problem, note)))
    return replace(reading, status="partial" if lost else reading.status, problem=problem or None)
