"""What did we miss? The likeliest misses first, and then a random sample that measures recall."""

import hashlib
import math
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from finecomb.deal import Deal, Row, is_checked
from finecomb.errors import UsageError
from finecomb.teach.lesson import Lesson
from finecomb.teach.library import is_readable
from finecomb.teach.proposals import Proposal
from finecomb.teach.recall import Recall, Stratum, estimate_recall

Verdict = Literal["present", "absent"]

_FOR_EACH_FOUND = 3
"""Not-found documents in a sample for each found one, which are there to allow for false hits."""


class Drawn(Struct, frozen=True):
    name: str
    found: bool
    """When the sample was drawn."""
    verdict: Verdict | None = None


class Sample(Struct, frozen=True):
    documents: tuple[Drawn, ...]
    """In the order to read them."""
    outdated: bool = False
    """The room or its results have changed since the draw, so that it no longer stands for them."""


class _Draw(Struct, frozen=True):
    """Every unchecked document of each stratum in a random order. A sample is the start of each."""

    seed: int
    size: int
    found: list[str]
    not_found: list[str]
    checked: list[str]

    def sampled(self) -> tuple[list[str], list[str]]:
        return self.found[: math.ceil(self.size / _FOR_EACH_FOUND)], self.not_found[: self.size]


class Audit:
    """Verdicts are the deal's ordinary decisions: a checked passage, or a checked absence."""

    def __init__(self, deal: Deal, lesson: Lesson) -> None:
        self._deal, self._lesson, self._topic = deal, lesson, lesson.field.id
        self._cell, self._key = f"topic:{self._topic}", f"sample {self._topic}"

    def likeliest(self, limit: int = 20) -> list[Proposal]:
        """The best sentence of each unchecked document where the topic is not found, the likeliest first."""
        rows = self._rows().values()
        names = {row.name for row in rows if not self._is_found(row) and self._cell not in row.verified}
        return self._lesson.best_of_each(names.__contains__, limit)

    def draw(self, size: int = 30, *, fresh: bool = False, seed: int = 0) -> Sample:
        """Draw `size` not-found documents, and a third as many found ones, or extend the sample to that.

        A sample that is outdated is always drawn afresh. Earlier verdicts then count as known.
        """
        if size < 1:
            raise UsageError(f"A sample needs at least 1 document, not {size}.")
        with self._deal.database.transaction(durable=True):
            rows, saved = self._rows(), self._saved()
            if saved and not fresh and not self._outdated(saved, rows):
                draw = replace(saved, size=max(size, saved.size))
            else:
                draw = self._shuffled(rows, size, saved.seed + 1 if saved else seed)
            self._deal.database.put(self._key, [draw])
            return self._sample(draw, rows)

    def sample(self) -> Sample | None:
        draw = self._saved()
        return self._sample(draw, self._rows()) if draw else None

    def estimate(self) -> Recall | None:
        """None until the sample's first not-found document has a verdict, or if the sample is outdated."""
        draw, rows = self._saved(), self._rows()
        if draw is None or self._outdated(draw, rows):
            return None
        verdicts = {name: self._verdict(row) for name, row in rows.items()}
        found, not_found = (
            _stratum([verdicts[name] for name in names], len(sampled))
            for names, sampled in zip((draw.found, draw.not_found), draw.sampled(), strict=True)
        )
        if not_found.size and not not_found.read:
            return None
        recall = estimate_recall(sum(verdicts[name] == "present" for name in draw.checked), found, not_found)
        unread = sum(not row.departed and not is_readable(row) for row in self._deal.rows())
        waiting = any(verdicts[name] for name in draw.sampled()[1][not_found.read :])
        return replace(recall, sentences=_in_words(recall, found, not_found, unread, waiting))

    def _rows(self) -> dict[str, Row]:
        return {row.name: row for row in self._deal.rows() if is_readable(row) and not row.departed}

    def _saved(self) -> _Draw | None:
        return next(iter(self._deal.database.get(self._key, list[_Draw], [])), None)

    def _is_found(self, row: Row) -> bool:
        return row.states.get(self._topic) == "found"

    def _verdict(self, row: Row) -> Verdict | None:
        if self._cell in row.verified:
            return "present" if self._is_found(row) else "absent"
        if self._cell in row.versions and self._is_found(row):
            return (
                "present" if any(map(is_checked, self._deal.record(row.name).passages[self._topic])) else None
            )
        return None

    def _shuffled(self, rows: dict[str, Row], size: int, seed: int) -> _Draw:
        checked = {name for name, row in rows.items() if self._verdict(row)}
        order = sorted(
            rows.keys() - checked,
            key=lambda name: hashlib.sha256(repr((seed, self._topic, name)).encode()).digest(),
        )
        found = [name for name in order if self._is_found(rows[name])]
        return _Draw(
            seed, size, found, [name for name in order if not self._is_found(rows[name])], sorted(checked)
        )

    def _sample(self, draw: _Draw, rows: dict[str, Row]) -> Sample:
        found, not_found = draw.sampled()
        # Mixed, so that both estimates advance wherever the reviewer stops.
        places = [(number, False, name) for number, name in enumerate(not_found)]
        places += [(number * _FOR_EACH_FOUND, True, name) for number, name in enumerate(found)]
        documents = [
            Drawn(name, was, self._verdict(rows[name])) for _, was, name in sorted(places) if name in rows
        ]
        return Sample(tuple(documents), self._outdated(draw, rows))

    def _outdated(self, draw: _Draw, rows: dict[str, Row]) -> bool:
        if rows.keys() != {*draw.found, *draw.not_found, *draw.checked}:
            return True
        if not all(self._verdict(rows[name]) for name in draw.checked):
            return True
        return any(
            self._is_found(rows[name]) != was and self._cell not in rows[name].versions
            for was, names in ((True, draw.found), (False, draw.not_found))
            for name in names
        )


def _stratum(verdicts: list[Verdict | None], sampled: int) -> Stratum:
    """Only the verdicts before the first gap are a random sample: a skipped document may be the hard one."""
    read = [*verdicts[:sampled], None].index(None)
    others = verdicts[read:]
    return Stratum(
        len(verdicts), read, verdicts[:read].count("present"), others.count("present"), others.count("absent")
    )


def _in_words(
    recall: Recall, found: Stratum, not_found: Stratum, unread: int, waiting: bool
) -> tuple[str, ...]:
    words = [
        f"You read {not_found.read} of the {not_found.size} documents where it was not found,"
        f" and {not_found.present} had it."
    ]
    if not recall.missed_high:
        words.append(
            "No other document is likely to have it." if not_found.unread else "None is left unread."
        )
    else:
        words.append(
            f"Among the {not_found.unread} unread, the best estimate is that {recall.missed} have it;"
            f" with 95% confidence, {recall.missed_low} to {recall.missed_high}."
        )
    if not recall.found and not recall.missed:
        words.append("No document is known to have it, so there is no recall to measure.")
    elif recall.vague:
        words.append("That says little about recall so far. Read more of the sample, or enlarge it.")
    else:
        low, best, high = recall.percentages
        words.append(
            f"So the chart shows about {best}% of the documents that have it;"
            f" with 95% confidence, {low}% to {high}%."
        )
    if found.read:
        words.append(f"Of the {found.read} found documents that you checked, {found.present} had it.")
    if waiting:
        words.append(
            "Some verdicts do not narrow this yet, because a document earlier in the sample has none."
        )
    if unread:
        words.append(f"This leaves out the files that could not be reviewed: {unread}.")
    return tuple(words)
