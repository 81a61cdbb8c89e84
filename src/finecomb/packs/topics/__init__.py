"""Models that score every sentence for every topic."""

from collections.abc import Sequence

from finecomb.learning.arrays import Ints
from finecomb.packs.scores import Scores
from finecomb.packs.topics import paper, stacked, taught
from finecomb.packs.topics.stacked import training_sets
from finecomb.record import Example
from finecomb.text.tokens import Tokens

TopicModel = paper.PaperTopics | stacked.StackedTopics | taught.TaughtTopics
METHODS = ("default", *paper.METHODS)


def train_topics(
    examples: Sequence[Example],
    tokens: Sequence[Tokens],
    topics: Sequence[str],
    *,
    method: str,
    jobs: int,
    seed: int,
    folds: Ints,
) -> tuple[TopicModel, list[Scores]]:
    """The model, and each example's scores from one trained without its fold. A lone fold scores itself."""
    if method == "default" and topics:
        return stacked.train(examples, tokens, topics, jobs=jobs, seed=seed, folds=folds)

    def fit(numbers: Sequence[int]) -> paper.PaperTopics:
        known, their_tokens = [examples[number] for number in numbers], [tokens[number] for number in numbers]
        # With no topics the method makes no difference, and the plainest stores least.
        name = method if topics else "logistic-plain"
        return paper.train(known, their_tokens, topics, method=name, jobs=jobs, seed=seed)

    models = [fit(known) for known in training_sets(folds)]
    scores = [
        models[fold].score(example.document, each)
        for example, each, fold in zip(examples, tokens, folds, strict=True)
    ]
    return models[-1], scores
