"""What each built-in pack learns from, and whom it credits."""

from typing import NamedTuple

import numpy as np
from edgar_labels import edgar_examples
from kind_labels import KNOWN_KINDS
from public_data import DATA

from finecomb.field import Field
from finecomb.labels import load_labels
from finecomb.learning.arrays import Ints
from finecomb.packs.kinds import NDA
from finecomb.packs.training import FOLDS, fold_numbers
from finecomb.record import Example

SEED = 0


class Source(NamedTuple):
    fields: list[Field]
    examples: list[Example]
    """These teach every field, and the model card is measured on them."""
    extras: list[Example]
    """These teach some topics, and nothing else."""
    kinds: tuple[str, ...]
    credits: list[str]
    encoder: bool = False

    @property
    def folds(self) -> Ints:
        """For the examples, then the extras."""
        return np.concatenate([fold_numbers(part, FOLDS, SEED) for part in (self.examples, self.extras)])


def commercial() -> Source:
    labels = load_labels(
        [DATA / "cuad" / name for name in ("train.json", "answers.csv", "master_clauses.csv")]
    )
    credits = [
        "Topics and facts: CUAD's 408 training contracts, by The Atticus Project's lawyers (CC BY 4.0).",
        "Questions and the four party facts: model-labelled on the same contracts, not by lawyers.",
        "Change of control and assignment: also 74 model-labelled filings from LexPredict's EDGAR collection "
        "(CC BY-SA 4.0), which these figures leave out.",
    ]
    return Source(labels.fields, labels.examples, edgar_examples(), KNOWN_KINDS, credits, encoder=True)


def nda() -> Source:
    labels = load_labels([DATA / "contractnli" / name for name in ("train.json", "dev.json")])
    credits = [
        "ContractNLI's training and development NDAs, by Koreeda and Manning, Hitachi America (CC BY 4.0)."
    ]
    return Source(labels.fields, labels.examples, [], (NDA,), credits)


SOURCES = {"commercial": commercial, "nda": nda}
