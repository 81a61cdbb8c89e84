"""The way in: a deal's teachable fields, and a lesson and an audit for each."""

import threading
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from finecomb.deal import Deal
from finecomb.errors import UsageError
from finecomb.field import Field
from finecomb.labels.fields import slug
from finecomb.measures.topics import NOT_PROVISIONS
from finecomb.teach.audit import Audit
from finecomb.teach.lesson import Lesson
from finecomb.teach.library import Library

LONGEST_TITLE, LONGEST_DESCRIPTION = 200, 5000
_LONGEST_ID = 40


class Teacher:
    """Keep one for each open deal: it holds the room in memory. Threads may share it."""

    def __init__(self, deal: Deal) -> None:
        self._deal = deal
        self._library = Library(deal)
        self._worker = ThreadPoolExecutor(1, "teach")
        self._lessons: dict[str, Lesson] = {}
        self._lock = threading.Lock()

    def close(self) -> None:
        """Stop retraining. Call it before closing the deal."""
        self._library.closed = True
        self._worker.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def define(
        self,
        title: str,
        description: str = "",
        *,
        choices: Sequence[str] = (),
        multiple: bool = False,
        silent: str | None = None,
    ) -> Field:
        """Add a topic or, with choices, a question and a topic of the same id for its evidence.

        Defining a title again rewords it, and keeps its decisions.
        """
        field = _field(" ".join(title.split()), description.strip(), choices, multiple, silent)
        with self._deal.database.transaction(durable=True):
            earlier = next((each for each in self.taught() if each.id == field.id), None)
            if earlier is None and any(each.id == field.id for each in self._deal.fields()):
                raise UsageError(f"This deal already has {field.id}. Correct that, or choose another title.")
            if earlier and (earlier.type != field.type or not set(earlier.choices) <= set(field.choices)):
                raise UsageError(
                    f"{earlier.title} is already defined, with {', '.join(earlier.choices) or 'no choices'}."
                    " Keep those choices, or choose another title."
                )
            self._deal.define(
                Field(id=field.id, type="topic", title=field.title, description=field.description)
            )
            self._deal.define(field)
        return field

    def taught(self) -> list[Field]:
        """The topics and questions that were defined in this deal."""
        defined = self._deal.database.get("defined fields", list[Field], [])
        questions = {field.id: field for field in defined if field.type == "question"}
        return [questions.get(field.id, field) for field in defined if field.type == "topic"]

    def correctable(self) -> list[Field]:
        """The packs' topics, but for names and dates, which are not found by the sentence."""
        others = {*NOT_PROVISIONS, *(field.id for field in self.taught())}
        return [field for field in self._deal.fields() if field.type == "topic" and field.id not in others]

    def lesson(self, field_id: str) -> Lesson:
        taught = self.taught()
        field = next((each for each in (*taught, *self.correctable()) if each.id == field_id), None)
        if field is None:
            raise UsageError(f"This deal has no topic {field_id!r} that can be taught. Define it first.")
        with self._lock:
            if field_id not in self._lessons or self._lessons[field_id].field != field:
                self._lessons[field_id] = Lesson(
                    self._deal, field, self._library, self._worker, correcting=field not in taught
                )
            return self._lessons[field_id]

    def audit(self, topic: str) -> Audit:
        return Audit(self._deal, self.lesson(topic))


def _field(title: str, description: str, choices: Sequence[str], multiple: bool, silent: str | None) -> Field:
    field_id = slug(title)
    if len(field_id) > _LONGEST_ID:
        # Long questions often differ only at their end.
        field_id = f"{field_id[:_LONGEST_ID].rstrip('-')}-{zlib.crc32(field_id.encode()):08x}"
    if not field_id:
        raise UsageError("Give it a title in words, such as: Data breach notice.")
    for name, text, limit in (
        ("title", title, LONGEST_TITLE),
        ("description", description, LONGEST_DESCRIPTION),
    ):
        if len(text) > limit:
            raise UsageError(f"The {name} has {len(text):,} characters. The limit is {limit:,}.")
    if isinstance(choices, str):
        raise UsageError("`choices` is a list, as in choices=['yes', 'no'].")
    names = tuple(" ".join(choice.split()) for choice in choices if choice.strip())
    if len(names) == 1 or len({name.casefold() for name in names}) < len(names):
        raise UsageError("A question needs two or more choices, all different.")
    silent = " ".join((silent or "").split()) or None
    if silent and silent not in names:
        raise UsageError(f"The choice for a silent contract, {silent!r}, is not one of the choices.")
    if not names:
        return Field(id=field_id, type="topic", title=title, description=description)
    return Field(
        id=field_id,
        type="question",
        title=title,
        description=description,
        choices=names,
        multiple=multiple,
        silent=silent,
        evidence=(field_id,),
    )
