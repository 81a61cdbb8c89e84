"""Rebuild the built-in packs from the public data in ../shared/data (see docs/credits.md).

    pip install -e ".[rebuild]"
    python scripts/build_packs.py [commercial] [nda]

Fine-tuning `commercial`'s encoder takes half an hour on two cores. Its result is kept under `build/`,
and used again for as long as the sentences and labels stay the same. Each pack also leaves
`build/NAME/held-out.jsonl`: every contract's record from models that were trained without it.
"""

import argparse
import hashlib
import os
from pathlib import Path

import lesson
import msgspec
import numpy as np
from encoder_graph import encoder_graph
from kind_labels import kind_labels
from msgspec.structs import replace
from sources import SEED, SOURCES, Source

from finecomb.packs.card import text_hash
from finecomb.packs.kinds import train_kinds
from finecomb.packs.manifest import BUILT_IN
from finecomb.packs.pack import findings
from finecomb.packs.passages import with_safeguards
from finecomb.packs.scores import Scores
from finecomb.packs.storage import save_pack
from finecomb.packs.topics import stacked
from finecomb.packs.topics.encoder import UNSEEN, Encoder, view_of, with_cues, worth_reading
from finecomb.packs.training import train_pack
from finecomb.record import Record
from finecomb.text.tokens import tokenise

BUILD = Path(__file__).resolve().parents[1] / "build"


def build(name: str, jobs: int) -> None:
    source = SOURCES[name]()
    held_out: list[Record] = []
    (BUILD / name).mkdir(parents=True, exist_ok=True)
    model, scores = topic_model(source, BUILD / name, jobs)
    pack = train_pack(
        source.examples,
        source.fields,
        name=name,
        jobs=jobs,
        seed=SEED,
        topics=(model, scores[: len(source.examples)]),
        sources=source.credits,
        held_out=held_out,
    )
    hashes = {*pack.card.hashes, *(text_hash(document.text) for document, _ in source.extras)}
    pack = replace(pack, known_kinds=source.kinds, card=replace(pack.card, hashes=tuple(sorted(hashes))))
    if name == "commercial":
        documents, kinds = zip(*kind_labels(), strict=True)
        pack = replace(pack, kinds=train_kinds([tokenise(document) for document in documents], kinds))
    save_pack(pack, BUILT_IN / name)

    held_out += [
        findings(with_safeguards(each, source.fields), floor=0.0) for each in scores[len(source.examples) :]
    ]
    for record, (_, labels) in zip(held_out, source.examples + source.extras, strict=True):
        record.name = labels.name
    (BUILD / name / "held-out.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(held_out))
    for measure, estimate in pack.card.averages.items():
        print(f"{name} {measure}: {estimate.mean:.3f}")


def topic_model(source: Source, folder: Path, jobs: int) -> tuple[stacked.StackedTopics, list[Scores]]:
    """The model, and every document's out-of-fold scores."""
    examples = source.examples + source.extras
    tokens = [tokenise(document) for document, _ in examples]
    topics = [field.id for field in source.fields if field.type == "topic"]
    studied = stacked.study(examples, tokens, topics, jobs=jobs, seed=SEED, folds=source.folds)
    blend, first = stacked.blend_by_folds(studied, [each.open() for each in studied.screened], seed=SEED)
    model = stacked.StackedTopics(studied.topics, studied.screen, blend)
    if not source.encoder:
        return model, first

    open_ = [worth_reading(each.confidence, each.possible, topics) for each in first]
    tuned = fine_tuned(lesson.lesson(examples, source.fields, studied, np.concatenate(open_)), folder, jobs)
    cues = tuple(f"{question.id}={choice}" for question, choice in lesson.cues_of(source.fields))
    vocabulary = "\n".join(lesson.base_vocabulary()).encode()
    encoder = Encoder(
        np.frombuffer(encoder_graph(tuned), np.uint8), np.frombuffer(vocabulary, np.uint8), cues
    )

    every = np.full((sum(map(len, open_)), len(topics) + len(cues)), UNSEEN, np.float32)
    every[np.concatenate(open_)] = tuned["logits"]
    logits = np.split(every, np.cumsum([len(each) for each in open_])[:-1])
    pairs = [
        each.open(view_of(theirs, each.view, topics))
        for each, theirs in zip(studied.screened, logits, strict=True)
    ]
    blend, second = stacked.blend_by_folds(studied, pairs, seed=SEED)
    scores = [with_cues(each, theirs, cues) for each, theirs in zip(second, logits, strict=True)]
    return replace(model, second=stacked.SecondOpinion(encoder, blend)), scores


def fine_tuned(arrays: dict[str, np.ndarray], folder: Path, jobs: int) -> dict[str, np.ndarray]:
    """From the last build, if that learned from the very same lesson."""
    kept = folder / "encoder.npz"
    digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays.values())).hexdigest()
    if not kept.exists() or np.load(kept)["digest"] != digest:
        from fine_tune import fine_tune

        np.savez(kept, digest=digest, **fine_tune(arrays, lesson.base_weights(), jobs=jobs))
    return dict(np.load(kept))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("packs", nargs="*", default=list(SOURCES))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    for each in options.packs:
        build(each, options.jobs)
