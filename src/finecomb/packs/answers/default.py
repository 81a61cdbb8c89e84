"""The default method: an excerpt's terms and other signals, blended into a chance for each choice."""

from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from finecomb.field import Field
from finecomb.learning.arrays import Bools, Floats, Ints
from finecomb.learning.network import sigmoid
from finecomb.learning.sparse import Vocabulary
from finecomb.packs.answers.choices import Choices
from finecomb.packs.answers.evidence import cite, evidence_topics, found_sentences, relevance, silence
from finecomb.packs.answers.excerpt import Excerpt, Reader
from finecomb.packs.answers.signals import Signals
from finecomb.record import Answer

MOST_DECIDING = 3
LEAST_HEEDED = 0.6
"""A phrase that is this likely to be right overrules the terms, where several choices may apply."""
LEAST_CONTRARY = 0.6
"""How strong a phrase must be, by its nearness to the evidence, to make an answer unsure."""
LEAST_VOTE = 0.75
"""What a sentence must add to a choice's logit to be cited as deciding it."""


class DefaultQuestion(Struct, frozen=True, dict=True, kw_only=True, tag="default"):
    """A linear model with a column a choice."""

    question: Field
    choices: Choices
    keys: Ints
    term_weights: NDArray[np.float16]
    signals: Signals
    signal_weights: Floats
    bias: Floats
    lean: Floats
    """Added to each choice's logit for the decision alone, so that confidences stay probabilities."""
    silent_confidence: float

    def __post_init__(self) -> None:
        count = len(self.choices.names)
        arrays = self.keys, self.term_weights, self.signal_weights, self.bias, self.lean
        shapes = (self.keys.size,), (self.keys.size, count), (self.signals.count, count), (count,), (count,)
        if tuple(array.shape for array in arrays) != shapes:
            raise ValueError(f"The weights of the question {self.question.id} are damaged.")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys)

    def answer(self, reader: Reader) -> Answer:
        scores, choices = reader.scores, self.choices
        columns = evidence_topics(self.question, scores)
        excerpt = reader.excerpt(columns)
        if excerpt is None:
            return silence(self.question, self.silent_confidence)
        by_sentence = self.signals.by_sentence(excerpt, scores)
        logits, votes = self._weigh(excerpt, by_sentence)
        if choices.multiple:
            logits = self._heeding_phrases(logits, by_sentence)
        picked = choices.pick(sigmoid(logits + self.lean))
        chances = sigmoid(logits) + 1e-9
        if not choices.multiple and len(chances) > 1:
            chances /= chances.sum()
        confidence, names = choices.confidence(chances, picked), choices.named(picked)

        silent = names == silence(self.question).choices
        found = found_sentences(scores, columns)[excerpt.sentences]
        # With no topics every sentence counts as found, and citing them all would say nothing.
        cited = found & bool(columns)
        if not silent:
            cited |= _deciding(votes[:, picked])
            if not found.any() or not cited.any():
                cited[(excerpt.weights if columns else votes[:, picked].sum(axis=1)).argmax()] = True
        contrary = self._contrary(by_sentence, names)
        cited |= contrary
        evidence = cite(scores.document, excerpt.sentences[cited], relevance(scores, columns))
        lacking = not (silent or found.any()) or not all(key in scores.cues for key in self.signals.cues)
        unsure = lacking or bool(contrary.any()) or choices.doubtful(confidence)
        return Answer(names, round(confidence, 4), evidence, unsure)

    def _heeding_phrases(self, logits: Floats, by_sentence: Floats) -> Floats:
        """Make no choice less likely than its phrase is: a short, plain clause has few terms to go on."""
        logits, alone = logits.copy(), np.array(self.choices.alone)
        for phrase, strength in zip(self.signals.phrases, by_sentence.max(axis=0).tolist(), strict=False):
            choice, chance = self.choices.names.index(phrase.choice), phrase.precision * strength
            if LEAST_HEEDED <= chance < 1 and not alone[choice]:
                floor = np.log(chance / (1 - chance))
                logits[choice] = max(logits[choice], floor)
                logits[alone] = np.minimum(logits[alone], -floor)
        return logits

    def _contrary(self, by_sentence: Floats, names: tuple[str, ...]) -> Bools:
        """The sentences near the evidence in which a trusted phrase speaks for a choice that was passed over.

        Few labels can outweigh plain words, and that must not pass in silence.
        """
        phrases = self.signals.phrases
        passed = np.array([phrase.choice not in names for phrase in phrases], np.bool_)
        trusted = np.array([phrase.precision >= 0.5 for phrase in phrases], np.bool_)
        matched = (by_sentence[:, : len(phrases)] >= LEAST_CONTRARY) & trusted
        if not self.choices.multiple and matched[:, ~passed].any():
            return np.zeros(len(matched), np.bool_)
        return np.asarray(matched[:, passed].any(axis=1))

    def _weigh(self, excerpt: Excerpt, by_sentence: Floats) -> tuple[Floats, Floats]:
        """Each choice's logit, and what each sentence adds to it."""
        by_signal = self.signals.pooled(excerpt, by_sentence)[:, None] * self.signal_weights
        places = self.vocabulary.find(excerpt.terms)
        owners = excerpt.owners[places >= 0]
        by_term = self.term_weights[places[places >= 0]] * excerpt.weights[owners, None]
        columns = [np.bincount(owners, column, len(by_sentence)) for column in by_term.T]
        votes = np.column_stack(columns).astype(np.float32)
        logits = votes.sum(axis=0) + by_signal.sum(axis=0) + self.bias
        np.add.at(votes, by_sentence.argmax(axis=0), by_signal[: by_sentence.shape[1]])
        return logits, votes


def _deciding(votes: Floats) -> Bools:
    """The few rows that did much for some column, and at least half as much as any other."""
    bar = np.maximum(np.sort(votes, axis=0)[-MOST_DECIDING:][0], votes.max(axis=0) / 2)
    return np.asarray((votes >= bar.clip(min=LEAST_VOTE)).any(axis=1))
