"""Facts: find the sentence, tag or match the value in it, then normalise."""

from finecomb.packs.facts.model import FactModel, train_facts

__all__ = ["FactModel", "train_facts"]
