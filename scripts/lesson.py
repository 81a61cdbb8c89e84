"""What `fine_tune.py` learns from, as plain arrays: the pretrained encoder, and the labelled sentences.

The encoder has an output for each topic, and a cue for each choice of each question. A question's answer
belongs to a whole clause, so its cues learn from a bag of sentences, of which any one may say it.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from finecomb.field import Field
from finecomb.learning.sparse import offsets
from finecomb.measures.topics import NOT_PROVISIONS
from finecomb.packs.topics.pieces import Speller
from finecomb.packs.topics.stacked import Study
from finecomb.record import Example

BASE = "sentence-transformers/all-MiniLM-L6-v2"
_LAYER_PARTS = {
    "merge": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "second_norm": "output.LayerNorm",
}


def base_file(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(BASE, name))


def base_vocabulary() -> list[str]:
    return base_file("vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")


def base_weights() -> dict[str, np.ndarray]:
    """The pretrained weights under `fine_tune.py`'s names."""
    from safetensors.numpy import load_file

    theirs = load_file(base_file("model.safetensors"))
    ours = {
        "words.weight": theirs["embeddings.word_embeddings.weight"],
        "positions.weight": theirs["embeddings.position_embeddings.weight"][:256],
        "types.weight": theirs["embeddings.token_type_embeddings.weight"],
    }
    for kind in ("weight", "bias"):
        ours[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for layer in range(6):
            at = f"encoder.layer.{layer}"
            attention = [theirs[f"{at}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            ours[f"layers.{layer}.attend.{kind}"] = np.concatenate(attention)
            ours |= {
                f"layers.{layer}.{new}.{kind}": theirs[f"{at}.{old}.{kind}"]
                for new, old in _LAYER_PARTS.items()
            }
    return {name: array.astype(np.float16) for name, array in ours.items()}


def cues_of(fields: Sequence[Field]) -> list[tuple[Field, str]]:
    """Every choice of every question."""
    questions = [field for field in fields if field.type == "question"]
    return [(field, choice) for field in questions for choice in field.choices]


def lesson(
    examples: Sequence[Example], fields: Sequence[Field], studied: Study, open_: np.ndarray
) -> dict[str, np.ndarray]:
    """`open_` marks the sentences that a review would have the encoder read. A target of -1 is unknown."""
    speller, cues, topics = Speller(base_vocabulary()), cues_of(fields), len(studied.topics)
    lines = [
        line
        for document, tokens, context, view in studied.screened
        for line in speller.lines(document.text, tokens, context, range(len(view)))
    ]
    counts = [len(each.view) for each in studied.screened]
    targets = np.zeros((len(lines), topics + len(cues)), np.int8)
    reviewed = np.repeat(studied.reviewed, counts, axis=0)
    targets[:, :topics] = np.where(reviewed, np.concatenate(studied.targets), -1)
    targets[~reviewed.all(axis=1), topics:] = -1
    # Names and dates open no sentence, so they must not draw others into the lesson.
    names_and_dates = [column for column, topic in enumerate(studied.topics) if topic in NOT_PROVISIONS]
    targets[np.ix_(~open_, names_and_dates)] = -1

    bags, bag_cues = [], []
    for example, truth, first in zip(examples, studied.targets, offsets(counts), strict=False):
        for rows, columns in _bags(example, truth, studied.topics, cues):
            targets[np.ix_(first + rows, topics + columns)] = -1
            wanted = np.full(targets.shape[1], -1, np.int8)
            for column in columns:
                question, choice = cues[column]
                if answer := example.labels.answers.get(question.id):
                    wanted[topics + column] = choice in answer.choices
            if (wanted >= 0).any():
                bags.append(first + rows)
                bag_cues.append(wanted)

    return {
        "tokens": np.array([piece for line in lines for piece in line.pieces], np.uint16),
        "bounds": offsets([len(line.pieces) for line in lines]),
        "context": np.array([line.context for line in lines], np.uint8),
        "folds": np.repeat(studied.folds, counts).astype(np.int8),
        "open": open_,
        "targets": targets,
        "bag_sentences": np.concatenate(bags),
        "bag_bounds": offsets([len(bag) for bag in bags]),
        "bag_cues": np.array(bag_cues),
    }


def _bags(
    example: Example, truth: np.ndarray, topics: Sequence[str], cues: Sequence[tuple[Field, str]]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The sentences of each body of evidence, with the cues that they decide."""
    for evidence in dict.fromkeys(question.evidence for question, _ in cues):
        columns = [column for column, (question, _) in enumerate(cues) if question.evidence == evidence]
        inside = truth[:, [topics.index(topic) for topic in evidence]].any(axis=1)
        # A highlight often stops short of the exception that follows it.
        inside[1:] |= inside[:-1].copy()
        if inside.any():
            yield np.flatnonzero(inside), np.array(columns)
