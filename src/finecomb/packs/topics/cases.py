"""What the default method's second stage knows of a sentence and a topic.

A view is one model's score for every sentence and topic, from 0 for a plain negative to about 2 for a plain
positive. The second stage looks only at the pairs that some view leaves open.
"""

from collections.abc import Sequence

import numpy as np

from finecomb.learning.arrays import Floats, Ints, Offsets
from finecomb.learning.network import Cases
from finecomb.packs.topics.context import Context
from finecomb.text.tokens import Tokens

_OPEN_FROM = 0.15
_OPEN_BESIDE = 0.55
_ALWAYS_OPEN = 3
"""Each topic's best sentences stay open however low they score, so that every document gets a confidence."""
_REACH = 3


def cases_of(views: Sequence[Floats], tokens: Tokens, context: Context) -> tuple[Ints, Cases]:
    """The sentence of each open pair, and the pairs' inputs. A pair's group is its topic."""
    blend = np.maximum(sum(views) / np.float32(len(views)), 0)
    count = len(blend)
    ranks = np.argsort(np.argsort(-sum(views), axis=0, kind="stable"), axis=0)
    around = np.pad(blend, ((_REACH, _REACH), (0, 0)))
    beside = np.maximum(around[_REACH - 1 : -_REACH - 1], around[_REACH + 1 : count + _REACH + 1])
    topics, rows = np.nonzero(((blend > _OPEN_FROM) | (beside > _OPEN_BESIDE) | (ranks < _ALWAYS_OPEN)).T)

    own = blend[rows, topics]
    best = np.sort(around, axis=0)[-3:]
    rivals = np.sort(np.pad(blend, ((0, 0), (1, 0))), axis=1)[rows, -2:]
    near = {step: around[rows + _REACH + step, topics] for step in range(-_REACH, _REACH + 1) if step}
    lengths = np.log(np.diff(tokens.bounds) + 1) - 3.5
    lead_in = context.lead_in[rows]
    # A list is its lead-in and its items, and any other sentence is a list of one.
    opens_list = np.isin(np.arange(count), context.lead_in)
    lists = np.where(opens_list | (context.lead_in < 0), np.arange(count), context.lead_in)
    columns = [
        np.ones(len(rows)),
        own,
        *(np.maximum(view[rows, topics], 0) for view in views),
        *(np.maximum(view.max(axis=0, initial=0), 0)[topics] for view in views),
        *near.values(),
        *(near[step] * _alike(context.section, step)[rows] for step in (-1, 1)),
        *(near[step] * _alike(context.paragraph, step)[rows] for step in (-1, 1)),
        *_within(context.section, blend, rows, topics),
        *_within(lists, blend, rows, topics),
        np.where(lead_in >= 0, blend[lead_in, topics], 0),
        lead_in >= 0,
        opens_list[rows],
        *best[:2, topics],
        np.log1p((blend > _OPEN_BESIDE).sum(axis=0))[topics] / 2,
        np.log1p(ranks[rows, topics]) / 2,
        ranks[rows, topics] == 0,
        np.where(rivals[:, 1] > own, rivals[:, 1], rivals[:, 0]),
        lengths[rows],
        np.minimum(lengths[rows] + 1, 0),
        rows / max(count, 1) - 0.5,
        np.full(len(rows), np.log(count + 1) / 2 - 2.7),
    ]
    shared = np.stack(columns, axis=1, dtype=np.float32)
    personal = [
        3 * shared[:, :2],
        shared[:, [2, -4, -2]],
        np.log1p(ranks[rows, topics])[:, None],
        blend[rows],
    ]
    cases = Cases(topics.astype(np.int32), shared, np.hstack(personal, dtype=np.float32))
    return rows.astype(np.int32), cases


def first_guess(inputs: int) -> Floats:
    """Linear weights that are right on the whole before any label is seen: even odds at a score of 0.85."""
    guess = np.zeros(inputs, np.float32)
    guess[:2] = -5, 6
    return guess


def _alike(parts: Ints, step: int) -> Floats:
    """Whether the sentence `step` away lies in the same part."""
    return np.asarray(np.roll(parts, -step) == parts, np.float32)


def _within(parts: Ints, blend: Floats, rows: Offsets, topics: Offsets) -> list[Floats]:
    """The best and the mean score in each pair's run of sentences of one part, and the run's length."""
    opens = np.diff(parts, prepend=-2) != 0
    starts, run = np.flatnonzero(opens), (np.cumsum(opens) - 1)[rows]
    sizes = np.diff(starts, append=len(parts))[run]
    best, total = (combine.reduceat(blend, starts, axis=0)[run, topics] for combine in (np.maximum, np.add))
    return [best, total / sizes, np.log(sizes) / 2 - 1]
