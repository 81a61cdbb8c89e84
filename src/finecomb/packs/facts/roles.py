"""The part that each party plays in a sentence: who is forbidden, who is allowed, whose change of control.

A sentence is first rewritten with a digit for each party, `&` for any party and `%` for the other one. The
rules only propose; the model learns how far to trust each of them for each fact.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from finecomb.packs.facts.parties import PRONOUNS, Cast
from finecomb.packs.facts.view import WORD, View

ANY = "&"

_PRONOUNS = {form for forms in PRONOUNS.values() for form in forms}
_SPELLED = {"&": "and", "%": "percent"}
_ITEM = re.compile(r"(?:\(\w{1,4}\)|\w{1,2}[.)]|[\d.]{3,9}|[•·-])\s+|(?=[a-z])")
_LONGEST_LIST = 20
_OTHER = re.compile(
    r"\b(?:the|each|any|all) (?:other|non - \w+)(?: part(?:y|ies)\b(?: hereto)?|(?= [,.;(']| which))"
)
_GENERIC = re.compile(
    r"\b(?:(neither|no|none)|either|each|any|a|one|both|all|such|that"
    r"|the) (?:of (?:the )?)?(?:\w+ing |acquired )?"
    r"part(?:y|ies)\b(?: hereto| to this agreement)?|\beither (?:company|side|of them)"
)
_WHO = r"(?:either )?(?:the )?[1-6&]"
_GROUP = rf"(?P<who>{_WHO}(?: (?:nor|or|and|,|and / or) {_WHO})*)"
_SUBJECT = re.compile(
    rf"(?P<neither>(?:neither|nor|event shall|circumstances shall) )?{_GROUP}"
    r"(?: ,? ?(?:nor|and|or) (?:any|its|his|her|their|our)\b[^1-6&;.]{0,90}?| \( [^()]{0,120}\)"
    r"| , [^,;.]{0,90},)?"
    r"(?: whose [^1-6&;,]{0,40}?| in default)?(?: hereby| further| also| expressly| specifically| each)* "
    r"(?P<verb>shall|may|will|must|can|cannot|agrees?|covenants?|undertakes?|grants?|appoints?|has"
    r"|have|is|are"
    r"|does|retains?|reserves?|assigns?|licenses|designates|engages)\b"
)
_NEGATION = re.compile(
    r"\b(?:not|no|neither|never|cannot|prohibited|refrain|nor)\b(?! (?:limited|less|later|be unreas))"
)
_ASSIGN = re.compile(r"\b(?:assign|transfer|delegate|novate)\b")
_PASSIVE = re.compile(rf"\b(?:assign(?:ed|able|ment)|transferr?(?:ed|able))\b[^1-6&%;]{{0,160}}? by {_GROUP}")
_PERSONAL = re.compile(rf"\b(?:personal to|(?:rights|obligations|duties|interest) of) {_GROUP}")
_CONSENTER = re.compile(
    r"(?:consent|approval|permission|authori[sz]ation|agreement)(?: in writing)? (?:of"
    r"|from) (?:the )?([1-6&%])"
    r"|([1-6&%]) ' s? ?(?:\w+ ,? ?){0,4}(?:consent|approval|permission)"
)
_CONDITION = re.compile(r"\bonly\b|\b(?:with|upon|subject to|obtain\w*) (?:\S+ ){0,6}(?:consent|approval)")
_EXCEPT = re.compile(r"\b(?:except|other than|provided|unless|save|however|notwithstanding|but)\b")
_SUCCESSOR = re.compile(
    r"\bmerge|substantially all|\bsuccessor(?!s and)|\bacqui[rs]|\bpurchaser|\bsale (?:of|or)\b"
    r"|restructur|\bsells\b|consolidat|reorgani[sz]"
    r"|change (?:of|in) control|succeed"
)
_OWNED = re.compile(
    rf"\b(?:assets|business|stock|shares|securities|equity|interests?|power|successor|merger|acquisition|sale"
    rf"|consolidation|reorganization) (?:of|to|in|involving) {_GROUP}"
)
_OWNS = re.compile(
    rf"{_GROUP}(?: ' s?)? (?:\w+ ){{0,3}}?(?:assets|business|stock|shares|securities|equity|ownership"
    rf"|voting|parent)\b"
)
_CONTROL_OF = re.compile(
    rf"\b(?:control|ownership|management)(?: \"| event| transaction| \( [^()]{{0,60}}\)| occurs?| shall)* "
    rf"(?:of|in|by|over|involving|affecting|with respect to|as to) (?P<who>%|{_WHO}(?: (?:or|and) {_WHO})*)"
)
_CHANGE = re.compile(r"change (?:of|in) (?:\w+ ){0,3}(?:control|ownership)")
_UNDERGOES = re.compile(
    rf"{_GROUP}(?: ' s| \( [^()]{{0,80}}\)| or its \w+)? (?:(?:shall|should|will|is|are|has|be"
    rf"|becomes?|to|not|may) )*"
    r"(?:undergo|experienc|acquired|merge|sell|sold|consolidat|change (?:of|in)|controlled"
    r"|subject (?:to|of) a"
    r"|ceases|enters into|effects|consummates|suffers)"
)
_EXCLUSIVE = re.compile(
    r"(?<!non - )(?<!non )\b(?:exclusive|exclusivity|sole)\b(?! (?:and \w+ )?(?:discretion|remed"
    r"|jurisd|venue|property|owner|of\b|cost|expense|respons|option to terminate))"
)
_ONLY = re.compile(r"\b(?:exclusively|solely|only|requirements|all of its|dedicates?)\b")
_RIVALS = re.compile(
    r"compet|third part|\bother (?:than|person|entit|compan|part|product)|another|similar"
    r"|directly or indirectly|anyone"
)
_GRANTEE = re.compile(rf"\b(?:grants?|granted|appoints?|appointed) (?:to |unto )?{_GROUP}")
_HOLDS = re.compile(
    r"(?:\w+ ){0,3}?(?:be|have|has|is|acts?|serves?|retains?"
    r"|become) (?:\S+ ){0,5}?(?<!non - )(?:exclusive|sole|the only)\b"
    r"(?! (?:and \w+ )?(?:discretion|remed|owner|respons|property|rights? (?:in|to (?:institute"
    r"|control|enforce|prosecute))))"
)
_RIGHT = re.compile(
    rf"{_GROUP} ' s? ?(?:rights?|licen[sc]e|appointment)\b[^1-6&;]{{0,140}} (?:be|is) exclusive"
)
_APPOINTER = re.compile(rf"{_GROUP} ' s? ?(?:sole and )?exclusive")


class Role(NamedTuple):
    family: str
    rule: str
    who: str
    """The parties' digits, or `&`."""
    others: bool = False
    """It is the rest of the parties that the rule points to."""


def rewrite(view: View, cast: Cast, sentence: int) -> str:
    """A sentence's words in lower case, with the parties as symbols. A list's item gets its lead-in."""
    if sentence not in view.rewritten:
        written = [word for span in _with_lead_in(view, sentence) for word in WORD.findall(view.text, *span)]
        text = _OTHER.sub("%", " ".join(_symbols(written, cast)).replace("- - ", ""))
        view.rewritten[sentence] = _GENERIC.sub(lambda match: "neither &" if match[1] else "&", text)
    return view.rewritten[sentence]


def _with_lead_in(view: View, sentence: int) -> list[tuple[int, int]]:
    """The item `(c) sell a rival's goods;` names no party, but `Distributor shall not:` does."""
    item = _ITEM.match(view.text, *view.span(sentence))
    if not item:
        return [view.span(sentence)]
    for row in range(sentence - 1, max(sentence - _LONGEST_LIST, -1), -1):
        start, end = view.document.sentences[row]
        if view.text.endswith((":", "—", ":-"), 0, end):
            return [(max(start, end - 400), end - 1), (item.end(), view.span(sentence)[1])]
        if not _ITEM.match(view.text, start, end):
            break
    return [view.span(sentence)]


def _symbols(written: list[str], cast: Cast) -> Iterator[str]:
    lowered, reached = [word.lower() for word in written], 0
    for index, word in enumerate(lowered):
        if index < reached:
            continue
        # "the Company" is a party, and "any company" is not.
        if word in cast.spellings and (written[index] != word or word in _PRONOUNS or _is_brand(cast, word)):
            for spelling, party in cast.spellings[word]:
                if lowered[index : index + len(spelling)] == spelling:
                    yield f"{party + 1} ' s" if word in ("your", "our") else str(party + 1)
                    reached = index + len(spelling)
                    break
        if index >= reached:
            yield "0" if word[0].isdigit() else _SPELLED.get(word, word)


def _is_brand(cast: Cast, word: str) -> bool:
    return any(name.startswith(word) for name in cast.names)


def roles_in(text: str, family: str) -> Iterator[Role]:
    """What the rules of one family, or with none named of all, make of a rewritten sentence."""
    clauses = list(_clauses(text))
    if family in ("", "ban", "successor") and ("assign" in text or "transfer" in text):
        yield from _assignment(text, clauses)
    if family in ("", "control", "successor"):
        yield from _control(text, clauses)
    if family in ("", "restraint"):
        yield from _restraint(text, clauses)


def mentions_successor(text: str) -> bool:
    return _SUCCESSOR.search(text) is not None


class _Clause(NamedTuple):
    who: str
    negated: bool
    scope: str
    """From the verb to the next subject."""
    start: int


def _clauses(text: str) -> Iterator[_Clause]:
    # In "the consent of 2 shall not be withheld", the party is no subject.
    subjects = [
        match
        for match in _SUBJECT.finditer(text)
        if not text.endswith((" of ", " by ", " to "), 0, match.start())
    ]
    for match, following in zip(subjects, [*subjects[1:], None], strict=False):
        scope = text[match.start("verb") : following.start() if following else len(text)]
        verb = _ASSIGN.search(scope)
        negated = bool(
            match["neither"] or _NEGATION.search(scope, 0, min(verb.start() if verb else 130, 130))
        )
        yield _Clause(match["who"], negated, scope, match.start())


def _assignment(text: str, clauses: list[_Clause]) -> Iterator[Role]:
    banned: list[Role] = []
    allowed: list[Role] = []
    for who, negated, scope, start in clauses:
        if verb := _ASSIGN.search(scope):
            if negated:
                banned.append(Role("ban", "forbidden", who))
            elif _CONDITION.search(scope):
                banned.append(Role("ban", "conditional", who))
            if not negated and verb.start() < 160:
                alone = len(clauses) == 1 or start == clauses[0].start
                if _SUCCESSOR.search(text, 0 if alone else max(start - 120, 0)):
                    allowed.append(Role("successor", "may", who))
                else:
                    yield Role("free", "may", who)
                    if _SUCCESSOR.search(text) is None and re.search(r"affiliate|subsidiar", scope) is None:
                        yield Role("successor hint", "freely", who)
    for match in _PASSIVE.finditer(text):
        lead = _EXCEPT.split(text[: match.start()])[-1]
        if _NEGATION.search(lead) or ("void" in text and not lead.endswith("may be ")):
            banned.append(Role("ban", "passive", match["who"]))
        elif _SUCCESSOR.search(text, match.start()):
            allowed.append(Role("successor", "passive", match["who"]))
    # Whoever must consent is not the one who is bound.
    consenters = [match[1] or match[2] for match in _CONSENTER.finditer(text)]
    asking = [(ANY, False) if who in "&%" else (who, True) for who in consenters]
    if not banned and _NEGATION.search(text) and not allowed:
        banned = [Role("ban", "consent", *who) for who in asking[:1]]
        banned = banned or [Role("ban", "personal", m["who"]) for m in _PERSONAL.finditer(text)][:1]
        if not banned and not clauses:
            yield Role("ban hint", "impersonal", ANY)
    yield from (Role("ban hint", "consent", *who) for who in asking)
    exception = _EXCEPT.search(text, 12)
    if not allowed and _SUCCESSOR.search(text, exception.start() if exception else 0):
        owners = [match["who"] for pattern in (_OWNED, _OWNS) for match in pattern.finditer(text)]
        allowed = [Role("successor", "owner", who) for who in owners if exception or not banned]
        if not allowed and exception:
            allowed = [Role("successor", "excepted", role.who, role.others) for role in banned]
    yield from banned + allowed


def _control(text: str, clauses: list[_Clause]) -> Iterator[Role]:
    if "control" in text or "owner" in text or _SUCCESSOR.search(text):
        for rule, pattern in (
            ("of", _CONTROL_OF),
            ("undergoes", _UNDERGOES),
            ("owned", _OWNED),
            ("owns", _OWNS),
        ):
            yield from (Role("control", rule, match["who"]) for match in pattern.finditer(text))
    if _CHANGE.search(text) and not re.search("[1-6]", text) and re.search("[&%]", text):
        yield Role("control", "mutual", ANY)
    for who, negated, scope, _ in clauses:
        if not negated and "terminate" in scope[:70]:
            yield Role("control hint", "terminates", who, others=True)
        if not negated and ("notify" in scope[:60] or "notice" in scope[:60]):
            yield Role("control hint", "notifies", who)
        # Many a change of control is reached through the ban on assignment.
        if negated and _ASSIGN.search(scope):
            yield Role("control hint", "may not assign", who)


def _restraint(text: str, clauses: list[_Clause]) -> Iterator[Role]:
    for who, negated, scope, _ in clauses:
        exclusive = _EXCLUSIVE.search(scope)
        if negated and not scope.startswith(("does", "is", "are", "shall not be")):
            rule = "competes" if "compet" in scope else "rivals" if _RIVALS.search(scope) else "forbidden"
            yield Role("restraint", rule, who)
        elif negated:
            if re.search("prohibited|permitted|entitled|allowed|engaged|involved", scope[:30]):
                yield Role("restraint", "rivals", who)
        elif exclusive and re.search(
            r"grant|appoint|designat|engage|licenses|provides", scope[: exclusive.start()]
        ):
            passive = re.match(r"(?:is|are|has been|shall be) (?:hereby )?(?:granted|appointed)", scope)
            yield Role("restraint", "grants", who, others=passive is not None)
        elif _HOLDS.match(scope):
            yield Role("restraint", "holds", who, others=True)
        elif "prohibited" in scope[:30]:
            yield Role("restraint", "rivals", who)
        elif _ONLY.search(scope) or exclusive:
            yield Role("restraint", "only", who)
    if _EXCLUSIVE.search(text):
        yield from (Role("restraint", "right", match["who"], True) for match in _RIGHT.finditer(text))
        yield from (
            Role("restraint hint", "grantee", match["who"], True) for match in _GRANTEE.finditer(text)
        )
        yield from (Role("restraint hint", "appointer", match["who"]) for match in _APPOINTER.finditer(text))
