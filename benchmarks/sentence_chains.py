"""What the benchmarks of the 2018 paper's methods share."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from finecomb.labels import load_labels
from finecomb.learning.arrays import Bools
from finecomb.learning.sparse import offsets
from finecomb.measures.topics import TopicScore, measure_topics
from finecomb.packs.passages import from_sentences
from finecomb.packs.scores import Scores
from finecomb.record import Example, Record
from finecomb.text.tokens import Tokens, tokenise

CUAD = Path(__file__).parents[2] / "shared" / "data" / "cuad" / "train.json"


def load_cuad() -> tuple[list[Example], list[Tokens], list[str]]:
    """CUAD's training contracts, their tokens, and the topics."""
    labels = load_labels([CUAD])
    topics = [field.id for field in labels.fields if field.type == "topic"]
    return labels.examples, [tokenise(example.document) for example in labels.examples], topics


def measure_found(
    examples: Sequence[Example], tokens: Sequence[Tokens], topics: Sequence[str], found: Bools
) -> dict[str, TopicScore]:
    """Each topic's score, given which sentences were found in one document after another."""
    edges = offsets([len(example.document.sentences) for example in examples])
    never = np.full(len(topics), np.inf, np.float32)
    results = []
    for example, words, part in zip(examples, tokens, np.split(found, edges[1:-1]), strict=True):
        scores = Scores(example.document, words, tuple(topics), part.astype(np.float32), part, never)
        passages = {topic: found.passages for topic, found in from_sentences(scores).items()}
        results.append(Record(name=example.labels.name, passages=passages))
    return measure_topics(examples, results, topics)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)
