"""finecomb's CRF beside CRFsuite, on the same features and the same split of CUAD: speed and passage F1.

CRFsuite trains a topic at a time on one core. Its topics are spread over processes here only to save waiting:
what is counted is its CPU seconds, without the time to load its data. finecomb is timed by the clock, from
hashed features to the stored weights, after its kernels are compiled.
"""

import argparse
import multiprocessing
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median

import numpy as np
import pycrfsuite
from sentence_chains import load_cuad, measure_found, print_table

from finecomb.learning.chain import Sequences
from finecomb.learning.folds import assign_folds
from finecomb.learning.hashed_chains import HashedChains
from finecomb.learning.sparse import Rows
from finecomb.measures.topics import provisions
from finecomb.packs.topics.paper import METHODS, Features, PaperTopics
from finecomb.text.clusters import shipped_clusters
from finecomb.text.tokens import tokenise

CRFSUITE = {
    "crf-pa": ("pa", {"c": 0.1, "type": 2, "max_iterations": 100}),
    "crf-lbfgs": ("lbfgs", {"max_iterations": 100}),
}
THREE_TOPICS = ("anti-assignment", "change-of-control", "governing-law")
# Passive-aggressive training depends on the shuffle, so finecomb's F1 is a mean over seeds.
SEEDS = 5


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", choices=CRFSUITE, default="crf-pa")
    parser.add_argument("--train", type=int, default=160, help="contracts to train on; the rest are tagged")
    parser.add_argument("--topic", action="append", help="only this topic; may be repeated")
    parser.add_argument("--tuned", action="store_true", help="add the n-grams of word clusters")
    parser.add_argument("--jobs", type=int, default=2)
    return parser.parse_args()


def items(rows: Rows) -> list[list[str]]:
    names = list(map(str, rows.indices.tolist()))
    return [names[start:end] for start, end in pairwise(rows.indptr.tolist())]


def train_crfsuite(data: Sequences, method: str, folder: Path, column: int) -> float:
    """Train one topic, and return the CPU seconds that it took."""
    trainer = pycrfsuite.Trainer(*CRFSUITE[method], verbose=False)
    for start, end in pairwise(data.bounds):
        labels = data.targets[start:end, column].astype(int).astype(str).tolist()
        trainer.append(items(data.rows.take(np.arange(start, end))), labels)
    began = time.process_time()
    trainer.train(str(folder / str(column)))
    return time.process_time() - began


def run_crfsuite(data, features, documents, options) -> tuple[float, float, np.ndarray]:
    """Seconds to train, seconds to tag, and the sentences found. It is lent finecomb's fast featuriser."""
    columns = range(data.targets.shape[1])
    with tempfile.TemporaryDirectory() as folder:
        with multiprocessing.get_context("spawn").Pool(options.jobs) as pool:
            training = sum(pool.map(partial(train_crfsuite, data, options.method, Path(folder)), columns, 1))
        taggers = [pycrfsuite.Tagger() for _ in columns]
        for column, tagger in enumerate(taggers):
            tagger.open(str(Path(folder, str(column))))
        began, labels = time.process_time(), []
        for document in documents:
            sequence = pycrfsuite.ItemSequence(items(features.rows(tokenise(document))))
            labels.append([tagger.tag(sequence) for tagger in taggers])
        tagging = time.process_time() - began
        for tagger in taggers:
            tagger.close()
    return training, tagging, np.vstack([np.array(each).T == "1" for each in labels])


def run_finecomb(data, features, documents, topics, options, seed) -> tuple[float, float, np.ndarray]:
    """The same three. Tagging is on one core, and gives confidences as well as the best path."""
    began = time.perf_counter()
    chains = HashedChains.fit(data, partial(METHODS[options.method].train, jobs=options.jobs, seed=seed))
    training = time.perf_counter() - began
    model = PaperTopics(tuple(topics), features, chains)
    model.score(documents[0], tokenise(documents[0]))
    began = time.process_time()
    found = [model.score(document, tokenise(document)).found for document in documents]
    return training, time.process_time() - began, np.vstack(found)


def main() -> None:
    options = parse_options()
    examples, tokens, topics = load_cuad()
    topics = options.topic or topics
    # With as many folds as contracts, the fold numbers are a shuffle that keeps copies together.
    trains = assign_folds([example.document.text for example in examples], len(examples), 0) < options.train
    features = Features(shipped_clusters() if options.tuned else None)
    data = features.sequences(examples, tokens, topics).take(trains)
    test, test_tokens = ([each[index] for index in np.flatnonzero(~trains)] for each in (examples, tokens))
    documents = [example.document for example in test]

    HashedChains.fit(data, partial(METHODS[options.method].train, passes=1))
    seeds = range(SEEDS if options.method == "crf-pa" else 1)
    ours = [run_finecomb(data, features, documents, topics, options, seed) for seed in seeds]
    theirs = run_crfsuite(data, features, documents, options)

    training, tagging = (median(run[part] for run in ours) for part in (0, 1))
    each = 1000 / len(test)
    rows = [
        ["Train", f"{theirs[0]:.1f} CPU s", f"{training:.2f} s", f"{theirs[0] / training:.0f} times faster"],
        [
            "Featurise and tag a contract",
            f"{theirs[1] * each:.1f} ms",
            f"{tagging * each:.2f} ms",
            f"{theirs[1] / tagging:.0f} times faster",
        ],
    ]
    scores = [provisions(measure_found(test, test_tokens, topics, run[2])) for run in (theirs, *ours)]
    groups = {f"{len(scores[0])} topics": list(scores[0])}
    groups |= {topic: [topic] for topic in THREE_TOPICS if topic in scores[0]}
    for name, group in groups.items():
        peer, *own = (fmean(run[topic].passage.f1 for topic in group) for run in scores)
        spread = f" ({min(own):.3f} to {max(own):.3f})" if len(own) > 1 else ""
        rows.append(
            [f"Passage F1, {name}", f"{peer:.3f}", f"{fmean(own):.3f}{spread}", f"{fmean(own) - peer:+.3f}"]
        )
    print(
        f"{options.method}, {len(topics)} topics: {trains.sum()} contracts to train, {len(test)} to test.\n"
    )
    print_table(["", "CRFsuite, one core", f"finecomb, {options.jobs} jobs", "Difference"], rows)


if __name__ == "__main__":
    main()
