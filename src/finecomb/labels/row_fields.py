"""Which field a sheet's rows name, and what sort it is where nobody defined it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from finecomb.field import Field
from finecomb.labels.choices import choice_key, is_absent, split_choices, strangers
from finecomb.labels.fields import built_in_fields, slug, title_of
from finecomb.labels.inference import value_type
from finecomb.labels.sheets import Row

MOST_CHOICES = 12
"""With more different answers than this, a field that nobody defined is taken for a fact."""

_PRESENT = {"yes", "present", "found", "true"}


def with_ids(rows: Iterable[Row], known: Sequence[Field]) -> list[Row]:
    """The rows with each field as an id: that of a known field with this id or title, or else a new one."""
    ids = {slug(field.title): field.id for field in known} | {slug(field.id): field.id for field in known}

    def field_id(cell: str) -> str:
        own = cell.lower() if re.fullmatch(r"[\w.-]+", cell) else slug(cell) or cell
        return ids.setdefault(slug(cell) or cell, own)

    return [row._replace(field=field_id(row.field)) for row in rows]


def sheet_fields(
    rows: Iterable[Row],
    declared: Sequence[Field],
    known: Sequence[Field],
    *,
    documents: Callable[[str], bool],
) -> dict[str, list[Field]]:
    """Under each id, the field that its rows label, then any namesake topic that their quotes label."""
    grouped = defaultdict(list)
    for row in rows:
        if row.field:
            grouped[row.field].append(row)
    others = (*known, *built_in_fields())
    return {
        field_id: _labelled(group, declared, others, any(documents(row.document) for row in group))
        for field_id, group in grouped.items()
    }


def _labelled(
    rows: Sequence[Row], declared: Sequence[Field], others: Sequence[Field], has_documents: bool
) -> list[Field]:
    field_id, answers = rows[0].field, [row.answer for row in rows if row.answer]
    defined = {field.type: field for field in declared if field.id == field_id}
    namesakes = defined or {
        field.type: field for field in others if field.id == field_id and _fits(field, answers)
    }
    topic = [namesakes["topic"]] if "topic" in namesakes else []
    says_only_whether = all(is_absent(answer) or choice_key(answer) in _PRESENT for answer in answers)
    if "question" in namesakes and (answers or not topic):
        return [namesakes["question"], *topic]
    if topic and (says_only_whether or defined.keys() == {"topic"}):
        return topic
    return [namesakes.get("fact") or _guess(field_id, rows, has_documents), *topic]


def _fits(field: Field, answers: Sequence[str]) -> bool:
    """Whether these answers can be meant for a field of the same id. A stray typo does not rule it out."""
    unknown = sum(bool(strangers(split_choices(answer, field.choices), field.choices)) for answer in answers)
    return not field.choices or unknown <= len(answers) // 10


def _guess(field_id: str, rows: Sequence[Row], has_documents: bool) -> Field:
    """Bare quotes make a topic; dates, amounts or ever-different answers a fact; the rest a question."""
    question = Field(id=field_id, type="question", title=title_of(field_id))
    answers = [row.answer for row in rows if not is_absent(row.answer)]
    bare_quotes = sum(bool(row.quote) and not row.answer for row in rows)
    if bare_quotes > len(answers) or not any(row.answer for row in rows):
        return replace(question, type="topic")
    if not has_documents or not answers:
        return question
    choices = [choice_key(choice) for answer in answers for choice in split_choices(answer)]
    varied = len(set(choices)) > MOST_CHOICES or len(set(choices)) > max(4, 0.7 * len(choices))
    value = value_type(answers)
    if varied or value in ("date", "duration", "money"):
        return replace(question, type="fact", value=value, multiple=any(";" in answer for answer in answers))
    return question
