"""A question's choices, as people spell them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

_SHORT = {"y": "yes", "n": "no"}
_ABSENT = {"", "-", "–", "—", "no", "none", "n/a", "absent", "silent", "false", "nil"}
_ABSENT |= {"not found", "not present", "not mentioned", "not applicable", "not stated"}


def choice_key(choice: str) -> str:
    """The same for spellings that differ in case, spacing, hyphens, quotation marks or a final stop."""
    key = " ".join(re.sub(r"(?<=\w)[-_](?=\w)|[\"“”'‘’]", " ", choice.casefold().rstrip(". ")).split())
    return _SHORT.get(key, key)


def is_absent(cell: str) -> bool:
    """Whether a cell is empty, or says that there is nothing."""
    return choice_key(cell) in _ABSENT


def spellings(written: Iterable[str]) -> dict[str, str]:
    """The commonest spelling under each key. Lower case breaks a tie."""
    counts = Counter(written)
    return {
        choice_key(choice): choice for choice in sorted(counts, key=lambda choice: (counts[choice], choice))
    }


def split_choices(answer: str, choices: Sequence[str] = ()) -> list[str]:
    """The choices in a cell. Semicolons and lines divide them, and so do commas between known choices."""
    known = set(map(choice_key, choices))
    if choice_key(answer) in known:
        return [answer]
    if all(choice_key(part) in known for part in _split(r"[;,\n]", answer)):
        return _split(r"[;,\n]", answer)
    return _split(r"[;\n]", answer)


def strangers(written: Iterable[str], choices: Sequence[str]) -> list[str]:
    """Those that are no spelling of any of the choices."""
    known = set(map(choice_key, choices))
    return [choice for choice in written if choice_key(choice) not in known]


def _split(separators: str, answer: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(separators, answer) if part.strip()]
