"""Playbooks: rules as data, read from TOML. A mistake is reported with its line."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from finecomb.analysis.consents import Effect
from finecomb.deal import Structure
from finecomb.errors import UsageError
from finecomb.field import Field, ValueType
from finecomb.text.values import normalise

Severity = Literal["critical", "high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
Text = Annotated[str, Meta(min_length=1)]
Names = str | tuple[str, ...]
"""One name, or a list of them."""

_ORDERED: tuple[ValueType, ...] = ("date", "duration", "money")


class Test(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """A condition on a fact's value."""

    one_of: Names = ()
    none_of: Names = ()
    at_least: str | None = None
    at_most: str | None = None


class Rule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    """It fires where all of its conditions hold."""

    id: Text
    title: Text
    severity: Severity
    reason: Text
    next_step: Text
    found: Names = ()
    absent: Names = ()
    answers: dict[str, Names] = {}
    facts: dict[str, Test] = {}
    target_is: Names = ()
    against_target: bool = False
    consequence: Effect | None = None
    kinds: Names = ()
    except_kinds: Names = ()
    structures: tuple[Structure, ...] = ()
    unless: Names = ()


class Playbook(Struct, frozen=True, forbid_unknown_fields=True):
    name: str = "Playbook"
    rules: tuple[Rule, ...] = msgspec.field(default=(), name="rule")


def listed(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names


def builtin_playbook() -> str:
    """The buy-side playbook's TOML, for copying."""
    return files(__package__).joinpath("buy-side.toml").read_text(encoding="utf-8")


def load_playbook(
    text: str | None, fields: Sequence[Field] = (), *, source: str = "The playbook"
) -> Playbook:
    """Read a playbook's TOML; None is the built-in one. Rules may name `fields` and the built-in fields."""
    if text is None:
        return _builtin()
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{source} is not valid TOML: {error}.") from error
    try:
        playbook = msgspec.convert(data, Playbook)
    except msgspec.ValidationError as error:
        raise UsageError(f"{source}, {_explain(text, str(error))}") from error
    if not playbook.rules:
        raise UsageError(f"{source} has no rules. Each starts with a line `[[rule]]`.")
    from finecomb.labels.fields import built_in_fields

    known = {field.key: field for field in (*built_in_fields(), *fields)}
    earlier: set[str] = set()
    for number, rule in enumerate(playbook.rules):
        for key, mistake in _mistakes(rule, known, earlier):
            raise UsageError(f"{source}, {_place(text, number, key)} (rule {rule.id!r}): {mistake}")
        earlier.add(rule.id)
    return playbook


@cache
def _builtin() -> Playbook:
    return msgspec.toml.decode(builtin_playbook(), type=Playbook)


def _mistakes(
    rule: Rule, fields: dict[tuple[str, str], Field], earlier: set[str]
) -> Iterator[tuple[str, str]]:
    """Pairs of a key and what is wrong with it."""

    def ids(kind: str, value: ValueType | None = None) -> list[str]:
        return [each.id for each in fields.values() if each.type == kind and value in (None, each.value)]

    if rule.id in earlier:
        yield "id", "an earlier rule has this id."
    if not (rule.found or rule.absent or rule.answers or rule.facts or rule.target_is or rule.consequence):
        yield "", "it needs a condition: found, absent, answers, facts, target-is or consequence."
    if rule.against_target and not rule.found:
        yield "against-target", "it needs `found`, to say which clause is meant."
    yield from _unknown("found", listed(rule.found), ids("topic"), "topic")
    yield from _unknown("absent", listed(rule.absent), ids("topic"), "topic")
    yield from _unknown("answers", rule.answers, ids("question"), "question")
    yield from _unknown("facts", rule.facts, ids("fact"), "fact")
    yield from _unknown("target-is", listed(rule.target_is), ids("fact", "party"), "party fact")
    yield from _unknown("unless", listed(rule.unless), sorted(earlier), "earlier rule")
    for key, kinds in (("kinds", rule.kinds), ("except-kinds", rule.except_kinds)):
        yield from _misspelt_kinds(key, listed(kinds))
    for question, choices in rule.answers.items():
        yield from _unknown(
            "answers", listed(choices) or [""], fields["question", question].choices, "choice"
        )
    for fact, test in rule.facts.items():
        kind = fields["fact", fact].value
        bounds = [bound for bound in (test.at_least, test.at_most) if bound is not None]
        if bounds and kind not in _ORDERED:
            yield "facts", f"{fact} is no date, duration or amount, so it has no least or most."
        for value in (*listed(test.one_of), *listed(test.none_of), *bounds):
            if normalise(kind, value) is None:
                yield "facts", f"{value!r} is not one {kind}."


def _unknown(key: str, names: Iterable[str], known: Sequence[str], noun: str) -> Iterator[tuple[str, str]]:
    for name in names:
        if name not in known:
            yield key, f"there is no {noun} {name!r}.{_hint(name, known)}"


def _misspelt_kinds(key: str, kinds: Sequence[str]) -> Iterator[tuple[str, str]]:
    """A user's pack may have kinds of its own, so only one that is nearly a built-in kind is a mistake."""
    for kind in kinds:
        from finecomb.packs.kinds import KINDS

        if get_close_matches(kind.lower(), KINDS, cutoff=0.8):
            yield from _unknown(key, [kind], KINDS, "kind")


def _hint(name: str, known: Sequence[str]) -> str:
    if close := get_close_matches(name.lower(), known, n=1):
        return f" Did you mean {close[0]!r}?"
    return f" Choose from {', '.join(known)}." if 0 < len(known) <= 20 else ""


def _explain(text: str, error: str) -> str:
    """A validation error with its path turned into a line."""
    message, _, path = error.partition(" - at ")
    at = re.match(r"`\$\.rule\[(\d+)\](?:\.([\w-]+))?", path)
    unknown = re.search(r"unknown field `(.*)`", message)
    key = (at and at[2]) or (unknown[1] if unknown else "")
    options = {"severity": SEVERITIES, "consequence": get_args(Effect), "structures": get_args(Structure)}
    if unknown:
        table = Playbook if not at else Test if at[2] else Rule
        message = f"there is no key {unknown[1]!r}.{_hint(unknown[1], table.__struct_encode_fields__)}"
    elif missing := re.search(r"missing required field `(.*)`", message):
        message = f"the rule needs a `{missing[1]}`."
    elif key in options and "enum" in message:
        message = f"`{key}` is one of {', '.join(options[key])}."
    else:
        message = f"`{key or path.strip('`$.')}` is wrong. {message}."
    return f"{_place(text, int(at[1]) if at else -1, key)}: {message}"


def _place(text: str, number: int, key: str) -> str:
    """The line of a key in a rule, or else of the rule. Rule -1 is what stands before the first."""
    lines = text.split("\n")
    starts = [
        0,
        *(index for index, line in enumerate(lines) if re.match(r"\s*\[\[\s*rule\s*]]", line)),
        len(lines),
    ]
    if number + 2 >= len(starts):
        return f"rule {number + 1}"
    own = range(starts[number + 1], starts[number + 2])
    opening = re.compile(rf"\s*\[*(?:rule\.)?{re.escape(key)}\b")
    return f"line {next((index for index in own if key and opening.match(lines[index])), own.start) + 1}"
