"""What speaks for a choice besides its terms: the evidence's confidence, known phrases, an encoder."""

import numpy as np
from msgspec import Struct

from finecomb.learning.arrays import Doubles, Floats
from finecomb.learning.network import logit
from finecomb.packs.answers.choices import Choices
from finecomb.packs.answers.excerpt import Excerpt
from finecomb.packs.answers.phrases import Phrase, match_phrases
from finecomb.packs.scores import Scores

CONFIDENCES = 3
"""The two best sentences' log-odds of being evidence, and the best one's confidence."""
CUE_LIMIT = 6.0
PHRASE_POWER = 0.5
"""A phrase names its own subject, so it loses less than a term does by lying far from the evidence."""

# Each is a weight to start from, and how firmly it is held against the examples.
PHRASE_PRIOR = (3.0, 1.0)
CUE_PRIOR = (1.0, 1.0)
CONFIDENCE_PRIOR = (0.0, 1.0)
OTHER_CHOICE_PRIOR = (0.0, 4.0)


class Signals(Struct, frozen=True):
    phrases: tuple[Phrase, ...]
    cues: tuple[str, ...]
    """Keys of `Scores.cues`."""

    @property
    def count(self) -> int:
        return len(self.phrases) + len(self.cues) + CONFIDENCES

    def by_sentence(self, excerpt: Excerpt, scores: Scores) -> Floats:
        """A row for each sentence of the excerpt, and a column for each phrase and cue. None is below 0."""
        columns = [match_phrases(self.phrases, excerpt.texts) * excerpt.weights[:, None] ** PHRASE_POWER]
        for key in self.cues:
            logits = scores.cues[key][excerpt.sentences] if key in scores.cues else 0 * excerpt.weights
            columns.append(1 + logits[:, None].clip(-CUE_LIMIT, CUE_LIMIT) / CUE_LIMIT)
        return np.hstack(columns, dtype=np.float32)

    def pooled(self, excerpt: Excerpt, by_sentence: Floats) -> Floats:
        """The strongest of each signal: one sentence is enough to decide."""
        two = np.sort(np.append(excerpt.confidence, 0))[-2:].clip(0.01, 0.99)
        return np.concatenate([by_sentence.max(axis=0), logit(two) / 2, two[1:]], dtype=np.float32)

    def priors(self, choices: Choices, choice: int) -> Doubles:
        """A row of weight and firmness for each pooled signal."""
        name = choices.names[choice]
        # What speaks for any other choice speaks against `none`, and against the other one of two.
        opposed = choices.alone[choice] and (choices.multiple or len(choices.names) == 2)

        def prior(about: str, weight: float, firmness: float) -> tuple[float, float]:
            if about != name and not opposed:
                return OTHER_CHOICE_PRIOR
            return weight if about == name else -weight, firmness

        phrases = [prior(phrase.choice, *PHRASE_PRIOR) for phrase in self.phrases]
        cues = [prior(key.partition("=")[2], *CUE_PRIOR) for key in self.cues]
        return np.array(phrases + cues + [CONFIDENCE_PRIOR] * CONFIDENCES)
