"""The places whose law can govern a contract, each under one name."""

import re

from finecomb.text.values.value import Value, words_of

# A name, then the other ways to write it after "=".
_REGIONS = """
Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Georgia, Hawaii,
Idaho, Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan,
Minnesota, Mississippi, Missouri, Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico,
New York, North Carolina, North Dakota, Ohio, Oklahoma, Oregon, Pennsylvania, Rhode Island, South Carolina,
South Dakota, Tennessee, Texas, Utah, Vermont, Virginia, Washington, West Virginia, Wisconsin, Wyoming,
Puerto Rico, District of Columbia=Washington D C=Washington DC, Alberta, British Columbia, Manitoba,
New Brunswick, Newfoundland and Labrador=Newfoundland, Nova Scotia, Ontario, Prince Edward Island,
Quebec=Québec, Saskatchewan, New South Wales, Queensland, South Australia, Tasmania, Victoria,
Western Australia, England=English, England and Wales=England Wales, Scotland=Scots=Scottish,
Northern Ireland, Hong Kong, Macau=Macao, Taiwan=Republic of China, Dubai, Abu Dhabi
"""
_COUNTRIES = """
Algeria, Angola, Argentina, Armenia, Australia=Australian, Austria=Austrian, Azerbaijan, Bahamas, Bahrain,
Bangladesh, Barbados, Belarus, Belgium=Belgian, Belize, Bermuda, Bolivia, Botswana, Brazil=Brazilian,
British Virgin Islands=BVI, Bulgaria, Cambodia, Cameroon, Canada=Canadian, Cayman Islands, Chile, Colombia,
Costa Rica, Croatia, Cyprus, Czech Republic=Czech=Czechia, Denmark=Danish, Dominican Republic, Ecuador,
Egypt, Estonia, Ethiopia, Finland=Finnish, France=French, Germany=German, Ghana, Gibraltar, Greece=Greek,
Guatemala, Guernsey, Hungary=Hungarian, Iceland, India=Indian, Indonesia, Iraq, Ireland=Irish, Isle of Man,
Israel=Israeli, Italy=Italian, Jamaica, Japan=Japanese, Jersey, Jordan, Kazakhstan, Kenya, Kuwait, Latvia,
Lebanon, Liberia, Liechtenstein, Lithuania, Luxembourg, Malaysia=Malaysian, Malta, Marshall Islands,
Mauritius, Mexico=Mexican, Monaco, Mongolia, Morocco, Namibia, Netherlands=Dutch=Holland, New Zealand,
Nigeria, Norway=Norwegian, Oman, Pakistan, Panama, Papua New Guinea, Paraguay,
People's Republic of China=Peoples Republic of China=China=PRC=P R C=Chinese, Peru, Philippines=Philippine,
Poland=Polish, Portugal=Portuguese, Qatar, Romania, Russia=Russian Federation=Russian, Saudi Arabia, Serbia,
Seychelles, Singapore, Slovakia, Slovenia, South Africa=South African, South Korea=Korea=Korean,
Spain=Spanish, Sri Lanka, Sweden=Swedish, Switzerland=Swiss, Tanzania, Thailand=Thai, Tunisia,
Turkey=Türkiye=Turkish, Uganda, Ukraine, United Arab Emirates=UAE, United Kingdom=UK=Great Britain,
United States=United States of America=USA=U S A, Uruguay, Uzbekistan, Venezuela, Vietnam, Zambia, Zimbabwe
"""
_WORD = re.compile(r"[^\W\d_]+")
_LAW = re.compile(r"\s{1,40}(?:(?:substantive|federal|material|internal)\s{1,40})?laws?\b", re.IGNORECASE)
_UNLISTED = re.compile(
    r"(?i:laws?\s+of\s+(?:the\s+)?(?:state|commonwealth|province|republic|kingdom|canton|territory)\s+of\s+(?:the\s+)?)"
    r"([A-Z][^\W\d_]+(?:\s[A-Z][a-z]+){0,2})"
)
_ADJECTIVE = re.compile(r"(?:ish|ese|an|ch|ss|ots|eek|eli|thai)$")
_LONGEST = 5


def _spellings(places: str) -> dict[tuple[str, ...], str]:
    entries = [entry.strip().split("=") for entry in places.split(",")]
    return {tuple(words_of(spelling)): entry[0] for entry in entries for spelling in entry}


_NAMES = _spellings(_REGIONS + "," + _COUNTRIES)
_FIRST_WORDS = {words[0] for words in _NAMES}
REGIONS = frozenset(_spellings(_REGIONS).values())
"""States, provinces and the like: the better answer where a clause also names their country."""


def find_jurisdictions(text: str, start: int = 0, end: int | None = None) -> list[Value]:
    """The places named in a span. An adjective counts only before `law`, as in `English law`."""
    end = len(text) if end is None else end
    matches = list(_WORD.finditer(text, start, end))
    words = [match[0].casefold() for match in matches]
    found: list[Value] = []
    for index, word in enumerate(words):
        if word not in _FIRST_WORDS or (found and matches[index].start() < found[-1].end):
            continue
        for length in range(min(_LONGEST, len(words) - index), 0, -1):
            spelling = tuple(words[index : index + length])
            if (name := _NAMES.get(spelling)) is None:
                continue
            stop = matches[index + length - 1].end()
            adjective = spelling[-1] not in words_of(name) and _ADJECTIVE.search(spelling[-1])
            if not matches[index][0].islower() and (not adjective or _LAW.match(text, stop)):
                found.append(Value(name, matches[index].start(), stop))
            break
    starts = {value.start for value in found}
    unlisted = [match for match in _UNLISTED.finditer(text, start, end) if match.start(1) not in starts]
    found += [Value(" ".join(match[1].split()).title(), *match.span(1), ambiguous=True) for match in unlisted]
    return sorted(found, key=lambda value: value.start)
