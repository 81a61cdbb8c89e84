"""Highlighted spans as a label for each sentence."""

from collections.abc import Sequence

import numpy as np

from finecomb.learning.arrays import Bools
from finecomb.learning.sparse import offsets
from finecomb.record import Example


def sentence_targets(examples: Sequence[Example], topics: Sequence[str]) -> tuple[Bools, Bools]:
    """Which sentences belong to each topic, and which documents were reviewed for it.

    The first array has a row a sentence, of one document after another; the second has a row a document. A
    sentence belongs when it shares a letter or a digit with a passage: a highlight that strays over a full
    stop does not label the sentence before.
    """
    firsts = offsets([len(example.document.sentences) for example in examples])
    targets = np.zeros((firsts[-1], len(topics)), np.bool_)
    reviewed = np.zeros((len(examples), len(topics)), np.bool_)
    for number, (document, labels) in enumerate(examples):
        for column, topic in enumerate(topics):
            reviewed[number, column] = topic in labels.passages
            for passage in labels.passages.get(topic, ()):
                for index in document.sentences_in(passage.start, passage.end):
                    start, end = document.sentences[index]
                    shared = document.text[max(start, passage.start) : min(end, passage.end)]
                    if len(shared) == end - start or any(map(str.isalnum, shared)):
                        targets[firsts[number] + index, column] = True
    return targets, reviewed
