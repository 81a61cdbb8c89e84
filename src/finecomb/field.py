"""A field is a column of the chart: a topic, a question or a fact."""

from typing import Literal

from msgspec import Struct

ValueType = Literal["text", "date", "duration", "money", "jurisdiction", "name", "party"]
"""How a fact is normalised. A `name` is a company's or person's; a `party` is `both` or a defined name."""


class Field(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    type: Literal["topic", "question", "fact"]
    title: str
    description: str = ""
    choices: tuple[str, ...] = ()
    multiple: bool = False
    """Several of a question's choices, or of a fact's values, can apply at once."""
    silent: str | None = None
    """The choice that applies when the contract says nothing."""
    evidence: tuple[str, ...] = ()
    """The topics whose passages hold a question's or a fact's evidence."""
    value: ValueType = "text"
    phrases: tuple[str, ...] = ()
    """A sentence that holds one of these is never less than possible for this topic."""
    critical: bool = False
    """A miss of this topic can sink a deal, so it is possible on fainter signs than others are."""

    @property
    def key(self) -> tuple[str, str]:
        """What tells fields apart: a topic and a fact may share an id, as `governing-law` does."""
        return self.type, self.id
