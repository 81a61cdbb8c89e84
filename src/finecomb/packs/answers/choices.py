"""From labelled answers to training targets, and from probabilities back to an answer."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from finecomb.field import Field
from finecomb.learning.arrays import Bools, Floats
from finecomb.record import Answer

NOTHING = ""
"""Stands for an answer with no choices, so that it can be learned like any other."""

UNSURE_BELOW = 0.7


class Choices(Struct, frozen=True):
    """The choices that a question's labels use."""

    names: tuple[str, ...]
    multiple: bool
    alone: tuple[bool, ...]
    """For each choice, whether it rules out the others, as `none` does."""

    def __post_init__(self) -> None:
        if len(self.alone) != len(self.names):
            raise ValueError("A question's choices are damaged.")

    def targets(self, answers: Sequence[Answer]) -> Bools:
        """A row an answer and a column a choice."""
        rows = [[name in (answer.choices or (NOTHING,)) for name in self.names] for answer in answers]
        return np.array(rows, np.bool_).reshape(len(answers), len(self.names))

    def probabilities(self, logits: Floats) -> Floats:
        """A chance for each choice, along the last axis. They add up to 1 unless several may apply."""
        total = (
            np.logaddexp(0, logits) if self.multiple else np.logaddexp.reduce(logits, axis=-1, keepdims=True)
        )
        return np.asarray(np.exp(logits - total), np.float32)

    def pick(self, support: Floats) -> Bools:
        """Where several may apply, all that have more support than a half. Failing that, the best one."""
        several: Bools = ~np.array(self.alone) & (support > 0.5)
        return several if several.any() else np.arange(len(self.names)) == support.argmax()

    def confidence(self, probabilities: Floats, picked: Bools) -> float:
        """The chance that the answer is right as a whole."""
        if not self.multiple:
            return float(probabilities[picked][0])
        alone = np.array(self.alone)
        right = np.where(picked, probabilities, 1 - probabilities)
        # A choice that stands alone mirrors all the others, so it bounds their product and does not join it.
        return float(min(right[alone == alone[picked].any()].prod(), right.min()))

    def doubtful(self, confidence: float) -> bool:
        """Labels that all agree teach nothing about telling choices apart."""
        return confidence < UNSURE_BELOW or len(self.names) == 1

    def named(self, picked: Bools) -> tuple[str, ...]:
        return tuple(
            name for name, chosen in zip(self.names, picked, strict=True) if chosen and name != NOTHING
        )


def choices_in(question: Field, answers: Iterable[Answer]) -> Choices:
    sets = [answer.choices or (NOTHING,) for answer in answers]
    used = {name for names in sets for name in names}
    names = tuple(dict.fromkeys(name for name in (*question.choices, *sorted(used)) if name in used))
    together = {name for names in sets if len(names) > 1 for name in names}
    return Choices(
        names, question.multiple, tuple(not question.multiple or name not in together for name in names)
    )
