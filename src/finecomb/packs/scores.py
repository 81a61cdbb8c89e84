"""What a topic model says about a document, which passages, answers and facts are all drawn from."""

from dataclasses import dataclass, field

from finecomb.document import Document
from finecomb.learning.arrays import Bools, Floats
from finecomb.text.tokens import Tokens


@dataclass(frozen=True, slots=True)
class Scores:
    """`confidence` and `found` have a row a sentence and a column a topic."""

    document: Document
    tokens: Tokens
    topics: tuple[str, ...]
    confidence: Floats
    found: Bools
    possible: Floats
    """For each topic, the confidence from which a sentence is worth a look."""
    cues: dict[str, Floats] = field(default_factory=dict)
    """An encoder's logit for each sentence, under `question=choice`. Empty for a pack with no encoder."""
