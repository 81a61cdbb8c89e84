"""Simulate teaching on CUAD's training contracts, with its lawyers' labels standing in for the reviewer.

  teaching     F1 on held-out contracts after 25, 50 and 100 decisions, beside other ways to label
  corrections  a pack's F1 on held-out contracts before and after corrections, and the order of its misses
  coverage     how often the interval for recall holds the truth
  speed        proposals and retraining in a deal of 50 documents and a large one

Settings were chosen on fourteen other topics, and without the held-out contracts (fold 4).
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from statistics import fmean, median

import numpy as np
from sentence_chains import load_cuad, measure_found, print_table

from finecomb.deal import Deal
from finecomb.deal.intake import Outcome, Stamp
from finecomb.deal.originals import content_hash
from finecomb.document import Reading
from finecomb.labels import read_fields
from finecomb.learning.arrays import Bools
from finecomb.learning.folds import assign_folds
from finecomb.measures.counts import Counts
from finecomb.packs.card import ENOUGH_EXAMPLES
from finecomb.packs.corrections import Correction, corrected, leads, own_view
from finecomb.packs.pack import findings
from finecomb.packs.topics import TopicModel, train_topics
from finecomb.packs.topics.targets import sentence_targets
from finecomb.packs.topics.taught import FOUND_FROM, POSSIBLE_FROM
from finecomb.record import Record
from finecomb.teach import Teacher
from finecomb.teach.accuracy import Accuracy
from finecomb.teach.learner import Learner, Marks, Spot
from finecomb.teach.library import base_logits
from finecomb.teach.proposals import next_spot
from finecomb.teach.recall import Stratum, estimate_recall
from finecomb.teach.room import Room, Sentences

TOPICS = (
    "change-of-control",
    "anti-assignment",
    "exclusivity",
    "non-compete",
    "most-favored-nation",
    "termination-for-convenience",
    "cap-on-liability",
    "audit-rights",
    "insurance",
    "ip-ownership-assignment",
)
DECISIONS = (25, 50, 100)
FIELDS = {field.id: field for field in read_fields("commercial") if field.type == "topic"}


class Study:
    """The contracts in five folds. Documents are named by their numbers."""

    def __init__(self, topics: Sequence[str], held_out: int) -> None:
        self.topics = topics
        self.examples, self.tokens, _ = load_cuad()
        self.folds = assign_folds([each.document.text for each in self.examples], 5, 0)
        self.held = np.flatnonzero(self.folds == held_out).tolist()
        self.rest = np.flatnonzero(self.folds < held_out).tolist()
        self.sentences = [Sentences.of(each.document) for each in self.examples]
        self.truths = [
            dict(zip(topics, sentence_targets([each], topics)[0].T, strict=True)) for each in self.examples
        ]

    def room(self, numbers: Sequence[int]) -> Room:
        return Room.of({str(number): self.sentences[number] for number in numbers})

    def measure(self, topic: str, found: Sequence[Bools]) -> Counts:
        """Passages of the held-out contracts."""
        examples, tokens = ([whole[number] for number in self.held] for whole in (self.examples, self.tokens))
        return measure_found(examples, tokens, [topic], np.concatenate(found)[:, None])[topic].passage

    def confidences(self, learner: Learner) -> list[np.ndarray]:
        return [learner.confidence(learner.wording.logits(self.sentences[each].rows)) for each in self.held]

    def measure_taught(self, topic: str, learner: Learner) -> Counts:
        return self.measure(topic, [each >= FOUND_FROM for each in self.confidences(learner)])

    def mark(self, marks: dict[str, Marks], topic: str, key: str, sentence: int) -> None:
        truth = self.truths[int(key)][topic]
        yes, no, _ = marks.setdefault(key, Marks(*np.zeros((2, len(truth)), np.bool_)))
        (yes if truth[sentence] else no)[sentence] = True

    def first_highlight(self, topic: str, random: np.random.Generator) -> dict[str, Marks]:
        places = [(each, row) for each in self.rest for row in np.flatnonzero(self.truths[each][topic])]
        number, row = places[random.integers(len(places))]
        self.mark(marks := {}, topic, str(number), row)
        return marks

    def converse(
        self, topic: str, room: Room, marks: dict[str, Marks], learn: Callable[[], Learner]
    ) -> dict[int, Learner]:
        """Answer proposals as in the app, where the next one comes before the last answer is learned."""
        learners, last = {}, list[Spot]()
        queue = learn().most_telling()
        for made in range(len(marks) + 1, max(DECISIONS) + 1):
            spot = next_spot(
                (each for each in queue if each[:2] not in [one[:2] for one in last]), room, last
            )
            queue, last = learn().most_telling(), [spot]
            self.mark(marks, topic, spot.key, spot.sentence)
            if made in DECISIONS:
                learners[made] = learn()
        return learners

    def train(self, numbers: Sequence[int]) -> TopicModel:
        """The default method of `finecomb train`, on whole contracts."""
        examples, tokens = ([whole[number] for number in numbers] for whole in (self.examples, self.tokens))
        folds = assign_folds([each.document.text for each in examples], 3, 0)
        return train_topics(examples, tokens, self.topics, method="default", jobs=1, seed=0, folds=folds)[0]


def teaching(study: Study, seeds: int) -> None:
    room, results = study.room(study.rest), defaultdict(lambda: defaultdict(list))
    shown, calibration = defaultdict(list), []
    for topic, seed in product(study.topics, range(seeds)):
        random = np.random.default_rng(seed)
        for way, marks in (("description", {}), ("highlight", study.first_highlight(topic, random))):
            if way == "description" and seed:
                continue
            learners = study.converse(topic, room, marks, lambda: Learner(FIELDS[topic], room, marks))  # noqa: B023
            for count, learner in learners.items():
                results[way, count][topic].append(true := study.measure_taught(topic, learner))
                shown[count].append((learner.accuracy(), true))
        calibration.append(
            (study.confidences(learners[100]), [study.truths[each][topic] for each in study.held])
        )

        marks = study.first_highlight(topic, random)
        places = [(key, row) for key, each in room.sentences.items() for row in range(each.rows.height)]
        for made, place in enumerate(random.choice(len(places), max(DECISIONS) - 1, replace=False), 2):
            study.mark(marks, topic, *places[place])
            if made in DECISIONS:
                learner = Learner(FIELDS[topic], room, marks)
                results["random", made][topic].append(study.measure_taught(topic, learner))

    for seed, count in product(range(seeds), (3, 10, *DECISIONS)):
        read = np.random.default_rng(seed).permutation(study.rest)[:count].tolist()
        model = study.train(read)
        found = [model.score(study.examples[each].document, study.tokens[each]).found for each in study.held]
        for column, topic in enumerate(study.topics):
            results["whole", count][topic].append(study.measure(topic, [each[:, column] for each in found]))

    def f1(way: str, count: int, topics: Sequence[str] = study.topics) -> str:
        return f"{fmean(each.f1 for topic in topics for each in results[way, count][topic]):.2f}"

    print(
        f"A room of {len(study.rest)} contracts; passage F1 on {len(study.held)} others; {seeds} seed(s).\n"
    )
    ways = {
        "highlight": "Proposals, from the description and one highlight",
        "description": "Proposals, from the description alone",
        "random": "Random sentences, with the description and one highlight",
    }
    print_table(
        ["Decisions", *map(str, DECISIONS)],
        [[title, *(f1(way, count) for count in DECISIONS)] for way, title in ways.items()],
    )
    length = fmean(each.rows.height for each in room.sentences.values())
    print_table(
        ["Whole contracts read", "Sentences, about", "F1 of `finecomb train`"],
        [
            [str(count), f"{round(count * length, -2):,.0f}", f1("whole", count)]
            for count in (3, 10, *DECISIONS)
        ],
    )
    print_table(
        ["Topic", *map(str, DECISIONS), "100 whole contracts"],
        [
            [topic, *(f1("highlight", count, [topic]) for count in DECISIONS), f1("whole", 100, [topic])]
            for topic in study.topics
        ],
    )
    print_table(
        ["Decisions", "Measure", "Held out", "Shown (mean error)", "Cross-validation alone (mean error)"],
        [
            [str(count), measure, *_compare(pairs, measure)]
            for measure in ("recall", "precision")
            for count, pairs in shown.items()
        ],
    )
    _print_calibration(calibration)


def _compare(pairs: Sequence[tuple[Accuracy, Counts]], measure: str) -> list[str]:
    """Over the runs that had enough yeses for figures to be shown."""
    runs = [(true, shown, shown.tested) for shown, true in pairs if shown.tested.labelled >= ENOUGH_EXAMPLES]
    true, *estimates = np.array([[getattr(each, measure) for each in run] for run in runs]).T
    return [
        f"{true.mean():.2f}",
        *(f"{each.mean():.2f} ({abs(each - true).mean():.2f})" for each in estimates),
    ]


def _print_calibration(runs: Sequence[tuple[list[np.ndarray], list[Bools]]]) -> None:
    pairs = [pair for run in runs for pair in zip(*run, strict=True)]
    confidence, truth = map(np.concatenate, zip(*pairs, strict=True))
    bins = np.digitize(confidence, (POSSIBLE_FROM, FOUND_FROM, 0.5, 0.8))
    shares = [
        f"{truth[bins == each].mean():.2f} at {confidence[bins == each].mean():.2f}" for each in range(1, 5)
    ]
    kept = fmean(each.max() >= POSSIBLE_FROM for each, labels in pairs if labels.any())
    print(f"After 100, sentences right by confidence: {', '.join(shares)}.")
    print(f"Contracts with the topic where it is found or possible: {kept:.2f}.\n")


def corrections(study: Study, size: int) -> None:
    """A pack learns from `size` contracts of two folds, and is corrected in a room of the other two."""
    numbers = [each for each in study.rest if study.folds[each] >= 2]
    known = [each for each in study.rest if each not in numbers][:size]
    model, room = study.train(known), study.room(numbers)
    print(f"A pack of {len(known)} contracts, corrected in a room of {len(numbers)}.\n")
    scores = {
        each: model.score(study.examples[each].document, study.tokens[each]) for each in numbers + study.held
    }
    records = {each: findings(scores[each]) for each in numbers}
    for each, record in records.items():
        record.leads = leads(scores[each], record, [])
    results, queues = defaultdict(list), []
    for column, topic in enumerate(study.topics):
        base = {
            str(each): base_logits(study.sentences[each], own_view(records[each], topic)) for each in numbers
        }
        missed = {str(each) for each in numbers if not records[each].passages[topic]}
        queue = [
            spot.key for spot in Learner(FIELDS[topic], room, {}, base).best_of_each() if spot.key in missed
        ]
        queues.append(np.array([study.truths[int(key)][topic].any() for key in queue]))
        marks: dict[str, Marks] = {}
        learners = study.converse(topic, room, marks, lambda: Learner(FIELDS[topic], room, marks, base))  # noqa: B023
        for count in (0, *DECISIONS):
            applied = [Correction(topic, learners[count].wording)] if count else []
            found = [corrected(scores[each], applied).found[:, column] for each in study.held]
            results[count].append(study.measure(topic, found))
    print_table(
        ["Corrections", "Precision", "Recall", "F1", "Worst topic's change in F1"],
        [
            [
                str(count),
                *(
                    f"{fmean(getattr(each, name) for each in counts):.2f}"
                    for name in ("precision", "recall", "f1")
                ),
                f"{min(new.f1 - old.f1 for new, old in zip(counts, results[0], strict=True)):+.2f}",
            ]
            for count, counts in results.items()
        ],
    )
    misses = sum(queue.sum() for queue in queues)
    first, by_chance = (
        sum(queue[:20].sum() for queue in queues),
        sum(queue.mean() * min(20, len(queue)) for queue in queues),
    )
    print(f"Of {misses} misses, each topic's 20 likeliest hold {first}; 20 at random, {by_chance:.0f}.\n")


def coverage(trials: int = 60) -> None:
    """Rooms of known recall, in which a third of the documents have the topic, or one in twenty."""
    random, rows = np.random.default_rng(0), []
    for documents, size in product((200, 2000), (30, 100)):
        covered, widths = defaultdict(list), []
        for case in product((0.05, 0.33), (0.5, 0.8, 0.95), (0.7, 0.95)):
            share, recall, precision = case
            hits, misses = round(documents * share * recall), round(documents * share * (1 - recall))
            found = round(hits / precision)
            for _ in range(trials):
                strata = []
                for total, present, read in ((found, hits, -(-size // 3)), (documents - found, misses, size)):
                    read = min(read, total)
                    strata.append(Stratum(total, read, random.hypergeometric(present, total - present, read)))
                estimate = estimate_recall(0, *strata)
                # The misses that the sample turned up are in the chart by now.
                truth = (hits + strata[1].present) / (hits + misses)
                covered[case].append(estimate.low <= truth <= estimate.high)
                widths.append(estimate.high - estimate.low)
        shares = [fmean(each) for each in covered.values()]
        rows.append(
            [
                f"{documents:,}",
                str(size),
                f"{fmean(shares):.1%}",
                f"{min(shares):.1%}",
                f"{fmean(widths):.2f}",
            ]
        )
    print_table(
        ["Documents", "Sample", "Covered", f"Worst of 12 rooms ({trials} trials each)", "Mean width"], rows
    )


def speed(study: Study, large: int) -> None:
    rows = []
    for count in (5, 50, large):
        with tempfile.TemporaryDirectory() as folder, Deal.open(folder, create=True) as deal:
            for number in range(count):
                # Contracts repeat, but as files that differ, so that none is skipped as a copy.
                document, digest = (
                    study.examples[number % len(study.examples)].document,
                    content_hash(b"%d" % number),
                )
                outcome = Outcome.of(digest, 0, Reading(format="text"), document, Record(name=""))
                deal.intake.store(outcome, Stamp("", ""))
                deal.intake.place(str(number), digest, "room")
            with Teacher(deal) as teacher:
                rows.append([f"{count:,}", *_time_lesson(study, teacher)])
    # The smallest deal only warms up the compiled code.
    print_table(
        ["Documents", "First proposal", "Whole room loaded", "Yes or no to next proposal", "Retraining"],
        rows[1:],
    )


def _time_lesson(study: Study, teacher: Teacher) -> list[str]:
    topic = study.topics[0]
    lesson = teacher.lesson(teacher.define("Takeover", FIELDS[topic].description).id)
    start = time.perf_counter()
    proposal, first = lesson.proposal(), time.perf_counter() - start
    lesson.wait()
    loaded, turns, rounds = time.perf_counter() - start, [], []
    for _ in range(40):
        labels = study.examples[int(proposal.name) % len(study.examples)].labels.passages[topic]
        yes = any(each.start < proposal.end and proposal.start < each.end for each in labels)
        start = time.perf_counter()
        lesson.decide(proposal, yes, by="benchmark")
        proposal = lesson.proposal()
        turns.append(time.perf_counter() - start)
        lesson.wait()
        rounds.append(time.perf_counter() - start)
    return [f"{1000 * each:,.0f} ms" for each in (first, loaded, median(turns), median(rounds))]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "part", nargs="?", default="speed", choices=("teaching", "corrections", "coverage", "speed")
    )
    parser.add_argument(
        "--seeds", type=int, default=1, help="first highlights and samples of whole contracts"
    )
    parser.add_argument("--topics", nargs="+", default=TOPICS)
    parser.add_argument("--held-out", type=int, default=4, choices=(3, 4), help="the fold to score on")
    parser.add_argument("--documents", type=int, default=2000, help="in the large deal")
    asked = parser.parse_args()
    if asked.part == "coverage":
        return coverage()
    study = Study(asked.topics, asked.held_out)
    if asked.part == "teaching":
        teaching(study, asked.seeds)
    elif asked.part == "corrections":
        corrections(study, 15)
        corrections(study, len(study.rest))
    else:
        speed(study, asked.documents)


if __name__ == "__main__":
    main()
