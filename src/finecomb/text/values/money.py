"""Amounts of money. A bare `$` stays a `$`: the sign does not say whose dollars they are."""

import re
from decimal import Decimal

from finecomb.text.values.value import BLANK, NUMBER_WORDS, REDACTED, Value, read_number, words_of

_SIGNS = {
    "$": "$", "us$": "USD", "u.s.$": "USD", "c$": "CAD", "ca$": "CAD", "cdn$": "CAD",
    "a$": "AUD", "au$": "AUD", "hk$": "HKD", "s$": "SGD", "nz$": "NZD",
    "€": "EUR", "£": "GBP", "¥": "¥", "₹": "INR", "rmb": "CNY",
}  # fmt: skip
_NAMES = {
    "dollar": "$", "us dollar": "USD", "u s dollar": "USD", "united states dollar": "USD",
    "canadian dollar": "CAD", "australian dollar": "AUD", "euro": "EUR", "pounds sterling": "GBP",
    "swiss franc": "CHF", "yen": "JPY", "yuan": "CNY", "rupee": "INR",
}  # fmt: skip
_CODE = "(?-i:USD|EUR|GBP|CAD|AUD|CHF|JPY|CNY|RMB|HKD|SGD|NZD|INR|SEK|NOK|DKK|ILS|ZAR|MXN|BRL|KRW)"
_SCALES = {"k": 3, "thousand": 3, "m": 6, "mm": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_SIGN = "|".join(
    re.escape(sign).replace(r"\$", r"\s?\$") if len(sign) > 1 else re.escape(sign) for sign in _SIGNS
)
_NAME = "|".join(name.replace(" ", r"[.\s]{1,3}") for name in _NAMES)
_FIGURE = (
    r"(?:[0-9]{1,3}(?:[ \u00a0\u202f'’][0-9]{3}){1,4}(?![0-9])|[0-9]{1,15})(?:[.,][0-9]{1,6}){0,5}"
    r"|\.[0-9]{1,6}"
)
_SCALE = r"(?:[\s-]{0,9}(?P<scale>thousand|million|billion|mm|bn|(?-i:M)|(?<=[0-9])[kmb])\b)?"
_FORMS = tuple(
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:(?<![a-z])|(?=[$€£]))(?P<currency>{_CODE}(?:\s?\$)?"
        rf"|{_SIGN})\s{{0,9}}(?:(?P<figure>{_FIGURE}){_SCALE}|{BLANK})",
        rf"(?<![\w.,])(?:(?P<figure>{_FIGURE}){_SCALE}"
        rf"|(?P<words>{NUMBER_WORDS})(?:\sand\s(?P<cents>[0-9]{{2}}|no)/100)?)"
        rf"\s{{0,9}}(?P<currency>(?:{_CODE}|(?:{_NAME})s?)\b|€)",
    )
)
# The scale or the fraction lies outside the match, which alone would be another amount.
_RANGE_AFTER = re.compile(r"\s?(?:[-–]|to)\s?\$?[0-9.]{1,6}\s?(?:thousand|million|billion)", re.IGNORECASE)
_FRACTION_BEFORE = re.compile(r"(?:half|quarters?)\s(?:of\s)?(?:an?\s)?\Z", re.IGNORECASE)


def find_money(text: str, start: int = 0, end: int | None = None) -> list[Value]:
    """The amounts in a span, as `$2,500,000` or `EUR 99.50`."""
    found: list[Value] = []
    matches = [
        match for form in _FORMS for match in form.finditer(text, start, len(text) if end is None else end)
    ]
    for match in sorted(matches, key=re.Match.start):
        if not (found and match.start() < found[-1].end) and (value := _amount(match)):
            found.append(Value(value, *match.span()))
    return found


def split_money(value: str) -> tuple[str, str]:
    """The currency and the figure of a normalised amount. A label may have no currency."""
    figure = value.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ$¥ ")
    return value.removesuffix(figure).strip(), figure


def _amount(match: re.Match[str]) -> str | None:
    parts = match.groupdict()
    currency = _currency(parts["currency"])
    text, (start, end) = match.string, match.span()
    if parts["figure"] and not parts["scale"] and len(parts["figure"]) < 5 and _RANGE_AFTER.match(text, end):
        return None
    if parts.get("words") and _FRACTION_BEFORE.search(text, max(start - 20, 0), start):
        return None
    if parts["figure"]:
        amount = _figure(parts["figure"], dollars=currency in ("$", "USD", "GBP") or bool(parts["scale"]))
        if amount is not None and parts["scale"]:
            amount = amount.scaleb(_SCALES[parts["scale"].casefold()])
    elif parts.get("words"):
        number = read_number(parts["words"])
        cents = parts["cents"] if (parts["cents"] or "").isdigit() else "0"
        amount = None if number is None else Decimal(f"{number}.{cents}")
    else:
        return REDACTED
    if amount is None:
        return None
    places = 0 if amount == int(amount) else max(2, len(f"{amount.normalize():f}".partition(".")[2]))
    return f"{currency}{' ' * (len(currency) > 1)}{amount:,.{places}f}"


def _currency(written: str) -> str:
    sign, name = "".join(written.casefold().split()), " ".join(words_of(written)).removesuffix("s")
    return _SIGNS.get(sign) or _NAMES.get(name) or sign[:3].upper()


def _figure(written: str, *, dollars: bool) -> Decimal | None:
    """The last mark is the decimal one, unless it only sets off thousands: `1,000`, `1.000.000`, `€1.000`."""
    *groups, last = re.split(r"[.,]", re.sub(r"[^0-9.,]", "", written))
    marks = re.findall(r"[.,]", written)
    if not marks:
        return Decimal(last)
    if len(last) == 3 and len(set(marks)) == 1 and groups[0].strip("0"):
        if marks[-1] == "," or len(marks) > 1 or not dollars:
            return Decimal("".join(groups) + last)
    elif marks.count(marks[-1]) > 1:
        return None
    return Decimal(f"{''.join(groups)}.{last}")
