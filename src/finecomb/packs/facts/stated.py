"""Candidates for a fact whose values a pattern can find: a date, a duration, an amount or a jurisdiction."""

import re
from collections import Counter

from finecomb.field import Field
from finecomb.packs.facts.chooser import Clues
from finecomb.packs.facts.view import Candidate, View, grade
from finecomb.text.values import PERPETUAL, REDACTED, Value
from finecomb.text.values.jurisdictions import REGIONS

START_FACTS = ("agreement-date", "effective-date")

_SENTENCES = 5
_TERM_FACTS = ("expiration-date", "renewal-term", "notice-period-to-terminate-renewal")
# Topics that share sentences, so that the score of each says something about the others' values.
_RELATED = (*START_FACTS, "expiration-date"), _TERM_FACTS
_OPEN_ENDED = re.compile(
    r"\b(?=[pieusa])(?:perpetu\w+|indefinite\w*|evergreen|unlimited|(?:so|as)\s+long\s+as"
    r"|(?:until|unless(?!\s+(?:\w+\s+){0,4}(?:earl|sooner|otherwise)))\s+(?:[^\s.;]+\s+){0,7}?"
    r"(?:(?:terminat|cancel)\w+\b(?!\s+(?:earl|sooner))|either\s+party))",
    re.IGNORECASE,
)
_PAPER = re.compile(r"\b(?P<this>this\s(?:[\w,-]+\s){0,7}?)?(?:agreement|amendment|contract|letter|lease)\b")
# What has already been said in the sentence tells a first term from a renewal, and both from a notice period.
_STAGES = re.compile(
    r"renew|exten[ds]|successive|additional|thereafter|unless|notice|notif|initial|surviv|until"
)


def stated_candidates(view: View, field: Field, *, open_ended: bool) -> list[Candidate]:
    """The values in the fact's likeliest sentences. With `open_ended`, also words that may mean no end."""
    topics = view.topics_of(field)
    related = sorted({other for group in _RELATED if field.id in group for other in group} - set(topics))
    found = {
        sentence: [*view.values(field.value, sentence), *(_open_ends(view, sentence) if open_ended else ())]
        for sentence in _sentences(view, field)
    }
    counts = Counter(value.value for values in found.values() for value in values)
    candidates: list[Candidate] = []
    for sentence, values in found.items():
        if not values:
            continue
        shared = view.standing(topics, sentence) | view.gist(sentence)
        for topic in related:
            shared[topic] = 2 * float(view.confidence((topic,))[sentence])
        for place, value in enumerate(values):
            form = _form(field, value.value)
            clues = shared | view.surroundings(value.start, value.end)
            clues[f"form {form}"] = clues[f"{min(place, 2)} of {min(len(values), 3)}"] = clues["bias"] = 1
            clues[f"stated {grade(counts[value.value])} times"] = 1
            clues[f"number {grade(len(candidates))}"] = 1
            clues |= stage_clues(view, sentence, value)
            if field.value == "date":
                clues[_reference(view, sentence, value)] = 1.5
                clues[f"latest here {value.value == max(other.value for other in values)}"] = 1
            if field.value == "duration" or value.value == PERPETUAL:
                words = view.words(value.start, value.end)
                clues |= {f"says {word}": 0.7 for word in (words[0], words[-1])}
                clues[f"form {form} among {min(len(values), 3)}"] = 1
            if value.value == PERPETUAL:
                clues[f"no end beside {min(len(view.values('duration', sentence)), 2)} durations"] = 1
            candidates.append(
                Candidate(value.value, value.start, value.end, clues, ambiguous=value.ambiguous)
            )
    return candidates


def stage_clues(view: View, sentence: int, value: Value) -> Clues:
    start = max(view.document.sentences[sentence].start, value.start - 400)
    stages = _STAGES.findall(view.text[start : value.start].lower())
    return {f"past {stage}": 0.6 for stage in stages} | {f"just past {''.join(stages[-1:])}": 1}


def _reference(view: View, sentence: int, date: Value) -> str:
    """Whether the last paper to be named before a date is this contract or another."""
    start = max(view.document.sentences[sentence].start, date.start - 300)
    lead = view.text[start : date.start].lower()
    papers = list(_PAPER.finditer(lead))
    if not papers:
        return "of no paper"
    own = any(paper["this"] for paper in papers[-2:])
    return f"of this paper {own}, dated {'dated' in lead[-20:]}, near the top {sentence < 4}"


def _sentences(view: View, field: Field) -> list[int]:
    topics = view.topics_of(field)
    chosen = view.best(topics, _SENTENCES)
    if field.id in START_FACTS:
        # A clause often points back to "the date first written", and a signature's date stands alone.
        # Folded, `2000` is any year.
        dated = view.holding(("2000", "/"))
        chosen += view.best(START_FACTS, _SENTENCES + 2, within=dated) + dated[:4].tolist()
    elif topics and field.id in _TERM_FACTS:
        chosen += view.best(_TERM_FACTS, 3)
    return sorted(set(chosen))


def _open_ends(view: View, sentence: int) -> list[Value]:
    return [
        Value(PERPETUAL, *match.span()) for match in _OPEN_ENDED.finditer(view.text, *view.span(sentence))
    ]


def _form(field: Field, value: str) -> str:
    if value in (PERPETUAL, REDACTED):
        return value
    if field.value == "jurisdiction":
        return "federal" if value == "United States" else "region" if value in REGIONS else "country"
    return value[-1] if field.value == "duration" else str(len(value)) if field.value == "date" else ""
