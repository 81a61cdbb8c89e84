"""A small fine-tuned transformer that gives a second opinion on the sentences that the screen leaves open."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from finecomb.errors import FinecombError
from finecomb.learning.arrays import Bools, Bytes, Floats
from finecomb.measures.topics import NOT_PROVISIONS
from finecomb.packs.scores import Scores
from finecomb.packs.topics.context import Context
from finecomb.packs.topics.pieces import Speller
from finecomb.text.tokens import Tokens

UNSEEN = -10.0
"""The logit of a sentence that the encoder did not read, and the least that it gives."""
_WORTH_READING = 0.05
"""As a share of the confidence from which a topic is possible."""
_PLAIN_NEGATIVE = -7.0


class Encoder(Struct, frozen=True, dict=True):
    graph: Bytes
    """ONNX, with 8-bit weights. It gives a logit for each topic, and then for each cue."""
    vocabulary: Bytes
    """The pretrained model's word pieces, a line each."""
    cues: tuple[str, ...]

    @cached_property
    def _ready(self) -> tuple[Any, Speller]:
        from finecomb.learning.inference import session

        try:
            return session(self.graph.tobytes()), Speller(self.vocabulary.tobytes().decode().split("\n"))
        except Exception as error:  # onnxruntime's errors share no other base.
            raise FinecombError(
                f"The pack's encoder cannot be loaded ({error}). Copy the pack again."
            ) from error

    def logits(self, text: str, tokens: Tokens, context: Context, rows: Sequence[int]) -> list[Floats]:
        """One sentence a run: activations are rounded by their range, so company would change its result."""
        network, speller = self._ready
        logits = []
        for pieces, before in speller.lines(text, tokens, context, rows):
            places = np.arange(len(pieces), dtype=np.int32)
            inputs = {
                "pieces": np.array([pieces], np.int32),
                "places": places,
                "types": (places >= before).astype(np.int32),
            }
            logits.append(network.run(None, inputs)[0][0])
        return logits


def worth_reading(confidence: Floats, possible: Floats, topics: Sequence[str]) -> Bools:
    """Which sentences the screen does not rule out."""
    return np.asarray((confidence >= _WORTH_READING * possible)[:, _provisions(topics)].any(axis=1))


def view_of(logits: Floats, screen_view: Floats, topics: Sequence[str]) -> Floats:
    """The topics' logits on the screen's scale."""
    view = np.maximum(1 - logits[:, : len(topics)] / np.float32(_PLAIN_NEGATIVE), 0)
    return np.where(_provisions(topics), view, screen_view)


def _provisions(topics: Sequence[str]) -> list[bool]:
    """The encoder has no say on names and dates, which the facts' tagger finds."""
    return [topic not in NOT_PROVISIONS for topic in topics]


def with_cues(scores: Scores, logits: Floats, cues: Sequence[str]) -> Scores:
    return replace(
        scores, cues=dict(zip(cues, np.maximum(logits[:, len(scores.topics) :], UNSEEN).T, strict=True))
    )
